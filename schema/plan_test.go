package schema_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-custom/schema"
)

func TestPlan(t *testing.T) {
	item := of("id string computed local", "name string required", "note string optional", "adopt bool optional local",
		"url string computed changes_with=name", "link string computed changes_with=url", "revision number computed changes_on_update")
	const stored = `id = "1", name = "a", url = "u", link = "l", revision = 1`
	secret := of("key string optional write_only", "hash string computed changes_with=key")
	prefixed := of("name string required prefix=name_prefix", "name_prefix string optional local")
	rules := func(nesting string) *schema.Schema {
		return of(attr("rules "+nesting+" optional", attr("port number required"), attr("host string optional computed"), attr("id string computed")))
	}
	const twoRules = `rules = [{port = 1, host = "a", id = "x"}, {port = 2, host = "b", id = "y"}]`

	for _, c := range []struct {
		name                string
		schema              *schema.Schema
		prior, config, want string
		writes              bool
	}{
		{"a create knows nothing computed", item, "null", `name = "a"`, `name = "a", id = ?, url = ?, link = ?, revision = ?`, true},
		{"no change, no unknowns", item, stored, `name = "a"`, stored, false},
		{"an update keeps what it does not change", item, stored, `name = "a", note = "n"`, `id = "1", name = "a", note = "n", url = "u", link = "l", revision = ?`, true},
		{"changes_with goes through a computed attribute", item, stored, `name = "b"`, `id = "1", name = "b", url = ?, link = ?, revision = ?`, true},
		{"an unknown may be a change", item, stored, `name = ?`, `id = "1", name = ?, url = ?, link = ?, revision = ?`, true},
		{"what is not sent makes no request", item, stored, `name = "a", adopt = true`, stored + ", adopt = true", false},
		{"a circle of changes_with ends", of("n number optional", "a string computed changes_with=b", "b string computed changes_with=a"), `a = "a", b = "b"`, `n = 1`, `n = 1, a = "a", b = "b"`, true},
		{"null and empty are one where unset is zero", of("a string optional unset=zero"), ``, `a = ""`, `a = ""`, false},
		{"a default is planned", of("size number default=3"), `size = 5`, ``, `size = 3`, true},
		{"a default in an element", of(attr("l list optional", attr("size number default=3"))), "null", `l = [{}]`, `l = [{size = 3}]`, true},
		{"the API's choice stays", of("zone string optional computed"), `zone = "z"`, ``, `zone = "z"`, false},
		{"write-only is null, and no change", secret, `key_version = 1, hash = "h"`, `key = "new", key_version = 1`, `key_version = 1, hash = "h"`, false},
		{"its version is the change", secret, `key_version = 1, hash = "h"`, `key = "new", key_version = 2`, `key_version = 2, hash = ?`, true},
		{"a prefix is completed at apply", prefixed, "null", `name_prefix = "db-"`, `name_prefix = "db-", name = ?`, true},
		{"a name that has the prefix stays", prefixed, `name = "db-x"`, `name_prefix = "db-"`, `name_prefix = "db-", name = "db-x"`, false},
		{"an inner attribute of a computed object changes", of("n number optional", attr("s single computed", attr("a string computed"), attr("at string computed changes_on_update"))), `s = {a = "a", at = "t"}`, `n = 1`, `n = 1, s = {a = "a", at = ?}`, true},
		{"a list element that stays keeps its id", rules("list"), twoRules, `rules = [{port = 1}, {port = 3}]`, `rules = [{port = 1, host = "a", id = "x"}, {port = 3, host = ?, id = ?}]`, true},
		{"list elements that move do not", rules("list"), twoRules, `rules = [{port = 2}, {port = 1}]`, `rules = [{port = 2, host = ?, id = ?}, {port = 1, host = ?, id = ?}]`, true},
		{"a set element keeps its id", rules("set"), twoRules, `rules = [{port = 2}, {port = 0}]`, `rules = [{port = 2, host = "b", id = "y"}, {port = 0, host = ?, id = ?}]`, true},
		{"unless an unknown one may turn out to be it", rules("set"), twoRules, `rules = [{port = 1}, {port = 2}, {port = ?, host = "b"}]`, `rules = [{port = 1, host = "a", id = "x"}, {port = 2, host = ?, id = ?}, {port = ?, host = "b", id = ?}]`, true},
		{"two set elements never become one", of(attr("s set optional", attr("a string optional computed"))), `s = [{a = "x"}]`, `s = [{a = "x"}, {}]`, `s = [{a = "x"}, {a = ?}]`, true},
		{"a map gains an entry", rules("map"), `rules = {a = {port = 1, host = "a", id = "x"}}`, `rules = {a = {port = 1}, b = {port = 2}}`, `rules = {a = {port = 1, host = "a", id = "x"}, b = {port = 2, host = ?, id = ?}}`, true},
		{"nothing is unknown when nothing is sent", of(attr("s single optional forces_replacement", attr("a string computed"))), ``, `s = {}`, `s = {}`, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			prior, config := value(c.schema, c.prior), value(c.schema, c.config)
			plan, err := c.schema.Plan(prior, config, schema.Memory{})
			require.NoError(t, err)
			assert.Equal(t, expected(c.schema, c.want), shown(c.schema, plan.State))
			assert.Empty(t, plan.Replace)
			assert.Equal(t, c.writes, c.schema.NeedsWrite(prior, plan.State))
		})
	}
}
