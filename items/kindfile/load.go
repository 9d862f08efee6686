// Package kindfile reads *.kinds.hcl into kinds, and finds every mistake in them: items.NewKind
// trusts what it is given, and only here is it known on which line a mistake stands.
//
// It knows nothing of RPCs or HTTP clients, and reads no environment variable itself.
package kindfile

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-custom/items"
)

const (
	// EnvKinds names the variable that lists kind files and folders, in the manner of PATH.
	EnvKinds = "CUSTOM_KINDS"
	// Suffix ends the name of each kind file in a folder.
	Suffix = ".kinds.hcl"
)

// Load returns the kinds of local/custom in the files that Read finds. Every diagnostic is an error,
// and with any there are no kinds.
func Load(dir, list string) ([]*items.Kind, hcl.Diagnostics) {
	provider, mistakes := Read(dir, list).Parse("")
	return provider.Kinds, mistakes
}

// LoadPaths is Load for the files that ReadPaths finds.
func LoadPaths(paths ...string) ([]*items.Kind, hcl.Diagnostics) {
	provider, mistakes := ReadPaths(paths...).Parse("")
	return provider.Kinds, mistakes
}

// Parse returns the provider of that name which the files declare, or else every mistake in them.
// The name is "" for local/custom.
func (f Files) Parse(name string) (items.Provider, hcl.Diagnostics) {
	r := &report{mistakes: slices.Clone(f.Unreadable)}
	var declared []*kind
	for _, source := range f.Sources {
		declared = append(declared, decodeFile(r, source.Name, source.Text)...)
	}
	provider := items.Provider{Name: name}
	for _, k := range declared {
		k.Provider = name
	}
	kinds, mistakes := build(r, declared)
	provider.Kinds = kinds
	return provider, mistakes
}

func build(r *report, declared []*kind) ([]*items.Kind, hcl.Diagnostics) {
	checkTypeNames(declared)
	if len(r.mistakes) > 0 {
		return nil, r.sorted()
	}
	var kinds []*items.Kind
	for _, k := range declared {
		kinds = append(kinds, items.NewKind(k.Definition))
	}
	return kinds, nil
}
