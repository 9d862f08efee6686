package items

import "terraform-provider-custom/items/internal/kind"

// What a kind is made from. Package internal/kind describes each field.
type (
	Definition = kind.Definition
	Operation  = kind.Operation
	List       = kind.List
	Gone       = kind.Gone
	Wait       = kind.Wait
	Retry      = kind.Retry
	Template   = kind.Template
	Expression = kind.Expression
	API        = kind.API
	Login      = kind.Login
	CSRF       = kind.CSRF
)

// The attributes that the engine adds to those that a kind declares.
const (
	AttrID       = kind.AttrID
	AttrProtect  = kind.AttrProtect
	AttrAdopt    = kind.AttrAdopt    // with Unique
	AttrTimeouts = kind.AttrTimeouts // with Wait
	PrefixSuffix = kind.PrefixSuffix // after the name of the Unique attribute
	// AttrItems holds the objects in the plural data source, beside the list path's placeholders.
	AttrItems = kind.AttrItems
	// PlaceholderTask is the placeholder of Wait.Path that is no attribute.
	PlaceholderTask = kind.PlaceholderTask
)

// TypePrefix starts the name of every type, unless the provider is packed under another name.
const TypePrefix = kind.DefaultProvider + "_"
