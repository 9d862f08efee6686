package items

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/schema"
)

// Address holds, as text, the values that fill a kind's paths. One that is not known is absent or "".
type Address map[string]string

func (a Address) fill(t Template) (string, error) {
	return t.Fill(a)
}

// only returns the named parts.
func (a Address) only(names []string) Address {
	parts := Address{}
	for _, name := range names {
		parts[name] = a[name]
	}
	return parts
}

// addressOf takes the address from a state, plan or configuration.
func (k *Kind) addressOf(v tftypes.Value) Address {
	members := schema.Members(v)
	address := Address{AttrID: schema.Text(members[AttrID])}
	for _, a := range k.Resource.Attributes() {
		if a.InPath {
			address[a.Name] = schema.Text(members[a.Name])
		}
	}
	return address
}

// addressIn takes the address from an object's JSON. What the object does not say comes from scope,
// and so does what selected its list, because the API may spell that another way.
func (k *Kind) addressIn(fields map[string]any, scope Address) Address {
	address := maps.Clone(scope)
	address[AttrID] = k.IDField.Text(fields)
	listed := k.listPath().Placeholders()
	for _, a := range k.Resource.Attributes() {
		if !a.InPath || scope[a.Name] != "" && slices.Contains(listed, a.Name) {
			continue
		}
		if text := a.ReadField.Text(fields); text != "" {
			address[a.Name] = text
		}
	}
	return address
}

// located reports whether the address is enough to tell one object from all others.
func (k *Kind) located(address Address) bool {
	return !slices.ContainsFunc(k.Identity, func(name string) bool { return address[name] == "" })
}

// IdentityOf returns the identity in a state, or nil if the object's create has an unknown outcome.
func (k *Kind) IdentityOf(state tftypes.Value) Address {
	address := k.addressOf(state)
	if address[AttrID] == "" || !k.located(address) {
		return nil
	}
	return address.only(k.Identity)
}

var (
	partEscaper   = strings.NewReplacer("%", "%25", "/", "%2F")
	partUnescaper = strings.NewReplacer("%25", "%", "%2F", "/", "%2f", "/")
)

// importID joins the identity's parts with slashes, and so must escape those in a part, unless it is
// the only one. An object without parts is the only one at its path.
func (k *Kind) importID(address Address) string {
	switch len(k.Identity) {
	case 0:
		return k.Name
	case 1:
		return address[k.Identity[0]]
	}
	parts := make([]string, len(k.Identity))
	for i, name := range k.Identity {
		parts[i] = partEscaper.Replace(address[name])
	}
	return strings.Join(parts, "/")
}

// splitID is the inverse of importID, for any list of names.
func splitID(id string, names []string) (Address, bool) {
	switch len(names) {
	case 0:
		return Address{}, true
	case 1:
		return Address{names[0]: id}, id != ""
	}
	parts := strings.Split(id, "/")
	if len(parts) != len(names) || slices.Contains(parts, "") {
		return nil, false
	}
	address := Address{}
	for i, name := range names {
		address[name] = partUnescaper.Replace(parts[i])
	}
	return address, true
}

// id is the value of the id attribute.
func (k *Kind) id(address Address) string {
	switch {
	case k.serverAddressed():
		return address[AttrID]
	case k.located(address):
		return k.importID(address)
	}
	return ""
}

// withAddress returns v, an object of the schema s, with the id and with the parts of the address
// that it lacks.
func (k *Kind) withAddress(s *schema.Schema, v tftypes.Value, address Address) (tftypes.Value, error) {
	members := map[string]tftypes.Value{}
	maps.Copy(members, schema.Members(v))
	for name, text := range address {
		if a := s.Attribute(name); a != nil && name != AttrID && text != "" && !schema.Known(members[name]) {
			var err error
			if members[name], err = a.Parse(text); err != nil {
				return v, fmt.Errorf("%q is not a valid %s", text, name)
			}
		}
	}
	if id := k.id(address); id != "" {
		members[AttrID] = schema.String(id)
	}
	return s.Object(members), nil
}

// stub is the state of an object of which only the address is known.
func (k *Kind) stub(address Address) (tftypes.Value, error) {
	return k.withAddress(k.Resource, k.Resource.Null(), address)
}
