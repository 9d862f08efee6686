package apiclient

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// MaxRetryAfter is the longest wait that an API can ask for.
const MaxRetryAfter = 5 * time.Minute

// rateLimitPrefixes are the spellings of the headers "…Remaining" and "…Reset".
var rateLimitPrefixes = []string{"X-RateLimit-", "RateLimit-", "X-Rate-Limit-"}

// IsRateLimit reports whether a request failed because the API wants fewer requests, which says
// nothing about the object or the permissions.
func IsRateLimit(err error) bool {
	if tooLong, ok := errors.AsType[*RetryAfterError](err); ok {
		return tooLong.Status != http.StatusServiceUnavailable
	}
	if token, ok := errors.AsType[*TokenError](err); ok {
		return token.rateLimit
	}
	return StatusOf(err) == http.StatusTooManyRequests || is[*RateLimitError](err)
}

// isRateLimit is true of a 429, and of a 403 that says when to come back or that no request remains.
func isRateLimit(status int, header http.Header) bool {
	_, usedUp := quotaReset(header)
	return status == http.StatusTooManyRequests || status == http.StatusForbidden && (usedUp || header.Get("Retry-After") != "")
}

// obey holds back every worker, not only the one that was told to wait.
func (g *gate) obey(status int, header http.Header) error {
	if !isRateLimit(status, header) && status != http.StatusServiceUnavailable {
		return nil
	}
	wait := retryAfter(header, time.Now())
	if wait > MaxRetryAfter {
		return &RetryAfterError{Status: status, Wait: wait, isReset: header.Get("Retry-After") == ""}
	}
	g.pause(wait)
	return nil
}

// retryAfter is the wait that a reply asks for: its Retry-After, or else until a used-up quota is
// reset. A point in time counts from the server's own clock, if it gives that.
func retryAfter(header http.Header, now time.Time) time.Duration {
	text := header.Get("Retry-After")
	isReset := text == ""
	if isReset {
		text, _ = quotaReset(header)
	}
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	if number, err := strconv.ParseFloat(text, 64); (err == nil || errors.Is(err, strconv.ErrRange)) && number > 0 {
		// No quota lasts for years: such a reset is a Unix time, in seconds or milliseconds.
		switch {
		case isReset && number > 1e11:
			number = number/1000 - float64(now.Unix())
		case isReset && number > 1e8:
			number -= float64(now.Unix())
		}
		return time.Duration(min(max(number, 0), 1e9) * float64(time.Second))
	}
	for _, parse := range []func(string) (time.Time, error){http.ParseTime, parseRFC3339} {
		if until, err := parse(text); err == nil {
			return max(until.Sub(now), 0)
		}
	}
	return 0
}

func parseRFC3339(text string) (time.Time, error) { return time.Parse(time.RFC3339, text) }

// quotaReset reports whether no request remains, and the header that says until when.
func quotaReset(header http.Header) (reset string, usedUp bool) {
	for _, prefix := range rateLimitPrefixes {
		if strings.TrimSpace(header.Get(prefix+"Remaining")) == "0" {
			return header.Get(prefix + "Reset"), true
		}
	}
	return "", false
}
