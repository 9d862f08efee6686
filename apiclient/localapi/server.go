// Package localapi is the full items API as a real server on one data file, for trying the
// provider out, for CI and for tests. docs/openapi.yaml is its contract.
//
// It owns the API's rules and their storage. It knows nothing of Terraform, of listeners or
// of package apiclient, so that a mistake in the client cannot be mirrored here.
package localapi

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
)

const maxBodyBytes = 1 << 20

// Options configure a Server. Only Path is required.
type Options struct {
	// Path is the data file. It is created if it does not exist.
	Path string
	// Token is the bearer token that every request must carry. Empty means no authentication.
	Token string
	// CreateDelay is how long each create waits before the item is stored.
	CreateDelay time.Duration
	// Latency is how long each request waits before it is handled.
	Latency time.Duration
	// Logger gets a line for each request, without bodies or headers. Nil is silent.
	Logger hclog.Logger
}

// Server is an http.Handler for the items API. It is safe for concurrent use.
type Server struct {
	opts  Options
	store *store
}

// Open locks the data file until Close and returns a server for it.
func Open(opts Options) (*Server, error) {
	if opts.Logger == nil {
		opts.Logger = hclog.NewNullLogger()
	}
	st, err := openStore(opts.Path)
	if err != nil {
		return nil, err
	}
	return &Server{opts: opts, store: st}, nil
}

// Close waits for transactions in progress and releases the data file.
func (s *Server) Close() error { return s.store.db.Close() }

// request is an HTTP request that was authenticated, routed and read.
type request struct {
	*http.Request
	id   string
	body []byte
}

// reply is a status with a body to send as JSON, or nil for none.
type reply struct {
	status int
	body   any
}

type handler func(*Server, http.Header, request) (reply, error)

var routes = map[string]map[string]handler{
	"/items": {
		http.MethodGet:  (*Server).list,
		http.MethodPost: (*Server).create,
	},
	"/items/{id}": {
		http.MethodGet:    (*Server).read,
		http.MethodPut:    (*Server).update,
		http.MethodDelete: (*Server).delete,
	},
}

// ServeHTTP answers one request. Every error is an RFC 9457 problem.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	contentType := "application/json"
	rep, err := s.dispatch(w, r)
	if err != nil {
		p, ok := errors.AsType[*problem](err)
		if !ok {
			s.opts.Logger.Error("request failed", "error", err)
			p = refuse(http.StatusInternalServerError, "the data file could not be used: %v", err)
		}
		rep, contentType = reply{p.Status, p}, "application/problem+json"
	}
	s.opts.Logger.Info(r.Method+" "+r.URL.EscapedPath(),
		"status", rep.status, "took", time.Since(start).Round(100*time.Microsecond))

	if rep.body == nil {
		w.WriteHeader(rep.status)
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(rep.status)
	_ = json.NewEncoder(w).Encode(rep.body) // Fails only when the client has gone.
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request) (reply, error) {
	if !s.authorized(r) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return reply{}, refuse(http.StatusUnauthorized, "the bearer token is missing or wrong")
	}
	// With no token set, any web page that the user visits could otherwise post to loopback.
	if err := new(http.CrossOriginProtection).Check(r); err != nil {
		return reply{}, refuse(http.StatusForbidden, "%v", err)
	}
	methods, id := route(r.URL.EscapedPath())
	if methods == nil {
		return reply{}, refuse(http.StatusNotFound, "no such route: this API serves /items and /items/{id}")
	}
	handle, ok := methods[r.Method]
	if !ok {
		allowed := strings.Join(slices.Sorted(maps.Keys(methods)), ", ")
		w.Header().Set("Allow", allowed)
		return reply{}, refuse(http.StatusMethodNotAllowed, "this route takes %s", allowed)
	}
	body, err := readBody(w, r)
	if err != nil {
		return reply{}, err
	}
	if err := wait(r.Context(), s.opts.Latency); err != nil {
		return reply{}, err
	}
	return handle(s, w.Header(), request{Request: r, id: id, body: body})
}

// authorized compares digests, so that the time taken tells nothing of the token, not even its length.
func (s *Server) authorized(r *http.Request) bool {
	if s.opts.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.opts.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// route stands in for http.ServeMux, which would redirect the ids "." and ".." and answer
// its own errors in plain text.
func route(escapedPath string) (methods map[string]handler, id string) {
	if escapedPath == "/items" {
		return routes["/items"], ""
	}
	segment, ok := strings.CutPrefix(escapedPath, "/items/")
	id, err := url.PathUnescape(segment)
	if !ok || err != nil || id == "" || strings.Contains(segment, "/") {
		return nil, ""
	}
	return routes["/items/{id}"], id
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB", maxBodyBytes>>20)
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the body could not be read: %v", err)
	}
	return body, nil
}

// wait is always called outside a transaction, so that delayed requests overlap.
func wait(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return refuse(http.StatusServiceUnavailable, "the request was cancelled and changed nothing")
	}
}
