package schema_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-custom/schema"
)

const inBase64, asJSON = " to_api=base64encode from_api=base64decode", " to_api=jsondecode from_api=jsonencode"

func TestBodyReportsFailuresAndDerivedSecrets(t *testing.T) {
	s := of("p string optional to_api=jsondecode", "plain string optional"+inBase64,
		attr("login single optional to_api=wrap", attr("user string optional"), attr("key string optional write_only to_api=base64encode")))
	config := value(s, `plain = "a", login = {user = "ann", key = "hunter2"}`)
	_, derived, err := s.Body(schema.Write{Planned: must(s.Plan(s.Null(), config, schema.Memory{})).State, Config: config})
	require.NoError(t, err)
	assert.Equal(t, []string{"aHVudGVyMg=="}, derived)
	assert.Subset(t, s.Secrets(config), []string{"hunter2", "aHVudGVyMg=="})
	assert.NotContains(t, s.Secrets(config), "ann")

	_, _, err = s.Body(schema.Write{Planned: value(s, `p = "{"`)})
	assert.EqualError(t, err, "to_api cannot convert the value of p: no JSON")
}

func TestSecretsIn(t *testing.T) {
	s := of("name string optional", "a string optional sensitive"+inBase64, "b string optional write_only field=/x/b",
		attr("r list optional from_api=unwrap", attr("port number optional"), attr("key number optional sensitive")))
	assert.ElementsMatch(t, []string{"eA==", "x", "echo", "1234"},
		s.SecretsIn(reply(`{"name": "n", "a": "eA==", "x": {"b": "echo"}, "r": {"all": [{"port": 80, "key": 1234}]}}`)))
}

func TestTextInAndOut(t *testing.T) {
	s := of("a string optional"+inBase64, "b number optional", "c string optional to_api=wrap")
	assert.Equal(t, "x", s.Attribute("a").TextIn(reply(`{"a": "eA=="}`)))
	assert.Empty(t, s.Attribute("a").TextIn(reply(`{"a": "?"}`)))
	assert.Equal(t, "7", s.Attribute("b").TextIn(reply(`{"b": 7}`)))
	assert.Equal(t, "eA==", must(s.Attribute("a").TextOut("x")))
	assert.Equal(t, "7", must(s.Attribute("b").TextOut("7")))
	_, err := s.Attribute("c").TextOut("x")
	assert.ErrorContains(t, err, "gives no string")
}

func TestDecodeConverts(t *testing.T) {
	s := of("a string optional"+inBase64, "p string optional to_api=jsondecode",
		attr("r list optional to_api=wrap from_api=unwrap", attr("b string optional"+inBase64)))
	const given, want = `{"a": "eA==", "p": {"k": 1}, "r": {"all": [{"b": "eQ=="}]}}`, `a = "x", p = "{\"k\":1}", r = [{b = "y"}]`
	assert.Equal(t, expected(s, want), shown(s, decoded(s, given)))
	dataSource := schema.New("", schema.Reported(s.Attributes(), true)...)
	assert.Equal(t, expected(dataSource, want), shown(dataSource, decoded(dataSource, given)))

	_, err := s.Decode(reply(`{"r": {"all": [{"b": "?"}]}}`))
	assert.ErrorContains(t, err, "from_api cannot convert the API's value for r.b")
}

func TestAnotherSpellingPlansNoChange(t *testing.T) {
	inner := []*schema.Attribute{attr("j string optional" + asJSON), attr("n number optional")}
	s := of("j string optional forces_replacement"+asJSON, "b string optional"+inBase64,
		attr("l list optional", inner...), attr("s set optional", inner...), attr("m map optional", inner...))
	all := func(text, n string) string {
		element := `{j = "` + text + `", n = ` + n + `}`
		return `j = "` + text + `", l = [` + element + `], s = [` + element + `], m = {k = ` + element + `}`
	}
	const compact, spaced, other = `{\"a\":1,\"b\":2}`, `{ \"b\": 2, \"a\": 1 }`, `{\"a\":1,\"b\":2,\"c\":null}`
	for config, want := range map[string]string{all(spaced, "1"): all(compact, "1"), all(spaced, "?"): all(compact, "?"), all(other, "1"): all(other, "1")} {
		plan := must(s.Plan(value(s, all(compact, "1")), value(s, config), schema.Memory{}))
		assert.Equal(t, expected(s, want), shown(s, plan.State))
		assert.Equal(t, config == all(other, "1"), len(plan.Replace) > 0)
	}
	plan := must(s.Plan(value(s, `b = "[1]"`), value(s, `b = "[ 1 ]"`), schema.Memory{}))
	assert.Equal(t, expected(s, `b = "[ 1 ]"`), shown(s, plan.State), "this API gets the spelling")
}

func TestValidateTriesToAPI(t *testing.T) {
	s := of(attr("l list optional", attr("j string optional"+asJSON)))
	assert.Equal(t, []string{"Invalid value for l.j"}, summaries(s.Validate(value(s, `l = [{j = "{"}, {j = ?}, {j = "1"}]`), true)))
}
