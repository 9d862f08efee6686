package schema_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-custom/schema"
)

func TestRefresh(t *testing.T) {
	for _, c := range []struct {
		name               string
		schema             *schema.Schema
		prior, reply, want string
	}{
		{"drift shows", of("a string optional", "b string optional"), `a = "x", b = "x"`, `{"a": "y"}`, `a = "y"`},
		{"null stays for empty", of("a string optional", "l list(string) optional", "m map(string) optional"), ``, `{"a": "", "l": [], "m": {}}`, ``},
		{"empty stays for null", of("a string optional", "l list(string) optional"), `a = "", l = []`, `{}`, `a = "", l = []`},
		{"false is a value", of("a bool optional"), ``, `{"a": false}`, `a = false`},
		{"unless unset is zero", of("a bool optional unset=zero"), ``, `{"a": false}`, ``},
		{"an empty default that the API leaves out", of("a bool default=false"), ``, `{}`, `a = false`},
		{"a sorted set", of("a set(string) optional"), `a = ["b", "a"]`, `{"a": ["a", "b", "a"]}`, `a = ["a", "b"]`},
		{"a sorted list", of("a list(string) optional"), `a = ["b", "a"]`, `{"a": ["a", "b"]}`, `a = ["a", "b"]`},
		{"a null entry", of("m map(string) optional"), `m = {a = null, b = "x"}`, `{"m": {"b": "y"}}`, `m = {a = null, b = "y"}`},
		{"what is never read", of("a string optional unreadable", "b bool optional local"), `a = "x", b = true`, `{"a": "***", "b": false}`, `a = "x", b = true`},
		{"a key that is shown once", of("key string computed unreadable"), `key = "k"`, `{}`, `key = "k"`},
		{"the address", of("org string required in_path in_address"), `org = "Acme"`, `{"org": "acme"}`, `org = "Acme"`},
		{"a path that the reply leaves out", of("org string required in_path"), `org = "acme"`, `{}`, `org = "acme"`},
		{"a computed member", of(attr("s single optional", attr("a string optional"), attr("n number computed"))), `s = {n = 1}`, `{"s": {"a": "", "n": 2}}`, `s = {n = 2}`},
		{"an unread value moves with its element", of(attr("l list optional", attr("a string required"), attr("b string optional unreadable"))),
			`l = [{a = "1", b = "x"}, {a = "2", b = "y"}]`, `{"l": [{"a": "2"}, {"a": "1"}]}`, `l = [{a = "2", b = "y"}, {a = "1", b = "x"}]`},
		{"and with its id", of(attr("s set optional", attr("id string computed"), attr("b string optional unreadable"))),
			`s = [{id = "1", b = "x"}, {id = "2", b = "y"}]`, `{"s": [{"id": "2"}, {"id": "1"}]}`, `s = [{id = "1", b = "x"}, {id = "2", b = "y"}]`},
		{"elements that differ as null and empty", of(attr("s set optional", attr("a string optional"))), ``, `{"s": [{"a": ""}, {}]}`, `s = [{a = ""}, {}]`},
		{"with exact, in added ones too", of("a any optional exact"), `a = {x = 1}`, `{"a": {"x": 1, "y": 3, "z": null}}`, `a = {x = 1, y = 3}`},
		{"and in no others", of("a any optional exact"), `a = {x = {y = 1}}`, `{"a": {"x": {"y": 1, "z": null}}}`, `a = {x = {y = 1}}`},
		{"what was never a field", of("a string optional not_on_create not_on_update"), `a = "x"`, `{}`, `a = "x"`},
		{"unless the API has it", of("a string optional not_on_create not_on_update"), `a = "x"`, `{"a": "y"}`, `a = "y"`},
		{"JSON text keeps its spelling", of("a string optional" + asJSON), `a = "{ \"y\": 1.0, \"x\": 2 }"`, `{"a": {"x": 2, "y": 1, "z": null}}`, `a = "{ \"y\": 1.0, \"x\": 2 }"`},
		{"and drifts in its meaning", of("a string optional" + asJSON), `a = "{ \"x\": 2 }"`, `{"a": {"x": 2, "y": 1}}`, `a = "{\"x\":2,\"y\":1}"`},
		{"to_api without from_api", of("a string optional to_api=base64encode"), `a = "x"`, `{"a": "eA=="}`, `a = "x"`},
		{"any type drifts in its own fields", of("a any optional"), `a = {x = 1}`, `{"a": {"x": 2, "y": 3}}`, `a = {x = 2}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := c.schema.Refresh(value(c.schema, c.prior), decoded(c.schema, c.reply), schema.Memory{})
			assert.Equal(t, expected(c.schema, c.want), shown(c.schema, got))
		})
	}
}

func TestImportOfAnObjectThatLacksAForcingDefault(t *testing.T) {
	s := of("size number default=3 forces_replacement")
	state := value(s, ``)
	for range 2 {
		state = s.Refresh(state, decoded(s, `{}`), schema.AfterImport)
		assert.Equal(t, expected(s, `size = 3`), shown(s, state))
	}
}

func TestJudgingAWriteByARead(t *testing.T) {
	s := of("name string required", "tags string optional normalized", "revision number computed")
	prior, planned := value(s, `name = "a", tags = "x", revision = 1`), value(s, `name = "a", tags = "Y", revision = ?`)
	var none schema.Memory

	untouched := decoded(s, `{"name": "a", "tags": "x", "revision": 7}`)
	assert.True(t, s.Matches(prior, untouched, none), "a revision that moved is no edit")

	landed := decoded(s, `{"name": "a", "tags": "y"}`)
	assert.False(t, s.Matches(planned, landed, none))
	assert.True(t, s.MatchesLoosely(planned, landed))
	assert.True(t, s.ShowsUpdate(prior, planned, landed, none))

	renamed := decoded(s, `{"name": "b", "tags": "x"}`)
	assert.Equal(t, []string{"name"}, s.Mismatches(prior, renamed, none))
	assert.False(t, s.MatchesLoosely(planned, renamed))
	assert.False(t, s.ShowsUpdate(prior, planned, renamed, none))
}
