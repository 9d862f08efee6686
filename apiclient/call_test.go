package apiclient

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatARequestCarries(t *testing.T) {
	api := serve(t, Config{URL: "/v1/", Token: "t0ken", UserAgent: "agent", Headers: map[string]string{"x-key": "k"}}, fine)
	patch := Request{Method: http.MethodPatch, Path: "/a%2Fb%20c?q=%3F", Body: []byte(`{}`), Header: http.Header{"Content-Type": {"application/merge-patch+json"}}}
	for _, request := range []Request{get, put, patch} {
		require.NoError(t, api.try(t.Context(), request))
	}
	assert.Equal(t, []string{"/v1/items/1", "/v1/items/1", "/v1/a%2Fb%20c?q=%3F"}, api.uris())
	for i, contentType := range []string{"", "application/json", "application/merge-patch+json"} {
		header := api.requests()[i].header
		for name, want := range map[string]string{"Content-Type": contentType, "Authorization": "Bearer t0ken", "X-Key": "k", "User-Agent": "agent", "Accept": "application/json"} {
			assert.Equal(t, want, header.Get(name), name)
		}
	}
}

func TestRedirectsWithinTheOrigin(t *testing.T) {
	for _, c := range []struct {
		request  Request
		status   int
		location string
		followed bool
		outcome  Outcome
	}{
		{get, 301, "/moved", true, NotDone},
		{get, 302, "/moved", true, NotDone},
		{post, 307, "/moved", true, NotDone},
		{put, 308, "/moved", true, NotDone},
		{post, 301, "/items/", false, NotDone},
		{put, 302, "/login", false, NotDone},
		{post, 302, "/items/7", false, Unknown},
		{post, 303, "/done", false, Unknown},
		{get, 302, "", false, NotDone},
	} {
		api := serve(t, Config{Token: "t0ken"}, answer(c.status, "", "Location", c.location), fine)
		err := api.try(t.Context(), c.request)
		assert.Equal(t, c.outcome, OutcomeOf(err), c)
		if !c.followed {
			assert.False(t, errorAs[*RedirectError](t, err).OtherOrigin)
			assert.Len(t, api.requests(), 1)
			continue
		}
		require.NoError(t, err)
		second := api.requests()[1]
		assert.Equal(t, []string{c.request.Method, "/moved", string(c.request.Body), "Bearer t0ken"},
			[]string{second.method, second.uri, second.body, second.header.Get("Authorization")})
	}
}

func TestNothingFollowsARedirectToAnotherOrigin(t *testing.T) {
	other := serve(t, Config{}, fine)
	api := serve(t, Config{Token: "t0ken"}, answer(307, "", "Location", other.url+"/there?signature=s"))
	for _, request := range []Request{get, post} {
		redirect := errorAs[*RedirectError](t, api.try(t.Context(), request))
		assert.Equal(t, &RedirectError{Status: 307, Target: other.url + "/there", OtherOrigin: true, Reply: redirect.Reply}, redirect)
		location, ok := redirect.Reply.Location()
		require.True(t, ok)
		assert.Equal(t, other.url+"/there?signature=s", location.String())
	}
	assert.Empty(t, other.requests())
}

func TestARedirectLoopEnds(t *testing.T) {
	api := serve(t, Config{MaxRetries: 4}, answer(302, "", "Location", "/again"))
	assert.ErrorAs(t, api.try(t.Context(), get), new(*RedirectError))
	assert.Len(t, api.requests(), 1+maxRedirects)
}

func TestAnEndlessReplyIsRefused(t *testing.T) {
	chunk := bytes.Repeat([]byte(" "), 1<<20)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(chunk)
	require.NoError(t, zipper.Close())

	for encoding, chunk := range map[string][]byte{"identity": chunk, "gzip": zipped.Bytes()} {
		api := serve(t, Config{MaxRetries: 4}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			for err := error(nil); err == nil; {
				_, err = w.Write(chunk)
			}
		})
		err := api.try(t.Context(), put)
		assert.ErrorContains(t, errorAs[*LimitError](t, err), "16 MiB")
		assert.Equal(t, Unknown, OutcomeOf(err))
		assert.Len(t, api.requests(), 1)
	}
}

