package items

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/schema"
)

// Kind is a Definition with its defaults filled in, and the schemas that follow from it.
type Kind struct {
	Definition

	// Resource is the schema of the managed resource.
	Resource *schema.Schema
	// Lookup is the schema of the data source and of the ephemeral resource.
	Lookup *schema.Schema
	// Listing is the schema of the plural data source, and Query that of the list resource.
	// Both are nil without a List.
	Listing, Query *schema.Schema
	// Identity names the parts of an object's identity: the placeholders of ObjectPath.
	Identity []string

	// entry is the schema of one of Listing's objects.
	entry *schema.Schema
}

// NewKind derives a kind from a definition that is free of mistakes. Package kindfile checks those
// that users write, because it can say on which line a mistake is.
func NewKind(d Definition) *Kind {
	k := &Kind{Definition: d.WithDefaults()}
	k.Identity = k.IdentityParts()
	k.Resource = schema.New(k.Description, k.resourceAttributes()...)
	k.Lookup = k.lookupSchema()
	if k.List != nil {
		k.entry = schema.New("", k.reported(true)...)
		k.Query, k.Listing = k.listSchemas()
	}
	return k
}

// TypeName is the name of the resource, data source, ephemeral resource and list resource.
func (k *Kind) TypeName() string { return k.Provider + "_" + k.Name }

// PluralTypeName is the name of the plural data source.
func (k *Kind) PluralTypeName() string { return k.Provider + "_" + k.Plural }

// serverAddressed reports whether the API gives each object an id. Otherwise the client chooses
// the address, and the id attribute only repeats it.
func (k *Kind) serverAddressed() bool { return slices.Contains(k.Identity, AttrID) }

const protectDescription = "While the state holds `true`, a destroy or replacement fails. Turning it off takes its own apply."

func (k *Kind) resourceAttributes() []*schema.Attribute {
	all := []*schema.Attribute{{
		Name: AttrID, Type: tftypes.String, Computed: true, Local: true,
		Description: "The object's id. It never changes.",
	}}
	for _, declared := range k.Attributes {
		all = append(all, k.withRoles(*declared))
	}
	if !slices.ContainsFunc(all, func(a *schema.Attribute) bool { return a.Name == AttrProtect }) {
		all = append(all, &schema.Attribute{
			Name: AttrProtect, Type: tftypes.Bool, Optional: true, Local: true,
			Description: protectDescription,
		})
	}
	if k.Unique != "" {
		all = append(all, uniqueAttributes(k.Unique)...)
	}
	if k.Wait != nil {
		all = append(all, timeoutsAttribute())
	}
	return all
}

// withRoles adds what follows from the places where the kind names the attribute.
func (k *Kind) withRoles(a schema.Attribute) *schema.Attribute {
	fills := func(t Template) bool { return slices.Contains(t.Placeholders(), a.Name) }
	a.InAddress = fills(k.ObjectPath)
	a.InPath = a.InAddress || slices.ContainsFunc([]Template{k.Create.Path, k.Read.Path, k.Update.Path, k.Delete.Path, k.listPath()}, fills)
	a.ForcesReplacement = a.ForcesReplacement || a.InAddress || fills(k.Create.Path)
	switch a.Name {
	case k.Unique:
		a.Prefix = a.Name + PrefixSuffix
	case k.Revision:
		a.ChangesOnUpdate = true
	case AttrProtect:
		a.ZeroIsUnset = true
	}
	return &a
}

func (k *Kind) listPath() Template {
	if k.List == nil {
		return ""
	}
	return k.List.Path
}

func uniqueAttributes(unique string) []*schema.Attribute {
	return []*schema.Attribute{{
		Name: unique + PrefixSuffix, Type: tftypes.String, Optional: true, Local: true,
		Description: fmt.Sprintf("In place of `%s`: the provider completes it at apply with %d random characters. "+
			"Forces replacement when the current `%[1]s` does not start with it.", unique, suffixLength),
	}, {
		Name: AttrAdopt, Type: tftypes.Bool, Optional: true, Local: true,
		Description: fmt.Sprintf("When an object with this `%s` exists, take it over and update it, instead of failing.", unique),
	}}
}

var timedOperations = []string{"create", "update", "delete"}

func timeoutsAttribute() *schema.Attribute {
	timeouts := &schema.Attribute{
		Name: AttrTimeouts, Nesting: schema.Single, Optional: true, Local: true,
		Description: "How long to wait for a write to finish.",
	}
	for _, operation := range timedOperations {
		timeouts.Attributes = append(timeouts.Attributes, &schema.Attribute{
			Name: operation, Type: tftypes.String, Optional: true,
			Description: fmt.Sprintf("A duration such as `\"90s\"`. The default is %.0f minutes.", defaultWait.Minutes()),
		})
	}
	return timeouts
}

// reported lists what a data source tells of an object.
func (k *Kind) reported(inCollection bool) []*schema.Attribute {
	id := &schema.Attribute{Name: AttrID, Type: tftypes.String, Computed: true, Local: true, Description: "The object's id."}
	return append([]*schema.Attribute{id}, schema.Reported(k.Resource.Attributes(), inCollection)...)
}

func (k *Kind) lookupSchema() *schema.Schema {
	inputs := slices.Concat([]string{AttrID, k.Unique}, k.Identity, k.Read.Path.Placeholders(), k.listPath().Placeholders())
	attributes := k.reported(false)
	for _, a := range attributes {
		a.Optional = slices.Contains(inputs, a.Name)
	}
	return schema.New(fmt.Sprintf("Finds one %s by %s.", k.Name, k.lookupChoices()), attributes...)
}

func (k *Kind) listSchemas() (query, listing *schema.Schema) {
	var scope []*schema.Attribute
	for _, name := range k.List.Path.Placeholders() {
		a := k.Resource.Attribute(name)
		scope = append(scope, &schema.Attribute{Name: name, Type: a.Type, Required: true, Description: a.Description})
	}
	objects := &schema.Attribute{
		Name: AttrItems, Nesting: schema.List, Attributes: k.reported(true), Computed: true,
		Description: "The objects, in the API's order.",
	}
	description := fmt.Sprintf("Lists every %s.", k.Name)
	return schema.New(description, scope...), schema.New(description, append(scope, objects)...)
}
