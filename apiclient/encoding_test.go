package apiclient

import (
	"compress/gzip"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextSurvivesAReadAndAWriteOrIsNotWritten(t *testing.T) {
	for _, c := range []struct{ charset, owner, sent string }{
		{"; charset=ISO-8859-1", "M\xfcller", `{"owner":"M\u00fcller"}`},
		{"; charset=Shift_JIS", "\x93\x63", `{"owner":"\u7530"}`},
		{"; charset=ISO-8859-1", "Müller", `{"owner":"Müller"}`},
		{"", "\ufffd", "{\"owner\":\"\ufffd\"}"},
		{"", "M\xfcller", ""},
		{"; charset=utf-8", "M\xfcller", ""},
		{"; charset=unheard-of", "M\xfcller", ""},
	} {
		api := serve(t, Config{}, answer(200, `{"owner":"`+c.owner+`"}`, "Content-Type", "application/json"+c.charset))
		reply, err := api.Do(t.Context(), get)
		require.NoError(t, err)
		object, err := reply.JSON(t.Context())
		require.NoError(t, err)

		err = api.try(t.Context(), Request{Method: http.MethodPut, Path: "/items/1", Body: []byte(compactJSON(object, false))})
		if c.sent != "" {
			require.NoError(t, err)
			assert.Equal(t, c.sent, api.requests()[1].body)
			continue
		}
		assert.ErrorContains(t, errorAs[*EncodingError](t, err), "not UTF-8")
		assert.Equal(t, NotDone, OutcomeOf(err))
		assert.Len(t, api.requests(), 1)
		assert.NoError(t, api.try(t.Context(), put), "other writes go on")
	}
}

func TestAnAcceptEncodingOfTheUsersOwn(t *testing.T) {
	for own, want := range map[string]string{"gzip": "gzip", "br, gzip": "gzip", "identity": "identity"} {
		api := serve(t, Config{Headers: map[string]string{"accept-encoding": own}}, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Accept-Encoding") == "identity" {
				fine(w, r)
				return
			}
			w.Header().Set("Content-Encoding", "gzip")
			zipper := gzip.NewWriter(w)
			_, _ = zipper.Write([]byte("{}"))
			_ = zipper.Close()
		})
		reply, err := api.Do(t.Context(), post)
		require.NoError(t, err)
		assert.Equal(t, "{}", string(reply.Body))
		assert.Equal(t, want, api.requests()[0].header.Get("Accept-Encoding"))
	}
}
