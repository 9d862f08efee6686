package apiclient

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var withOAuth2 = Config{MaxRetries: 2, OAuth2: &OAuth2{TokenURL: pipedURL + "/token", ClientID: "me", ClientSecret: "hunter2\n", Scopes: []string{"a", "b"}}}

// issuer gives out numbered tokens for an hour, and accepts the last one.
type issuer struct{ issued atomic.Int32 }

func (i *issuer) handle(w http.ResponseWriter, r *http.Request) {
	switch authorization := r.Header.Get("Authorization"); {
	case r.URL.Path == "/token":
		answer(200, fmt.Sprintf(`{"access_token": "token-%d", "expires_in": 3600}`, i.issued.Add(1)), "Content-Type", "application/json")(w, r)
	case authorization == fmt.Sprint("Bearer token-", i.issued.Load()):
		fine(w, r)
	default:
		answer(401, "refused "+authorization)(w, r)
	}
}

func TestATokenIsFetchedOnceAndRenewedWhenItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := serveOverPipes(t, withOAuth2, new(issuer).handle)
		for _, wait := range []time.Duration{0, time.Minute, time.Hour} {
			time.Sleep(wait)
			require.NoError(t, api.try(t.Context(), get))
		}
		assert.Equal(t, []string{"/token", "/items/1", "/items/1", "/token", "/items/1"}, api.uris())

		fetch := api.requests()[0]
		id, secret, _ := (&http.Request{Header: fetch.header}).BasicAuth()
		assert.Equal(t, []string{"me", "hunter2", "grant_type=client_credentials&scope=a+b"}, []string{id, secret, fetch.body})
	})
}

func TestWorkersShareTheRenewalOfARevokedToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tokens issuer
		api := serveOverPipes(t, withOAuth2, after(time.Second, tokens.handle))
		require.NoError(t, api.try(t.Context(), get))
		tokens.issued.Add(1)

		var workers sync.WaitGroup
		for range 10 {
			workers.Go(func() { assert.NoError(t, api.try(t.Context(), post)) })
		}
		workers.Wait()
		assert.EqualValues(t, 3, tokens.issued.Load())
		assert.Equal(t, string(post.Body), api.requests()[len(api.requests())-1].body)
	})
}

func TestAFreshTokenThatIsRefusedIsAnErrorWithoutTheToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		issue := new(issuer).handle
		api := serveOverPipes(t, withOAuth2, issue, answer(401, ""), issue, answer(401, "neither token-1 nor token-2"))
		assert.EqualError(t, api.try(t.Context(), post), "POST /items: the API answered 401 Unauthorized: neither (sensitive) nor (sensitive)")
		assert.Len(t, api.requests(), 4)
	})
}

func TestWithoutATokenNothingIsSent(t *testing.T) {
	for _, c := range []struct {
		handler  http.HandlerFunc
		attempts int
		reason   string
	}{
		{answer(401, "hunter2 and bWU6aHVudGVyMg== are wrong"), 1, "token_url answered 401 Unauthorized: (sensitive) and (sensitive) are wrong"},
		{answer(307, "", "Location", "/elsewhere"), 1, "token_url answered 307"},
		{answer(503, ""), 3, "token_url answered 503"},
		{answer(200, "{}", "Content-Type", "application/json"), 3, "missing access_token"},
		{hang, 3, "deadline exceeded"},
	} {
		synctest.Test(t, func(t *testing.T) {
			api := serveOverPipes(t, withOAuth2, c.handler)
			err := api.try(t.Context(), post)
			assert.Contains(t, errorAs[*TokenError](t, err).Reason, c.reason)
			assert.Equal(t, c.attempts, errorAs[*RequestError](t, err).Attempts)
			assert.Equal(t, NotDone, OutcomeOf(err))
			assert.Subset(t, []string{"/token"}, api.uris())
		})
	}
}

func TestAWorkerCanStopWaitingForAnothersFetch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := serveOverPipes(t, withOAuth2, hang)
		var first sync.WaitGroup
		first.Go(func() { assert.Error(t, api.try(t.Context(), get)) })
		synctest.Wait()

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		assert.ErrorIs(t, api.try(ctx, get), context.DeadlineExceeded)
		assert.Equal(t, time.Second, time.Since(start))
		first.Wait()
	})
}
