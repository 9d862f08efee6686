package story

import (
	"maps"
	"slices"
	"strings"
)

// A plan with a null prior state is one of four things, which are tried in this order:
//
//  1. the second plan of a replacement, which follows a first plan in the same process;
//  2. the only plan for a tainted object, which the process has read and never plans;
//  3. the plan of an earlier process made again, as at apply, with fewer unknowns;
//  4. the first sight of a new object.

// predecessors are the objects of one process that a create may replace.
type predecessors struct {
	byConfig map[fingerprint]*queue[*Step]
	// byName and nameless hold the forced first plans, whose configuration ignore_changes may
	// have altered, and a step of each object that is never planned.
	byName   map[key]*queue[*Step]
	nameless map[string]*queue[*Step]
	taken    map[*Object]bool
}

func (f *follower) placeCreates(process *Process, visits map[visit]bool) {
	candidates := f.predecessors(process, visits)
	plans := map[fingerprint]*queue[*Step]{}
	for _, step := range process.steps {
		if !step.creates() {
			continue
		}
		if step.RPC == rpcPlan {
			if step.object = f.predecessor(step, candidates); step.object == nil {
				step.object = f.expected.claim(step, process)
			}
			push(plans, step.fingerprint("config"), step)
		} else if plan, ok := plans[step.fingerprint("config")].pop(); ok {
			step.object = plan.object
		}
		if step.object == nil {
			step.object = &Object{Type: step.Type}
		}
		f.remember(step)
		if step.RPC == rpcPlan || step.value("new_state") == nil {
			f.expected.add(step, process)
		} else {
			f.expected.drop(step.object)
		}
	}
}

func (f *follower) predecessors(process *Process, visits map[visit]bool) *predecessors {
	p := &predecessors{map[fingerprint]*queue[*Step]{}, map[key]*queue[*Step]{}, map[string]*queue[*Step]{}, map[*Object]bool{}}
	for _, step := range process.steps {
		if step.object == nil {
			continue
		}
		firstPlan := step.RPC == rpcPlan && !step.destroys()
		if firstPlan {
			push(p.byConfig, step.fingerprint("config"), step)
		}
		unplanned := step.RPC == rpcUpgrade && !visits[visit{step.object, rpcPlan}] && !visits[visit{step.object, rpcApply}]
		switch forced := firstPlan && step.value("requires_replace") != nil; {
		case !forced && !unplanned:
		case step.object.Name != "":
			push(p.byName, key{typ: step.Type, text: step.object.Name}, step)
		default:
			push(p.nameless, step.Type, step)
		}
	}
	return p
}

func (f *follower) predecessor(create *Step, p *predecessors) *Object {
	config := create.value("config")
	name := nameOf(config)
	free := func(earlier *Step) bool { return !p.taken[earlier.object] && !earlier.Start.After(create.Start) }

	alike := p.byConfig[create.fingerprint("config")]
	first, found := alike.take(func(first *Step) bool { return free(first) && f.surelyLeadsTo(first, create) })
	if !found {
		first, found = alike.take(func(first *Step) bool { return free(first) && mayLeadTo(first, create) })
	}
	if !found {
		first, found = p.byName[key{typ: create.Type, text: name}].take(free)
	}
	if !found && name == "" {
		first, found = p.nameless[create.Type].take(func(earlier *Step) bool {
			return free(earlier) && fulfils(earlier.value("upgraded_state"), config)
		})
	}
	if !found {
		return nil
	}
	p.taken[first.object] = true
	if first.RPC == rpcPlan {
		first.half, create.half = 1, 2
	}
	return first.object
}

// surelyLeadsTo tells the first plan of a replacement from the plan of a twin, which count gives the
// same configuration. After -replace, nothing in the first plan itself says so.
func (f *follower) surelyLeadsTo(first, create *Step) bool {
	if identity := create.value("prior_identity"); identity != nil {
		return hash(identity) == hash(first.value("planned_identity"))
	}
	return first.value("requires_replace") != nil || f.replaced[first.fingerprint("prior_state")]
}

// mayLeadTo serves for a plan that was never applied. A first create has no private data, and no
// twin can share a whole name.
func mayLeadTo(first, create *Step) bool {
	if private := create.value("prior_private"); private != nil {
		return hash(private) == hash(first.value("planned_private"))
	}
	name := nameOf(create.value("config"))
	return name != "" && !strings.HasSuffix(name, "*")
}

// expectation is a create that has been planned and not yet applied.
type expectation struct {
	plan    *Step
	process *Process
}

// expectations are indexed by the attributes of a configuration that were wholly known.
type expectations struct {
	// unknowns lists, by type, the combinations of attributes that held unknowns, the smallest first.
	unknowns map[string][][]string
	byKnown  map[fingerprint]*queue[*expectation]
	current  map[*Object]*expectation
}

func newExpectations() *expectations {
	return &expectations{map[string][][]string{}, map[fingerprint]*queue[*expectation]{}, map[*Object]*expectation{}}
}

func (e *expectations) add(step *Step, process *Process) {
	config, _ := step.value("config").(map[string]any)
	var unknown []string
	for name, value := range config {
		if hasUnknown(value) {
			unknown = append(unknown, name)
		}
	}
	slices.Sort(unknown)
	if all := e.unknowns[step.Type]; !slices.ContainsFunc(all, func(other []string) bool { return slices.Equal(other, unknown) }) {
		all = append(all, unknown)
		slices.SortStableFunc(all, func(a, b []string) int { return len(a) - len(b) })
		e.unknowns[step.Type] = all
	}
	e.current[step.object] = &expectation{step, process}
	push(e.byKnown, knownPart(step, unknown), e.current[step.object])
}

func (e *expectations) drop(object *Object) { delete(e.current, object) }

// claim finds the object that an earlier process planned to create. A process that overlaps this
// one serves another provider block.
func (e *expectations) claim(step *Step, process *Process) *Object {
	stale := func(x *expectation) bool { return e.current[x.plan.object] != x }
	for _, unknown := range e.unknowns[step.Type] {
		candidates := e.byKnown[knownPart(step, unknown)]
		for {
			x, ok := candidates.take(func(x *expectation) bool {
				return stale(x) || (x.process.End.Before(process.Start) && becomes(x.plan.value("config"), step.value("config")))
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

func knownPart(step *Step, unknown []string) fingerprint {
	config, _ := step.value("config").(map[string]any)
	config = maps.Clone(config)
	for _, name := range unknown {
		delete(config, name)
	}
	return fingerprint{step.Type, hash(config)}
}
