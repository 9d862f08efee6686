package story

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-custom/tfprotov6server/trace/record"
)

// holes says where a configuration has unknowns, as a tree of keys. A key without a tree under it is
// left out whole. So is an array with an unknown, since a set changes its order and size as they become known.
type holes map[string]holes

// holesOf goes no deeper than depth.
func holesOf(config any, depth int) holes {
	object, _ := config.(map[string]any)
	if depth == 0 || record.MarkerOf(config) != "" {
		return nil
	}
	var found holes
	for key, value := range object {
		if hasUnknown(value) {
			if found == nil {
				found = holes{}
			}
			found[key] = holesOf(value, depth-1)
		}
	}
	return found
}

// String is the same for equal trees.
func (h holes) String() string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(h)) {
		text.WriteString(strconv.Quote(key) + "(" + h[key].String() + ")")
	}
	return text.String()
}

// without returns the rest of a value.
func (h holes) without(value any) any {
	object, ok := value.(map[string]any)
	if !ok || len(h) == 0 {
		return value
	}
	object = maps.Clone(object)
	for key, inner := range h {
		if len(inner) == 0 {
			delete(object, key)
		} else {
			object[key] = inner.without(object[key])
		}
	}
	return object
}

// expectation is a create that has been planned and not yet applied.
type expectation struct {
	plan  *Step
	holes holes
	// known is the hash of the rest of its configuration.
	known uint64
}

// maxPatterns keeps the cost linear where each object has its unknowns under other keys of a map.
// The later ones are indexed by their whole attributes.
const maxPatterns = 32

// expectations are indexed by the parts of a configuration that were known.
type expectations struct {
	// patterns lists, by type, the combinations of holes, the smallest first.
	patterns map[string][]pattern
	byKnown  map[fingerprint]*queue[*expectation]
	current  map[*Object]*expectation
}

type pattern struct {
	holes holes
	text  string
}

func newExpectations() *expectations {
	return &expectations{map[string][]pattern{}, map[fingerprint]*queue[*expectation]{}, map[*Object]*expectation{}}
}

func (e *expectations) add(step *Step, config any) {
	exact := holesOf(config, -1)
	all := e.patterns[step.Type]
	index := pattern{exact, exact.String()}
	same := func(other pattern) bool { return other.text == index.text }
	if len(all) >= maxPatterns && !slices.ContainsFunc(all, same) {
		index.holes = holesOf(config, 1)
		index.text = index.holes.String()
	}
	if !slices.ContainsFunc(all, same) {
		all = append(all, index)
		slices.SortStableFunc(all, func(a, b pattern) int { return len(a.holes) - len(b.holes) })
		e.patterns[step.Type] = all
	}
	e.current[step.object] = &expectation{step, exact, hash(exact.without(config))}
	push(e.byKnown, fingerprint{step.Type, hash(index.holes.without(config))}, e.current[step.object])
}

func (e *expectations) drop(object *Object) { delete(e.current, object) }

// claim finds the object that an earlier process planned to create.
func (e *expectations) claim(step *Step, config any) *Object {
	stale := func(x *expectation) bool { return e.current[x.plan.object] != x }
	for _, pattern := range e.patterns[step.Type] {
		candidates := e.byKnown[fingerprint{step.Type, hash(pattern.holes.without(config))}]
		for {
			x, ok := candidates.take(func(x *expectation) bool {
				return stale(x) || (step.Process.follows(x.plan.Process) && hash(x.holes.without(config)) == x.known)
			})
			if !ok {
				break
			}
			if !stale(x) {
				return x.plan.object
			}
		}
	}
	return nil
}
