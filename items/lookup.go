package items

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/schema"
)

// selectors are the ways to say which object a look-up means. Each is a list of attributes.
func (k *Kind) selectors() [][]string {
	ways := [][]string{{AttrID}}
	if !k.serverAddressed() && len(k.Identity) > 0 {
		ways = append(ways, k.Identity)
	}
	if k.Unique != "" && k.List != nil && !slices.Contains(k.Identity, k.Unique) {
		ways = append(ways, []string{k.Unique})
	}
	return ways
}

func (k *Kind) lookupChoices() string {
	var choices []string
	for _, names := range k.selectors() {
		choices = append(choices, "`"+strings.Join(names, "` and `")+"`")
	}
	return strings.Join(choices, " or by ")
}

// ValidateLookup checks the configuration of the data source or the ephemeral resource.
func (k *Kind) ValidateLookup(config tftypes.Value) error {
	sure, possible := 0, 0 // an unknown value may turn out null
	for _, names := range k.selectors() {
		if !slices.ContainsFunc(names, func(name string) bool { return schema.Get(config, name).IsNull() }) {
			possible++
		}
		if !slices.ContainsFunc(names, func(name string) bool { return !schema.Known(schema.Get(config, name)) }) {
			sure++
		}
	}
	if sure > 1 || possible == 0 && len(k.Identity) > 0 {
		return &schema.Problem{
			Summary: fmt.Sprintf("Say which %s, in exactly one way", k.Name),
			Detail:  fmt.Sprintf("Find it by %s.", k.lookupChoices()),
		}
	}
	return nil
}

// LookUp finds one object, for the data source or the ephemeral resource. It always asks the API,
// and never a page that a refresh has fetched.
func (c *Collection) LookUp(ctx context.Context, config tftypes.Value) (tftypes.Value, error) {
	found, err := c.selected(c.masking(ctx), config)
	if err != nil {
		return config, c.failed("look up", err)
	}
	reported, err := c.report(c.Lookup, found)
	if err != nil {
		return config, c.failed("look up", err)
	}
	members := maps.Clone(schema.Members(reported))
	for name, given := range schema.Members(config) {
		if !given.IsNull() {
			members[name] = given
		}
	}
	return c.Lookup.Object(members), nil
}

func (c *Collection) selected(ctx context.Context, config tftypes.Value) (*remote, error) {
	address := c.addressOf(config)
	if id := address[AttrID]; id != "" && !c.serverAddressed() {
		parts, ok := splitID(id, c.Identity)
		if !ok {
			return nil, fmt.Errorf("the id does not have the form %s", c.ImportForms())
		}
		maps.Copy(address, parts)
	}
	if name := schema.Text(schema.Get(config, c.Unique)); name != "" && !c.located(address) {
		return c.findNamed(ctx, address, name)
	}
	found, err := c.fetchAt(ctx, address)
	if found == nil && err == nil {
		err = &schema.Problem{
			Summary: fmt.Sprintf("There is no %s with the id %q", c.Name, c.id(address)),
			Detail:  "Check the id, and that api_url is the right API.",
		}
	}
	return found, err
}

// report gives an object as the API has it, in one of the data sources' schemas.
func (k *Kind) report(s *schema.Schema, found *remote) (tftypes.Value, error) {
	value, err := s.Decode(found.fields)
	if err != nil {
		return value, err
	}
	return k.withAddress(s, value, found.address)
}

// ListAll reads the plural data source.
func (c *Collection) ListAll(ctx context.Context, config tftypes.Value) (tftypes.Value, error) {
	ctx = c.masking(ctx)
	objects := []tftypes.Value{}
	for listed, err := range c.entries(ctx, c.addressOf(config), "") {
		var found *remote
		if err == nil {
			found, err = c.complete(ctx, listed)
		}
		if err == nil && found != nil {
			var object tftypes.Value
			object, err = c.report(c.entry, found)
			objects = append(objects, object)
		}
		if err != nil {
			return config, c.cannotList(err)
		}
	}
	return schema.With(config, AttrItems, tftypes.NewValue(tftypes.List{ElementType: c.entry.Type()}, objects)), nil
}

func (c *Collection) cannotList(err error) error {
	return &schema.Problem{Summary: "Could not list the " + c.Plural, Cause: c.listFailure(err)}
}

// Match is one result of a query.
type Match struct {
	// Label names the object to people.
	Label    string
	Identity Address
	// State is what an import would give. It is null unless it was asked for.
	State tftypes.Value
}

// Search streams the objects for a list resource. An error ends it.
func (c *Collection) Search(ctx context.Context, config tftypes.Value, withState bool) iter.Seq2[Match, error] {
	ctx = c.masking(ctx)
	return func(yield func(Match, error) bool) {
		for listed, err := range c.entries(ctx, c.addressOf(config), "") {
			match, present := Match{}, true
			if err == nil {
				match, present, err = c.match(ctx, listed, withState)
			}
			if err != nil {
				yield(match, c.cannotList(err))
				return
			}
			if present && !yield(match, nil) {
				return
			}
		}
	}
}

func (c *Collection) match(ctx context.Context, listed entry, withState bool) (_ Match, present bool, _ error) {
	label := c.importID(listed.address)
	if c.Unique != "" {
		if name := c.Resource.Attribute(c.Unique).ReadField.Text(listed.fields); name != "" {
			label = name
		}
	}
	match := Match{Label: printable(label), Identity: listed.address.only(c.Identity), State: c.Resource.Null()}
	if !withState {
		return match, true, nil
	}
	found, err := c.complete(ctx, listed)
	if found == nil || err != nil {
		return match, false, err
	}
	object, err := c.imported(found)
	match.State = object.State
	return match, true, err
}

// printable escapes what a terminal would act on. Terraform prints a label as it comes.
func printable(text string) string {
	quoted := fmt.Sprintf("%q", text)
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
}
