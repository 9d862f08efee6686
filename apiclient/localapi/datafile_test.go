package localapi

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func tempFile(t *testing.T, data []byte) string {
	t.Helper()
	path := tempPath(t)
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// boltFile is the bytes of a bbolt file with one key in one bucket.
func boltFile(t *testing.T, bucket, key []byte, value string) []byte {
	t.Helper()
	path := tempPath(t)
	db, err := bolt.Open(path, 0o600, &bolt.Options{NoFreelistSync: true})
	require.NoError(t, err)
	require.NoError(t, db.Update(func(tx *bolt.Tx) error {
		b, err := tx.CreateBucket(bucket)
		require.NoError(t, err)
		return b.Put(key, []byte(value))
	}))
	require.NoError(t, db.Close())
	return readFile(t, path)
}

// Release 0.1.0 wrote this file. Never write it again: every later release must open it.
const frozenFile = "testdata/0.1.0.bolt"

func TestDataFileOfTheFirstRelease(t *testing.T) {
	a := open(t, Options{Path: tempFile(t, readFile(t, frozenFile))})
	assert.JSONEq(t, string(readFile(t, "testdata/0.1.0.json")), a.do("GET", "/items", "").Body.String())

	assert.Equal(t, []string{"net"}, ids(a.page("name=network").Items))
	assert.Contains(t, a.do("DELETE", "/items/net", "").problem(409).Detail, "children")
	assert.Equal(t, digest([]byte("db\x00hunter2")), a.record("db").SecretDigest)
	replayed := a.do("POST", "/items", `{"name":"app","links":{"db":"db"}}`, "Idempotency-Key", "first").item(201)
	assert.Equal(t, []item{replayed}, a.page("name=app").Items)
}

func TestFilesThatAreRefusedStayAsTheyWere(t *testing.T) {
	const foreign = "not a data file of the local API"
	for name, tc := range map[string]struct {
		data []byte
		want string
	}{
		"short text":      {[]byte(`[{"name":"a"}]`), foreign},
		"long text":       {[]byte(strings.Repeat("text\n", 10_000)), foreign},
		"another program": {boltFile(t, itemsBucket, []byte("k"), "v"), foreign},
		"newer":           {boltFile(t, metaBucket, formatKey, "2"), "a newer release wrote it in format 2"},
		"cut short":       {readFile(t, frozenFile)[:3*4096], "cut short"},
	} {
		t.Run(name, func(t *testing.T) {
			path := tempFile(t, tc.data)
			_, err := Open(Options{Path: path})
			assert.ErrorContains(t, err, tc.want)
			assert.ErrorContains(t, err, path)
			assert.Equal(t, tc.data, readFile(t, path))
		})
	}
}

func TestEmptyFileIsANewOne(t *testing.T) {
	assert.Equal(t, "a", open(t, Options{Path: tempFile(t, nil)}).create(`{"name":"a"}`).Name)
}

func TestUnusablePaths(t *testing.T) {
	_, err := Open(Options{})
	assert.ErrorContains(t, err, "path of the data file is empty")
	_, err = Open(Options{Path: filepath.Join(t.TempDir(), "absent", "api.db")})
	assert.ErrorIs(t, err, os.ErrNotExist)
}

// Each page is in use, and must be missed, or is free, and then every item must still be there.
func TestAFileWithZeroedPages(t *testing.T) {
	path, size := tempPath(t), os.Getpagesize()
	a := open(t, Options{Path: path})
	for i := range 30 {
		a.create(fmt.Sprintf(`{"name": "item-%d", "description": "%s"}`, i, strings.Repeat("x", 200)))
	}
	whole, items := readFile(t, path), a.do("GET", "/items", "").Body.String()

	refused := 0
	for page := range len(whole)/size + 1 {
		data := bytes.Clone(whole)
		if page*size < len(data) {
			clear(data[page*size:][:size])
		} else {
			clear(data[2*size:])
		}
		path := tempFile(t, data)
		server, err := Open(Options{Path: path})
		if err != nil {
			refused++
			assert.ErrorContains(t, err, path+": it is damaged", page)
			assert.Equal(t, data, readFile(t, path))
			continue
		}
		require.NoError(t, server.Close())
		assert.Equal(t, items, open(t, Options{Path: path}).do("GET", "/items", "").Body.String(), page)
	}
	assert.Greater(t, refused, 6)
}

func TestAFileThatIsDamagedWhileItIsServed(t *testing.T) {
	path := tempPath(t)
	a := open(t, Options{Path: path})
	a.create(`{"name": "a"}`)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteAt(make([]byte, len(readFile(t, path))-2*os.Getpagesize()), int64(2*os.Getpagesize()))
	require.NoError(t, errors.Join(err, file.Close()))

	assert.Contains(t, a.do("GET", "/items", "").problem(500).Detail, "damaged")
	assert.Contains(t, a.do("POST", "/items", `{"name": "b"}`).problem(500).Detail, "damaged")
}

func TestNoWriteIsAcknowledgedOnceTheFileIsGone(t *testing.T) {
	path := tempPath(t)
	a := open(t, Options{Path: path})
	a.create(`{"name": "a"}`)
	copied := readFile(t, path)

	require.NoError(t, os.Remove(path))
	assert.Contains(t, a.do("POST", "/items", `{"name": "b"}`).problem(500).Detail, path+" was deleted")
	require.NoError(t, os.WriteFile(path, copied, 0o600))
	a.do("POST", "/items", `{"name": "b"}`).problem(500)
	assert.Len(t, a.page("").Items, 1)
}
