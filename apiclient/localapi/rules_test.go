package localapi

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLifeOfAnItem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := open(t, Options{})
		a.store.db.MaxBatchDelay = 0 // So that only the test moves the clock.
		a.seed(`[{"id":"net","name":"net"}]`)
		created := a.do("POST", "/items", `{"id":"ignored","revision":9,"name":"db","description":"<é>","tags":"b, a,",
			"parent_id":"net","links":{"x":"absent"},"startup_script":"boot","deletion_protection":true,"secret":"s"}`)
		id := created.item(201).ID
		assert.Regexp(t, `^itm_[0-9a-f]{16}$`, id)
		assert.JSONEq(t, `{"id":"`+id+`","name":"db","description":"<é>","tags":"b, a,",
			"parent_id":"net","links":{"x":"absent"},"startup_script":"boot","deletion_protection":true,
			"created_at":"2000-01-01T00:00:00.000Z","updated_at":"2000-01-01T00:00:00.000Z","revision":1}`, created.Body.String())
		assert.Equal(t, `"1"`, created.Header().Get("ETag"))
		path := created.Header().Get("Location")
		assert.Equal(t, created.Body.String(), a.do("GET", path, "").Body.String())
		assert.Equal(t, []item{created.item(201)}, a.page("name=db").Items)

		assert.EqualValues(t, 2, a.do("PUT", path, created.Body.String()).item(200).Revision, "what was read can be sent back")

		time.Sleep(time.Second)
		cleared := a.do("PUT", path, `{"name":"db2","tags":null,"parent_id":"net","startup_script":"boot"}`)
		assert.JSONEq(t, `{"id":"`+id+`","name":"db2","description":"","tags":"","parent_id":"net","startup_script":"boot",
			"created_at":"2000-01-01T00:00:00.000Z","updated_at":"2000-01-01T00:00:01.000Z","revision":3}`, cleared.Body.String())
		assert.Equal(t, `"3"`, cleared.Header().Get("ETag"))

		assert.Equal(t, 204, a.do("DELETE", path, "").Code)
		for _, method := range []string{"GET", "PUT", "DELETE"} {
			a.do(method, path, `{"name":"db2"}`).problem(404)
		}
	})
}

func TestBadFieldsAreNamed(t *testing.T) {
	a := open(t, Options{})
	for body, want := range map[string][]string{
		`{}`:                                     {"/name"},
		`{"name":""}`:                            {"/name"},
		`{"name":7}`:                             {"/name"},
		`{"Name":"a"}`:                           {"/Name", "/name"},
		`{"name":"a","a/b~":1}`:                  {"/a~1b~0"},
		`{"name":"a","tags":["x"],"secret":1}`:   {"/secret", "/tags"},
		`{"name":"a","links":{"db":null}}`:       {"/links"},
		`{"name":"a","links":["x"]}`:             {"/links"},
		`{"name":"a","deletion_protection":"y"}`: {"/deletion_protection"},
		`{"name":"a","parent_id":"absent"}`:      {"/parent_id"},
		`[]`:                                     nil,
		`null`:                                   nil,

		`{"name":"` + strings.Repeat("n", 1025) + `"}`: {"/name"},
	} {
		assert.Equal(t, want, a.do("POST", "/items", body).pointers(), body)
	}
	for _, body := range []string{"", "{", `{"name":"a"} x`, "{\"name\":\"caf\xe9\"}"} {
		a.do("POST", "/items", body).problem(400)
	}
	assert.Empty(t, a.page("").Items)
}

func TestNamesAreUnique(t *testing.T) {
	a := open(t, Options{})
	first, second := a.create(`{"name":"a"}`), a.create(`{"name":"b"}`)
	assert.Contains(t, a.do("POST", "/items", `{"name":"a"}`).problem(409).Detail, first.ID)
	a.do("PUT", "/items/"+second.ID, `{"name":"a"}`).problem(409)
	assert.Equal(t, []item{second}, a.page("name=b").Items)

	a.do("PUT", "/items/"+first.ID, `{"name":"c"}`).item(200)
	a.create(`{"name":"a"}`)
	assert.Equal(t, 204, a.do("DELETE", "/items/"+second.ID, "").Code)
	a.create(`{"name":"b"}`)
}

