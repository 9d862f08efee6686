package localapi

import (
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
