package kindindex

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-custom/items/kindfile"
)

func filesOf(texts ...string) (files kindfile.Files) {
	for _, text := range texts {
		files.Sources = append(files.Sources, kindfile.Source{Name: "a.kinds.hcl", Text: []byte(text)})
	}
	return files
}

var testFiles = filesOf(`api { url = "https://api.example.com" }`, `
kind "first" { path = "/first" } /* é
*/
defaults {
  id_field = "uid"
}
kind "second" {
  path = "/second"
  list {}
  read {
    query = { n = tonumber(self.id) }
  }
}`)

func encoded(t *testing.T) []byte {
	t.Setenv("TF_LOG_SDK_PROTO", "OFF")
	provider, outline, mistakes := testFiles.ParseWithOutline("acme")
	require.Empty(t, mistakes)
	content, err := Encode("key", provider, outline)
	require.NoError(t, err)
	return content
}

func opened(t *testing.T, content []byte, key string) *Index {
	path := filepath.Join(t.TempDir(), PackedName)
	require.NoError(t, os.WriteFile(path, content, 0o644))
	return Open(path, key)
}

func TestAKindParsedAloneIsTheSame(t *testing.T) {
	provider, deferred, err := opened(t, encoded(t), "key").Provider("acme", testFiles)
	require.NoError(t, err)
	assert.Equal(t, "https://api.example.com", provider.API.URL)
	require.Len(t, deferred, 2)
	assert.Equal(t, "acme_seconds", deferred[1].PluralTypeName)

	whole, _ := testFiles.Parse("acme")
	first, err := deferred[0].Load()
	require.NoError(t, err)
	assert.Equal(t, whole.Kinds[0], first)

	second, err := deferred[1].Load()
	require.NoError(t, err)
	assert.Equal(t, "uid", second.IDField.String())
	_, _, err = second.Read.Query.Evaluate(map[string]any{"self": map[string]any{"id": "x"}}, nil)
	assert.ErrorContains(t, err, "a.kinds.hcl:11")
}

func TestTheSameKindsGiveTheSameBytes(t *testing.T) {
	first, second := encoded(t), encoded(t)
	assert.Equal(t, first, second)
}

func TestTheKeyHasAllThatCounts(t *testing.T) {
	keys := map[string]bool{}
	for _, key := range []string{
		Key("acme", filesOf("a", "b"), "1"), Key("acme", filesOf("a", "b"), "1"),
		Key("acme", filesOf("a", "c"), "1"), Key("acme", filesOf("ab", ""), "1"), Key("acme", filesOf("b", "a"), "1"),
		Key("acme", filesOf("a", "b"), "2"), Key("beta", filesOf("a", "b"), "1"),
	} {
		keys[key] = true
	}
	assert.Len(t, keys, 6)
}

func TestAStaleOrDamagedIndexIsNotUsed(t *testing.T) {
	content := encoded(t)
	_, held := opened(t, content, "key").Reply("GetProviderSchema")
	assert.True(t, held)

	assert.Nil(t, opened(t, content, "another key"))
	assert.Nil(t, opened(t, nil, "key"))
	assert.Nil(t, opened(t, content[:100], "key"))
	assert.Nil(t, opened(t, bytes.Replace(content, []byte("acme_first"), []byte("acme_firsT"), 1), "key"))
	_, held = opened(t, bytes.Replace(content, []byte("api_token"), []byte("api_tokeN"), 1), "key").Reply("GetProviderSchema")
	assert.False(t, held)
	_, held = opened(t, content[:len(content)-1], "key").Reply("GetResourceIdentitySchemas")
	assert.False(t, held)
}
