package localapi

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// api drives a Server without a socket.
type api struct {
	*Server
	t testing.TB
}

func open(t testing.TB, opts Options) api {
	t.Helper()
	if opts.Path == "" {
		opts.Path = tempPath(t)
	}
	server, err := Open(opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return api{server, t}
}

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "api.db") }

type response struct {
	*httptest.ResponseRecorder
	t testing.TB
}

// do takes headers as pairs of name and value.
func (a api) do(method, target, body string, headers ...string) response {
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	a.ServeHTTP(w, r)
	return response{w, a.t}
}

func (a api) create(body string) item {
	a.t.Helper()
	return a.do("POST", "/items", body).item(http.StatusCreated)
}

func (a api) get(segment string) item {
	a.t.Helper()
	return a.do("GET", "/items/"+segment, "").item(http.StatusOK)
}

func (a api) page(query string) (p page) {
	a.t.Helper()
	a.do("GET", "/items?"+query, "").decode(http.StatusOK, "application/json", &p)
	return p
}

func (a api) seed(text string) {
	a.t.Helper()
	require.NoError(a.t, a.Seed(strings.NewReader(text)))
}

func (r response) decode(status int, contentType string, into any) {
	r.t.Helper()
	require.Equal(r.t, status, r.Code, r.Body.String())
	require.Equal(r.t, contentType, r.Header().Get("Content-Type"))
	require.NoError(r.t, json.Unmarshal(r.Body.Bytes(), into))
}

func (r response) item(status int) (it item) {
	r.t.Helper()
	r.decode(status, "application/json", &it)
	return it
}

func (r response) problem(status int) (p problem) {
	r.t.Helper()
	r.decode(status, "application/problem+json", &p)
	require.Equal(r.t, status, p.Status)
	require.Equal(r.t, http.StatusText(status), p.Title)
	require.NotEmpty(r.t, p.Detail)
	return p
}

// pointers are the fields that a 422 names.
func (r response) pointers() (pointers []string) {
	r.t.Helper()
	for _, e := range r.problem(http.StatusUnprocessableEntity).Errors {
		pointers = append(pointers, e.Pointer)
	}
	return pointers
}

func ids(items []item) (ids []string) {
	for _, it := range items {
		ids = append(ids, it.ID)
	}
	return ids
}
