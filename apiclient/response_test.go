package apiclient

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSON(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, body := range []string{`[9007199254740993,0.10,7e6]`, nested(MaxDepth), `"\"` + nested(1000) + `"`} {
		document, err := decodeJSON([]byte("\ufeff" + body + "\r\n"))
		require.NoError(t, err)
		assert.Equal(t, body, compactJSON(document, false))
	}
	for _, body := range []string{`{"a": 1`, `{} {}`, `{}]`, `<html>`} {
		_, err := decodeJSON([]byte(body))
		assert.ErrorIs(t, err, errNotJSON, body)
	}
	_, err := decodeJSON([]byte(nested(MaxDepth + 1)))
	assert.ErrorAs(t, err, new(*LimitError))
}

func TestAReplyThatCannotBeUsed(t *testing.T) {
	api := serve(t, Config{}, answer(200, "<html>\n  Sign in\n</html>", "Content-Type", "text/html"))
	for outcome, request := range map[Outcome]Request{NotDone: get, Unknown: put} {
		reply, err := api.Do(t.Context(), request)
		require.NoError(t, err)
		_, err = reply.JSON(t.Context())
		assert.EqualError(t, err, request.Method+" /items/1: the reply is not JSON (status 200 OK, content type text/html): <html> Sign in </html>")
		assert.Equal(t, outcome, OutcomeOf(err))
	}
}

func TestIsHTML(t *testing.T) {
	for _, c := range []struct {
		contentType, body string
		want              bool
	}{
		{"application/json", "\n<!doctype html>", true},
		{"text/html", "Not Found", true},
		{"text/html", `{"error": "gone"}`, false},
		{"text/html", "", false},
		{"text/plain", "404 page not found", false},
	} {
		assert.Equal(t, c.want, (&Response{Header: http.Header{"Content-Type": {c.contentType}}, Body: []byte(c.body)}).IsHTML(), c)
	}
}

// FuzzDecodeJSON: it takes exactly the JSON that is within the depth limit, and loses nothing of it.
func FuzzDecodeJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1e400, "\\", "]\""]}`, "\ufeff1", `{} x`, strings.Repeat("[", 101) + strings.Repeat("]", 101)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		document, err := decodeJSON(body)
		body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
		if is[*LimitError](err) {
			require.Greater(t, bytes.Count(body, []byte("["))+bytes.Count(body, []byte("{")), MaxDepth)
			return
		}
		require.Equal(t, len(body) == 0 || json.Valid(body), err == nil)
		require.LessOrEqual(t, depthOf(document), MaxDepth)
		again, err := decodeJSON([]byte(compactJSON(document, false)))
		require.NoError(t, err)
		require.Equal(t, document, again)
	})
}

func depthOf(document any) (depth int) {
	switch document := document.(type) {
	case []any:
		for _, element := range document {
			depth = max(depth, depthOf(element))
		}
	case map[string]any:
		for _, member := range document {
			depth = max(depth, depthOf(member))
		}
	default:
		return 0
	}
	return depth + 1
}
