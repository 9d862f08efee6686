package apiclient

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// observing collects the exchanges of one goroutine.
func observing(ctx context.Context, seen *[]Exchange) context.Context {
	return WithObserver(ctx, func(e Exchange) { *seen = append(*seen, e) })
}

func TestObservedBodiesAreMaskedInEveryFormat(t *testing.T) {
	part := func(name, content string) string {
		return "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n" + content + "\r\n"
	}
	parts := func(password, note string) string {
		return part("user[password]", password) + part("note", note) + "--b--"
	}
	for _, c := range []struct{ contentType, body, want string }{
		{"application/json", `{"password": "new", "note": "a b&c t0ken", "n": 1.50}`, `{"n":1.50,"note":"(sensitive) (sensitive)","password":"(sensitive)"}`},
		{"application/json-patch+json", `[{"op": "add", "path": "/password", "value": "new"}]`, `[{"op":"add","path":"/password","value":"(sensitive)"}]`},
		{"application/x-www-form-urlencoded", "user%5Bpassword%5D=new&note=a+b%26c&n=1+2", "user%5Bpassword%5D=(sensitive)&note=(sensitive)&n=1+2"},
		{"multipart/form-data; boundary=b", parts("new", "is a b&c"), strings.ReplaceAll(parts(mask, "is "+mask), "\r", "")},
		{"multipart/form-data; boundary=other", parts("new", ""), "(broken multipart, not shown because it may hold secrets)"},
		{"text/plain", "one\na b&c\npassword = new", "one\n(sensitive)\npassword =(sensitive)"},
		{"text/plain", strings.Repeat("é", MaxObservedBody/2-1) + "xé", strings.Repeat("é", MaxObservedBody/2-1) + "x…"},
		{"text/plain", strings.Repeat("x", MaxObservedBody-2) + "t0ken", strings.Repeat("x", MaxObservedBody-2) + "(s…"},
	} {
		var seen []Exchange
		ctx := WithSecrets(observing(t.Context(), &seen), func() Secrets { return Secrets{Values: []string{"a b&c"}, Fields: []string{"password"}} })
		api := serve(t, Config{Token: "t0ken"}, answer(200, c.body, "Content-Type", c.contentType))
		request := Request{Method: http.MethodPost, Path: "/items", Body: []byte(c.body), Header: http.Header{"Content-Type": {c.contentType}}}
		require.NoError(t, api.try(WithBodies(ctx), request))
		require.NoError(t, api.try(ctx, request))

		assert.Equal(t, c.want, seen[0].RequestBody)
		assert.Equal(t, c.want, seen[0].ReplyBody)
		assert.Empty(t, seen[1].RequestBody+seen[1].ReplyBody, "without WithBodies")
	}
}
