package apiclient

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each asks for a minute. The clock of testing/synctest starts at 946684800, the year 2000.
var waitsOfAMinute = [][]string{
	{"Retry-After", "60"},
	{"Retry-After", "60", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "946688400"},
	{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "946684860"},
	{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "631152060", "Date", "Mon, 01 Jan 1990 00:00:00 GMT"},
	{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "2000-01-01T00:01:00Z"},
	{"X-Rate-Limit-Remaining", "0", "X-Rate-Limit-Reset", "946684860000"},
	{"RateLimit-Remaining", "0", "RateLimit-Reset", "60"},
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests} {
		for _, header := range waitsOfAMinute {
			t.Run(fmt.Sprint(status, header), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					api, start := serveOverPipes(t, Config{MaxRetries: 1}, answer(status, "", header...), fine), time.Now()
					require.NoError(t, api.try(t.Context(), post))
					assert.Equal(t, time.Minute, api.requests()[1].at.Sub(start))
				})
			})
		}
	}
}

func TestARateLimitThatLastsIsNoRefusal(t *testing.T) {
	for _, handler := range []http.HandlerFunc{
		answer(403, "", "Retry-After", "1"), answer(403, "", "Retry-After", "3600"), answer(403, "", "X-RateLimit-Remaining", "0"), answer(429, ""),
		answer(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "946688400"),
	} {
		synctest.Test(t, func(t *testing.T) {
			err := serveOverPipes(t, Config{MaxRetries: 1}, handler).try(t.Context(), post)
			assert.True(t, IsRateLimit(err), err)
			assert.NotEqual(t, http.StatusForbidden, StatusOf(err))
			assert.Equal(t, NotDone, OutcomeOf(err))
		})
	}
}

func TestA403WithRequestsRemainingFailsAtOnce(t *testing.T) {
	api := serve(t, Config{MaxRetries: 4}, answer(403, "", "X-RateLimit-Remaining", "12", "X-RateLimit-Reset", "60"))
	err := api.try(t.Context(), get)
	assert.Equal(t, http.StatusForbidden, StatusOf(err))
	assert.False(t, IsRateLimit(err))
	assert.Len(t, api.requests(), 1)
}
