package story

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Process is one run of the plugin. A Terraform command starts several.
type Process struct {
	Number int
	// Command counts the Terraform commands, which are told apart by their PIDs.
	Command int
	PID     int
	// Provider and Protocol are set for a tapped provider.
	Provider string
	Protocol int
	// Phase is what Terraform started it for, such as "validate", "plan" or "apply".
	Phase      string
	Start, End time.Time
	// Steps are all its calls, in the order of their starts. Lanes hold those that a filter has left.
	Steps []*Step
	Lanes []*Lane

	parent                int
	savedPlan, configured bool
}

// Applies reports whether Terraform started the process to apply. Its plans then repeat earlier ones.
func (p *Process) Applies() bool { return p.Phase == "apply" }

// follows reports whether the process can repeat the plans of another. One that overlaps it serves
// another provider block, and so does one that plans in the same command.
func (p *Process) follows(other *Process) bool {
	return other.End.Before(p.Start) && (p.Applies() || !p.configured || p.Command != other.Command)
}

// Calls counts the steps that a filter has left.
func (p *Process) Calls() (count int) {
	for _, lane := range p.Lanes {
		count += len(lane.Steps)
	}
	return count
}

func (p *Process) has(rpcPrefix string) bool {
	return slices.ContainsFunc(p.Steps, func(s *Step) bool { return strings.HasPrefix(s.RPC, rpcPrefix) })
}

// order sorts by start, since lines are written as calls end.
func order(processes []*Process) {
	for _, process := range processes {
		slices.SortStableFunc(process.Steps, func(a, b *Step) int { return a.Start.Compare(b.Start) })
		process.Start = process.Steps[0].Start
		process.End = slices.MaxFunc(process.Steps, func(a, b *Step) int { return a.End().Compare(b.End()) }).End()
		process.Phase, process.configured = phase(process), process.has("ConfigureProvider")
	}
	slices.SortStableFunc(processes, func(a, b *Process) int { return a.Start.Compare(b.Start) })
	commands := map[int]int{}
	for i, process := range processes {
		commands[process.parent] = cmp.Or(commands[process.parent], len(commands)+1)
		process.Number, process.Command = i+1, commands[process.parent]
	}
	findStoppedApplies(processes)
}

// phases has the most telling RPC first.
var phases = []struct{ rpc, phase string }{
	{rpcApply, "apply"}, {"InvokeAction", "apply"}, {"ListResource", "query"}, {rpcPlan, "plan"}, {"PlanAction", "plan"},
	{rpcImport, "import"}, {rpcRead, "refresh"}, {"ReadDataSource", "read"}, {"ConfigureProvider", "configure"},
	{"Validate", "validate"}, {"CallFunction", "functions"}, {"Get", "schema"},
}

func phase(process *Process) string {
	for _, candidate := range phases {
		if process.has(candidate.rpc) {
			return candidate.phase
		}
	}
	return "other"
}

// findStoppedApplies finds the processes that were started to apply and got no further than planning
// again, as after an inconsistent final plan. No call says so. But a command starts one process for
// each provider block to validate, as many to plan, and only then those that apply.
func findStoppedApplies(processes []*Process) {
	type scope struct {
		command  int
		provider string
	}
	type tally struct{ validating, configured int }
	tallies := map[scope]tally{}
	for _, process := range processes {
		in := scope{process.Command, process.Provider}
		seen := tallies[in]
		switch {
		case process.Phase == "validate" && seen.configured > 0: // the next run of `terraform test`
			seen = tally{validating: 1}
		case process.Phase == "validate":
			seen.validating++
		case process.configured:
			seen.configured++
			late := process.savedPlan || (seen.validating > 0 && seen.configured > seen.validating)
			plansAgain := slices.ContainsFunc(process.Steps, func(s *Step) bool { return s.RPC == rpcPlan && !s.Destroys() })
			if late && plansAgain && !process.has(rpcRead) {
				process.Phase = "apply"
			}
		}
		tallies[in] = seen
	}
}
