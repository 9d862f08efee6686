package items

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-custom/schema"
)

// ImportID starts an import from an id, or from NAME=VALUE for the unique attribute. Terraform
// follows it with a read, which fills the state in or finds that there is no such object.
func (c *Collection) ImportID(ctx context.Context, id string) (Object, error) {
	if scope, name, ok := c.splitNamed(id); ok {
		found, err := c.findNamed(c.masking(ctx), scope, name)
		if err != nil {
			return Object{}, c.failed("import", err)
		}
		return c.Import(found.address)
	}
	address, ok := splitID(id, c.Identity)
	if !ok {
		return Object{}, &schema.Problem{Summary: "Invalid import id", Detail: fmt.Sprintf("%q does not have the form %s.", id, c.ImportForms())}
	}
	return c.Import(address)
}

// Import starts an import from an identity.
func (k *Kind) Import(identity Address) (Object, error) {
	if _, err := identity.fill(k.ObjectPath); err != nil {
		return Object{}, k.failed("import", err)
	}
	stub, err := k.stub(identity)
	return Object{stub, Private{Memory: schema.AfterImport}}, k.failed("import", err)
}

// imported is the object that importing and then reading would give.
func (k *Kind) imported(found *remote) (Object, error) {
	object, err := k.Import(found.address)
	if err == nil {
		object.State = k.Resource.Refresh(object.State, found.value, object.Private.Memory)
	}
	return object, err
}

// ImportForms describes the import ids of the kind.
func (k *Kind) ImportForms() string {
	forms := strings.ToUpper(strings.Join(k.Identity, "/"))
	if k.Unique != "" && k.List != nil {
		scope := strings.ToUpper(strings.Join(append(k.List.Path.Placeholders(), ""), "/"))
		forms += fmt.Sprintf(" or %s%s=%s", scope, k.Unique, strings.ToUpper(k.Unique))
	}
	return forms
}

// splitNamed reads "name=NAME", after the parts that the list's path needs.
func (k *Kind) splitNamed(id string) (scope Address, name string, ok bool) {
	if k.Unique == "" {
		return nil, "", false
	}
	names := k.listPath().Placeholders()
	parts := strings.SplitN(id, "/", len(names)+1)
	if len(parts) <= len(names) {
		return nil, "", false
	}
	scope = Address{}
	for i, placeholder := range names {
		scope[placeholder] = partUnescaper.Replace(parts[i])
	}
	name, ok = strings.CutPrefix(parts[len(names)], k.Unique+"=")
	return scope, name, ok && name != ""
}

// findNamed is find for a caller to whom nothing found is an error.
func (c *Collection) findNamed(ctx context.Context, scope Address, name string) (*remote, error) {
	stub, err := c.stub(scope)
	if err != nil {
		return nil, err
	}
	found, err := c.find(ctx, schema.With(stub, c.Unique, schema.String(name)))
	if found == nil && err == nil {
		err = &schema.Problem{
			Summary: fmt.Sprintf("There is no %s %s", c.Name, c.called(name)),
			Detail:  "Check the spelling, and that api_url is the right API.",
		}
	}
	return found, err
}
