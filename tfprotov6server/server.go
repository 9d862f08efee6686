// Package tfprotov6server answers Terraform's RPCs, with one file for each family of them. An RPC
// decodes its request, calls one function and encodes the reply.
//
// It knows the wire and nothing of plan rules, JSON or any one kind.
//
// No RPC returns a Go error. Terraform shows that as a broken plugin, so every failure is a
// diagnostic in a reply.
package tfprotov6server

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-custom/items"
	"terraform-provider-custom/items/hook"
	"terraform-provider-custom/schema"
)

// Server is the provider.
type Server struct {
	version  string
	provider items.Provider
	// settings is the schema of the provider block.
	settings *schema.Schema
	// kinds and plurals are by type name. resources has the kinds and the hook.
	kinds, plurals map[string]*items.Kind
	resources      map[string]*resource
	// mistakes keep the provider from starting.
	mistakes []string

	current runs
}

// tf6server looks for the first two at run time, so only this would notice a missing method.
var (
	_ tfprotov6.ListResourceServer = (*Server)(nil)
	_ tfprotov6.ActionServer       = (*Server)(nil)
	_ tfprotov6.ProviderServer     = (*Server)(nil)
)

// New returns local/custom with the kinds.
func New(version string, kinds []*items.Kind, mistakes ...string) *Server {
	return NewFor(version, items.Provider{Kinds: kinds}, mistakes...)
}

// NewFor returns the server of a provider. A plugin has no way to report anything before Terraform asks
// for its schema, so mistakes that were found on the way here are the answer to that.
func NewFor(version string, provider items.Provider, mistakes ...string) *Server {
	s := &Server{
		version: version, provider: provider, settings: SettingsSchema(provider), mistakes: mistakes,
		kinds: map[string]*items.Kind{}, plurals: map[string]*items.Kind{},
		resources: map[string]*resource{hook.TypeNameIn(provider): hookResource()},
	}
	for _, kind := range provider.Kinds {
		s.kinds[kind.TypeName()] = kind
		s.resources[kind.TypeName()] = kindResource(kind)
		if kind.List != nil {
			s.plurals[kind.PluralTypeName()] = kind
		}
	}
	return s
}

// named finds a type. Terraform asks only for those in the schema, but it may have had the schema
// from another process, and a kind file may have changed since.
func named[T any](s *Server, types map[string]*T, name string) (*T, error) {
	if found := types[name]; found != nil {
		return found, nil
	}
	return nil, s.noSuchType(name)
}

func (s *Server) noSuchType(name string) error {
	detail := "If a kind file declares it, check that file with `customctl check`, and that it is in the root module or in CUSTOM_KINDS."
	if s.provider.Packed() {
		detail = "Check its spelling, and that the version in required_providers is one that has it."
	}
	return &schema.Problem{Summary: fmt.Sprintf("The provider has no %q of this sort", name), Detail: detail}
}
