package items

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTemplateMatchesWhatItFills(t *testing.T) {
	for _, c := range []struct {
		template Template
		values   Address
		want     string
	}{
		{"/hosts/{host}/queues/{name}", Address{"host": "/", "name": "a b?#%"}, "/hosts/%2F/queues/a%20b%3F%23%25"},
		{"/users/{id}/", Address{"id": "17"}, "/users/17/"},
		{"/files/{id}.json", Address{"id": "a.json"}, "/files/a.json.json"},
		{"/todos?id=eq.{id}&list={list}", Address{"id": "1&x=2", "list": "a b/.."}, "/todos?id=eq.1%26x%3D2&list=a+b%2F.."},
	} {
		filled, err := c.values.fill(c.template)
		require.NoError(t, err)
		assert.Equal(t, c.want, filled)
		values, ok := c.template.match("/prefix" + filled)
		assert.True(t, ok, filled)
		assert.Equal(t, c.values, Address(values))
	}
}

func TestTemplateRefusesWhatLeadsElsewhere(t *testing.T) {
	for _, id := range []string{"", ".", "..", "/", `\`, "a/../b", `..\b`} {
		_, err := Address{AttrID: id}.fill("/items/{id}")
		assert.ErrorContains(t, err, "/items/{id}", id)
	}
}
