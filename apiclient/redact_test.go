package apiclient

import (
	"context"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func excerptOf(body string, secrets Secrets) string {
	return new(redactor).excerpt(WithSecrets(context.Background(), func() Secrets { return secrets }), []byte(body))
}

func TestASecretIsMaskedInEverySpelling(t *testing.T) {
	const secret = `p/é "&<1'`
	for _, echo := range []string{
		secret, "p/é\r\n\t\"&<1'",
		`p%2F%C3%A9+%22%26%3C1%27`, `p%2F%C3%A9%20%22%26%3C1%27`, `p%2F%C3%A9%20%22&%3C1%27`,
		`p/é &#34;&amp;&lt;1&#39;`, `p&#x2F;&eacute; &quot;&amp;&lt;1&#x27;`,
		`p/é \"&<1'`, `p\/\u00e9 \"&<1'`, `p/é \"\u0026\u003c1'`,
	} {
		secrets := Secrets{Values: []string{secret}}
		assert.Equal(t, "bad (sensitive)!", excerptOf("bad "+echo+"!", secrets), echo)
		if !strings.Contains(echo, "&#") {
			assert.Equal(t, `{"error":"(sensitive)"}`, excerptOf(`{"error": `+compactJSON(strings.ReplaceAll(echo, "\r\n\t", " "), true)+`}`, secrets), echo)
		}
	}
}

func TestExcerpt(t *testing.T) {
	values := func(all ...string) Secrets { return Secrets{Values: all} }
	fields := Secrets{Fields: []string{"password"}}
	padding := strings.Repeat("é", excerptLength-3)
	for _, c := range []struct {
		name, body string
		secrets    Secrets
		want       string
	}{
		{"a problem's sentence", `{"title": "Conflict", "detail": "It exists."}`, Secrets{}, "It exists."},
		{"nothing steers the terminal", "a\x1b[2J\r\n\u202eb\xff&#27;", Secrets{}, "a [2J b\ufffd"},
		{"masked before it is cut", padding + "hunter2", values("hunter2"), padding + "(se…"},
		{"one secret starts with another", "abc abcdef", values("abc", "abcdef", "", " "), "(sensitive) (sensitive)"},
		{"a secret that is part of the mask", "it", values("it"), "(sensitive)"},
		{"a number and a key", `{"pin": 1234, "hunter2": 1}`, values("1234", "hunter2"), `{"(sensitive)":1,"pin":"(sensitive)"}`},
		{"escaped as only JSON can", `["\u0068unter2"]`, values("hunter2"), `["(sensitive)"]`},
		{"a secret that is JSON", `{"got": {"key": "k", "id": 1}}`, values("{\n \"key\": \"k\",\n \"id\": 1\n}"), `{"got":(sensitive)}`},
		{"a secret field", `[{"other": {"password": ["x"]}}]`, fields, `[{"other":{"password":"(sensitive)"}}]`},
		{"broken JSON may hold one", `[{"password": "x"`, fields, "(broken JSON, not shown because it may hold secrets)"},
	} {
		assert.Equal(t, c.want, excerptOf(c.body, c.secrets), c.name)
	}
}

func TestNoErrorShowsACredential(t *testing.T) {
	malformed := func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, "hunter2\r\n\r\n")
			_ = conn.Close()
		}
	}
	echo := func(w http.ResponseWriter, r *http.Request) { answer(403, "no: "+r.Header.Get("Authorization"))(w, r) }
	for _, config := range []Config{
		{Token: "hunter2\n"},
		{BasicAuth: &BasicAuth{"me", "hunter2"}},
		{Headers: map[string]string{"X-Key": "hunter2"}},
		{Headers: map[string]string{"Authorization": "token hunter2"}},
		{Headers: map[string]string{"Cookie": "session=hunter2"}},
	} {
		for _, handler := range []http.HandlerFunc{
			echo, malformed,
			answer(500, `{"error": "hunter2"}`),
			answer(200, "hunter2", "Content-Type", "hunter2"),
			answer(302, "", "Location", "/login/hunter2"),
			answer(302, "", "Location", "/%zz/hunter2"),
		} {
			reply, err := serve(t, config, handler).Do(t.Context(), post)
			if err == nil {
				_, err = reply.JSON(t.Context())
			}
			require.Error(t, err)
			assert.NotRegexp(t, "hunter2|bWU6aHVudGVyMg", err.Error())
		}
	}
}

func TestAShortHeaderValueMasksNothing(t *testing.T) {
	client := newClient(t, Config{URL: pipedURL, Headers: map[string]string{"X-Version": "2"}})
	assert.Equal(t, "needs 2 more", client.Quote(t.Context(), "needs 2 more"))
}

// FuzzExcerpt: wherever and however a reply has the secret, the excerpt is one short line without it.
func FuzzExcerpt(f *testing.F) {
	f.Add("hunter2", `{"error": "`, `"}`)
	f.Add("a b", "a\n", " b")
	f.Add(`1,2`, "[", "]")
	f.Add(`<"é/`, "&lt;", "")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		if secret = strings.TrimSpace(secret); secret == "" || !utf8.ValidString(secret) {
			return
		}
		for _, echo := range []string{secret, url.QueryEscape(secret), html.EscapeString(secret), compactJSON(secret, true)} {
			excerpt := excerptOf(before+echo+after, Secrets{Values: []string{secret}})
			require.LessOrEqual(t, utf8.RuneCountInString(excerpt), excerptLength+1)
			require.True(t, utf8.ValidString(excerpt) && !strings.ContainsFunc(excerpt, unicode.IsControl), "%q", excerpt)
			for text := range strings.SplitSeq(strings.TrimSuffix(excerpt, "…"), mask) {
				require.True(t, strings.Contains(mask, secret) || !strings.Contains(text, secret), "%q", excerpt)
			}
		}
	})
}
