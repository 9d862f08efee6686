package apiclient

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
)

func newTransport(config *tls.Config, timeout time.Duration) *http.Transport {
	// A connection that has died in silence is given up before the attempt is, so that the retry
	// dials anew (RFC 9113, section 6.7).
	quiet := min(timeout/3, 15*time.Second)
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		OnProxyConnectResponse: checkTunnel,
		DialContext:            (&net.Dialer{}).DialContext,
		TLSClientConfig:        config,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: quiet, PingTimeout: max(quiet, time.Second)},
		// The default of two would make most of Terraform's ten workers dial for every request.
		MaxIdleConnsPerHost: 256,
		// Many servers close an idle connection after five seconds. A create sent just then would
		// have an unknown outcome, so we close it first.
		IdleConnTimeout:        4 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}
}

// withoutServerName is for another host than the API's, whose certificate has its own name.
func withoutServerName(transport http.RoundTripper) http.RoundTripper {
	network, ok := transport.(*http.Transport)
	if !ok || network.TLSClientConfig == nil || network.TLSClientConfig.ServerName == "" {
		return transport
	}
	network = network.Clone()
	network.TLSClientConfig.ServerName = ""
	return network
}

// checkTunnel gives a proxy's refusal a type. net/http would report only the status's words.
func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, reply *http.Response) error {
	if reply.StatusCode == http.StatusOK {
		return nil
	}
	return &ProxyError{Status: reply.StatusCode}
}

// proxyRefuses reports whether a proxy would give the same answer again.
func proxyRefuses(err error) bool {
	proxy, ok := errors.AsType[*ProxyError](err)
	return ok && proxy.Status < 500 && proxy.Status != http.StatusRequestTimeout && proxy.Status != http.StatusTooManyRequests
}

// forbidReplay keeps net/http from resending a request by itself. It does so when an HTTP/2 stream
// is reset, and when a reused connection drops under an idempotency key, which most APIs ignore.
// It needs a way to get the body again, and knows the key only in its canonical spelling.
func forbidReplay(request *http.Request) {
	request.GetBody = nil
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if key, present := request.Header[name]; present && request.Body == nil {
			delete(request.Header, name)
			request.Header[strings.ToLower(name)] = key
		}
	}
}

// net/http exports no types for HTTP/2's errors, so these two are known by their texts. If one changes,
// a test fails, and until then the failure counts as any other dropped connection.
var (
	// The server has said, by GOAWAY or REFUSED_STREAM, that it did not process the request (RFC 9113, section 8.7).
	unprocessed    = regexp.MustCompile(`^(http2: Transport: cannot retry err \[)?(http2: Transport received (Server's graceful shutdown GOAWAY|GOAWAY from server)|stream error: stream ID \d+; REFUSED_STREAM)`)
	unansweredPing = regexp.MustCompile(`^http2: client connection lost`)
)

func failedWith(err error, text *regexp.Regexp) bool {
	network, ok := errors.AsType[*NetworkError](err)
	return ok && text.MatchString(network.Err.Error())
}
