// Package items is the engine's front door: kinds, and the life of their objects at an API. It speaks
// in decoded values and knows nothing of RPCs.
//
// The work is done in the packages under internal/, which docs/guides/architecture.md describes.
// This one chooses among them and gives their names to the rest of the program.
package items

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/items/internal/builtin"
	"terraform-provider-custom/items/internal/kind"
	"terraform-provider-custom/items/internal/migrate"
)

// Kind is a Definition with its defaults filled in, and the schemas that follow from it.
type Kind kind.Kind

// What Terraform stores and plans of an object. Package internal/kind describes each field.
type (
	Address = kind.Address
	Object  = kind.Object
	Private = kind.Private
	Refusal = kind.Refusal
	Change  = kind.Change
	Result  = kind.Result
)

// NewKind derives a kind from a definition that is free of mistakes. Package kindfile checks those
// that users write, because it can say on which line a mistake is.
func NewKind(d Definition) *Kind { return (*Kind)(kind.New(d)) }

// Item returns the kind that is built in.
func Item() *Kind { return (*Kind)(builtin.Item()) }

// JoinTags makes one comma-separated string of a list.
func JoinTags(list tftypes.Value) (tftypes.Value, error) { return builtin.JoinTags(list) }

// SplitTags is the inverse of JoinTags.
func SplitTags(text tftypes.Value) (tftypes.Value, error) { return builtin.SplitTags(text) }

// DecodePrivate reads private data. There may be none.
func DecodePrivate(data []byte) (Private, error) { return kind.DecodePrivate(data) }

func (k *Kind) inner() *kind.Kind { return (*kind.Kind)(k) }

// TypeName is the name of the resource, data source, ephemeral resource and list resource.
func (k *Kind) TypeName() string { return k.inner().TypeName() }

// PluralTypeName is the name of the plural data source.
func (k *Kind) PluralTypeName() string { return k.inner().PluralTypeName() }

// Validate checks the configuration of a resource.
func (k *Kind) Validate(config tftypes.Value, writeOnlyAllowed bool) error {
	return k.inner().Validate(config, writeOnlyAllowed)
}

// ValidateLookup checks the configuration of the data source or the ephemeral resource.
func (k *Kind) ValidateLookup(config tftypes.Value) error { return k.inner().ValidateLookup(config) }

// Plan plans a create, when the prior state is null, a destroy, when config is, or an update.
func (k *Kind) Plan(prior Object, config tftypes.Value) (Change, error) {
	return k.inner().Plan(prior, config)
}

// IdentityOf returns the identity in a state, or nil if the object's create has an unknown outcome.
func (k *Kind) IdentityOf(state tftypes.Value) Address { return k.inner().IdentityOf(state) }

// Import starts an import from an identity.
func (k *Kind) Import(identity Address) (Object, error) { return k.inner().Import(identity) }

// ImportForms describes the import ids of the kind.
func (k *Kind) ImportForms() string { return k.inner().ImportForms() }

// Move takes an object over from the state of a generic REST provider, for a moved block.
func (k *Kind) Move(sourceType string, state []byte) (Object, error) {
	return migrate.Move(k.inner(), sourceType, state)
}
