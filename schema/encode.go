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
}

// Encode returns the body of a write.
func (s *Schema) Encode(w Write) map[string]any {
	e := encoder{Write: w, updates: !w.Prior.IsNull(), root: s.root}
	return e.object(s.root, versions{w.Prior, w.Planned, w.Config}, w.Current)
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

// versions are the three views of one value.
type versions struct{ prior, planned, config tftypes.Value }

func (v versions) member(name string) versions {
	return versions{Get(v.prior, name), Get(v.planned, name), Get(v.config, name)}
}

type encoder struct {
	Write
	updates, inCollection bool
	root                  *Attribute
}

func (e encoder) object(a *Attribute, v versions, current map[string]any) map[string]any {
	body, _ := cloneJSON(current).(map[string]any)
	for _, m := range a.children {
		if !m.Local && !m.WriteOnly {
			m.ReadField.Delete(body)
			m.Field.Delete(body)
		}
	}
	if a == e.root && e.Omit != nil {
		e.Omit.Delete(body)
	}
	sent := map[string]bool{}
	for _, m := range a.children {
		old, _ := m.ReadField.Get(current)
		if document, send := e.member(a, m, v, old); send {
			m.Field.Set(body, document)
			sent[m.Field[0]] = true
		}
	}
	if a == e.root && e.Merges { // the API keeps the other top-level fields by itself
		for key := range body {
			if !sent[key] {
				delete(body, key)
			}
		}
	}
	return body
}

// member returns what to send for one member of an object, and whether to send it at all.
func (e encoder) member(object, m *Attribute, of versions, current any) (any, bool) {
	v := of.member(m.Name)
	switch {
	case m.Local, e.Merges && m.ForcesReplacement && Known(of.prior):
		return nil, false
	case object == e.root && slices.Contains(e.InPath, m.Name) && !m.InBody && (!e.updates || Equal(v.prior, v.planned)):
		return nil, false
	case m.WriteOnly:
		version := of.member(m.Name + VersionSuffix)
		due := e.AllSecrets || of.prior.IsNull() || !Equal(version.prior, version.planned)
		return e.value(m, versions{planned: v.config}, nil), due && Known(v.config)
	case !m.settable():
		// A version that this update raises goes back as it was. An element's id must not, since
		// the plan is not sure that it is the same element.
		if !v.planned.IsKnown() && !e.inCollection {
			v.planned = v.prior
		}
		return e.value(m, v, current), e.updates && m.SendBack && Known(v.planned)
	case Known(v.planned):
		return e.value(m, v, current), true
	case e.updates && (!v.planned.IsKnown() || m.Computed && m.Unreadable): // the API's to choose
		return nil, false
	}
	return e.noValue(m, Known(v.prior), current)
}

func (e encoder) noValue(a *Attribute, hadValue bool, current any) (any, bool) {
	// An object that is not set in the configuration may still hold undeclared fields.
	if object, ok := current.(map[string]any); ok && a.shape == shapeObject && !hadValue && !e.Merges {
		if rest := e.object(a, versions{}, object); len(rest) > 0 {
			return rest, true
		}
	}
	switch a.Unset {
	case UnsetZero:
		return a.zero(), true
	case UnsetNull:
		return nil, true
	case UnsetOmit:
		return nil, false
	}
	return nil, e.Merges && hadValue
}

func (e encoder) value(a *Attribute, v versions, current any) any {
	if !Known(v.planned) {
		return nil
	}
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
		return e.mergeJSON(ToJSON(v.prior), ToJSON(v.planned), current, a.Unset != UnsetOmit)
	}
	return ToJSON(v.planned)
}

func (e encoder) entries(a *Attribute, v versions, current map[string]any) map[string]any {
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
func (e encoder) elements(a *Attribute, v versions, current []any) []any {
	e.Merges, e.inCollection = false, true
	priors, plans, configs := Elements(v.prior), Elements(v.planned), Elements(v.config)
	remotes := a.decodeObjects(current)
	remoteOf := sameOrEdited(a, plans, remotes)
	priorOf := inverse(sameOrEdited(a, priors, remotes), len(remotes))
	body := make([]any, len(plans))
	for i, planned := range plans {
		element, inner := versions{planned: planned, config: a.at(configs, i)}, e
		var old any
		if r := remoteOf[i]; r != unpaired {
			old, element.prior = current[r], a.at(priors, priorOf[r])
		}
		if prior := a.at(priors, i); a.shape == shapeList && resemblance.holds(a.element(i), planned, prior) {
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
	partner := inverse(resemblance.pairClosest(a, held, remotes), len(held))
	if len(held) == len(remotes) {
		return pairRest(partner, len(remotes))
	}
	return partner
}

// mergeJSON does for an attribute of any type what object does by the schema. The fields that
// neither the prior nor the planned value has are the undeclared ones.
func (e encoder) mergeJSON(prior, planned, current any, clears bool) any {
	plans, isObject := planned.(map[string]any)
	if !isObject {
		return planned
	}
	priors, _ := prior.(map[string]any)
	currents, _ := current.(map[string]any)
	body, _ := cloneJSON(currents).(map[string]any)
	for key := range priors {
		if delete(body, key); e.Merges && clears {
			body[key] = nil
		}
	}
	for key, member := range plans {
		body[key] = e.mergeJSON(priors[key], member, currents[key], clears)
	}
	return body
}
