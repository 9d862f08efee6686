package apiclient

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
)

// checkRetry judges an attempt: what failed, whether the API may have acted, and whether to go on.
func (x *call) checkRetry(ctx context.Context, _ *http.Response, err error) (bool, error) {
	x.attempts++
	var outcome Outcome
	var retry bool
	if x.failure = withoutURL(err); x.failure != nil {
		outcome, retry = x.judgeError(x.failure)
	} else {
		outcome, retry = x.judgeStatus(x.reply.Status)
		x.failure = x.reply.failure(ctx)
		if tooLong := x.client.gate.obey(x.reply.Status, x.reply.Header); tooLong != nil {
			x.failure, retry = tooLong, false
		}
	}
	if x.request.Effect != Reads {
		x.outcome = max(x.outcome, outcome)
	}
	x.mayRetry = retry && ctx.Err() == nil
	return x.mayRetry && (x.attempts <= x.client.maxRetries || IsRateLimit(x.failure)), nil
}

func (x *call) judgeError(err error) (outcome Outcome, retry bool) {
	if token, ok := errors.AsType[*TokenError](err); ok {
		return NotDone, token.temporary
	}
	if expired, ok := errors.AsType[*ExpiredError](err); ok && expired.Status >= 400 {
		return NotDone, false
	}
	switch {
	case is[*ExpiredError](err): // The sign of expiry seems to be wrong, so a 200 or 303 may be a success.
		return Unknown, false
	case is[*RetryAfterError](err), proxyRefuses(err): // the first from signing in
		return NotDone, false
	case failedWith(err, unprocessed):
		return NotDone, true
	case failedWith(err, unansweredPing) && x.connected.Load() && x.request.Effect == Once: // The API may still be at work.
		return MayStillHappen, false
	case IsTLS(err) && (!x.connected.Load() || refusesCertificate(err)):
		return NotDone, false
	case !x.connected.Load():
		dns, ok := errors.AsType[*net.DNSError](err)
		return NotDone, !ok || !dns.IsNotFound
	case is[*LimitError](err):
		return Unknown, false
	case is[*NetworkError](err):
		return Unknown, x.request.Effect != Once
	}
	// We stopped waiting. The API has not, and a write that is only slow must not be repeated.
	return MayStillHappen, x.request.Effect == Reads
}

func (x *call) judgeStatus(status int) (outcome Outcome, retry bool) {
	effect := x.request.Effect
	switch {
	case isRateLimit(status, x.reply.Header):
		return NotDone, true
	case status == http.StatusSeeOther || status == http.StatusFound && x.pointsBelow(): // as to a form that was accepted
		return Unknown, false
	case status == http.StatusRequestTimeout || status == http.StatusBadGateway || status == http.StatusServiceUnavailable:
		return Unknown, effect != Once
	case status < 500 || status == http.StatusNotImplemented:
		return NotDone, false
	case status == http.StatusGatewayTimeout:
		return MayStillHappen, effect == Reads
	}
	// The API itself failed on this request, and would fail on the same write again.
	return Unknown, effect == Reads
}

// pointsBelow reports whether the reply's Location is inside the collection that was written to.
func (x *call) pointsBelow() bool {
	target, ok := x.reply.Location()
	collection := strings.TrimSuffix(x.reply.url.Path, "/") + "/"
	return ok && strings.HasPrefix(target.Path, collection) && target.Path != collection
}

// Backoff is the wait after a failed attempt, counted from 0: a quarter of a second, doubling up to
// eight, each within half of that at random so that workers that failed together part.
func Backoff(attempt int) time.Duration {
	wait := 250 * time.Millisecond << min(attempt, 5)
	return wait/2 + rand.N(wait)
}

// Sleep waits, or returns why the context ended.
func Sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
	return context.Cause(ctx)
}

// IsTLS reports whether one side refused the other's certificate or protocol.
func IsTLS(err error) bool {
	operation, ok := errors.AsType[*net.OpError](err)
	alert := ok && operation.Op == "remote error" // crypto/tls exports no type for the peer's alert
	return alert || is[*tls.CertificateVerificationError](err) || is[tls.RecordHeaderError](err)
}

// refusesCertificate reports the one failure of a handshake that TLS 1.3 tells only after the
// request is written. Any other alert on an open connection may come after the API has acted.
func refusesCertificate(err error) bool {
	operation, ok := errors.AsType[*net.OpError](err)
	return ok && slices.ContainsFunc(certificateAlerts, func(alert tls.AlertError) bool { return operation.Err.Error() == alert.Error() })
}

// certificateAlerts are those of RFC 8446, section 6.2, that speak of the peer's certificate.
var certificateAlerts = []tls.AlertError{42, 43, 44, 45, 46, 48, 49, 51, 116}

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}
