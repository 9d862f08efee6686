package items

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// unlessGone returns nil if a failed request shows that the object does not exist, and else an error.
func (c *Collection) unlessGone(ctx context.Context, address Address, failure error) error {
	refusal, ok := errors.AsType[*apiclient.StatusError](failure)
	switch {
	case !ok:
		return failure
	case refusal.Status == http.StatusNotFound || refusal.Status == http.StatusGone:
		if refusal.Reply.IsHTML() {
			return c.checkCollectionAnswers(ctx, refusal.Reply, failure)
		}
		return nil
	case c.Gone == nil || !matches(ctx, c.Gone, refusal):
		return failure
	case refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden:
		return c.checkUnlisted(ctx, address, failure)
	}
	return nil
}

func matches(ctx context.Context, g *Gone, refusal *apiclient.StatusError) bool {
	if len(g.Statuses) > 0 && !slices.Contains(g.Statuses, refusal.Status) {
		return false
	}
	if g.Field == nil {
		return true
	}
	document, err := refusal.Reply.JSON(ctx)
	return err == nil && showsIn(g, document)
}

func showsIn(g *Gone, document any) bool {
	found, _ := g.Field.Get(document)
	return g.Field != nil && found != nil && g.Field.Text(document) == g.Value
}

// checkCollectionAnswers tells the API's 404 page from that of a proxy, which has one for every
// path. A collection below a parent proves nothing, since the parent may be gone too.
func (c *Collection) checkCollectionAnswers(ctx context.Context, page *apiclient.Response, notFound error) error {
	c.probe.Lock()
	defer c.probe.Unlock()
	if c.answers || len(c.Path.Placeholders()) > 0 {
		return nil
	}
	reply, err := c.client.Do(ctx, apiclient.Request{Method: http.MethodGet, Path: string(c.Path), Effect: apiclient.Reads})
	if refusal, ok := errors.AsType[*apiclient.StatusError](err); ok {
		switch refusal.Status {
		case http.StatusMethodNotAllowed, http.StatusBadRequest, http.StatusNotImplemented:
			c.answers = true // the route exists, though not for listing
		case http.StatusNotFound, http.StatusGone:
			// Express calls any text HTML. If it has no markup, it is the handler's own 404.
			ownWords := !bytes.Contains(page.Body, []byte("<")) && bytes.Contains(refusal.Reply.Body, []byte("<"))
			c.answers = ownWords || !refusal.Reply.IsHTML()
		default:
			return err
		}
	} else if err != nil {
		return err
	} else {
		c.answers = !reply.IsHTML()
	}
	if c.answers {
		return nil
	}
	return &schema.Problem{
		Summary: "api_url does not seem to lead to the API",
		Cause:   notFound,
		Detail: fmt.Sprintf("%s answers with a web page too, so this is probably a proxy or another site, and no sign that the %s is gone. "+
			"Nothing has left the state.\n\nIf the %[2]s really is gone, remove it with `terraform state rm`.", c.Path, c.Name),
	}
}

// checkUnlisted tells an API that hides a deleted object behind 403 from credentials that have expired.
func (c *Collection) checkUnlisted(ctx context.Context, address Address, denied error) error {
	if c.List == nil {
		return denied
	}
	for listed, err := range c.entries(ctx, address, "") {
		if err != nil || c.importID(listed.address) == c.importID(address) {
			return denied
		}
	}
	return nil
}
