package hook

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestInvoke(t *testing.T) {
	for name, c := range map[string]struct {
		api      http.HandlerFunc
		summary  string
		progress []string
	}{
		"done":    {reply(202, ""), "", []string{"Sending POST /flush", "The API answered 202 Accepted"}},
		"refused": {reply(403, ""), "The request failed", []string{"Sending POST /flush"}},
		"dropped": {drop, "It is not known whether the request was carried out", []string{"Sending POST /flush"}},
	} {
		t.Run(name, func(t *testing.T) {
			client, requests := serve(t, c.api)
			var progress []string
			err := Invoke(t.Context(), client, valueOf(t, ActionSchema, `{"path": "/flush?key=k"}`), func(message string) { progress = append(progress, message) })
			assert.Equal(t, c.summary, summaryOf(t, err))
			assert.Equal(t, c.progress, progress)
			assert.EqualValues(t, 1, requests.Load())
		})
	}
}

func TestInvokeValidatesWhatThePlanCouldNot(t *testing.T) {
	client, requests := serve(t, reply(204, ""))
	for config, want := range map[string]string{
		`null`:                              "path is null",
		`{"path": null}`:                    "path is null",
		`{"path": "x"}`:                     "Invalid value for path",
		`{"path": "/x", "method": "TRACE"}`: "Invalid value for method",
	} {
		assert.Equal(t, want, summaryOf(t, Invoke(t.Context(), client, valueOf(t, ActionSchema, config), func(string) {})))
	}
	assert.Zero(t, requests.Load())
}
