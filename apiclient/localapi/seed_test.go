package localapi

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestSeededIDsAreKeptAsGiven(t *testing.T) {
	a := open(t, Options{})
	for _, id := range []string{"abc-123-def", "a/b", "/", ".", "..", "50% ?#", " é ", "a%2Fb"} {
		a.seed(fmt.Sprintf(`[{"id":%q,"name":%[1]q}]`, id))
		assert.Equal(t, id, a.get(url.PathEscape(id)).ID)
	}
}

func TestSeedReadsTheSameHoweverItWasSaved(t *testing.T) {
	const text = "[\r\n{\"id\":\"x\",\"name\":\"café ☃\"}\r\n]\r\n"
	for _, enc := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		saved, err := enc.NewEncoder().String(text)
		require.NoError(t, err)
		a := open(t, Options{})
		a.seed(saved)
		assert.Equal(t, "café ☃", a.get("x").Name)
	}
}

func TestSeedAgainUndoesNothing(t *testing.T) {
	const seed = `[{"id":"c","name":"child","parent_id":"p"},{"id":"p","name":"parent"},{"name":"no id","links":{}}]`
	var log bytes.Buffer
	a := open(t, Options{Logger: hclog.New(&hclog.LoggerOptions{Output: &log, Level: hclog.Warn})})
	a.seed(seed)
	a.do("PUT", "/items/p", `{"name":"renamed"}`).item(200)
	before := a.page("").Items
	require.Len(t, before, 3)

	a.seed(seed)
	assert.Equal(t, before, a.page("").Items)
	assert.Contains(t, log.String(), "entry 2 (line 1) differs from the stored item")
	assert.Equal(t, 1, strings.Count(log.String(), "\n"))
}

func TestAListingIsASeed(t *testing.T) {
	const saved = `{"id":"x","name":"a","description":"d","tags":"t","links":{"db":"y"},"deletion_protection":true,
		"created_at":"2020-01-02T03:04:05+01:00","updated_at":"2021-01-02T03:04:05Z","revision":7}`
	a := open(t, Options{})
	a.seed("[" + saved + "]")
	assert.JSONEq(t, saved, a.do("GET", "/items/x", "").Body.String())
}

func TestSeedMistakesAreNamedAndAddNothing(t *testing.T) {
	a := open(t, Options{})
	a.seed(`[{"id":"old","name":"taken"}]`)
	for second, want := range map[string]string{
		`{"id":"b"}`:                            `entry 2 (line 4): "name" is required`,
		`{"name":"b","tgas":""}`:                `entry 2 (line 4): "tgas" is not a field`,
		`{"name":"b","tags":["x"]}`:             `entry 2 (line 4): "tags" must be one comma-separated string`,
		`{"name":"b","id":7}`:                   `entry 2 (line 4): "id" must be a string`,
		`{"name":"b","id":""}`:                  `entry 2 (line 4): "id" must be a string`,
		`{"name":"b","revision":0}`:             `entry 2 (line 4): "revision" must be a whole number`,
		`{"name":"b","created_at":"today"}`:     `entry 2 (line 4): "created_at" must be an RFC 3339 time`,
		`{"name":"b","id":"a"}`:                 `entry 2 (line 4): the id "a" is also that of entry 1 (line 2)`,
		`{"name":"a"}`:                          `entry 2 (line 4): the name "a" is also that of entry 1 (line 2)`,
		`{"name":"taken","id":"b"}`:             `entry 2 (line 4): the name "taken" is taken by item "old"`,
		`{"name":"b","parent_id":"x"}`:          `entry 2 (line 4): "parent_id" is "x", and no item has that id`,
		`{"name":"b","id":"b","parent_id":"b"}`: `entry 2 (line 4): "parent_id" leads to a cycle`,
		"{\"name\":\"caf\xe9\"}":                `entry 2 (line 4): the text is not valid UTF-8`,
		`"b"`:                                   `entry 2 (line 4): an item must be a JSON object`,
		`{"name":"b",}`:                         `line 4: not valid JSON`,

		`{"name":"b","id":"b","parent_id":"c"},{"name":"c","id":"c","parent_id":"b"}`: `leads to a cycle`,
	} {
		assert.ErrorContains(t, a.Seed(strings.NewReader("[\n{\"id\":\"a\",\n\"name\":\"a\"},\n"+second+"\n]")), want)
	}
	for _, text := range []string{"", "null", `{"items":[]}`} {
		assert.ErrorContains(t, a.Seed(strings.NewReader(text)), "must hold a JSON array")
	}
	assert.ErrorContains(t, a.Seed(bytes.NewReader(make([]byte, maxSeedBytes+1))), "limit of 64 MiB")
	assert.Equal(t, []string{"old"}, ids(a.page("").Items))
}
