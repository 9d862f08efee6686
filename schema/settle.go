package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Settlement is the outcome of a write.
type Settlement struct {
	State  tftypes.Value
	Memory Memory
	// Warnings name the attributes that the API did not store as planned.
	Warnings []*Problem
}

// Settle returns the state after a write.
//
// Terraform's rule: every value known in the plan is unchanged, and no unknown is left. A provider
// that returns what the API stored instead gets "Provider produced inconsistent result". So only
// the unknowns come from the API, and a difference elsewhere becomes a warning.
func (s *Schema) Settle(planned, remote tftypes.Value, before Memory) Settlement {
	return s.SettleUpdate(s.Null(), planned, remote, before)
}

// SettleUpdate is Settle for a write that had a prior state. With that it can tell an API that has
// ignored a removal from one that writes "no value" in a form of its own.
func (s *Schema) SettleUpdate(prior, planned, remote tftypes.Value, before Memory) Settlement {
	t := &settler{before: before, prefixes: Members(planned), notRemoved: map[*Attribute]bool{}}
	t.findIgnoredRemovals(s.root, prior, planned, remote)
	state := t.value(s.root, planned, remote)
	slices.Sort(t.forms)
	return Settlement{
		State:    state,
		Memory:   Memory{Forms: slices.Compact(t.forms), Imported: before.Imported},
		Warnings: slices.CompactFunc(t.warnings, func(x, y *Problem) bool { return x.Summary == y.Summary }),
	}
}

type settler struct {
	before   Memory
	prefixes map[string]tftypes.Value
	// notRemoved holds the normalized attributes from which the API did not remove a value.
	notRemoved map[*Attribute]bool
	forms      []string
	warnings   []*Problem
}

func (t *settler) findIgnoredRemovals(a *Attribute, prior, planned, remote tftypes.Value) {
	switch {
	case isBlank(prior, false) || isBlank(remote, false) || !planned.IsKnown():
	case a.rewritten && isBlank(planned, false):
		t.notRemoved[a] = t.notRemoved[a] || t.before.match().equal(a, prior, remote)
	case a.shape == shapeObject:
		for _, m := range a.children {
			t.findIgnoredRemovals(m, Get(prior, m.Name), Get(planned, m.Name), Get(remote, m.Name))
		}
	case a.shape == shapeMap:
		for key, entry := range Members(prior) {
			_, stays := Members(planned)[key]
			_, isThere := Members(remote)[key]
			t.notRemoved[a] = t.notRemoved[a] || a.rewritten && !stays && isThere
			t.findIgnoredRemovals(a.element(0), entry, Get(planned, key), Get(remote, key))
		}
	case a.Nesting == List:
		priors, plans, remotes := Elements(prior), Elements(planned), Elements(remote)
		for i := range min(len(priors), len(plans), len(remotes)) {
			t.findIgnoredRemovals(a.element(0), priors[i], plans[i], remotes[i])
		}
	}
}

func (t *settler) value(a *Attribute, planned, remote tftypes.Value) tftypes.Value {
	if !planned.IsKnown() {
		return a.rewrite(remote, func(inner *Attribute, v tftypes.Value) tftypes.Value {
			if inner.leftOutDefault(v) { // as the next refresh will have it
				return *inner.Default
			}
			return v
		})
	}
	if Known(planned) && Known(remote) && !keepsStateValue(a, planned, remote) {
		switch {
		case a.sameAtAPI(planned, remote):
			return planned
		case a.shape == shapeObject:
			plans, remotes := Members(planned), Members(remote)
			return a.mapMembers(func(m *Attribute) tftypes.Value { return t.value(m, m.in(plans), m.in(remotes)) })
		case a.Nesting == Map:
			return t.entries(a, planned, remote)
		case a.Nesting != "":
			return t.elements(a, planned, remote)
		}
	}
	kept := a.without(planned, func(_ *Attribute, v tftypes.Value) bool { return !v.IsKnown() })
	t.compare(a, kept, remote)
	return kept
}

func (t *settler) entries(a *Attribute, planned, remote tftypes.Value) tftypes.Value {
	element, remotes := a.element(0), Members(remote)
	sameKeys := maps.EqualFunc(entries(planned), remotes, func(_, _ tftypes.Value) bool { return true })
	return t.collection(a, remote, sameKeys, func(t *settler) tftypes.Value {
		return a.mapEntries(planned, func(key string, entry tftypes.Value) tftypes.Value {
			return t.value(element, entry, element.orNull(remotes[key]))
		})
	})
}

