package apiclient

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/http2"
)

// frames answers one request of an HTTP/2 connection.
type frames func(f *http2.Framer, stream uint32) error

func status200(f *http2.Framer, stream uint32) error {
	const entryOfTheStaticTable = 0x88
	return f.WriteHeaders(http2.HeadersFrameParam{StreamID: stream, BlockFragment: []byte{entryOfTheStaticTable}, EndHeaders: true, EndStream: true})
}

// serveHTTP2 gives the nth request to the nth answer. The server answers nothing else, not even a ping.
func serveHTTP2(t *testing.T, answers ...frames) (client *Client, requests, dials *atomic.Int32) {
	requests, dials = new(atomic.Int32), new(atomic.Int32)
	client = newClient(t, Config{URL: pipedURL, MaxRetries: 1})
	transport := client.transport.(*http.Transport)
	transport.Protocols = new(http.Protocols)
	transport.Protocols.SetUnencryptedHTTP2(true)
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		dials.Add(1)
		ours, theirs := net.Pipe()
		t.Cleanup(func() { _ = theirs.Close() })
		go func() {
			_, err := io.ReadFull(theirs, make([]byte, len(http2.ClientPreface)))
			for f, greeted := http2.NewFramer(theirs, theirs), false; err == nil; {
				var frame http2.Frame
				if frame, err = f.ReadFrame(); err != nil {
					return
				}
				header := frame.Header()
				if header.StreamID == 0 || !header.Flags.Has(http2.FlagDataEndStream) {
					continue
				}
				if !greeted {
					// The acknowledgement has to be read, or the client would block on the pipe.
					_ = f.WriteSettings()
					_, _ = f.ReadFrame()
					greeted = true
				}
				err = answers[requests.Add(1)-1](f, header.StreamID)
			}
		}()
		return ours, nil
	}
	return client, requests, dials
}

func TestACreateIsSentAgainOnlyIfHTTP2SaysThatItWasNotProcessed(t *testing.T) {
	for name, c := range map[string]struct {
		answer frames
		resent bool
	}{
		"GOAWAY":               {func(f *http2.Framer, _ uint32) error { return f.WriteGoAway(0, http2.ErrCodeNo, nil) }, true},
		"GOAWAY with an error": {func(f *http2.Framer, _ uint32) error { return f.WriteGoAway(0, http2.ErrCodeEnhanceYourCalm, nil) }, true},
		"REFUSED_STREAM":       {func(f *http2.Framer, id uint32) error { return f.WriteRSTStream(id, http2.ErrCodeRefusedStream) }, true},
		"PROTOCOL_ERROR":       {func(f *http2.Framer, id uint32) error { return f.WriteRSTStream(id, http2.ErrCodeProtocol) }, false},
		"GOAWAY after it":      {func(f *http2.Framer, id uint32) error { return f.WriteGoAway(id, http2.ErrCodeNo, nil) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, requests, _ := serveHTTP2(t, c.answer, status200)
				err := client.try(t.Context(), post)
				assert.Equal(t, c.resent, err == nil, err)
				assert.Equal(t, c.resent, OutcomeOf(err) == NotDone)
				assert.Equal(t, c.resent, requests.Load() == 2)
			})
		})
	}
}

func TestASilentHTTP2ConnectionIsGivenUp(t *testing.T) {
	silence := func(*http2.Framer, uint32) error { return nil }
	synctest.Test(t, func(t *testing.T) {
		client, _, dials := serveHTTP2(t, silence, status200, silence)
		require.NoError(t, client.try(t.Context(), get))
		assert.EqualValues(t, 2, dials.Load())

		err := client.try(t.Context(), post)
		assert.ErrorAs(t, err, new(*NetworkError))
		assert.Equal(t, MayStillHappen, OutcomeOf(err))
	})
}

func TestAProxyThatRefusesTheTunnel(t *testing.T) {
	for status, attempts := range map[int]int{407: 1, 403: 1, 502: 3} {
		for _, oauth2 := range []*OAuth2{nil, {TokenURL: "https://127.0.0.1/token"}} {
			synctest.Test(t, func(t *testing.T) {
				proxy := serveOverPipes(t, Config{}, answer(status, ""))
				client := newClient(t, Config{URL: "https://127.0.0.1", MaxRetries: 2, OAuth2: oauth2})
				transport := client.transport.(*http.Transport)
				transport.DialContext = proxy.transport.(*http.Transport).DialContext
				transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "127.0.0.1"})

				err := client.try(t.Context(), post)
				assert.ErrorContains(t, err, "the proxy answered "+statusText(status))
				assert.Equal(t, NotDone, OutcomeOf(err))
				assert.Len(t, proxy.requests(), attempts)
			})
		}
	}
}

func TestClosedIdleConnectionIsNotUsedAgain(t *testing.T) {
	var callers []string
	api := serve(t, Config{}, func(_ http.ResponseWriter, r *http.Request) { callers = append(callers, r.RemoteAddr) })
	require.NoError(t, api.try(t.Context(), get))
	require.NoError(t, api.try(t.Context(), get))
	api.CloseIdleConnections()
	require.NoError(t, api.try(t.Context(), get))
	assert.Equal(t, callers[0], callers[1])
	assert.NotEqual(t, callers[1], callers[2])
}
