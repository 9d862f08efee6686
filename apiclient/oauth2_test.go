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

func refuseWith(status int, code string, header ...string) http.HandlerFunc {
	return answer(status, `{"error": "`+code+`"}`, append(header, "Content-Type", "application/json")...)
}

func TestTheRefusalThatExplainsIsShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := serveOverPipes(t, withOAuth2, refuseWith(400, "invalid_scope"), refuseWith(401, "invalid_client"))
		for range 3 {
			assert.EqualError(t, api.try(t.Context(), get), `GET /items/1: no OAuth2 token: token_url answered 400 Bad Request: {"error":"invalid_scope"}`)
		}
		assert.Len(t, api.requests(), 1)

		api = serveOverPipes(t, withOAuth2, refuseWith(400, "unauthorized_client"), refuseWith(401, "invalid_client"))
		assert.Regexp(t, "unauthorized_client.* in the body, .*invalid_client", api.try(t.Context(), get).Error())
	})
}

func TestTheStyleThatWorksIsKept(t *testing.T) {
	for style, want := range map[string][]bool{"": {true, false, false}, "body": {false, false}, "header": {true, true}} {
		synctest.Test(t, func(t *testing.T) {
			var tokens issuer
			var inHeader []bool
			config := Config{OAuth2: &OAuth2{TokenURL: pipedURL + "/token", ClientID: "me", ClientSecret: "hunter2", AuthStyle: style}}
			api := serveOverPipes(t, config, func(w http.ResponseWriter, r *http.Request) {
				_, _, basic := r.BasicAuth()
				if r.URL.Path == "/token" {
					inHeader = append(inHeader, basic)
				}
				if basic {
					refuseWith(401, "invalid_client")(w, r)
				} else {
					tokens.handle(w, r)
				}
			})
			for range 2 {
				assert.Equal(t, style == "header", api.try(t.Context(), get) != nil)
				time.Sleep(time.Hour)
			}
			assert.Equal(t, want, inHeader, style)
		})
	}
}

func TestThePasswordGrantWithParams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := serveOverPipes(t, Config{OAuth2: &OAuth2{
			TokenURL: pipedURL + "/token", ClientID: "cli", Username: "me", Password: "hunter&2\n",
			Params: map[string]string{"audience": "the-api", "client_assertion": "signed"},
		}}, answer(400, `{"error": "invalid_grant", "was": "the-api hunter&2 signed"}`, "Content-Type", "application/json"))
		assert.ErrorContains(t, api.try(t.Context(), get), "the-api (sensitive) (sensitive)")
		require.Len(t, api.requests(), 1, "a wrong password is tried once")
		assert.Equal(t, "audience=the-api&client_assertion=signed&grant_type=password&password=hunter%262&username=me", api.requests()[0].body)
	})
}

func TestTheTokenURLsRateLimitHoldsBackEveryWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, start := serveOverPipes(t, withOAuth2, after(time.Second, refuseWith(429, "slow_down", "Retry-After", "59")), new(issuer).handle), time.Now()
		var workers sync.WaitGroup
		for range 5 {
			workers.Go(func() { assert.NoError(t, api.try(t.Context(), post)) })
		}
		workers.Wait()
		require.Len(t, api.requests(), 7)
		assert.Equal(t, time.Minute, api.requests()[1].at.Sub(start))

		for _, wait := range []string{"1", "3600"} {
			err := serveOverPipes(t, withOAuth2, refuseWith(429, "slow_down", "Retry-After", wait)).try(t.Context(), post)
			assert.True(t, IsRateLimit(err), err)
			assert.Equal(t, NotDone, OutcomeOf(err))
		}
	})
}
