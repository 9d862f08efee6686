package localapi

import (
	"net/http"
	"strings"
)

func (t txn) create(in input) (record, error) {
	if err := t.checkNameFree(in.Name); err != nil {
		return record{}, err
	}
	if in.ParentID != "" && !t.exists(in.ParentID) {
		return record{}, unknownParent(in.ParentID)
	}
	rec := newRecord(newID(), in)
	return rec, t.put(rec)
}

func (t txn) update(id, ifMatch string, in input) (record, error) {
	rec, err := t.getIfMatch(id, ifMatch)
	if err != nil {
		return record{}, err
	}
	if err := checkImmutable(rec.fields, in.fields); err != nil {
		return record{}, err
	}
	if in.Name != rec.Name {
		if err := t.checkNameFree(in.Name); err != nil {
			return record{}, err
		}
		if err := t.remove(rec); err != nil {
			return record{}, err
		}
	}
	rec.assign(in)
	rec.UpdatedAt = now()
	rec.Revision++
	return rec, t.put(rec)
}

// delete pays no heed to links: a replacement that destroys first deletes its target while
// the items that point at it still wait for their update.
func (t txn) delete(id, ifMatch string) error {
	rec, err := t.getIfMatch(id, ifMatch)
	if err != nil {
		return err
	}
	if rec.DeletionProtection {
		return refuse(http.StatusConflict, "item %q has deletion_protection: turn it off first", id)
	}
	if child := t.firstChild(id); child != "" {
		return refuse(http.StatusConflict, "item %q has children, such as %q: delete them first", id, child)
	}
	return t.remove(rec)
}

func (t txn) getIfMatch(id, ifMatch string) (record, error) {
	rec, err := t.get(id)
	if err != nil || ifMatch == "" || ifMatch == "*" {
		return rec, err
	}
	for tag := range strings.SplitSeq(ifMatch, ",") {
		if strings.TrimSpace(tag) == rec.etag() {
			return rec, nil
		}
	}
	return record{}, refuse(http.StatusPreconditionFailed, "If-Match differs from the item's ETag, which is %s, quotes included", rec.etag())
}

func (t txn) checkNameFree(name string) error {
	if id := t.idOf(name); id != "" {
		return nameTaken(name, id)
	}
	return nil
}

func checkImmutable(stored, sent fields) error {
	const rule = "cannot change after creation: send the value that the item has, or create a new item"
	var errs fieldErrors
	if sent.ParentID != stored.ParentID {
		errs.add("parent_id", rule)
	}
	if sent.StartupScript != stored.StartupScript {
		errs.add("startup_script", rule)
	}
	return errs.err()
}

func nameTaken(name, id string) error {
	return refuse(http.StatusConflict, "the name %q is taken by item %q", name, id)
}

func unknownParent(id string) error {
	return badField("parent_id", "is %q, and no item has that id", id)
}
