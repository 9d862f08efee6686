package schema_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-custom/schema"
)

func TestParseField(t *testing.T) {
	for text, want := range map[string]schema.Field{
		"a.b": {"a.b"}, "a/b~": {"a/b~"}, "/a/0": {"a", "0"}, "/a~1b/~01": {"a/b", "~1"}, "/": {""},
	} {
		assert.Equal(t, want, must(schema.ParseField(text)), text)
	}
	for _, text := range []string{"/a~", "/~2"} {
		_, err := schema.ParseField(text)
		assert.ErrorContains(t, err, "is not a JSON Pointer")
	}
}

func TestFieldText(t *testing.T) {
	document := reply(`{"a": [{"id": 9007199254740993}, true], "b": null}`)
	for text, want := range map[string]string{"/a/0/id": "9007199254740993", "/a/1": "true", "/a/2": "", "/a/-1": "", "a": "", "/b/c": ""} {
		assert.Equal(t, want, must(schema.ParseField(text)).Text(document), text)
	}
}

// FuzzParseField: a field has a text that reads the same, and what is set there is found and deleted.
func FuzzParseField(f *testing.F) {
	for _, seed := range []string{"", "a.b", "/a/0", "/~01~1", "//", "/~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		field, err := schema.ParseField(text)
		if err != nil {
			return
		}
		require.Equal(t, field, must(schema.ParseField(field.String())))
		document := map[string]any{}
		field.Set(document, "x")
		require.Equal(t, "x", field.Text(document))
		field.Delete(document)
		if !slices.Contains(field[1:], "0") { // Delete leaves arrays alone
			require.Empty(t, document)
		}
	})
}
