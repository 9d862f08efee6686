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
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(stored, &fields); err != nil {
		return s.Null(), fmt.Errorf("the stored state is not a JSON object: %w", err)
	} else if fields == nil {
		return s.Null(), nil
	}
	var problems []error
	state := s.root.mapMembers(func(a *Attribute) tftypes.Value {
		v, err := a.readStored(fields[a.Name])
		if err != nil {
			problems = append(problems, retyped(a))
			return a.null()
		}
		return v
	})
	return state, errors.Join(problems...)
}

// readStored takes nulls and strings by itself. They are most of a state, and the library makes two
// JSON decoders for each value.
func (a *Attribute) readStored(stored json.RawMessage) (tftypes.Value, error) {
	switch {
	case len(stored) == 0 || string(stored) == "null":
		return a.null(), nil
	case stored[0] == '"' && a.typ.Is(tftypes.String) && !a.WriteOnly:
		var text string
		err := json.Unmarshal(stored, &text)
		return String(text), err
	}
	v, err := tfprotov6.RawState{JSON: stored}.UnmarshalWithOpts(a.typ, tfprotov6.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
	if err != nil {
		return v, err
	}
	return a.withoutWriteOnly(v), nil // an attribute may have become write-only
}

// retyped leaves out the library's error, which quotes the stored value.
func retyped(a *Attribute) error {
	return &Problem{
		Summary: fmt.Sprintf("The stored value of %s does not fit its type", a.Name),
		Detail: "The attribute has had another type, and its value cannot be converted. Put the old type back, or give the " +
			"attribute a new name and keep its `field`, or remove the object with `terraform state rm` and import it again.",
	}
}
