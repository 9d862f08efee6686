package localapi

import (
	"encoding/binary"
	"encoding/json"
	"net/http"
)

// keptReceipts bounds the data file's growth. Retries come within minutes, and this is far
// more than the creates that one Terraform run has in flight.
const keptReceipts = 10_000

// receipt is what an Idempotency-Key was used for.
type receipt struct {
	ItemID      string `json:"item_id"`
	InputDigest string `json:"input_sha256"`
}

// createOnce stores the item and its receipt in one transaction, so that no crash can leave
// one without the other. A refused create leaves no receipt, and may be tried again.
func (t txn) createOnce(key string, in input) (record, error) {
	if key == "" {
		return t.create(in)
	}
	// Encoded afresh, so that spacing and the order of fields make no other body.
	canonical, err := json.Marshal(in)
	if err != nil {
		return record{}, err
	}
	inputDigest := digest(canonical)
	if stored := t.Bucket(receiptsBucket).Get([]byte(key)); stored != nil {
		return t.replay(stored, inputDigest)
	}
	rec, err := t.create(in)
	if err != nil {
		return record{}, err
	}
	return rec, t.keepReceipt(key, receipt{ItemID: rec.ID, InputDigest: inputDigest})
}

func (t txn) replay(stored []byte, inputDigest string) (record, error) {
	var first receipt
	if err := json.Unmarshal(stored, &first); err != nil {
		return record{}, err
	}
	if first.InputDigest != inputDigest {
		return record{}, refuse(http.StatusUnprocessableEntity, "this Idempotency-Key was used with another body")
	}
	if !t.exists(first.ItemID) {
		return record{}, refuse(http.StatusConflict, "this Idempotency-Key created item %q, which has since been deleted", first.ItemID)
	}
	return t.get(first.ItemID)
}

// keepReceipt writes the key to the next slot of a ring, and forgets the key that was there.
func (t txn) keepReceipt(key string, r receipt) error {
	receipts, ring := t.Bucket(receiptsBucket), t.Bucket(receiptRingBucket)
	n, err := ring.NextSequence()
	if err != nil {
		return err
	}
	slot := binary.BigEndian.AppendUint64(nil, n%keptReceipts)
	if oldest := ring.Get(slot); oldest != nil {
		if err := receipts.Delete(oldest); err != nil {
			return err
		}
	}
	if err := ring.Put(slot, []byte(key)); err != nil {
		return err
	}
	value, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return receipts.Put([]byte(key), value)
}
