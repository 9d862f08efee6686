package localapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

// store is the open data file.
type store struct {
	db *bolt.DB
	// opened is the file that was at the path then.
	opened os.FileInfo
}

// txn reads and writes items, and keeps the indexes in step with them.
type txn struct{ *bolt.Tx }

func (s *store) read(fn func(txn) error) error {
	return s.db.View(surviving(fn))
}

// write returns once the change is on disk. If fn fails, nothing changes. Writes that come
// together share one sync, at the price that fn may run more than once.
func (s *store) write(fn func(txn) error) error {
	// The first look keeps the change from showing in reads. The second covers a removal meanwhile.
	if err := s.stillInPlace(); err != nil {
		return err
	}
	if err := s.db.Batch(surviving(fn)); err != nil {
		return err
	}
	return s.stillInPlace()
}

func surviving(fn func(txn) error) func(*bolt.Tx) error {
	return func(tx *bolt.Tx) error { return surviveDamage(func() error { return fn(txn{tx}) }) }
}

// stillInPlace fails if the file was deleted or replaced. It can still be written then, but the next
// start would not find what was written.
func (s *store) stillInPlace() error {
	now, err := os.Stat(s.db.Path())
	if errors.Is(err, os.ErrNotExist) || err == nil && !os.SameFile(now, s.opened) {
		return fmt.Errorf("%s was deleted, moved or replaced, so a write would be lost: start the server again", s.db.Path())
	}
	return err
}

func (t txn) exists(id string) bool { return t.Bucket(itemsBucket).Get([]byte(id)) != nil }

// idOf is the id of the item with this name, or "".
func (t txn) idOf(name string) string { return string(t.Bucket(namesBucket).Get([]byte(name))) }

// firstChild is the id of one of the item's children, or "".
func (t txn) firstChild(id string) string {
	prefix := childKey(id, "")
	key, child := t.Bucket(childrenBucket).Cursor().Seek(prefix)
	if !bytes.HasPrefix(key, prefix) {
		return ""
	}
	return string(child)
}

// childKey leads with the length of the parent's id, since a seeded id may hold any separator.
func childKey(parent, child string) []byte {
	return []byte(strconv.Itoa(len(parent)) + ":" + parent + child)
}

func (t txn) get(id string) (record, error) {
	value := t.Bucket(itemsBucket).Get([]byte(id))
	if value == nil {
		return record{}, refuse(http.StatusNotFound, "no item has the id %q", id)
	}
	return decodeRecord(id, value)
}

func decodeRecord(id string, value []byte) (record, error) {
	var rec record
	if err := json.Unmarshal(value, &rec); err != nil {
		return record{}, fmt.Errorf("item %q is damaged: %w", id, err)
	}
	return rec, nil
}

// list returns items in the order of their ids, and whether more follow.
func (t txn) list(q query) (items []item, more bool, err error) {
	items = []item{}
	if q.name != "" {
		id := t.idOf(q.name)
		if id <= q.after { // Also when no item has the name.
			return items, false, nil
		}
		rec, err := t.get(id)
		return append(items, rec.item), false, err
	}
	cursor := t.Bucket(itemsBucket).Cursor()
	id, value := cursor.Seek([]byte(q.after + "\x00"))
	for ; id != nil && len(items) < q.limit; id, value = cursor.Next() {
		rec, err := decodeRecord(string(id), value)
		if err != nil {
			return nil, false, err
		}
		items = append(items, rec.item)
	}
	return items, id != nil, nil
}

// row is one key of one bucket.
type row struct{ bucket, key, value []byte }

func (r record) indexRows() []row {
	rows := []row{{namesBucket, []byte(r.Name), []byte(r.ID)}}
	if r.ParentID != "" {
		rows = append(rows, row{childrenBucket, childKey(r.ParentID, r.ID), []byte(r.ID)})
	}
	return rows
}

func (t txn) put(records ...record) error {
	var rows []row
	for _, rec := range records {
		value, err := json.Marshal(rec)
		if err != nil {
			return err
		}
		rows = append(rows, row{itemsBucket, []byte(rec.ID), value})
		rows = append(rows, rec.indexRows()...)
	}
	// bbolt splits pages only on commit, so a large seed in random order would take quadratic time.
	slices.SortFunc(rows, func(a, b row) int { return bytes.Compare(a.key, b.key) })
	for _, r := range rows {
		if err := t.Bucket(r.bucket).Put(r.key, r.value); err != nil {
			return err
		}
	}
	return nil
}

func (t txn) remove(rec record) error {
	for _, r := range rec.indexRows() {
		if err := t.Bucket(r.bucket).Delete(r.key); err != nil {
			return err
		}
	}
	return t.Bucket(itemsBucket).Delete([]byte(rec.ID))
}
