package schema

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// elementIndex finds the elements of a collection that may equal a given one, so that pairing two
// collections does not compare every element with every other.
//
// It indexes each member that the comparison always looks at. Two elements that differ in one of
// those are unequal, unless one of them is a wildcard: unknown, or left for the API to choose.
type elementIndex struct {
	all     []int
	members []*memberIndex
}

type memberIndex struct {
	// path leads from the element, which comes first, through single objects to the member.
	path      []*Attribute
	byText    map[string][]int
	wildcards []int
}

func (c comparison) index(element *Attribute, elements []tftypes.Value) *elementIndex {
	index := &elementIndex{}
	for i := range elements {
		index.all = append(index.all, i)
	}
	for _, path := range c.indexable([]*Attribute{element}) {
		m := &memberIndex{path: path, byText: map[string][]int{}}
		for i, v := range elements {
			if text, isWildcard := m.textOf(v); isWildcard {
				m.wildcards = append(m.wildcards, i)
			} else {
				m.byText[text] = append(m.byText[text], i)
			}
		}
		index.members = append(index.members, m)
	}
	return index
}

// indexable lists the paths to the members, below the last of path, that can be indexed.
func (c comparison) indexable(path []*Attribute) (paths [][]*Attribute) {
	a := path[len(path)-1]
	isElementObject := len(path) == 1 && a.shape == shapeObject
	switch {
	case !isElementObject && (a.mayDiffer() || c.mayIgnore != nil && c.mayIgnore(a)):
	case a.shape == shapeObject:
		for _, m := range a.children {
			paths = append(paths, c.indexable(append(slices.Clip(path), m))...)
		}
	case !a.contains(func(inner *Attribute) bool { return inner.shape == shapeObject || inner.shape == shapeDynamic }):
		paths = append(paths, path)
	}
	return paths
}

// mayDiffer reports whether two values of the attribute can be equal although textOf tells them apart.
func (a *Attribute) mayDiffer() bool {
	return a.neverRead() || a.mayBeLeftOut() || a.InAddress || a.ToAPI != nil && (a.FromAPI == nil || a.shape == shapeObject)
}

func (m *memberIndex) textOf(v tftypes.Value) (text string, isWildcard bool) {
	for i, a := range m.path {
		if i > 0 {
			v = Get(v, a.Name)
		}
		if !v.IsKnown() || a.Computed && v.IsNull() {
			return "", true
		}
	}
	if !v.IsFullyKnown() {
		return "", true
	}
	if a := m.path[len(m.path)-1]; a.ToAPI != nil && !isBlank(v, true) {
		sent, err := a.sent(v)
		return jsonKey(sent), err != nil
	}
	return looseText(v), false
}

// looseText is the same for two values that any comparison takes for equal: it ignores order, and
// what is null, empty or zero.
func looseText(v tftypes.Value) string {
	if isBlank(v, true) {
		return ""
	}
	var parts []string
	switch v.Type().(type) {
	case tftypes.Map:
		for _, entry := range Members(v) {
			parts = append(parts, looseText(entry))
		}
	case tftypes.List, tftypes.Set, tftypes.Tuple:
		for _, element := range Elements(v) {
			parts = append(parts, looseText(element))
		}
	default:
		return Text(v)
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), "")
}

// candidates lists, in order, the elements that agree with v in the member that the fewest agree in.
// The caller must not edit the list.
func (index *elementIndex) candidates(v tftypes.Value) []int {
	same, wildcards := index.all, []int(nil)
	for _, m := range index.members {
		if text, isWildcard := m.textOf(v); !isWildcard && len(m.byText[text])+len(m.wildcards) < len(same)+len(wildcards) {
			same, wildcards = m.byText[text], m.wildcards
		}
	}
	if len(wildcards) == 0 {
		return same
	}
	return slices.Sorted(slices.Values(slices.Concat(same, wildcards)))
}
