package hook

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/require"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// valueOf reads an object from a state's JSON. What it leaves out is null.
func valueOf(t *testing.T, s *schema.Schema, object string) tftypes.Value {
	t.Helper()
	v, err := s.Upgrade([]byte(object))
	require.NoError(t, err)
	return v
}

// serve returns a client that may retry once, and the count of the requests that reach the handler.
func serve(t *testing.T, handler http.HandlerFunc) (*apiclient.Client, *atomic.Int64) {
	t.Helper()
	requests := &atomic.Int64{}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(api.Close)
	client, err := apiclient.New(apiclient.Config{URL: api.URL, MaxRetries: 1})
	require.NoError(t, err)
	return client, requests
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func summaryOf(t *testing.T, err error) string {
	t.Helper()
	if err == nil {
		return ""
	}
	var problem *schema.Problem
	require.ErrorAs(t, err, &problem)
	return problem.Summary
}
