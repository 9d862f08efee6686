package schema

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// This file sees that two spellings of what ToAPI makes the same are no difference: "{ \"a\": 1 }"
// and "{\"a\":1}" under to_api = jsondecode(value).

// sameAtAPI reports whether a value that was read is what sending the held one would leave.
func (a *Attribute) sameAtAPI(held, remote tftypes.Value) bool {
	if a.ToAPI == nil || !a.settable() || !Known(remote) || held.IsNull() || !held.IsFullyKnown() {
		return false
	}
	sent, err := a.sent(held)
	if err != nil {
		return false
	}
	if stored, err := a.sent(remote); err == nil && jsonKey(sent) == jsonKey(stored) && (!a.hasComputed || Equal(held, remote)) {
		return true
	}
	readBack, err := a.read(sent)
	return err == nil && Equal(readBack, remote)
}

// jsonKey is a text that documents share if they differ only in the order of keys, the spelling of
// numbers, and members that are null. A server that stores a merge patch as it comes keeps those.
func jsonKey(document any) string {
	v, err := fromJSON(withoutNulls(document))
	if err != nil {
		text, _ := json.Marshal(document) // it has a number too long to parse
		return string(text)
	}
	return canonical(v)
}

func withoutNulls(document any) any {
	object, isObject := document.(map[string]any)
	if !isObject {
		return document
	}
	kept := make(map[string]any, len(object))
	for key, member := range object {
		if member != nil {
			kept[key] = withoutNulls(member)
		}
	}
	return kept
}

// withPriorSpelling keeps the prior value wherever the wanted one only spells its JSON text otherwise.
//
// Terraform's rule: in place of a configured value, a provider may plan the prior value of the same
// attribute. In a list that is the one at the same index. In a set Terraform cannot tell.
func (a *Attribute) withPriorSpelling(prior, wanted tftypes.Value) tftypes.Value {
	if !a.hasToAPI || !Known(prior) || !Known(wanted) {
		return wanted
	}
	switch a.Nesting {
	case Single:
		priors, wants := Members(prior), Members(wanted)
		return a.mapMembers(func(m *Attribute) tftypes.Value { return m.withPriorSpelling(m.in(priors), m.in(wants)) })
	case Map:
		return a.mapEntries(wanted, func(key string, want tftypes.Value) tftypes.Value {
			return a.element(0).withPriorSpelling(Get(prior, key), want)
		})
	case List:
		priors := Elements(prior)
		return a.mapElements(wanted, func(i int, want tftypes.Value) tftypes.Value {
			return a.element(0).withPriorSpelling(a.at(priors, i), want)
		})
	case Set:
		return a.withSpellingsOf(prior, wanted)
	}
	if !Equal(prior, wanted) && wanted.IsFullyKnown() && a.meaning(prior) == a.meaning(wanted) {
		return prior
	}
	return wanted
}

// withSpellingsOf is withPriorSpelling for a set. A value takes its spelling from any prior element,
// so that the outcome does not depend on other members, which may be unknown until apply.
func (a *Attribute) withSpellingsOf(prior, wanted tftypes.Value) tftypes.Value {
	converts := func(inner *Attribute, v tftypes.Value) bool {
		return inner.ToAPI != nil && inner.Nesting == "" && !v.IsNull() && v.IsFullyKnown()
	}
	byMeaning, spelled := map[string]tftypes.Value{}, map[string]bool{}
	a.rewrite(prior, func(inner *Attribute, v tftypes.Value) tftypes.Value {
		if converts(inner, v) {
			byMeaning[inner.label+inner.meaning(v)], spelled[inner.label+canonical(v)] = v, true
		}
		return v
	})
	respelled := a.rewrite(wanted, func(inner *Attribute, v tftypes.Value) tftypes.Value {
		if converts(inner, v) && !spelled[inner.label+canonical(v)] {
			if old, found := byMeaning[inner.label+inner.meaning(v)]; found {
				return old
			}
		}
		return v
	})
	if len(distinct(Elements(respelled))) < len(distinct(Elements(wanted))) {
		return wanted // two elements would become one
	}
	return respelled
}

// meaning is a text that two values share if they are sent alike, and differ at most in how their
// strings spell JSON. Any other change stays in the plan, since a path or an expression may use it.
func (a *Attribute) meaning(v tftypes.Value) string {
	sent, err := a.sent(v)
	if err != nil {
		return canonical(v)
	}
	parsed := a.rewrite(v, func(inner *Attribute, v tftypes.Value) tftypes.Value {
		if !Known(v) || !inner.typ.Is(tftypes.String) || !json.Valid([]byte(Text(v))) {
			return v
		}
		var document any
		decoder := json.NewDecoder(strings.NewReader(Text(v)))
		decoder.UseNumber()
		_ = decoder.Decode(&document) // it is valid
		if value, err := fromJSON(document); err == nil {
			return String(canonical(value))
		}
		return v
	})
	return canonical(parsed) + jsonKey(sent)
}