// elements takes each element's computed members from the one that it became, wherever the API
// has put that.
func (t *settler) elements(a *Attribute, planned, remote tftypes.Value) tftypes.Value {
	plans, remotes := Elements(planned), Elements(remote)
	partner := inverse(looseMatch().pairClosest(a, plans, remotes), len(plans))
	// Among several changed elements of a set, a refresh may guess other pairs than we do, and then
	// not find the forms that keep it from planning a replacement.
	first := slices.Index(partner, unpaired)
	guessed := a.shape == shapeSet && a.hasForcing && !a.forcing && slices.Contains(partner[first+1:], unpaired)
	partner = pairRest(partner, len(remotes))
	aligned := len(plans) == len(remotes) && !guessed && (a.shape == shapeSet || slices.IsSorted(partner))
	return t.collection(a, remote, aligned, func(t *settler) tftypes.Value {
		return a.mapElements(planned, func(i int, element tftypes.Value) tftypes.Value {
			return t.value(a.element(0), element, a.at(remotes, partner[i]))
		})
	})
}

// collection reports differences member by member if the elements line up, and else once for all.
func (t *settler) collection(a *Attribute, remote tftypes.Value, aligned bool, settle func(*settler) tftypes.Value) tftypes.Value {
	if aligned {
		return settle(t)
	}
	kept := settle(&settler{})
	t.compare(a, kept, remote)
	return kept
}

// compare deals with a value that the state keeps although the API may hold another.
//
// The next refresh normally shows the API's value as drift. It must not where the difference is
// expected, nor where the drift would plan a replacement, because the new object would differ too.
func (t *settler) compare(a *Attribute, kept, remote tftypes.Value) {
	same := comparison{mayIgnore: isReadOnly, nullIsEmpty: true, ignores: func(inner *Attribute, held, remote tftypes.Value) bool {
		return replyAllows(inner, held, remote) || a.settable() && !inner.settable()
	}}
	if same.equal(a, kept, remote) {
		return
	}
	same.nullIsZero = true
	ignored := a.contains(func(inner *Attribute) bool { return t.notRemoved[inner] })
	expected := !ignored && a.mayRewrite(kept, remote) || same.equal(a, kept, remote)
	wouldReplace := a.forcing || a.hasForcing || a.Prefix != "" && !t.prefixes[a.Prefix].IsNull()
	remembered := a.settable() && (expected || a.rewritten && !ignored || wouldReplace)
	if remembered {
		t.forms = append(t.forms, form(a, kept, remote))
	}
	if !expected && !t.before.has(a, kept, remote) {
		t.warnings = append(t.warnings, differenceWarning(a, kept, remote, remembered))
	}
}

// differenceWarning shows neither value: either may have come from a sensitive variable.
func differenceWarning(a *Attribute, kept, remote tftypes.Value, remembered bool) *Problem {
	summary, fix := "The API stored another value for %s", "Write the value as the API stores it. In a kind file, "+
		"`normalized = true` accepts a rewritten value, and a set accepts another order."
	switch {
	case !a.settable() && remote.IsNull():
		summary, fix = "The API no longer has %s, which the plan kept", "In a kind file, give the attribute `send_back = true` "+
			"if an update erases it, or `readable = false` if only a create returns it."
	case !a.settable() || a.Computed && kept.IsNull():
		summary, fix = "The API changed %s, which the plan kept", "In a kind file, give the attribute `changes_on_update` or `changes_with`."
	case kept.IsNull():
		summary, fix = "The API has a value for %s, which is not set", "Set the attribute. In a kind file, "+
			"`computed = true` lets the API choose, and `unset` says how the API wants a value cleared."
	case remote.IsNull():
		summary, fix = "The API did not store %s", "Remove the attribute if this API does not have it. In a kind file, "+
			"check its `field`, or set `readable = false` if the API never returns it."
	}
	effect := "The state holds the planned value for now, and the next refresh will show the API's."
	if remembered && a.rewritten {
		effect = "The state keeps the planned value, and no plan will show this difference, because an API is allowed to rewrite this attribute."
	} else if remembered {
		effect = "The state keeps the planned value, because showing the API's would replace the object at every apply."
	}
	top, _, _ := strings.Cut(a.label, ".")
	return &Problem{Path: PathTo(top), Summary: fmt.Sprintf(summary, a.label), Detail: effect + "\n\n" + fix}
}
