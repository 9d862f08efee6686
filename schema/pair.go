package schema

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// unpaired stands for the index of an element that has no partner.
const unpaired = -1

// pair returns, for each of ys, the index of the element of xs that is like it.
func (c comparison) pair(a *Attribute, xs, ys []tftypes.Value) []int {
	return c.pairMore(a, xs, ys, slices.Repeat([]int{unpaired}, len(ys)))
}

// pairClosest is pair for values that are then taken from the partner. A set has no order to go by,
// so where several elements are alike, those that are the same in all that a read shows go together.
func (c comparison) pairClosest(a *Attribute, held, remote []tftypes.Value) []int {
	if a.shape != shapeSet {
		return c.pair(a, held, remote)
	}
	return c.pairMore(a, held, remote, comparison{ignores: replyAllows}.pair(a, held, remote))
}

// pairMore finds partners for the elements that have none yet.
//
// Taking the first that fits is not enough: {port = 80} fits an element that {port = 80, host = "a"}
// needs. So this finds a largest matching, by augmenting paths, starting from equal indexes.
func (c comparison) pairMore(a *Attribute, xs, ys []tftypes.Value, partner []int) []int {
	owner := inverse(partner, len(xs))
	for i := range min(len(xs), len(ys)) {
		if partner[i] == unpaired && owner[i] == unpaired && c.equal(a.element(i), xs[i], ys[i]) {
			partner[i], owner[i] = i, i
		}
	}
	isTuple := a.Nesting == "" && a.Type.Is(tftypes.Tuple{}) // whose positions differ in type
	if isTuple || !slices.Contains(partner, unpaired) || !slices.Contains(owner, unpaired) {
		return partner
	}
	index, tried := c.index(a.element(0), xs), map[int]bool{}
	// assign gives y a free x, or else one whose owner can be given another.
	var assign func(y int) bool
	assign = func(y int) bool {
		candidates := index.candidates(ys[y])
		i := slices.IndexFunc(candidates, func(x int) bool { return owner[x] == unpaired && c.equal(a.element(0), xs[x], ys[y]) })
		if i < 0 {
			i = slices.IndexFunc(candidates, func(x int) bool {
				if owner[x] == unpaired || tried[x] || !c.equal(a.element(0), xs[x], ys[y]) {
					return false
				}
				tried[x] = true
				return assign(owner[x])
			})
		}
		if i >= 0 {
			partner[y], owner[candidates[i]] = candidates[i], y
		}
		return i >= 0
	}
	for y := range ys {
		if partner[y] == unpaired && assign(y) { // after a failure, what was tried would fail again
			tried = map[int]bool{}
		}
	}
	return partner
}

// pairRest gives the elements without a partner those that are left of n, in order: the best
// guess at which element was edited into which.
func pairRest(partner []int, n int) []int {
	owner, free := inverse(partner, n), 0
	for y, x := range partner {
		for free < n && owner[free] != unpaired {
			free++
		}
		if x == unpaired && free < n {
			partner[y], owner[free] = free, y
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
