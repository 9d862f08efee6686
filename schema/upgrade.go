package schema

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Upgrade reads a stored object with today's schema. A kind file can change with no new version,
// so this goes by the attributes alone: a new one is null, a removed one is dropped, and a retyped
// one is converted where its JSON allows.
func (s *Schema) Upgrade(stored []byte) (tftypes.Value, error) {
	state, err := readStored(stored, s.Type())
	if err == nil {
		return s.withoutWriteOnly(state), nil // an attribute may have become write-only
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(stored, &fields); err != nil {
		return state, fmt.Errorf("the stored state is not a JSON object: %w", err)
	}
	var problems []error
	for _, a := range s.root.children {
		if field, present := fields[a.Name]; present {
			if _, err := readStored(field, a.typ); err != nil {
				problems = append(problems, retyped(a))
			}
		}
	}
	if problems == nil {
		return state, errors.New("the stored state does not fit the schema")
	}
	return state, errors.Join(problems...)
}

func readStored(stored []byte, typ tftypes.Type) (tftypes.Value, error) {
	return tfprotov6.RawState{JSON: stored}.UnmarshalWithOpts(typ, tfprotov6.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
}

// retyped leaves out the library's error, which quotes the stored value.
func retyped(a *Attribute) error {
	return &Problem{
		Summary: fmt.Sprintf("The stored value of %s does not fit its type", a.Name),
		Detail: "The attribute has had another type, and its value cannot be converted. Put the old type back, or give the " +
			"attribute a new name and keep its `field`, or remove the object with `terraform state rm` and import it again.",
	}
}
