package schema

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// unpaired stands for the index of an element that has no partner.
const unpaired = -1

// pair returns, for each of ys, the index of the element of xs that is like it.
func (l comparison) pair(a *Attribute, xs, ys []tftypes.Value) []int {
	return l.pairMore(a, xs, ys, slices.Repeat([]int{unpaired}, len(ys)))
}

// pairClosest is pair for values that are then taken from the partner. A set has no order to go by,
// so where several elements are alike, those that are the same in all that a read shows go together.
func (l comparison) pairClosest(a *Attribute, held, remote []tftypes.Value) []int {
	if a.shape != shapeSet {
		return l.pair(a, held, remote)
	}
	return l.pairMore(a, held, remote, comparison{ignores: unobservable}.pair(a, held, remote))
}

// pairMore finds partners for the elements that have none yet.
//
// Taking the first that fits is not enough: {port = 80} fits an element that {port = 80, host = "a"}
// needs. So this finds a largest matching, by augmenting paths, starting from equal indexes.
func (l comparison) pairMore(a *Attribute, xs, ys []tftypes.Value, partner []int) []int {
	owner := inverse(partner, len(xs))
	for i := range min(len(xs), len(ys)) {
		if partner[i] == unpaired && owner[i] == unpaired && l.holds(a.element(i), xs[i], ys[i]) {
			partner[i], owner[i] = i, i
		}
	}
	if a.Nesting == "" && a.Type.Is(tftypes.Tuple{}) {
		return partner // positions of a tuple differ in type
	}
	var claim func(y int, visited []bool) bool
	claim = func(y int, visited []bool) bool {
		for x := range xs {
			if owner[x] == unpaired && l.holds(a.element(0), xs[x], ys[y]) {
				partner[y], owner[x] = x, y
				return true
			}
		}
		for x := range xs {
			if owner[x] == unpaired || visited[x] || !l.holds(a.element(0), xs[x], ys[y]) {
				continue
			}
			if visited[x] = true; claim(owner[x], visited) {
				partner[y], owner[x] = x, y
				return true
			}
		}
		return false
	}
	for y := range ys {
		if partner[y] == unpaired {
			claim(y, make([]bool, len(xs)))
		}
	}
	return partner
}

// pairRest gives the elements without a partner those that are left of n, in order: the best
// guess at which element was edited into which.
func pairRest(partner []int, n int) []int {
	taken := make([]bool, n)
	for _, x := range partner {
		if x != unpaired {
			taken[x] = true
		}
	}
	for y, x := range partner {
		if x == unpaired {
			if partner[y] = slices.Index(taken, false); partner[y] != unpaired {
				taken[partner[y]] = true
			}
		}
	}
	return partner
}

// inverse turns partners of ys into partners of n xs.
func inverse(partner []int, n int) []int {
	owner := slices.Repeat([]int{unpaired}, n)
	for y, x := range partner {
		if x != unpaired {
			owner[x] = y
		}
	}
	return owner
}
