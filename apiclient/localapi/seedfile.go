package localapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSeedBytes = 64 << 20

// entry is one item of a seed file.
type entry struct {
	record
	number, line int
	hasID        bool
}

func (e entry) String() string { return fmt.Sprintf("entry %d (line %d)", e.number, e.line) }

func readSeed(r io.Reader) ([]entry, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSeedBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSeedBytes {
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxSeedBytes>>20)
	}
	values, err := splitArray(text)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(values))
	line := 1
	for i, value := range values {
		// Only a bracket or a comma, and white space, stand before each value.
		before, after, _ := bytes.Cut(text, value)
		line += countLines(before)
		entries[i] = entry{number: i + 1, line: line}
		if err := entries[i].parse(value); err != nil {
			return nil, fmt.Errorf("%v: %w", entries[i], err)
		}
		line, text = line+countLines(value), after
	}
	return entries, nil
}

func splitArray(text []byte) ([]json.RawMessage, error) {
	var values []json.RawMessage
	err := json.Unmarshal(text, &values)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset > 0 {
		return nil, fmt.Errorf("line %d: not valid JSON: %w", 1+countLines(text[:syntax.Offset-1]), err)
	}
	if err != nil || values == nil {
		return nil, errors.New(`it must hold a JSON array of items, such as [{"id": "abc", "name": "first"}]`)
	}
	return values, nil
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }

// parse also keeps the fields that a request cannot write, so that a listing can be a seed.
func (e *entry) parse(value []byte) error {
	obj, err := parseObject(value)
	if err != nil {
		return err
	}
	in, err := obj.input()
	if err != nil {
		return err
	}
	var errs fieldErrors
	id := optional(obj, "id", &errs, fmt.Sprintf("a string of 1 to %d bytes", maxKeyBytes),
		func(id string) bool { return id != "" && len(id) <= maxKeyBytes })
	created := optional(obj, "created_at", &errs, wantTime, isTime)
	updated := optional(obj, "updated_at", &errs, wantTime, isTime)
	// The bound is what every JSON reader holds exactly, and leaves room to count on.
	revision := optional(obj, "revision", &errs, "a whole number from 1 to 2^53",
		func(n int64) bool { return n >= 1 && n <= 1<<53 })

	e.hasID = id != ""
	e.record = newRecord(cmp.Or(id, newID()), in)
	e.CreatedAt = cmp.Or(created, updated, e.CreatedAt)
	e.UpdatedAt = cmp.Or(updated, e.CreatedAt)
	e.Revision = cmp.Or(revision, e.Revision)
	return errs.err()
}

// optional is the field's value, or the zero value if it is absent, null or wrong.
func optional[T any](obj object, field string, errs *fieldErrors, want string, valid func(T) bool) (value T) {
	raw, ok := obj[field]
	if !ok || string(raw) == "null" {
		return value
	}
	if json.Unmarshal(raw, &value) != nil || !valid(value) {
		errs.add(field, "must be %s", want)
	}
	return value
}

const wantTime = `an RFC 3339 time, such as "2026-01-31T09:00:00Z"`

func isTime(s string) bool {
	_, err := time.Parse(time.RFC3339, s)
	return err == nil
}
