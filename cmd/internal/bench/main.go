// Command bench is `make bench`. It times the real CLI on many objects, for custom_item, for its twin
// on the plugin framework, and for terraform_data, which has no plugin and no network.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"terraform-provider-custom/cmd/internal/tfcli"
)

var (
	objects = flag.Int("objects", 1000, "objects in each configuration")
	rounds  = flag.Int("rounds", 3, "rounds of create, plans and destroy")
	plans   = flag.Int("plans", 3, "plans in each round, at each latency")
	large   = flag.Int("large", 10000, "objects in the large plan, or 0 for none")
	keep    = flag.Bool("keep", false, "keep the working directory")
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == measureCommand {
		measure(os.Args[2], os.Args[3:])
		return
	}
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	clis, err := tfcli.All()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	if *keep {
		log.Println("Working in", dir)
	} else {
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	b := &bench{cli: clis[0], dir: dir, samples: samples{}}
	if err := b.installPlugins(); err != nil {
		return err
	}
	if err := b.compare(); err != nil {
		return err
	}
	if *large > 0 {
		if err := b.scale(); err != nil {
			return err
		}
	}
	fmt.Printf("%s, %d objects, medians\n\n", b.cli, *objects)
	return b.samples.report(os.Stdout)
}

type bench struct {
	cli     tfcli.CLI
	dir     string
	samples samples
}

// step is one command, in a row of the report.
type step struct {
	name    string
	latency time.Duration
	args    []string
}

var (
	create    = step{"create", 0, []string{"apply"}}
	plan      = step{"plan", 0, []string{"plan", "-detailed-exitcode"}}
	slowPlan  = step{"plan at 50 ms", 50 * time.Millisecond, plan.args}
	largePlan = step{"large plan", 0, plan.args}
	destroy   = step{"destroy", 0, []string{"destroy"}}
)

// compare gives each step to the three in turn, with another first each time, so that a change in
// the machine's load falls on all alike.
func (b *bench) compare() (err error) {
	var modules []*module
	for _, s := range subjects {
		m, opening := b.open(s, *objects)
		if opening != nil {
			return opening
		}
		defer func() { err = errors.Join(err, m.close()) }()
		modules = append(modules, m)
	}
	round := slices.Concat([]step{create}, slices.Repeat([]step{plan, slowPlan}, *plans), []step{destroy})
	for i, next := range slices.Repeat(round, *rounds) {
		for turn := range modules {
			if err := b.time(modules[(i+turn)%len(modules)], next); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) scale() (err error) {
	m, err := b.open(custom, *large)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.close()) }()
	if err := m.fill(); err != nil {
		return err
	}
	for range *rounds {
		if err := b.time(m, largePlan); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) time(m *module, next step) error {
	taken, err := m.run(next)
	if err == nil {
		log.Printf("%-14s %-15s %6.2f s", next.name, m.resourceType, taken.wall)
		at := row{next.name, m.resourceType}
		b.samples[at] = append(b.samples[at], taken)
	}
	return err
}
