package schema

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// This file decides which members of an object a write sends.

// object returns the JSON for an object. It starts from what the API holds, so that undeclared
// fields go back as they came.
func (e encoder) object(a *Attribute, v views, current map[string]any) map[string]any {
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
	send := func(m *Attribute) {
		old, _ := m.ReadField.Get(current)
		if document, due := e.member(a, m, v, old); due {
			m.Field.set(body, document, 0, func(depth int) bool { return a.isArrayAt(m.Field[:depth], current) })
			sent[m.Field[0]] = true
		} else if m.settable() && !m.Local && !m.WriteOnly && v.member(m.Name).planned.IsNull() {
			m.Field.clear(body)
		}
	}
	mergesHere := a == e.root && e.Merges
	var needless []*Attribute
	for _, m := range a.children {
		if mergesHere && e.updates && e.isNeedless(m, v.member(m.Name)) {
			needless = append(needless, m)
		} else {
			send(m)
		}
	}
	// Many APIs merge only at the top level. So /spec/region goes along whenever /spec/size does.
	for _, m := range needless {
		if sent[m.Field[0]] {
			send(m)
		}
	}
	for key := range body {
		if mergesHere && !sent[key] { // the API keeps the other top-level fields by itself
			delete(body, key)
		}
	}
	return body
}

// isArrayAt reports whether the object has an array at a place that a member's field leads through.
// The API's own object tells. Without it, a place is an array if any field goes on from it with "0".
func (a *Attribute) isArrayAt(place Field, current map[string]any) bool {
	if held, _ := place.Get(current); held != nil {
		_, isArray := held.([]any)
		return isArray
	}
	return slices.ContainsFunc(a.children, func(m *Attribute) bool {
		return len(m.Field) > len(place) && m.Field[len(place)] == "0" && slices.Equal(m.Field[:len(place)], place)
	})
}

// isNeedless reports whether an update that merges can do without a top-level attribute.
func (e encoder) isNeedless(m *Attribute, v views) bool {
	sendsSecret := func(inner *Attribute) bool { return inner.WriteOnly && (e.AllSecrets || inner.AlwaysSend) }
	switch {
	case m.InBody, m.AlwaysSend:
		return false
	case m.ForcesReplacement:
		return !e.IsCreate || !Known(v.planned)
	}
	return e.ChangedOnly && m.settable() && !m.WriteOnly && !m.contains(sendsSecret) && unchanged.equal(m, v.prior, v.planned)
}

// unchanged compares a prior value with a planned one. What is unknown at apply is the API's to choose.
var unchanged = comparison{mayIgnore: isReadOnly, ignores: func(a *Attribute, _, planned tftypes.Value) bool {
	return !a.settable() || !planned.IsKnown()
}}

// member returns what to send for one member of an object, and whether to send it at all.
func (e encoder) member(object, m *Attribute, of views, current any) (any, bool) {
	v := of.member(m.Name)
	switch {
	case m.Local, e.updates && m.NotOnUpdate, !e.updates && m.NotOnCreate:
		return nil, false
	case object == e.root && slices.Contains(e.InPath, m.Name) && !m.InBody && (!e.updates || Equal(v.prior, v.planned)):
		return nil, false
	case m.WriteOnly:
		version := of.member(m.Name + VersionSuffix)
		due := e.AllSecrets || m.AlwaysSend || of.prior.IsNull() || !Equal(version.prior, version.planned)
		if !due || !Known(v.config) {
			return nil, e.inToAPI && m.Unset != UnsetOmit
		}
		return e.value(m, views{planned: v.config}, nil), true
	case !m.settable():
		// A version that this update raises goes back as it was. An element's id must not, since
		// the plan is not sure that it is the same element.
		if !v.planned.IsKnown() && !e.inCollection {
			v.planned = v.prior
		}
		if !e.updates || !m.SendBack || !Known(v.planned) {
			return nil, false
		}
		return e.value(m, v, current), true
	case Known(v.planned):
		return e.value(m, v, current), true
	case e.updates && (!v.planned.IsKnown() || m.Computed && m.Unreadable): // the API's to choose
		return nil, e.inToAPI && m.Unset != UnsetOmit
	}
	return e.noValue(m, v.prior, current)
}

// noValue is member for an attribute that the plan has no value for.
func (e encoder) noValue(a *Attribute, prior tftypes.Value, current any) (any, bool) {
	// An object that is not set in the configuration may still hold undeclared fields.
	object, isObject := current.(map[string]any)
	if isObject && a.shape == shapeObject && !Known(prior) && !e.Merges && a.ToAPI == nil && a.FromAPI == nil {
		if rest := e.object(a, views{}, object); len(rest) > 0 {
			return rest, true
		}
	}
	switch a.Unset {
	case UnsetZero:
		return e.emptied(a, prior), true
	case UnsetNull:
		return nil, true
	case UnsetOmit:
		return nil, false
	}
	return nil, e.inToAPI || e.Merges && Known(prior)
}

// emptied returns what leaves the API with the attribute's zero value. Merged into an object, {}
// would change nothing, so there each key goes as null.
func (e encoder) emptied(a *Attribute, prior tftypes.Value) any {
	zero := a.zero()
	if a.ToAPI != nil {
		if converted, err := a.ToAPI(zero); err == nil {
			zero = converted
		} else { // jsondecode("") fails
			zero = map[string]any{}
		}
	}
	held, _ := a.sent(prior) // without it there are no keys to remove
	return e.mergeJSON(held, zero, nil, true)
}
