package schema

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Write is what the body of a create or an update is made from.
type Write struct {
	// Prior is null for a create. Config is the only one of the three with write-only values.
	Prior, Planned, Config tftypes.Value
	// Merges says that the API changes only the fields that are sent, as with PATCH.
	Merges bool
	// Current is the object as the API holds it, if it was read. Its undeclared fields are sent back.
	Current map[string]any
	// Omit is a field of Current that is not sent back either, such as the id.
	Omit Field
	// InPath names the attributes that fill the request's path.
	InPath []string
	// AllSecrets sends write-only values even if their versions have not changed.
	AllSecrets bool
	// IsCreate says that this update is the create of an object that always exists, and so the one
	// chance to send what forces replacement.
	IsCreate bool
	// ChangedOnly leaves out of an update that merges the top-level attributes that stay as they are.
	ChangedOnly bool
}

// Body returns the body of a write, and the texts in it that ToAPI made of secrets.
func (s *Schema) Body(w Write) (body map[string]any, derived []string, err error) {
	e := encoder{Write: w, updates: !w.Prior.IsNull(), root: s.root, conversions: &conversions{}}
	body = e.object(s.root, views{w.Prior, w.Planned, w.Config}, w.Current)
	return body, e.derived, e.err
}

// Encode is Body for a schema without ToAPI. A value that cannot be converted is null.
func (s *Schema) Encode(w Write) map[string]any {
	body, _, _ := s.Body(w)
	return body
}

// SendsContainers reports whether a body may have objects in it. A merging API may replace those
// whole, with their undeclared fields.
func (s *Schema) SendsContainers() bool {
	return slices.ContainsFunc(s.root.children, func(a *Attribute) bool {
		return a.settable() && !a.Local && a.contains(func(inner *Attribute) bool {
			return len(inner.Field) > 1 || inner.shape == shapeObject || inner.shape == shapeDynamic
		})
	})
}

// WritesUnseen reports whether an update changes something that no read can confirm.
func (s *Schema) WritesUnseen(prior, planned tftypes.Value) bool {
	unseen := func(a *Attribute) bool { return a.versions || a.Unreadable && a.settable() }
	return slices.ContainsFunc(s.root.children, func(a *Attribute) bool {
		return a.contains(unseen) && !Equal(Get(prior, a.Name), Get(planned, a.Name))
	})
}

// views are one value as the prior state, the plan and the configuration have it.
type views struct{ prior, planned, config tftypes.Value }

func (v views) member(name string) views {
	return views{Get(v.prior, name), Get(v.planned, name), Get(v.config, name)}
}

type encoder struct {
	Write
	*conversions
	updates, inCollection bool
	// inToAPI says that the JSON is for an expression, which wants null for a member without a value.
	inToAPI bool
	root    *Attribute
}

// value returns the JSON to send for an attribute. Current is what the API holds there.
func (e encoder) value(a *Attribute, v views, current any) any {
	if !Known(v.planned) {
		return nil
	}
	current, _ = a.fromAPI(current) // what cannot be read has no undeclared fields to keep
	if a.ToAPI != nil {
		return e.converted(a, v, current)
	}
	return e.unconverted(a, v, current)
}

func (e encoder) unconverted(a *Attribute, v views, current any) any {
	object, _ := current.(map[string]any)
	switch a.shape {
	case shapeObject:
		return e.object(a, v, object)
	case shapeMap:
		return e.entries(a, v, object)
	case shapeList, shapeSet:
		array, _ := current.([]any)
		return e.elements(a, v, array)
	case shapeDynamic:
		prior := ToJSON(v.prior)
		if a.Exact && current != nil { // no key is undeclared
			prior, current = current, nil
		}
		return e.mergeJSON(prior, ToJSON(v.planned), current, a.Unset != UnsetOmit)
	}
	return ToJSON(v.planned)
}

func (e encoder) entries(a *Attribute, v views, current map[string]any) map[string]any {
	e.inCollection = true
	body := map[string]any{}
	if e.Merges && a.Unset != UnsetOmit { // a merge removes only the keys that are sent as null
		for key := range entries(v.prior) {
			body[key] = nil
		}
	}
	for key := range entries(v.planned) {
		entry, inner := v.member(key), e
		inner.Merges = e.Merges && Known(entry.prior)
		body[key] = inner.value(a.element(0), entry, current[key])
	}
	return body
}

// elements encodes an array, which even a merging API replaces whole.
func (e encoder) elements(a *Attribute, v views, current []any) []any {
	e.Merges, e.inCollection = false, true
	priors, plans, configs := Elements(v.prior), Elements(v.planned), Elements(v.config)
	remotes := a.decodeObjects(current)
	remoteOf := sameOrEdited(a, plans, remotes)
	priorOf := inverse(sameOrEdited(a, priors, remotes), len(remotes))
	body := make([]any, len(plans))
	for i, planned := range plans {
		element, inner := views{planned: planned, config: a.at(configs, i)}, e
		var old any
		if r := remoteOf[i]; r != unpaired {
			old, element.prior = current[r], a.at(priors, priorOf[r])
		}
		if prior := a.at(priors, i); a.shape == shapeList && looseMatch().equal(a.element(i), planned, prior) {
			element.prior = prior
		} else {
			inner.AllSecrets = true // the API cannot be trusted to know which secret was this element's
		}
		body[i] = inner.value(a.element(i), element, old)
	}
	return body
}

// decodeObjects reads the API's array, if it fits the type and can hold undeclared fields.
func (a *Attribute) decodeObjects(current []any) []tftypes.Value {
	if !a.contains(func(inner *Attribute) bool { return inner.shape == shapeObject }) {
		return nil
	}
	remotes := make([]tftypes.Value, len(current))
	for i, document := range current {
		var err error
		if remotes[i], err = a.element(i).decode(document); err != nil {
			return nil
		}
	}
	return remotes
}

// sameOrEdited finds the API's element for each held one, so that undeclared fields stay with
// theirs. Edited elements are paired only when none came or went.
func sameOrEdited(a *Attribute, held, remotes []tftypes.Value) []int {
	partner := inverse(looseMatch().pairClosest(a, held, remotes), len(held))
	if len(held) == len(remotes) {
		return pairRest(partner, len(remotes))
	}
	return partner
}
