package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// sample is one command's cost. Times are seconds; cpu and memory are the plugin's alone.
type sample struct{ wall, cpu, memory, requests, connections float64 }

type row struct{ step, resourceType string }

type samples map[row][]sample

func (all samples) median(next step, s subject) sample {
	of := func(field func(sample) float64) float64 {
		var values []float64
		for _, taken := range all[row{next.name, s.resourceType}] {
			values = append(values, field(taken))
		}
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return sample{
		of(func(s sample) float64 { return s.wall }), of(func(s sample) float64 { return s.cpu }), of(func(s sample) float64 { return s.memory }),
		of(func(s sample) float64 { return s.requests }), of(func(s sample) float64 { return s.connections }),
	}
}

// report writes two Markdown tables: what was measured, and how that compares with the targets.
func (all samples) report(out io.Writer) error {
	var text strings.Builder
	text.WriteString("| Step | Resource | Runs | Wall | Provider CPU | Provider peak memory | Requests | Connections |\n|---|---|--:|--:|--:|--:|--:|--:|\n")
	for _, next := range []step{plan, slowPlan, create, destroy, largePlan} {
		for _, s := range subjects {
			runs := len(all[row{next.name, s.resourceType}])
			if runs == 0 {
				continue
			}
			m, plugin := all.median(next, s), "| | | |"
			if s != builtin {
				plugin = fmt.Sprintf("%.2f s | %.0f MiB | %.0f | %.0f |", m.cpu, m.memory, m.requests, m.connections)
			}
			fmt.Fprintf(&text, "| %s | `%s` | %d | %.2f s | %s\n", next.name, s.resourceType, runs, m.wall, plugin)
		}
	}

	text.WriteString("\n| Target | At most | Measured | |\n|---|--:|--:|---|\n")
	target := func(name string, limit, measured float64) {
		fmt.Fprintf(&text, "| %s | %g | %.3g | %s |\n", name, limit, measured, map[bool]string{true: "met", false: "missed"}[measured <= limit])
	}
	ours := all.median(plan, custom)
	target("Plan, wall time over `terraform_data`'s", 1.2, ours.wall/all.median(plan, builtin).wall)
	target("The same at 50 ms a request", 1.2, all.median(slowPlan, custom).wall/all.median(slowPlan, builtin).wall)
	target("Plan, requests", 40, max(ours.requests, all.median(slowPlan, custom).requests))
	target("Plan, connections", 12, max(ours.connections, all.median(slowPlan, custom).connections))
	target("Plan, provider CPU over the twin's", 0.25, ours.cpu/all.median(plan, twin).cpu)
	target("Plan, provider peak memory in MiB", 60, ours.memory)
	if *large > 0 {
		target("Large plan, provider CPU per object over the plan's", 1.3, all.median(largePlan, custom).cpu/float64(*large)/(ours.cpu/float64(*objects)))
	}
	target("Create, wall time over the twin's", 1, all.median(create, custom).wall/all.median(create, twin).wall)
	target("Destroy, wall time over the twin's", 1, all.median(destroy, custom).wall/all.median(destroy, twin).wall)
	_, err := io.WriteString(out, text.String())
	return err
}
