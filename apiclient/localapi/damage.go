package localapi

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	bolt "go.etcd.io/bbolt"
)

var errDamaged = errors.New("it is damaged: restore it, or use another path")

// surviveDamage turns a panic into an error. That is how bbolt reports a bad page, and since it maps
// the file into memory, a bad offset is a fault.
func surviveDamage(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v)", errDamaged, cause)
		}
	}()
	return work()
}

// checkPages visits every page that is in use. bbolt's own check does so in a goroutine, where a
// panic would be out of our reach.
func checkPages(tx *bolt.Tx) error {
	if err := checkMetaPages(tx.DB()); err != nil {
		return err
	}
	return tx.ForEach(func(_ []byte, bucket *bolt.Bucket) error {
		return bucket.ForEach(func(_, _ []byte) error { return nil })
	})
}

// checkMetaPages wants both of the pages to which commits go in turn. Without the newer one, bbolt
// would drop the last write in silence. A commit that a crash has torn still has its magic number.
func checkMetaPages(db *bolt.DB) (err error) {
	const magic, pageHeaderSize = 0xED0CDAED, 16
	file, err := os.Open(db.Path())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	for page := range 2 {
		var found [4]byte
		if _, err := file.ReadAt(found[:], int64(page*db.Info().PageSize+pageHeaderSize)); err != nil {
			return err
		}
		if binary.NativeEndian.Uint32(found[:]) != magic {
			return errDamaged
		}
	}
	return nil
}
