package schema_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUpgrade(t *testing.T) {
	for _, c := range []struct{ name, attribute, stored, want string }{
		{"gained", "a string optional", `{}`, ``},
		{"lost", "a object({x=bool}) optional", `{"a": {"x": true, "y": 1}, "b": [1]}`, `a = {x = true}`},
		{"number to string", "a string optional", `{"a": 9007199254740993}`, `a = "9007199254740993"`},
		{"string to number", "a number optional", `{"a": "0.1"}`, `a = 0.1`},
		{"list to set", "a set(string) optional", `{"a": ["b", "a"]}`, `a = ["a", "b"]`},
		{"now write-only", "a string optional write_only", `{"a": "secret"}`, ``},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := of(c.attribute)
			assert.Equal(t, expected(s, c.want), shown(s, must(s.Upgrade([]byte(c.stored)))))
		})
	}
}

func TestUpgradeNamesWhatCannotBeConverted(t *testing.T) {
	_, err := of("a number optional", "b string optional", "c list(string) optional", "d any optional").
		Upgrade([]byte(`{"a": "hunter2", "b": "fine", "c": "hunter2", "d": {"k": "hunter2"}}`))
	assert.Equal(t, []string{
		"The stored value of a does not fit its type",
		"The stored value of c does not fit its type",
		"The stored value of d does not fit its type",
	}, summaries(err))
	assert.NotContains(t, err.Error(), "hunter2")

	_, err = everything.Upgrade([]byte(`[1]`))
	assert.ErrorContains(t, err, "not a JSON object")
}

// FuzzUpgrade: a stored state is refused, or is a state of the schema.
func FuzzUpgrade(f *testing.F) {
	f.Add(`{"s": "a", "n": 0.1, "b": true, "l": [[1], null], "t": ["a", {"k": true}], "w": "x", "gone": 1}`)
	f.Add(`{"d": {"value": {"a": [1]}, "type": ["object", {"a": ["list", "number"]}]}, "r": [{"n": 1}], "m": {"k": {}}}`)
	f.Add(`{"d": {"value": [], "type": ["tuple", []]}, "o": {"d": {"type": "string", "value": null}}}`)
	f.Add(`{"d": {}}`)
	f.Add(`{"d": {"type": ["list", "dynamic"], "value": [{"type": "bool", "value": true}, {"type": "string", "value": ""}]}}`)
	f.Fuzz(func(t *testing.T, stored string) {
		if state, err := everything.Upgrade([]byte(stored)); err == nil {
			require.True(t, state.IsFullyKnown())
			require.True(t, state.Type().UsableAs(everything.Type()))
			require.False(t, everything.HasWriteOnly(state))
		}
	})
}
