package schema

import (
	"encoding/json"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Refresh returns the state after a read. Terraform shows every difference from the prior state as
// drift, so wherever the API's value means what the prior one did, the prior one stays.
func (s *Schema) Refresh(prior, remote tftypes.Value, memory Memory) tftypes.Value {
	return refresher{memory, memory.agreement()}.value(s.root, prior, remote)
}

// Agrees reports whether the API holds what a state or plan does, in all that a configuration
// can set and a read can show.
func (s *Schema) Agrees(held, remote tftypes.Value, memory Memory) bool {
	return memory.agreement().holds(s.root, held, remote)
}

// Disagreements names the top-level attributes for which Agrees does not hold.
func (s *Schema) Disagreements(held, remote tftypes.Value, memory Memory) []string {
	var names []string
	for _, a := range s.root.children {
		if !memory.agreement().holds(a, Get(held, a.Name), Get(remote, a.Name)) {
			names = append(names, a.Name)
		}
	}
	return names
}

// Resembles is Agrees for values that were sent but whose reply was lost, so that the API's form of
// them is not known yet.
func (s *Schema) Resembles(sent, remote tftypes.Value) bool {
	return resemblance.holds(s.root, sent, remote)
}

// Reflects reports whether the API holds the result of the update from prior to planned. Only
// attributes that the update changed may have a form that is not known yet.
func (s *Schema) Reflects(prior, planned, remote tftypes.Value, memory Memory) bool {
	return !slices.ContainsFunc(s.root.children, func(a *Attribute) bool {
		want, got := Get(planned, a.Name), Get(remote, a.Name)
		changed := !Equal(Get(prior, a.Name), want)
		return !memory.agreement().holds(a, want, got) && (!changed || !resemblance.holds(a, want, got))
	})
}

// agreement compares a held value with the API's.
func (m Memory) agreement() comparison {
	return comparison{nullIsEmpty: true, ignores: func(a *Attribute, held, remote tftypes.Value) bool {
		return !a.settable() || unobservable(a, held, remote) || m.has(a, held, remote)
	}}
}

var resemblance = comparison{nullIsEmpty: true, nullIsZero: true, ignores: func(a *Attribute, held, remote tftypes.Value) bool {
	return !a.settable() || unobservable(a, held, remote) || a.mayRewrite(held, remote) || leftToProvider(a, held)
}}

// unobservable reports that the reply has nothing to say against the held value.
func unobservable(a *Attribute, held, remote tftypes.Value) bool {
	return !held.IsKnown() || ownedByState(a, held, remote) ||
		a.shape == shapeDynamic && a.settable() && Known(held) && Equal(held, trimmed(held, remote))
}

func ownedByState(a *Attribute, held, remote tftypes.Value) bool {
	return a.neverRead() || a.InAddress && !held.IsNull() || a.InPath && remote.IsNull()
}

// leftOutDefault reports that a reply lacks a value whose default is empty, false or 0, which many
// APIs leave out.
func (a *Attribute) leftOutDefault(remote tftypes.Value) bool {
	return remote.IsNull() && a.Default != nil && !a.neverRead() && isBlank(*a.Default, true)
}

type refresher struct {
	memory    Memory
	agreement comparison
}

func (r refresher) value(a *Attribute, prior, remote tftypes.Value) tftypes.Value {
	if ownedByState(a, prior, remote) {
		return prior
	}
	if a.settable() && r.keeps(a, prior, remote) {
		return prior
	}
	if a.leftOutDefault(remote) {
		return *a.Default
	}
	if r.memory.Imported && remote.IsNull() && a.forcing && a.Default != nil && (prior.IsNull() || Equal(prior, *a.Default)) {
		return *a.Default // null would replace an imported object with one that lacks the field too
	}
	if remote.IsNull() {
		return remote
	}

	switch a.shape {
	case shapeDynamic:
		if a.settable() {
			return trimmed(prior, remote)
		}
	case shapeObject:
		priors, remotes := Members(prior), Members(remote)
		return a.mapMembers(func(m *Attribute) tftypes.Value { return r.value(m, m.in(priors), m.in(remotes)) })
	case shapeMap:
		element, priors := a.element(0), Members(prior)
		refreshed := Members(a.mapEntries(remote, func(key string, entry tftypes.Value) tftypes.Value {
			return r.value(element, element.orNull(priors[key]), entry)
		}))
		for key, entry := range priors {
			if _, present := refreshed[key]; !present && entry.IsNull() {
				refreshed[key] = entry
			}
		}
		return tftypes.NewValue(a.typ, refreshed)
	case shapeList, shapeSet:
		if a.Nesting != "" {
			return r.elements(a, prior, remote)
		}
	}
	return remote
}

func (r refresher) elements(a *Attribute, prior, remote tftypes.Value) tftypes.Value {
	priors, remotes := Elements(prior), Elements(remote)
	partner := pairRest(r.agreement.pairClosest(a, priors, remotes), len(priors))
	refreshed := a.mapElements(remote, func(i int, element tftypes.Value) tftypes.Value {
		return r.value(a.element(0), a.at(priors, partner[i]), element)
	})
	if a.shape == shapeSet && len(distinct(Elements(refreshed))) < len(distinct(remotes)) {
		return remote // it is null against empty that tells two elements apart
	}
	return refreshed
}

// keeps reports whether the prior value stands whole.
func (r refresher) keeps(a *Attribute, prior, remote tftypes.Value) bool {
	switch {
	case r.memory.has(a, prior, remote):
		return true
	case prior.IsNull() && (a.Required || a.Computed || a.Default != nil):
		return false // null is nothing that the user wrote, so even an empty value is news
	case (a.hasComputed || a.hasDefault) && Known(prior) && Known(remote):
		return false // what is computed inside may have changed, and a default may be left out
	}
	return r.agreement.holds(a, prior, remote)
}

// trimmed is the API's value for an attribute of any type, without the fields that the held value
// lacks: with no schema, those are the undeclared ones. What is left is the held value if it is
// the same JSON, because that may have other Terraform types.
func trimmed(held, remote tftypes.Value) tftypes.Value {
	if !Known(held) {
		return remote
	}
	v, err := fromJSON(trimJSON(ToJSON(held), ToJSON(remote)))
	if err != nil {
		return remote
	}
	if plain, err := fromJSON(ToJSON(held)); err == nil && Equal(plain, v) {
		return held
	}
	return v
}

func trimJSON(held, remote any) any {
	if blankJSON(held) && blankJSON(remote) {
		return held
	}
	switch held := held.(type) {
	case map[string]any:
		if object, ok := remote.(map[string]any); ok {
			kept := map[string]any{}
			for key, member := range held {
				kept[key] = trimJSON(member, object[key])
			}
			return kept
		}
	case []any:
		if array, ok := remote.([]any); ok && len(array) == len(held) {
			kept := make([]any, len(held))
			for i := range held {
				kept[i] = trimJSON(held[i], array[i])
			}
			return kept
		}
	}
	return remote
}

func blankJSON(document any) bool {
	switch document := document.(type) {
	case map[string]any:
		return len(document) == 0
	case []any:
		return len(document) == 0
	case json.Number, bool:
		return false
	}
	return document == nil || document == ""
}