func TestAReplyAtTheLimitIsRead(t *testing.T) {
	reply, err := serve(t, Config{}, answer(200, strings.Repeat(" ", MaxReplyBytes))).Do(t.Context(), get)
	require.NoError(t, err)
	assert.Equal(t, MaxReplyBytes, len(reply.Body))
}

func TestTheTimeoutCoversAReplyThatTrickles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := serveOverPipes(t, Config{Timeout: 5 * time.Second}, func(w http.ResponseWriter, r *http.Request) {
			for Sleep(r.Context(), time.Second) == nil {
				_, _ = w.Write([]byte(" "))
				_ = http.NewResponseController(w).Flush()
			}
		})
		assert.EqualError(t, api.try(t.Context(), get), "GET /items/1: timed out after 5s")
	})
}

func TestCancellation(t *testing.T) {
	const cancelAt = 100 * time.Millisecond
	interrupted := errors.New("interrupted")
	for _, c := range []struct {
		name    string
		request Request
		handler http.HandlerFunc
		ends    time.Duration
		outcome Outcome
	}{
		{"ends a read", get, hang, cancelAt, NotDone},
		{"ends a backoff", put, answer(503, ""), cancelAt, Unknown},
		{"ends a pause", post, answer(429, "", "Retry-After", "60"), cancelAt, NotDone},
		{"gives a write a moment", post, hang, cancelAt + stopGrace, MayStillHappen},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				api, start := serveOverPipes(t, Config{MaxRetries: 4}, c.handler), time.Now()
				ctx, cancel := context.WithCancelCause(t.Context())
				time.AfterFunc(cancelAt, func() { cancel(interrupted) })

				err := api.try(ctx, c.request)
				assert.ErrorIs(t, err, interrupted)
				assert.Equal(t, c.outcome, OutcomeOf(err))
				assert.Equal(t, c.ends, time.Since(start))

				err = api.try(ctx, post)
				assert.ErrorIs(t, err, interrupted)
				assert.Equal(t, NotDone, OutcomeOf(err))
				assert.Len(t, api.requests(), 1, "no new write starts")
			})
		})
	}
}

func TestACreateThatAnswersJustAfterACancellationIsNotLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		reply, err := serveOverPipes(t, Config{}, after(time.Second+stopGrace/2, answer(201, `{"id":7}`))).Do(ctx, post)
		require.NoError(t, err)
		assert.JSONEq(t, `{"id":7}`, string(reply.Body))
	})
}

func TestEveryExchangeIsObservedAndLoggedWithoutValues(t *testing.T) {
	api := serve(t, Config{Token: "t0ken"}, answer(307, "", "Location", "/moved?token=t0ken"), answer(400, "t0ken"))
	var log bytes.Buffer
	var seen []Exchange
	ctx := WithObserver(tflogtest.RootLogger(t.Context(), &log), func(e Exchange) {
		seen = append(seen, Exchange{Method: e.Method, Path: e.Path, Status: e.Status})
	})
	ctx = WithSecrets(ctx, func() Secrets { return Secrets{Values: []string{"a&b"}} })
	require.Error(t, api.try(ctx, Request{Method: http.MethodPost, Path: "/items?name=private&key=a%26b", Body: []byte(`"private"`)}))

	assert.Equal(t, []Exchange{{Method: "POST", Path: "/items?name=private&key=(sensitive)", Status: 307}, {Method: "POST", Path: "/moved?token=(sensitive)", Status: 400}}, seen)
	assert.Equal(t, 2, strings.Count(log.String(), "API request"))
	assert.NotRegexp(t, "t0ken|private", log.String())
}

func TestEffectOf(t *testing.T) {
	for method, want := range map[string]Effect{"GET": Reads, "PUT": Idempotent, "DELETE": Idempotent, "POST": Once, "PATCH": Once} {
		assert.Equal(t, want, EffectOf(method), method)
	}
}
