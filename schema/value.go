package schema

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// as unwraps a value, and gives the zero value for null and unknown. Every value here was decoded
// with its schema's type, so a mismatch is a bug: it panics, and the RPC reports the panic.
func as[T any](v tftypes.Value) T {
	var out T
	if !Known(v) {
		return out
	}
	if err := v.As(&out); err != nil {
		panic(err)
	}
	return out
}

// Known reports whether there is a value: neither null nor unknown.
func Known(v tftypes.Value) bool { return v.IsKnown() && !v.IsNull() }

// Members returns the members of an object or a map. The map is the value's own: do not edit it.
func Members(v tftypes.Value) map[string]tftypes.Value { return as[map[string]tftypes.Value](v) }

// Elements returns the elements of a list, set or tuple. The slice is the value's own: do not edit it.
func Elements(v tftypes.Value) []tftypes.Value { return as[[]tftypes.Value](v) }

// Get returns one member of an object. It is null when the object is, or has no such member.
func Get(object tftypes.Value, name string) tftypes.Value { return Members(object)[name] }

// With returns a copy of an object with one member replaced.
func With(object tftypes.Value, name string, v tftypes.Value) tftypes.Value {
	members := maps.Clone(Members(object))
	members[name] = v
	return tftypes.NewValue(object.Type(), members)
}

// String wraps a Go string.
func String(text string) tftypes.Value { return tftypes.NewValue(tftypes.String, text) }

// True reports whether a boolean is known to be true.
func True(v tftypes.Value) bool { return as[bool](v) }

// Text returns a string, number or boolean as text, and "" for null and unknown.
func Text(v tftypes.Value) string {
	switch {
	case !Known(v):
		return ""
	case v.Type().Is(tftypes.Number):
		return numberText(as[*big.Float](v))
	case v.Type().Is(tftypes.Bool):
		return strconv.FormatBool(True(v))
	}
	return as[string](v)
}

// numberText is the shortest decimal that gives the number back, with no exponent: an API that
// wants an integer may refuse 7e+06.
func numberText(n *big.Float) string {
	if n.IsInt() {
		whole, _ := n.Int(nil)
		return whole.String()
	}
	return n.Text('f', -1)
}

// Equal reports whether two known values are the same. Unlike tftypes.Value.Equal it is not
// quadratic on sets, and compares numbers as decimals, whatever precision they were parsed with.
func Equal(x, y tftypes.Value) bool {
	switch {
	case !Known(x) || !Known(y):
		return x.IsKnown() == y.IsKnown() && x.IsNull() == y.IsNull()
	case hasMembers(x) && hasMembers(y):
		return maps.EqualFunc(Members(x), Members(y), Equal)
	case x.Type().Is(tftypes.String) && y.Type().Is(tftypes.String):
		return as[string](x) == as[string](y)
	}
	return canonical(x) == canonical(y)
}

func hasMembers(v tftypes.Value) bool {
	switch v.Type().(type) {
	case tftypes.Object, tftypes.Map:
		return true
	}
	return false
}

// canonical is a text that two values share exactly when they are equal.
func canonical(v tftypes.Value) string {
	switch {
	case !v.IsKnown():
		return "?"
	case v.IsNull():
		return "null"
	}
	var parts []string
	switch v.Type().(type) {
	case tftypes.Object, tftypes.Map:
		for name, member := range Members(v) {
			parts = append(parts, strconv.Quote(name)+":"+canonical(member))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	case tftypes.List, tftypes.Tuple, tftypes.Set:
		for _, element := range Elements(v) {
			parts = append(parts, canonical(element))
		}
		if v.Type().Is(tftypes.Set{}) {
			slices.Sort(parts)
			parts = slices.Compact(parts) // as Terraform will
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	if v.Type().Is(tftypes.String) {
		return strconv.Quote(Text(v))
	}
	return Text(v)
}

// distinct returns the values without repeats.
func distinct(values []tftypes.Value) []tftypes.Value {
	first, seen := make([]tftypes.Value, 0, len(values)), map[string]bool{}
	for _, v := range values {
		if text := canonical(v); !seen[text] {
			first, seen[text] = append(first, v), true
		}
	}
	return first
}

// in picks the attribute's value from the members of its object. A missing one is null.
func (a *Attribute) in(members map[string]tftypes.Value) tftypes.Value {
	return a.orNull(members[a.Name])
}

// orNull gives the zero tftypes.Value, which stands for "no such member", the attribute's type.
func (a *Attribute) orNull(v tftypes.Value) tftypes.Value {
	if v.Type() == nil {
		return a.null()
	}
	return v
}

// at returns the element at an index, or null past either end.
func (a *Attribute) at(elements []tftypes.Value, i int) tftypes.Value {
	if i < 0 || i >= len(elements) {
		return a.element(max(i, 0)).null()
	}
	return elements[i]
}

// mapMembers builds an object member by member.
func (a *Attribute) mapMembers(member func(*Attribute) tftypes.Value) tftypes.Value {
	members := make(map[string]tftypes.Value, len(a.children))
	for _, m := range a.children {
		members[m.Name] = member(m)
	}
	return tftypes.NewValue(a.typ, members)
}

// mapEntries builds a map with the keys of v.
func (a *Attribute) mapEntries(v tftypes.Value, entry func(string, tftypes.Value) tftypes.Value) tftypes.Value {
	entries := map[string]tftypes.Value{}
	for key, old := range Members(v) {
		entries[key] = entry(key, old)
	}
	return tftypes.NewValue(a.typ, entries)
}

// mapElements builds a list or set from the elements of v.
func (a *Attribute) mapElements(v tftypes.Value, element func(int, tftypes.Value) tftypes.Value) tftypes.Value {
	elements := []tftypes.Value{}
	for i, old := range Elements(v) {
		elements = append(elements, element(i, old))
	}
	return tftypes.NewValue(a.typ, elements)
}

// rewrite rebuilds a value from the top down, with edit applied at every attribute.
func (a *Attribute) rewrite(v tftypes.Value, edit func(*Attribute, tftypes.Value) tftypes.Value) tftypes.Value {
	v = edit(a, v)
	if !Known(v) {
		return v
	}
	switch a.shape {
	case shapeObject:
		members := Members(v)
		return a.mapMembers(func(m *Attribute) tftypes.Value { return m.rewrite(m.in(members), edit) })
	case shapeMap:
		return a.mapEntries(v, func(_ string, e tftypes.Value) tftypes.Value { return a.element(0).rewrite(e, edit) })
	case shapeList, shapeSet:
		return a.mapElements(v, func(i int, e tftypes.Value) tftypes.Value { return a.element(i).rewrite(e, edit) })
	}
	return v
}

// without returns v with null at every attribute for which drop holds.
func (a *Attribute) without(v tftypes.Value, drop func(*Attribute, tftypes.Value) bool) tftypes.Value {
	return a.rewrite(v, func(inner *Attribute, v tftypes.Value) tftypes.Value {
		if drop(inner, v) {
			return inner.null()
		}
		return v
	})
}

// NullUnknowns turns a planned value into one that a state can hold.
func (s *Schema) NullUnknowns(planned tftypes.Value) tftypes.Value {
	return s.root.without(planned, func(_ *Attribute, v tftypes.Value) bool { return !v.IsKnown() })
}
