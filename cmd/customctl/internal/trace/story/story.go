// Package story puts the calls of a trace in order: by process, and within a process by the object
// that they are about. It knows the protocol, and neither a provider nor an output format.
package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-custom/tfprotov6server/trace/record"
)

// Story is a trace in order.
type Story struct {
	Processes []*Process
	// Objects are numbered from 1, in the order in which they appear.
	Objects []*Object
}

// Process is one run of the plugin. A Terraform command starts several.
type Process struct {
	Number int
	// Command counts the Terraform commands, which are told apart by their PIDs.
	Command int
	PID     int
	// Phase is what Terraform started it for, such as "validate", "plan" or "apply".
	Phase      string
	Start, End time.Time
	Lanes      []*Lane

	steps []*Step
}

// Lane is what one process did about one object.
type Lane struct {
	Object *Object
	// Label and IDs are what the object was called at the time.
	Label string
	IDs   []string
	// Note tells the order of a replacement.
	Note  string
	Steps []*Step
}

// Step is a call in its place.
type Step struct {
	*record.Call
	Number int
	Effect Effect
	// Verb says what the call does, in a few words.
	Verb string

	object *Object
	// half is 1 or 2 for the plans of a replacement.
	half int
}

// Object is what an address stands for: an object together with those that replace it.
// The provider itself, a data source and the like are objects of other classes.
type Object struct {
	Number int
	// Class is "" for a managed resource, or a word such as "data" or "provider".
	Class, Type, Name string
	// Names and IDs are all that it has had.
	Names, IDs []string
}

// Label reads like the head of the object's block.
func (o *Object) Label() string { return o.labelWith(o.Name) }

func (o *Object) labelWith(name string) string {
	label := strings.TrimSpace(o.Class + " " + o.Type)
	if name != "" {
		label += " " + Format(name)
	}
	return label
}

func appendNew(texts []string, text string) []string {
	if text == "" || slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

func (l *Lane) describe() {
	var configured, stored string
	for _, step := range l.Steps {
		configured = cmp.Or(nameOf(step.value("config")), configured)
		for _, field := range stateFields[step.RPC] {
			stored = cmp.Or(nameOf(step.value(field)), stored)
			l.IDs = appendNew(l.IDs, text(member(step.value(field), "id")))
		}
	}
	// A create can come before the destroy of the older object.
	slices.SortFunc(l.IDs, func(a, b string) int { return slices.Index(l.Object.IDs, a) - slices.Index(l.Object.IDs, b) })
	l.Label, l.Note = l.Object.Label(), replacement(l.Steps)
	if l.Object.Class == "" {
		l.Label = l.Object.labelWith(cmp.Or(configured, stored, l.Object.Name))
	}
}

// Tell orders the calls.
func Tell(calls []*record.Call) *Story {
	story := &Story{Processes: processes(calls)}
	follow(story.Processes)
	number := 0
	for _, process := range story.Processes {
		lanes := map[*Object]*Lane{}
		for _, step := range process.steps {
			number++
			step.Number = number
			step.Effect, step.Verb = step.classify()
			if step.object.Number == 0 {
				story.Objects = append(story.Objects, step.object)
				step.object.Number = len(story.Objects)
			}
			if lanes[step.object] == nil {
				lanes[step.object] = &Lane{Object: step.object}
				process.Lanes = append(process.Lanes, lanes[step.object])
			}
			lanes[step.object].Steps = append(lanes[step.object].Steps, step)
		}
		for _, lane := range process.Lanes {
			lane.describe()
		}
	}
	return story
}

// processes sorts by start, since lines are written as calls end.
func processes(calls []*record.Call) []*Process {
	calls = slices.Clone(calls)
	slices.SortStableFunc(calls, func(a, b *record.Call) int { return a.Start.Compare(b.Start) })
	var all []*Process
	byName, commands := map[string]*Process{}, map[int]int{}
	for _, call := range calls {
		process := byName[call.Process]
		if process == nil {
			commands[call.ParentPID] = cmp.Or(commands[call.ParentPID], len(commands)+1)
			process = &Process{Number: len(all) + 1, Command: commands[call.ParentPID], PID: call.PID, Start: call.Start}
			byName[call.Process], all = process, append(all, process)
		}
		process.steps = append(process.steps, &Step{Call: call})
		if call.End().After(process.End) {
			process.End = call.End()
		}
	}
	for _, process := range all {
		process.Phase = phase(process.steps)
	}
	return all
}

// phases has the most telling RPC first.
var phases = []struct{ rpc, phase string }{
	{rpcApply, "apply"}, {"InvokeAction", "apply"}, {"ListResource", "query"}, {rpcPlan, "plan"}, {"PlanAction", "plan"},
	{rpcImport, "import"}, {rpcRead, "refresh"}, {"ReadDataSource", "read"}, {"ConfigureProvider", "configure"},
	{"Validate", "validate"}, {"CallFunction", "functions"}, {"Get", "schema"},
}

func phase(steps []*Step) string {
	for _, candidate := range phases {
		if slices.ContainsFunc(steps, func(s *Step) bool { return strings.HasPrefix(s.RPC, candidate.rpc) }) {
			return candidate.phase
		}
	}
	return "other"
}

// replacement tells how an apply replaced an object. A plan does not: Terraform never tells a provider the order.
func replacement(steps []*Step) string {
	var created, destroyed *Step
	for _, step := range steps {
		switch {
		case step.half == 2:
			return "to be replaced"
		case step.RPC != rpcApply || step.Failed():
		case step.Effect == Create:
			created = step
		case step.Effect == Destroy:
			destroyed = step
		}
	}
	switch {
	case created == nil || destroyed == nil:
		return ""
	case destroyed.Start.Before(created.Start):
		return "replaced: destroy first, with a gap of " + Span(created.End().Sub(destroyed.End()))
	}
	return "replaced: create first, with an overlap of " + Span(destroyed.End().Sub(created.End()))
}

// Span writes a duration to about three digits.
func Span(d time.Duration) string {
	switch ms := float64(d) / float64(time.Millisecond); {
	case ms < 10:
		return fmt.Sprintf("%.2f ms", ms)
	case ms < 100:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	case d < time.Minute:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// Calls counts the steps that a filter has left.
func (p *Process) Calls() (count int) {
	for _, lane := range p.Lanes {
		count += len(lane.Steps)
	}
	return count
}
