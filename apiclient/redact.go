package apiclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

const (
	mask          = "(sensitive)"
	excerptLength = 300
	// shortestMaskedHeader keeps a header such as "X-Version: 2" from masking every 2.
	shortestMaskedHeader = 4
)

// Secrets are what an operation must not show, besides the client's credentials.
type Secrets struct {
	Values []string
	// Fields are JSON keys whose values are secret, whatever they are.
	Fields []string
}

type secretsKey struct{}

// WithSecrets masks more in the errors of requests made with the context. The function is called
// only when there is text of the API's to show.
func WithSecrets(ctx context.Context, secrets func() Secrets) context.Context {
	return context.WithValue(ctx, secretsKey{}, secrets)
}

func secretsOf(ctx context.Context) Secrets {
	if secrets, ok := ctx.Value(secretsKey{}).(func() Secrets); ok {
		return secrets()
	}
	return Secrets{}
}

// Quote makes text that came from the API fit to show: masked, on one line, and short.
func (c *Client) Quote(ctx context.Context, text string) string {
	return c.redactor.excerpt(ctx, []byte(text))
}

// redactor masks secrets at the one place where the API's text enters an error. Diagnostics are
// logged outside tflog's masks, so masking later would be too late.
type redactor struct {
	mu          sync.Mutex
	credentials []string
}

func newRedactor(config Config, header http.Header) *redactor {
	r := &redactor{}
	_, credential, _ := strings.Cut(header.Get("Authorization"), " ")
	r.add(credential, config.TLS.ClientKeyPEM)
	if config.BasicAuth != nil {
		r.add(config.BasicAuth.password())
	}
	for _, value := range config.Headers {
		value = fromFile(value)
		_, afterScheme, _ := strings.Cut(value, " ")
		_, afterName, _ := strings.Cut(value, "=")
		r.add(slices.DeleteFunc([]string{value, afterScheme, afterName}, func(part string) bool { return len(part) < shortestMaskedHeader })...)
	}
	return r
}

func (r *redactor) add(credentials ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.credentials = append(r.credentials, credentials...)
}

func (r *redactor) replacer(values []string) *strings.Replacer {
	r.mu.Lock()
	secrets := slices.Concat(r.credentials, values)
	r.mu.Unlock()

	all := []string{mask} // stands for itself, so that a text can be masked twice
	for _, secret := range secrets {
		all = append(all, spellings(strings.TrimSpace(secret))...)
	}
	all = slices.DeleteFunc(all, func(spelling string) bool { return spelling == "" })
	// The longest first, or a secret that starts with another would keep its end.
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, spelling := range slices.Compact(all) {
		pairs = append(pairs, spelling, mask)
	}
	return strings.NewReplacer(pairs...)
}

// spellings are the ways in which a server is likely to echo a text.
func spellings(secret string) []string {
	inQuery := url.QueryEscape(secret)
	all := []string{secret, oneLine(secret), inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(secret)}
	for _, quoted := range []string{compactJSON(secret, true), compactJSON(secret, false), strconv.Quote(secret), strconv.QuoteToASCII(secret)} {
		quoted = quoted[1 : len(quoted)-1]
		all = append(all, quoted, strings.ReplaceAll(quoted, "/", `\/`))
	}
	if document, err := decodeJSON([]byte(secret)); err == nil && document != nil { // such as a key file
		all = append(all, compactJSON(document, false))
	}
	return all
}

func compactJSON(document any, escapeHTML bool) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(escapeHTML)
	if err := encoder.Encode(document); err != nil {
		panic(err) // what was decoded from JSON can be encoded
	}
	return strings.TrimSpace(text.String())
}

// excerpt masks before it cuts, since half a secret would match nothing. It masks once more what it
// has decoded and put on one line, which may have brought a secret together.
func (r *redactor) excerpt(ctx context.Context, body []byte) string {
	if len(body) == 0 {
		return ""
	}
	secrets := secretsOf(ctx)
	replacer := r.replacer(secrets.Values)
	var text string
	if document, err := decodeJSON(body); err == nil {
		text = message(maskJSON(document, replacer, secrets.Fields))
	} else if len(secrets.Fields) > 0 && bytes.HasPrefix(bytes.TrimLeft(body, "\ufeff[ \t\r\n"), []byte("{")) {
		return "(broken JSON, not shown because it may hold secrets)"
	} else {
		text = html.UnescapeString(replacer.Replace(string(body)))
	}

	text = replacer.Replace(oneLine(text))
	if short := fmt.Sprintf("%.*s", excerptLength, text); short != text {
		return short + "…"
	}
	return text
}

// oneLine turns every run of spaces and of characters that could steer a terminal into one space.
func oneLine(text string) string {
	var line strings.Builder
	for word := range strings.FieldsFuncSeq(strings.ToValidUTF8(text, "\ufffd"), func(c rune) bool { return unicode.IsSpace(c) || !unicode.IsGraphic(c) }) {
		line.WriteString(word)
		line.WriteByte(' ')
	}
	return strings.TrimSpace(line.String())
}

// maskJSON works on decoded strings, so it does not matter how the API escaped them.
func maskJSON(document any, replacer *strings.Replacer, fields []string) any {
	switch document := document.(type) {
	case string:
		return replacer.Replace(document)
	case json.Number:
		if replacer.Replace(document.String()) != document.String() {
			return mask
		}
	case []any:
		for i, element := range document {
			document[i] = maskJSON(element, replacer, fields)
		}
	case map[string]any:
		masked := make(map[string]any, len(document))
		for key, member := range document {
			if slices.Contains(fields, key) {
				member = mask
			}
			masked[replacer.Replace(key)] = maskJSON(member, replacer, fields)
		}
		return masked
	}
	return document
}

// message picks the sentence of an RFC 9457 problem. Any other JSON is shown as it is, because
// there is no telling which of its fields explains the failure.
func message(document any) string {
	if text, ok := document.(string); ok {
		return text
	}
	object, _ := document.(map[string]any)
	if detail, ok := object["detail"].(string); ok && detail != "" && object["title"] != nil {
		return detail
	}
	return compactJSON(document, false)
}
