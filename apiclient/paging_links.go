package apiclient

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// follow keeps to our origin. A server behind a proxy often links to itself under another name, or
// without the proxy's prefix: if the path is that of this page, its query is all that we need.
func (p *Pager) follow(ctx context.Context, reply *Response, link string) (string, error) {
	target, ok := reply.resolve(link)
	switch {
	case ok && target.Path != "" && strings.HasSuffix(reply.url.Path, target.Path):
		here := *reply.url
		here.RawQuery = target.RawQuery
		return here.String(), nil
	case ok && p.client.sameOrigin(target):
		return target.String(), nil
	}
	return "", reply.notFollowed(ctx, link)
}

const quotedString = `"(?:[^"\\]|\\.)*"`

var (
	linkValue     = regexp.MustCompile(`<([^>]*)>((?:` + quotedString + `|[^"<])*)`)
	linkParameter = regexp.MustCompile(`;\s*([^\s=;,]+)\s*=\s*(` + quotedString + `|[^\s;,]*)`)
)

// nextLink reads RFC 8288's Link header.
func nextLink(header http.Header) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		for _, parameter := range linkParameter.FindAllStringSubmatch(link[2], -1) {
			relations := strings.Fields(strings.ToLower(strings.Trim(parameter[2], `"'`)))
			if strings.EqualFold(parameter[1], "rel") && slices.Contains(relations, "next") {
				return link[1]
			}
		}
	}
	return ""
}
