package apiclient

import (
	"context"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync/atomic"
	"time"
)

// session is what one signing in gave: a token, cookies, or both.
type session struct {
	header http.Header
	// ends is zero if the API did not say.
	ends time.Time

	// jar is nil if cookies play no part.
	jar                    *cookiejar.Jar
	csrfCookie, csrfHeader string
	csrfToken              atomic.Pointer[string]
}

// authorize adds the session to the header of a request for the URL.
func (s *session) authorize(header http.Header, target *url.URL) {
	maps.Copy(header, s.header)
	if s.jar == nil {
		return
	}
	for _, cookie := range s.jar.Cookies(target) {
		(&http.Request{Header: header}).AddCookie(cookie)
	}
	if token := s.csrfToken.Load(); token != nil {
		header.Set(s.csrfHeader, *token)
	}
}

// keepCookies takes a reply's cookies, which may come with any reply, and makes secrets of them.
func (s *session) keepCookies(reply *Response, secrets *redactor) {
	if s.jar == nil {
		return
	}
	cookies := (&http.Response{Header: reply.Header}).Cookies()
	for _, cookie := range cookies {
		// A server behind a proxy names a host and a path that are not ours. Only the API gets them anyway.
		cookie.Domain, cookie.Path = "", "/"
		value := unescapePercents(cookie.Value) // as a browser's script does for the header
		secrets.addGuesses(cookie.Value, value)
		if cookie.Name == s.csrfCookie {
			s.csrfToken.Store(&value)
		}
	}
	s.jar.SetCookies(reply.url, cookies)
}

// refusalLasts is how long wrong credentials are not tried again. Otherwise every object of a plan
// would try them, and lock the account.
const refusalLasts = time.Minute

// sessions gives all workers one session, and renews it once for all of them.
type sessions struct {
	// open signs in. Its failure is a *TokenError, a *RetryAfterError, or why the context ended.
	open func(context.Context) (*session, error)
	// expired knows other signs than a 401. It may be nil.
	expired func(context.Context, *Response) bool

	current atomic.Pointer[session]
	// turn is a lock that a worker can stop waiting for. It guards open and the fields below.
	turn      chan struct{}
	refusal   *TokenError
	refusedAt time.Time
}

func newSessions(open func(context.Context) (*session, error)) *sessions {
	return &sessions{open: open, turn: make(chan struct{}, 1)}
}

// get returns a session other than the stale one, which may be nil.
func (s *sessions) get(ctx context.Context, stale *session) (*session, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if current := s.current.Load(); current != nil && current != stale && (current.ends.IsZero() || time.Now().Before(current.ends)) {
		return current, nil
	}
	if s.refusal != nil && time.Since(s.refusedAt) < refusalLasts {
		return nil, s.refusal
	}
	opened, err := s.open(ctx)
	if err != nil {
		if cause := context.Cause(ctx); cause != nil {
			return nil, cause
		}
		if failure, ok := err.(*TokenError); ok && !failure.temporary { //nolint:errorlint // open wraps nothing
			s.refusal, s.refusedAt = failure, time.Now()
		}
		return nil, err
	}
	s.current.Store(opened)
	return opened, nil
}

// hasEnded reports whether a reply says that the session is over, and so that nothing was done. One
// that may follow a write never does, whatever is in it: sending the write again could double it.
func (s *sessions) hasEnded(ctx context.Context, reply *Response) bool {
	switch status := reply.Status; {
	case status == http.StatusUnauthorized:
		return true
	case s.expired == nil, status >= 500, status == http.StatusRequestTimeout, isRateLimit(status, reply.Header),
		status > http.StatusOK && status < 300:
		return false
	}
	return s.expired(ctx, reply)
}

// maxSessionsPerAttempt ends a race with workers that keep replacing the session.
const maxSessionsPerAttempt = 4

// inSession makes an exchange, and makes it again if the session turns out to have ended. It asks for
// one renewal, and after that goes on only if another worker has replaced the session meanwhile.
func (x *call) inSession(request *http.Request) (*http.Response, error) {
	sessions := x.client.sessions
	var stale *session
	for used := 1; ; used++ {
		response, current, err := x.authorized(request, func(ctx context.Context) (*session, error) { return sessions.get(ctx, stale) })
		if err != nil || !sessions.hasEnded(request.Context(), x.reply) {
			return response, err
		}
		if used == maxSessionsPerAttempt || used > 1 && sessions.current.Load() == current {
			if status := x.reply.Status; status != http.StatusUnauthorized && status != http.StatusForbidden {
				// Any other sign of expiry could pass for an object, or for its absence.
				return nil, &ExpiredError{Status: status, Excerpt: x.client.redactor.excerpt(request.Context(), x.reply.Body)}
			}
			return response, nil
		}
		stale, request = current, request.Clone(request.Context())
		if request.GetBody != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}
