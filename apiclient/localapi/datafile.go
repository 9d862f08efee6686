package localapi

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// formatVersion is the layout below. A release that changes it must still open every older one.
const formatVersion = 1

var (
	metaBucket        = []byte("custom-items-api") // formatKey -> formatVersion, in decimal
	itemsBucket       = []byte("items")            // id -> record
	namesBucket       = []byte("names")            // name -> id
	childrenBucket    = []byte("children")         // childKey -> the child's id
	receiptsBucket    = []byte("receipts")         // Idempotency-Key -> receipt
	receiptRingBucket = []byte("receipt-ring")     // slot -> Idempotency-Key

	formatKey = []byte("format")
)

// lockTimeout gives a server that is just stopping the time to let go.
const lockTimeout = time.Second

var errForeign = errors.New("it is not a data file of the local API, and was left as it is: use another path")

func openStore(path string) (*store, error) {
	if path == "" {
		return nil, errors.New("the path of the data file is empty")
	}
	db, err := openFile(path)
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = errors.New("another process is using it: stop that one, or use another path")
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("data file %s: %w", path, err)
	}
	db.MaxBatchDelay = time.Millisecond // The default would add 10 ms to every write.
	opened, err := os.Stat(path)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &store{db: db, opened: opened}, nil
}

func openFile(path string) (*bolt.DB, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if err := inspect(path, info.Size()); err != nil {
			return nil, err
		}
	}
	path, err := filepath.Abs(path) // The store looks at it again later.
	if err != nil {
		return nil, err
	}
	var db *bolt.DB
	err = surviveDamage(func() (err error) { // This reads the list of free pages.
		db, err = bolt.Open(path, 0o600, &bolt.Options{Timeout: lockTimeout})
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := db.Update(initialize); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// inspect looks read-only first: opened for writing, bbolt may write to a file that is not
// ours, and it crashes on one that was cut short or is damaged.
func inspect(path string, size int64) error {
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: lockTimeout})
	if errors.Is(err, bolterrors.ErrInvalid) || errors.Is(err, bolterrors.ErrVersionMismatch) {
		return errForeign
	}
	if err != nil {
		return err
	}
	err = db.View(func(tx *bolt.Tx) error {
		if size < tx.Size() {
			return fmt.Errorf("it was cut short, to %d of %d bytes: restore it, or use another path", size, tx.Size())
		}
		return surviveDamage(func() error {
			if err := checkFormat(tx); err != nil {
				return err
			}
			return checkPages(tx)
		})
	})
	return errors.Join(err, db.Close())
}

func checkFormat(tx *bolt.Tx) error {
	if first, _ := tx.Cursor().First(); first == nil {
		return nil // A start that was killed before its first commit.
	}
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		return errForeign
	}
	version, err := strconv.Atoi(string(meta.Get(formatKey)))
	if err != nil {
		return errForeign
	}
	if version > formatVersion {
		return fmt.Errorf("a newer release wrote it in format %d, and this one reads up to format %d: upgrade, or use another path", version, formatVersion)
	}
	return nil
}

func initialize(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, itemsBucket, namesBucket, childrenBucket, receiptsBucket, receiptRingBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(formatVersion)))
}
