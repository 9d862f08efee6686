package apiclient

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatIsRetriedAndWhatBecameOfIt(t *testing.T) {
	cutShort := answer(http.StatusOK, `{"id"`, "Content-Length", "100")
	for _, c := range []struct {
		fault   string
		handler http.HandlerFunc
		// The attempts that each effect makes, of three.
		reads, idempotent, once int
		outcome                 Outcome
	}{
		{"400", answer(400, ""), 1, 1, 1, NotDone},
		{"404", answer(404, ""), 1, 1, 1, NotDone},
		{"408", answer(408, ""), 3, 3, 1, Unknown},
		{"409", answer(409, ""), 1, 1, 1, NotDone},
		{"429", answer(429, ""), 3, 3, 3, NotDone},
		{"500", answer(500, ""), 3, 1, 1, Unknown},
		{"501", answer(501, ""), 1, 1, 1, NotDone},
		{"502", answer(502, ""), 3, 3, 1, Unknown},
		{"503", answer(503, ""), 3, 3, 1, Unknown},
		{"504", answer(504, ""), 3, 1, 1, MayStillHappen},
		{"dropped connection", drop, 3, 3, 1, Unknown},
		{"reply cut short", cutShort, 3, 3, 1, Unknown},
		{"timeout", hang, 3, 1, 1, MayStillHappen},
	} {
		for i, request := range []Request{get, put, post} {
			t.Run(c.fault+" on "+request.Method, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					api := serveOverPipes(t, Config{MaxRetries: 2}, c.handler)
					failure := errorAs[*RequestError](t, api.try(t.Context(), request))
					attempts := []int{c.reads, c.idempotent, c.once}[i]
					assert.Equal(t, attempts, failure.Attempts)
					assert.Len(t, api.requests(), attempts)
					assert.Equal(t, []Outcome{NotDone, c.outcome, c.outcome}[i], OutcomeOf(failure))
				})
			})
		}
	}
}

func TestARetrySendsTheBodyAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := serveOverPipes(t, Config{MaxRetries: 4}, answer(503, ""), drop, fine)
		require.NoError(t, api.try(t.Context(), put))
		require.Len(t, api.requests(), 3)
		assert.Equal(t, string(put.Body), api.requests()[2].body)
	})
}

func TestARefusalDoesNotUndoAnEarlierDoubt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := serveOverPipes(t, Config{MaxRetries: 4}, answer(502, ""), answer(412, "stale")).try(t.Context(), put)
		assert.EqualError(t, err, "PUT /items/1, after 2 attempts: the API answered 412 Precondition Failed: stale")
		assert.Equal(t, Unknown, OutcomeOf(err))
		assert.Equal(t, 412, StatusOf(err))
	})
}

func TestOnlyARateLimitGetsTheFurtherRetries(t *testing.T) {
	for status, attempts := range map[int]int{429: 5, 503: 2} {
		synctest.Test(t, func(t *testing.T) {
			api := serveOverPipes(t, Config{MaxRetries: 1, RateLimitRetries: 3}, answer(status, ""))
			assert.Equal(t, status, StatusOf(api.try(t.Context(), get)))
			assert.Len(t, api.requests(), attempts)
		})
	}
}

func TestNoRetry(t *testing.T) {
	api, request := serve(t, Config{MaxRetries: 4}, answer(503, "")), get
	request.NoRetry = true
	assert.Equal(t, 503, StatusOf(api.try(t.Context(), request)))
	assert.Len(t, api.requests(), 1)
}

func TestAPostThatFoundNoServerIsTriedAgain(t *testing.T) {
	server := httptest.NewServer(fine)
	server.Close()
	err := newClient(t, Config{URL: server.URL, MaxRetries: 1}).try(t.Context(), post)
	assert.ErrorAs(t, err, new(*NetworkError))
	assert.Equal(t, 2, errorAs[*RequestError](t, err).Attempts)
	assert.Equal(t, NotDone, OutcomeOf(err))
}

