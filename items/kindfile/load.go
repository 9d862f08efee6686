// Package kindfile reads *.kinds.hcl into kinds, and finds every mistake in them: items.NewKind
// trusts what it is given, and only here is it known on which line a mistake stands.
//
// It knows nothing of RPCs or HTTP clients, and reads no environment variable itself.
package kindfile

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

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
	r, provider := &report{mistakes: slices.Clone(f.Unreadable)}, items.Provider{Name: name}
	var kinds []*kind
	var apis []*block
	for _, source := range f.Sources {
		body := parse(r, source.Name, source.Text)
		if body == nil {
			continue
		}
		file := openBlock(r, &hclsyntax.Block{Type: "file", Body: body})
		shared := decodeDefaults(file.only("defaults"))
		for _, b := range file.blocks("kind") {
			kinds = append(kinds, decodeKind(name, b, shared))
		}
		apis = append(apis, file.blocks("api")...)
	}
	provider.API = decodeAPI(apis)
	return build(r, provider, kinds)
}

// build makes the checks that need all kinds together, and then the kinds.
func build(r *report, provider items.Provider, declared []*kind) (items.Provider, hcl.Diagnostics) {
	checkTypeNames(declared)
	checkReferences(declared)
	if len(r.mistakes) > 0 {
		return items.Provider{Name: provider.Name}, r.sorted()
	}
	for _, k := range declared {
		provider.Kinds = append(provider.Kinds, items.NewKind(k.Definition))
	}
	return provider, nil
}
