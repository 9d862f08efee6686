package localapi

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"time"
)

// fields is what a client may both write and read.
type fields struct {
	Name               string            `json:"name"`
	Description        string            `json:"description"`
	Tags               string            `json:"tags"`
	ParentID           string            `json:"parent_id,omitempty"`
	Links              map[string]string `json:"links,omitempty"`
	StartupScript      string            `json:"startup_script,omitempty"`
	DeletionProtection bool              `json:"deletion_protection,omitempty"`
}

// item is what a client reads. It has no place for the secret, so no reply can carry it.
type item struct {
	ID string `json:"id"`
	fields
	CreatedAt string `json:"created_at"`
	UpdatedAt string `json:"updated_at"`
	Revision  int64  `json:"revision"`
}

// record is what the data file holds. Changing its JSON changes the file format.
type record struct {
	item
	// Nothing ever reads a secret back, so a data file left in a CI workspace need not hold it.
	SecretDigest string `json:"secret_sha256,omitempty"`
}

func newRecord(id string, in input) record {
	created := now()
	rec := record{item: item{ID: id, CreatedAt: created, UpdatedAt: created, Revision: 1}}
	rec.assign(in)
	return rec
}

// assign replaces every field, and the secret only when one was sent.
func (r *record) assign(in input) {
	r.fields = in.fields
	if in.Secret != nil {
		r.SecretDigest = digest([]byte(r.ID + "\x00" + *in.Secret))
	}
}

func (it item) etag() string { return `"` + strconv.FormatInt(it.Revision, 10) + `"` }

func newID() string {
	var random [8]byte
	_, _ = rand.Read(random[:]) // Documented never to fail.
	return "itm_" + hex.EncodeToString(random[:])
}

// now has a fixed width, so that timestamps sort as text.
func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z07:00") }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
