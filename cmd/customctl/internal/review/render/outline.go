// Package render writes a report as text, Markdown or JSON. Text and Markdown share one outline, so
// they say the same things. It does not read plans, and it decides nothing about the gate.
package render

import (
	"fmt"
	"strings"

	"terraform-provider-custom/cmd/customctl/internal/review/findings"
	"terraform-provider-custom/cmd/customctl/internal/termtext"
)

// A line is a run of prose and code. Each format escapes both as it writes them.
type line []span

type span struct {
	text string
	code bool
}

func prose(text string) span { return span{text: text} }
func code(text string) span  { return span{text: text, code: true} }

type item struct {
	symbol  string
	style   termtext.Style
	head    line
	details []line
}

type section struct {
	title string
	// minor sections are folded away where the format can do that.
	minor bool
	items []item
	hcl   []string
}

// outline orders the sections by how much a reader would regret missing them.
func outline(report *findings.Report) []section {
	all := []section{
		destroySection("Destroyed or replaced", report.Destroys, false),
		destroySection("Destroyed or replaced, and allowed", report.Destroys, true),
		renameSection(report.Renames),
		warningSection(report),
	}
	all = append(all, changeSections(report.Changes)...)
	all = append(all, actionSection(report.Actions), driftSection(report.Drift), outputSection(report.Outputs))

	var sections []section
	for _, s := range all {
		if len(s.items)+len(s.hcl) > 0 {
			sections = append(sections, s)
		}
	}
	return sections
}

// verdict is the one line to read.
func verdict(report *findings.Report) string {
	total := len(report.Destroys)
	destroyed := fmt.Sprintf("This plan destroys %d objects", total)
	if total == 1 {
		destroyed = "This plan destroys 1 object"
	}
	switch {
	case total == 0:
		return "This plan destroys nothing."
	case report.Blocked == total:
		return destroyed + "."
	case report.Blocked == 0:
		return destroyed + ", as allowed."
	}
	return fmt.Sprintf("%s, %d of them not allowed.", destroyed, report.Blocked)
}

// tally counts a replacement once, and not as an add and a destroy. Moves and imports are counted
// as well as whatever else happens to the object.
func tally(report *findings.Report) string {
	actions := map[findings.Action]int{}
	moves, imports := 0, 0
	for _, changes := range [][]findings.Change{report.Destroys, report.Changes} {
		for _, change := range changes {
			actions[change.Action]++
			if change.MovedFrom != "" {
				moves++
			}
			if change.Imported {
				imports++
			}
		}
	}
	var parts []string
	add := func(n int, one, many string) {
		if n == 1 {
			parts = append(parts, "1 "+one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", n, many))
		}
	}
	to := func(n int, verb string) { add(n, "to "+verb, "to "+verb) }
	to(actions[findings.Destroy], "destroy")
	to(actions[findings.Replace], "replace")
	to(actions[findings.Create]+actions[findings.ForgetAndCreate], "create")
	to(actions[findings.Update], "update")
	to(actions[findings.Forget]+actions[findings.ForgetAndCreate], "forget")
	to(moves, "move")
	to(imports, "import")
	to(actions[findings.Read], "read")
	add(len(report.Actions), "action to invoke", "actions to invoke")
	add(len(report.Outputs), "output to change", "outputs to change")
	add(len(report.Drift), "drifted", "drifted")
	if len(parts) == 0 {
		return "No changes."
	}
	return strings.Join(parts, ", ") + "."
}

func counted(title string, n int) string { return fmt.Sprintf("%s (%d)", title, n) }

func renameSection(renames []findings.Rename) section {
	s := section{title: counted("Likely renames", len(renames)) + ": add these blocks to the root module to keep the objects"}
	for _, rename := range renames {
		s.hcl = append(s.hcl, "moved {", "  from = "+rename.From, "  to   = "+rename.To, "}")
	}
	return s
}

func warningSection(report *findings.Report) section {
	s := section{title: "Warnings"}
	add := func(head ...span) { s.items = append(s.items, item{symbol: "!", style: termtext.Yellow, head: head}) }
	for _, warning := range report.Warnings {
		add(prose(warning))
	}
	for _, pattern := range report.UnusedAllows {
		add(code("--allow "+pattern), prose(" matches nothing that this plan destroys. A pattern must match the whole address, keys and quotes included."))
	}
	return s
}

func actionSection(invocations []findings.Invocation) section {
	s := section{title: counted("Actions invoked", len(invocations))}
	for _, invocation := range invocations {
		head := line{code(invocation.Address), prose(": by "), code("-invoke")}
		if invocation.TriggeredBy != "" {
			head = line{code(invocation.Address), prose(": on " + invocation.Event + " of "), code(invocation.TriggeredBy)}
		}
		s.items = append(s.items, item{symbol: "*", style: termtext.Magenta, head: head})
	}
	return s
}

func driftSection(drift []findings.Drift) section {
	s := section{title: counted("Drift: changed outside Terraform", len(drift)), minor: true}
	for _, entry := range drift {
		what := code(strings.Join(entry.Attributes, ", "))
		if entry.Deleted {
			what = prose("already deleted")
		}
		s.items = append(s.items, item{symbol: "!", style: termtext.Yellow, head: line{code(entry.Address), prose(": "), what}})
	}
	return s
}

func outputSection(names []string) section {
	s := section{title: counted("Outputs changed", len(names)), minor: true}
	for _, name := range names {
		s.items = append(s.items, item{symbol: "~", style: termtext.Yellow, head: line{code(name)}})
	}
	return s
}
