package localapi

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func numberedSeed(n int) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = fmt.Sprintf(`{"id":"%04d","name":"n%d"}`, i, i)
	}
	return "[" + strings.Join(entries, ",") + "]"
}

func TestListLimits(t *testing.T) {
	a := open(t, Options{})
	a.seed(numberedSeed(600))
	first := a.page("name=&limit=&cursor=")
	assert.Len(t, first.Items, 100)
	last := a.page("limit=500&cursor=" + first.NextCursor)
	require.Len(t, last.Items, 500)
	assert.Equal(t, "0100", last.Items[0].ID)
	assert.Empty(t, last.NextCursor, "a full last page leads to no empty one")

	for _, query := range []string{"limit=0", "limit=501", "limit=ten", "cursor=0100", "cursor=!", "name=%zz"} {
		a.do("GET", "/items?"+query, "").problem(400)
	}
}

func TestCursorSurvivesWritesBetweenPages(t *testing.T) {
	a := open(t, Options{})
	a.seed(numberedSeed(4))
	first := a.page("limit=2")
	for _, id := range ids(first.Items) {
		assert.Equal(t, 204, a.do("DELETE", "/items/"+id, "").Code)
	}
	a.seed(`[{"id":"0","name":"sorts first"}]`)
	assert.Equal(t, []string{"0002", "0003"}, ids(a.page("limit=2&cursor="+first.NextCursor).Items))
}

func TestListByNameIsExact(t *testing.T) {
	a := open(t, Options{})
	want := a.create(`{"name":"a&b=c é+"}`)
	assert.Equal(t, page{Items: []item{want}}, a.page("name="+url.QueryEscape(want.Name)))
	assert.JSONEq(t, `{"items":[],"next_cursor":""}`, a.do("GET", "/items?name=a", "").Body.String())
}

// BenchmarkCreateAndDelete is ten writers, as Terraform has, on 10,000 items.
func BenchmarkCreateAndDelete(b *testing.B) {
	for b.Loop() {
		a := open(b, Options{})
		var writers sync.WaitGroup
		for w := range 10 {
			writers.Go(func() {
				var paths []string
				for i := range 1000 {
					name := fmt.Sprintf("n%d-%d", w, i)
					r := a.do("POST", "/items", `{"name":"`+name+`"}`, "Idempotency-Key", name)
					paths = append(paths, r.Header().Get("Location"))
				}
				for _, path := range paths {
					assert.Equal(b, 204, a.do("DELETE", path, "").Code)
				}
			})
		}
		writers.Wait()
	}
}
