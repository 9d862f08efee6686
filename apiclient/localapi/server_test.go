package localapi

import (
	"bytes"
	"context"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/assert"
)

func TestToken(t *testing.T) {
	a := open(t, Options{Token: "s3cret"})
	for _, header := range []string{"", "Bearer", "Bearer s3cre", "Bearer s3cret2", "Basic s3cret", "s3cret"} {
		r := a.do("POST", "/items", `{"name":"a"}`, "Authorization", header)
		r.problem(401)
		assert.Equal(t, "Bearer", r.Header().Get("WWW-Authenticate"))
	}
	r := a.do("GET", "/items", "", "Authorization", "bearer s3cret")
	assert.JSONEq(t, `{"items":[],"next_cursor":""}`, r.Body.String())

	assert.Equal(t, 200, open(t, Options{}).do("GET", "/items", "", "Authorization", "Bearer any").Code)
}

func TestRefusedRequests(t *testing.T) {
	a := open(t, Options{})
	a.seed(`[{"id":"a/b","name":"a"}]`)
	for _, path := range []string{"/", "/itemsx", "/items/", "/items/a/b", "/items/absent"} {
		a.do("GET", path, "").problem(404)
	}
	for path, allow := range map[string]string{"/items": "GET, POST", "/items/x": "DELETE, GET, PUT"} {
		r := a.do("PATCH", path, "{}")
		r.problem(405)
		assert.Equal(t, allow, r.Header().Get("Allow"))
	}
	a.do("POST", "/items", `{"name":"b"}`, "Sec-Fetch-Site", "cross-site").problem(403)

	atLimit := `{"name":"big"}` + strings.Repeat(" ", maxBodyBytes-len(`{"name":"big"}`))
	assert.Contains(t, a.do("POST", "/items", atLimit+" ").problem(413).Detail, "1 MiB")
	a.create(atLimit)
}

func TestLogHoldsNoSecretAndNoControlCharacter(t *testing.T) {
	var log bytes.Buffer
	a := open(t, Options{Token: "t0ken", Logger: hclog.New(&hclog.LoggerOptions{Output: &log})})
	a.do("POST", "/items", `{"name":"a","secret":"hunter2"}`, "Authorization", "Bearer t0ken")
	a.do("GET", "/items/%1B%0A", "")
	assert.Contains(t, log.String(), "POST /items: status=201")
	assert.Contains(t, log.String(), "GET /items/%1B%0A: status=401")
	assert.NotRegexp(t, "t0ken|hunter2", log.String())
}

// The clock in these tests is synctest's, so no real time is taken or measured.
func TestDelaysOverlap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := open(t, Options{CreateDelay: time.Minute, Latency: time.Second})
		start := time.Now()
		var writers sync.WaitGroup
		for i := range 10 {
			writers.Go(func() {
				assert.Equal(t, 201, a.do("POST", "/items", fmt.Sprintf(`{"name":"n%d"}`, i)).Code)
			})
		}
		assert.Empty(t, a.page("").Items)
		assert.Equal(t, time.Second, time.Since(start))
		writers.Wait()
		assert.Equal(t, time.Minute+time.Second, time.Since(start).Round(time.Second))
	})
}

func TestCreateAbandonedDuringItsDelayStoresNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := open(t, Options{CreateDelay: time.Minute})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		w := httptest.NewRecorder()
		a.ServeHTTP(w, httptest.NewRequestWithContext(ctx, "POST", "/items", strings.NewReader(`{"name":"a"}`)))
		assert.Equal(t, 503, w.Code)
		assert.Empty(t, a.page("").Items)
	})
}