func TestAPostIsNotResentWhenAReusedConnectionDrops(t *testing.T) {
	for _, key := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		for _, body := range [][]byte{post.Body, nil} {
			api := serve(t, Config{MaxRetries: 4}, fine, drop, fine)
			require.NoError(t, api.try(t.Context(), get))
			err := api.try(t.Context(), Request{Method: http.MethodPost, Path: "/items", Body: body, Header: http.Header{key: {"k"}}})

			assert.Equal(t, Unknown, OutcomeOf(err))
			received := api.requests()
			require.Len(t, received, 2)
			assert.Equal(t, received[0].peer, received[1].peer, "the connection was reused")
			assert.Equal(t, "k", received[1].header.Get(key))
		}
	}
}

func TestRetryAfterIsWaitedFor(t *testing.T) {
	for name, header := range map[string][]string{
		"seconds":                    {"Retry-After", "60"},
		"a date":                     {"Retry-After", "Sat, 01 Jan 2000 00:01:00 GMT"},
		"a date by the server's own": {"Retry-After", "Mon, 01 Jan 1990 00:01:00 GMT", "Date", "Mon, 01 Jan 1990 00:00:00 GMT"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				api, start := serveOverPipes(t, Config{MaxRetries: 1}, answer(429, "", header...), fine), time.Now()
				require.NoError(t, api.try(t.Context(), post))
				assert.Equal(t, time.Minute, time.Since(start))
			})
		})
	}
}

func TestAnAbsurdRetryAfterIsAnErrorAndHoldsNobodyBack(t *testing.T) {
	for _, text := range []string{"301", "200000000", "99999999999999999999", "1e999", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		synctest.Test(t, func(t *testing.T) {
			api, start := serveOverPipes(t, Config{MaxRetries: 4}, answer(429, "", "Retry-After", text), fine), time.Now()
			assert.Greater(t, errorAs[*RetryAfterError](t, api.try(t.Context(), get)).Wait, MaxRetryAfter)
			assert.NoError(t, api.try(t.Context(), get))
			assert.Zero(t, time.Since(start))
		})
	}
}

func TestAllWorkersPauseTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, start := serveOverPipes(t, Config{MaxRetries: 1}, answer(503, "", "Retry-After", "60"), fine), time.Now()
		var workers sync.WaitGroup
		for range 5 {
			workers.Go(func() { assert.NoError(t, api.try(t.Context(), get)) })
			synctest.Wait()
		}
		workers.Wait()
		require.Len(t, api.requests(), 6)
		for _, r := range api.requests()[1:] {
			assert.Equal(t, time.Minute, r.at.Sub(start))
		}
	})
}

func TestPaceHoldsAcrossWorkersAndAfterAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, start := serveOverPipes(t, Config{MaxRetries: 1, RequestsPerSecond: 2}, fine, answer(429, "", "Retry-After", "10"), fine), time.Now()
		var workers sync.WaitGroup
		for range 4 {
			workers.Go(func() { assert.NoError(t, api.try(t.Context(), get)) })
		}
		workers.Wait()
		var seconds []float64
		for _, r := range api.requests() {
			seconds = append(seconds, r.at.Sub(start).Seconds())
		}
		assert.Equal(t, []float64{0, 0.5, 10.5, 11, 11.5}, seconds)
	})
}

func TestBackoffDoublesWithJitter(t *testing.T) {
	for attempt, middle := range map[int]time.Duration{0: 250 * time.Millisecond, 2: time.Second, 5: 8 * time.Second, 100: 8 * time.Second} {
		seen := map[time.Duration]bool{}
		for range 100 {
			wait := Backoff(attempt)
			assert.InDelta(t, middle, wait, float64(middle/2))
			seen[wait] = true
		}
		assert.Greater(t, len(seen), 50)
	}
}

func TestARetryAfterThatMeansNothingIsNoWait(t *testing.T) {
	for _, text := range []string{"", "soon", "-5", "NaN", "Mon, 01 Jan 1990 00:00:00 GMT"} {
		assert.Zero(t, retryAfter(http.Header{"Retry-After": {text}}, time.Now()), text)
	}
}

// FuzzRetryAfter: no header makes the wait overflow.
func FuzzRetryAfter(f *testing.F) {
	f.Add("1.5", "")
	f.Add("1e999", "")
	f.Add("Fri, 31 Dec 9999 23:59:59 GMT", "Mon Jan  2 15:04:05 0001")
	f.Fuzz(func(t *testing.T, text, date string) {
		require.GreaterOrEqual(t, retryAfter(http.Header{"Retry-After": {text}, "Date": {date}}, time.Unix(1e9, 0)), time.Duration(0))
	})
}
