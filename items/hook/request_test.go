package hook

import (
	"math/big"
	"net/url"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-custom/schema"
)

func TestPathIsEscapedOnce(t *testing.T) {
	for text, want := range map[string]string{
		"/":                "/",
		"/a b/é":           "/a%20b/%C3%A9",
		"/a%2Fb/%25":       "/a%2Fb/%25",
		"/a#b":             "/a%23b",
		`/a\b`:             "/a%5Cb",
		"/a?q=x y&to=../b": "/a?q=x%20y&to=../b",
		"/v1.2/a..b/.git":  "/v1.2/a..b/.git",
	} {
		got, err := escapePath(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
}

func TestPathIsRefused(t *testing.T) {
	for want, texts := range map[string][]string{
		`must start with one "/"`: {"", "a", "?a", "//other.invalid/a", "https://other.invalid/a", "@other.invalid"},
		"control character":       {"/a\n", "/a\r\nX: y", "/a\x1b[2J"},
		"starts no escape":        {"/100%", "/a?q=%zz"},
		"could lead out":          {"/..", "/a/../b", "/a/./b", "/%2e%2E/b", "/a%2F..%2Fb", `/a\..\b`},
	} {
		for _, text := range texts {
			_, err := escapePath(text)
			assert.ErrorContains(t, err, want, text)
		}
	}
}

func TestBody(t *testing.T) {
	body, err := encodeBody(schema.String("\ufeff{\"a\": 1.0}\r\n"))
	require.NoError(t, err)
	assert.Equal(t, "{\"a\": 1.0}\r\n", string(body))

	body, err = encodeBody(tftypes.NewValue(tftypes.Number, new(big.Float).SetInt64(9007199254740993)))
	require.NoError(t, err)
	assert.Equal(t, "9007199254740993", string(body))

	_, err = encodeBody(schema.String("a=1"))
	require.ErrorContains(t, err, "jsonencode")
	_, err = encodeBody(tftypes.NewValue(tftypes.Number, new(big.Float).SetInf(false)))
	require.ErrorContains(t, err, "has no JSON form")
}

func FuzzPathStaysBelowTheAPI(f *testing.F) {
	for _, seed := range []string{"/a b?c=d#e", "/%2e%2e/x", "//host", "/a/..;/b", `/\..\x`} {
		f.Add(seed)
	}
	base := &url.URL{Scheme: "https", Host: "api.example.com", Path: "/v1"}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := escapePath(text)
		if err != nil {
			assert.Empty(t, path)
			return
		}
		target, err := base.Parse(base.String() + path) // which resolves dot segments, as a server would
		require.NoError(t, err)
		assert.True(t, strings.HasPrefix(target.String(), base.String()+"/"), target)
		assert.Empty(t, target.Fragment)
	})
}
