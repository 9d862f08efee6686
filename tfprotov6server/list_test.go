package tfprotov6server

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// endlessItems answers with two items and a cursor, for ever.
func endlessItems(w http.ResponseWriter, r *http.Request) {
	replying(fmt.Sprintf(`{"items": [{"id": "%[1]sa", "name": "A\u001b[2J"}, {"id": "%[1]sb", "name": "B"}], "next_cursor": "%[1]s+"}`,
		r.URL.Query().Get("cursor")))(w, r)
}

func TestListFetchesNoPagePastTheLimit(t *testing.T) {
	for limit, pages := range map[int64]int64{1: 1, 2: 1, 3: 2, 6: 3} {
		s, requests := configured(t, endlessItems)
		results, diagnostics := query(t, s, &tfprotov6.ListResourceRequest{TypeName: "custom_item", Limit: limit})
		assert.Empty(t, diagnostics)
		assert.Len(t, results, int(limit))
		assert.Equal(t, pages, requests.Load())
	}
}

func TestListResult(t *testing.T) {
	s, _ := configured(t, endlessItems)
	results, _ := query(t, s, &tfprotov6.ListResourceRequest{TypeName: "custom_item", Limit: 1})
	require.Len(t, results, 1)
	assert.Equal(t, `A\x1b[2J`, results[0].DisplayName)
	assert.Equal(t, map[string]string{"id": "a"}, identityParts(t, s, "custom_item", results[0].Identity))
	assert.Nil(t, results[0].Resource)

	results, _ = query(t, s, &tfprotov6.ListResourceRequest{TypeName: "custom_item", Limit: 2, IncludeResource: true})
	require.Len(t, results, 2)
	assert.Equal(t, map[string]string{"id": "b", "name": "B"}, setIn(t, itemKind.Resource, results[1].Resource))
}

func TestListEndsWhenItsReaderLeaves(t *testing.T) {
	s, requests := configured(t, endlessItems)
	stream, err := s.ListResource(t.Context(), &tfprotov6.ListResourceRequest{TypeName: "custom_item", Limit: 100})
	require.NoError(t, err)
	results := 0
	stream.Results(func(tfprotov6.ListResourceResult) bool { results++; return false })
	assert.Equal(t, 1, results)
	assert.EqualValues(t, 1, requests.Load())
}
