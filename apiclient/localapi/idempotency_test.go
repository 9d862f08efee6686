package localapi

import (
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIdempotencyKey(t *testing.T) {
	a := open(t, Options{})
	post := func(key, body string) response { return a.do("POST", "/items", body, "Idempotency-Key", key) }

	first := post("k", `{"name":"a","tags":"x"}`).item(201)
	assert.Equal(t, first, post("k", `{ "tags": "x", "name": "a" }`).item(201))
	assert.Contains(t, post("k", `{"name":"b"}`).problem(422).Detail, "Idempotency-Key")
	post("k", `{"name":"a","tags":"x","secret":"s"}`).problem(422)
	post("other", `{"name":"a"}`).problem(409)
	post(strings.Repeat("k", 1025), `{"name":"c"}`).problem(400)

	assert.Equal(t, 204, a.do("DELETE", "/items/"+first.ID, "").Code)
	assert.Contains(t, post("k", `{"name":"a","tags":"x"}`).problem(409).Detail, "since been deleted")
	assert.Empty(t, a.page("").Items)
	post("other", `{"name":"a"}`).item(201) // The refusal did not use the key up.
}

func TestRacingReplaysMakeOneItem(t *testing.T) {
	a := open(t, Options{})
	var writers sync.WaitGroup
	for range 10 {
		writers.Go(func() {
			assert.Equal(t, 201, a.do("POST", "/items", `{"name":"a"}`, "Idempotency-Key", "k").Code)
		})
	}
	writers.Wait()
	assert.Len(t, a.page("").Items, 1)
}

func TestOnlyTheLatestKeysAreKept(t *testing.T) {
	a := open(t, Options{})
	require.NoError(t, a.store.write(func(tx txn) error {
		for i := range keptReceipts + 2 {
			require.NoError(t, tx.keepReceipt(strconv.Itoa(i), receipt{}))
		}
		return nil
	}))
	require.NoError(t, a.store.read(func(tx txn) error {
		receipts := tx.Bucket(receiptsBucket)
		assert.Equal(t, keptReceipts, receipts.Stats().KeyN)
		assert.Equal(t, keptReceipts, tx.Bucket(receiptRingBucket).Stats().KeyN)
		assert.Nil(t, receipts.Get([]byte("1")))
		assert.NotNil(t, receipts.Get([]byte("2")))
		return nil
	}))
}
