package localapi

import (
	"fmt"
	"io"
	"reflect"

	"github.com/hashicorp/go-hclog"
)

// Seed adds the items of a JSON array, in any order: all of them or, on any mistake, none.
//
// An entry whose id is already stored (with no id, whose name is) leaves that item alone,
// so seeding on every start never undoes what was applied since.
func (s *Server) Seed(r io.Reader) error {
	entries, err := readSeed(r)
	if err != nil {
		return err
	}
	byID, err := indexEntries(entries)
	if err != nil {
		return err
	}
	var differing []entry
	err = s.store.write(func(t txn) (err error) {
		differing, err = t.seed(entries, byID)
		return err
	})
	for _, e := range differing {
		s.opts.Logger.Warn("seed "+e.String()+" differs from the stored item, which is kept", "name", hclog.Quote(e.Name))
	}
	return err
}

// seed stores the new entries, and returns those that differ from an item that is already stored.
func (t txn) seed(entries []entry, byID map[string]*entry) (differing []entry, err error) {
	var added []record
	rooted := map[string]bool{}
	for _, e := range entries {
		if stored, ok := t.seeded(e); ok {
			if !reflect.DeepEqual(stored.fields, e.fields) {
				differing = append(differing, e)
			}
			continue
		}
		if err := t.checkEntry(e, byID, rooted); err != nil {
			return nil, fmt.Errorf("%v: %w", e, err)
		}
		added = append(added, e.record)
	}
	return differing, t.put(added...)
}

// indexEntries refuses an id or a name that the file uses twice.
func indexEntries(entries []entry) (map[string]*entry, error) {
	byID, byName := map[string]*entry{}, map[string]*entry{}
	for i := range entries {
		e := &entries[i]
		if first := byID[e.ID]; first != nil {
			return nil, fmt.Errorf("%v: the id %q is also that of %v", e, e.ID, first)
		}
		if first := byName[e.Name]; first != nil {
			return nil, fmt.Errorf("%v: the name %q is also that of %v", e, e.Name, first)
		}
		byID[e.ID], byName[e.Name] = e, e
	}
	return byID, nil
}

// seeded finds the stored item that an entry stands for.
func (t txn) seeded(e entry) (record, bool) {
	id := e.ID
	if !e.hasID {
		id = t.idOf(e.Name)
	}
	rec, err := t.get(id)
	return rec, err == nil
}

// checkEntry follows the entry's parents up to a root or a stored item, since items in a cycle
// could never be deleted. rooted remembers the ids that passed, which keeps a long chain linear.
func (t txn) checkEntry(e entry, byID map[string]*entry, rooted map[string]bool) error {
	if err := t.checkNameFree(e.Name); err != nil {
		return err
	}
	if e.ParentID != "" && byID[e.ParentID] == nil && !t.exists(e.ParentID) {
		return unknownParent(e.ParentID)
	}
	path := map[string]bool{}
	for id := e.ID; byID[id] != nil && !rooted[id] && !t.exists(id); id = byID[id].ParentID {
		if path[id] {
			return badField("parent_id", "leads to a cycle: item %q would hold itself", id)
		}
		path[id] = true
	}
	for id := range path {
		rooted[id] = true
	}
	return nil
}