func TestParentAndScriptCannotChange(t *testing.T) {
	a := open(t, Options{})
	a.seed(`[{"id":"p","name":"p"},{"id":"c","name":"c","parent_id":"p","startup_script":"boot"}]`)
	before := a.page("").Items
	both := []string{"/parent_id", "/startup_script"}
	assert.Equal(t, both, a.do("PUT", "/items/c", `{"name":"c"}`).pointers())
	assert.Equal(t, both, a.do("PUT", "/items/c", `{"name":"c","parent_id":"c","startup_script":"other"}`).pointers())
	assert.Equal(t, both, a.do("PUT", "/items/p", `{"name":"p","parent_id":"c","startup_script":"boot"}`).pointers())
	assert.Equal(t, before, a.page("").Items)
}

func TestWhatBlocksADelete(t *testing.T) {
	a := open(t, Options{})
	a.seed(`[{"id":"p","name":"p"},{"id":"pp","name":"pp"},
		{"id":"c","name":"c","parent_id":"pp","deletion_protection":true,"links":{"db":"p"}}]`)
	assert.Equal(t, 204, a.do("DELETE", "/items/p", "").Code, "neither a link nor the child of a longer id")
	assert.Contains(t, a.do("DELETE", "/items/c", "").problem(409).Detail, "deletion_protection")

	a.do("PUT", "/items/c", `{"name":"renamed","parent_id":"pp"}`).item(200)
	assert.Contains(t, a.do("DELETE", "/items/pp", "").problem(409).Detail, `children, such as "c"`)
	assert.Equal(t, 204, a.do("DELETE", "/items/c", "").Code)
	assert.Equal(t, 204, a.do("DELETE", "/items/pp", "").Code)
}

func TestIfMatch(t *testing.T) {
	a := open(t, Options{})
	a.seed(`[{"id":"x","name":"a","revision":2}]`)
	for _, stale := range []string{`"1"`, `2`, `W/"2"`} {
		a.do("PUT", "/items/x", `{"name":"b"}`, "If-Match", stale).problem(412)
		a.do("DELETE", "/items/x", "", "If-Match", stale).problem(412)
	}
	for _, fresh := range []string{`"2"`, `"1", "3"`, `*`} {
		a.do("PUT", "/items/x", `{"name":"b"}`, "If-Match", fresh).item(200)
	}
	assert.EqualValues(t, 5, a.get("x").Revision)
}

func TestOneOfManyRacingWritersWins(t *testing.T) {
	a := open(t, Options{})
	a.seed(`[{"id":"x","name":"x"}]`)
	var mu sync.Mutex
	var writers sync.WaitGroup
	statuses := map[int]int{}
	for i := range 10 {
		writers.Go(func() {
			post := a.do("POST", "/items", `{"name":"same"}`)
			put := a.do("PUT", "/items/x", fmt.Sprintf(`{"name":"x%d"}`, i), "If-Match", `"1"`)
			mu.Lock()
			defer mu.Unlock()
			statuses[post.Code]++
			statuses[put.Code]++
		})
	}
	writers.Wait()
	assert.Equal(t, map[int]int{201: 1, 409: 9, 200: 1, 412: 9}, statuses)
}

func TestSecretIsKeptUntilAnotherIsSent(t *testing.T) {
	path := tempPath(t)
	a := open(t, Options{Path: path})
	id := a.do("POST", "/items", `{"name":"a","secret":"hunter2"}`, "Idempotency-Key", "k").item(201).ID
	first := a.record(id).SecretDigest
	require.NotEmpty(t, first)

	a.do("PUT", "/items/"+id, `{"name":"a"}`).item(200)
	assert.Equal(t, first, a.record(id).SecretDigest)
	a.do("PUT", "/items/"+id, `{"name":"a","secret":"hunter3"}`).item(200)
	assert.NotEqual(t, first, a.record(id).SecretDigest)

	assert.NotContains(t, a.do("GET", "/items", "").Body.String(), "secret")
	require.NoError(t, a.Close())
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(file), "hunter")
}

func (a api) record(id string) (rec record) {
	require.NoError(a.t, a.store.read(func(t txn) (err error) {
		rec, err = t.get(id)
		return err
	}))
	return rec
}
