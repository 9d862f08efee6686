package localapi

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

const (
	defaultLimit = 100
	maxLimit     = 500
)

func (s *Server) create(h http.Header, r request) (reply, error) {
	in, err := parseInput(r.body)
	if err != nil {
		return reply{}, err
	}
	key := r.Header.Get("Idempotency-Key")
	if len(key) > maxKeyBytes {
		return reply{}, refuse(http.StatusBadRequest, "Idempotency-Key is over the limit of %d bytes", maxKeyBytes)
	}
	if err := wait(r.Context(), s.opts.CreateDelay); err != nil {
		return reply{}, err
	}
	var rec record
	err = s.store.write(func(t txn) (err error) {
		rec, err = t.createOnce(key, in)
		return err
	})
	if err != nil {
		return reply{}, err
	}
	h.Set("Location", "/items/"+url.PathEscape(rec.ID))
	return itemReply(h, http.StatusCreated, rec), nil
}

func (s *Server) read(h http.Header, r request) (reply, error) {
	var rec record
	err := s.store.read(func(t txn) (err error) {
		rec, err = t.get(r.id)
		return err
	})
	if err != nil {
		return reply{}, err
	}
	return itemReply(h, http.StatusOK, rec), nil
}

func (s *Server) update(h http.Header, r request) (reply, error) {
	in, err := parseInput(r.body)
	if err != nil {
		return reply{}, err
	}
	var rec record
	err = s.store.write(func(t txn) (err error) {
		rec, err = t.update(r.id, r.ifMatch(), in)
		return err
	})
	if err != nil {
		return reply{}, err
	}
	return itemReply(h, http.StatusOK, rec), nil
}

func (s *Server) delete(_ http.Header, r request) (reply, error) {
	err := s.store.write(func(t txn) error { return t.delete(r.id, r.ifMatch()) })
	return reply{status: http.StatusNoContent}, err
}

func (r request) ifMatch() string { return strings.Join(r.Header.Values("If-Match"), ",") }

func itemReply(h http.Header, status int, rec record) reply {
	h.Set("ETag", rec.etag())
	return reply{status, rec.item}
}

type page struct {
	Items      []item `json:"items"`
	NextCursor string `json:"next_cursor"`
}

func (s *Server) list(_ http.Header, r request) (reply, error) {
	q, err := parseQuery(r.URL.RawQuery)
	if err != nil {
		return reply{}, err
	}
	var result page
	err = s.store.read(func(t txn) error {
		items, more, err := t.list(q)
		result.Items = items
		if more {
			result.NextCursor = encodeCursor(items[len(items)-1].ID)
		}
		return err
	})
	return reply{http.StatusOK, result}, err
}

// query selects up to limit items whose ids follow after and, if it is set, with this name.
type query struct {
	name, after string
	limit       int
}

func parseQuery(raw string) (query, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return query{}, refuse(http.StatusBadRequest, "the query is not valid: %v", err)
	}
	q := query{name: values.Get("name"), limit: defaultLimit}
	if limit := values.Get("limit"); limit != "" {
		q.limit, err = strconv.Atoi(limit)
		if err != nil || q.limit < 1 || q.limit > maxLimit {
			return query{}, refuse(http.StatusBadRequest, "limit must be a whole number from 1 to %d", maxLimit)
		}
	}
	if cursor := values.Get("cursor"); cursor != "" {
		q.after, err = decodeCursor(cursor)
	}
	return q, err
}

// A cursor holds the last id of a page and not an offset, so that writes between pages make
// a listing neither skip nor repeat an item. The prefix tells a cursor from other text.
const cursorPrefix = "after:"

func encodeCursor(id string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(cursorPrefix + id))
}

func decodeCursor(cursor string) (string, error) {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	id, ok := strings.CutPrefix(string(text), cursorPrefix)
	if err != nil || !ok {
		return "", refuse(http.StatusBadRequest, "cursor must be the next_cursor of an earlier page")
	}
	return id, nil
}
