package schema_test

// This file plays Terraform's side. It holds values as Terraform does, in cty, passes them over the
// wire, and checks the provider's answers knowing only the wire schema. It shares no code with the
// package under test.

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"terraform-provider-custom/schema"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ctyType(t tftypes.Type) cty.Type {
	return must(ctyjson.UnmarshalType(must(t.MarshalJSON()))) //nolint:staticcheck // it is how the protocol sends a type
}

func toProvider(s *schema.Schema, v cty.Value) tftypes.Value {
	return must(tfprotov6.DynamicValue{MsgPack: must(msgpack.Marshal(v, ctyType(s.Type())))}.Unmarshal(s.Type()))
}

func toTerraform(s *schema.Schema, v tftypes.Value) cty.Value {
	return must(msgpack.Unmarshal(must(tfprotov6.NewDynamicValue(s.Type(), v)).MsgPack, ctyType(s.Type())))
}

func stateFile(s *schema.Schema, v cty.Value) []byte {
	return must(ctyjson.Marshal(v, ctyType(s.Type())))
}

// show writes a value briefly, with "?" for an unknown.
func show(v cty.Value) string {
	switch t := v.Type(); {
	case !v.IsKnown():
		return "?"
	case v.IsNull():
		return "null"
	case t.IsPrimitiveType():
		return string(must(ctyjson.Marshal(v, t)))
	}
	text, keyed := "", v.Type().IsObjectType() || v.Type().IsMapType()
	for key, inner := range parts(v) {
		if text != "" {
			text += ", "
		}
		if keyed {
			text += key.AsString() + " = "
		}
		text += show(inner)
	}
	if keyed {
		return "{" + text + "}"
	}
	return "[" + text + "]"
}

func present(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

// part is a member or an element, or null if there is none.
func part(v, key cty.Value) cty.Value {
	switch t := v.Type(); {
	case !present(v):
	case t.IsObjectType():
		if t.HasAttribute(key.AsString()) {
			return v.GetAttr(key.AsString())
		}
	case !t.IsSetType() && !t.IsPrimitiveType() && v.HasIndex(key).True():
		return v.Index(key)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func member(v cty.Value, name string) cty.Value { return part(v, cty.StringVal(name)) }

// planValid: a configured attribute equals the configuration or its non-null prior value, and an
// unset one stays null unless it is computed.
func planValid(attributes []*tfprotov6.SchemaAttribute, prior, config, planned cty.Value) error {
	for _, a := range attributes {
		if err := attributeValid(a, member(prior, a.Name), member(config, a.Name), member(planned, a.Name)); err != nil {
			return fmt.Errorf("%s: %w", a.Name, err)
		}
	}
	return nil
}

func attributeValid(a *tfprotov6.SchemaAttribute, prior, config, planned cty.Value) error {
	switch {
	case a.WriteOnly, planned.RawEquals(config), config.IsNull() && (a.Computed || planned.IsNull()):
		return nil
	case planned.RawEquals(prior) && !prior.IsNull() && !config.IsNull():
		return nil
	case a.NestedType == nil || !present(config) || !present(planned):
		return fmt.Errorf("planned %s for the configured %s", show(planned), show(config))
	case a.NestedType.Nesting == tfprotov6.SchemaObjectNestingModeSingle:
		return planValid(a.NestedType.Attributes, prior, config, planned)
	}
	if same := planned.Length().Equals(config.Length()); same.IsKnown() && same.False() {
		return fmt.Errorf("planned %d elements for the configured %d", planned.LengthInt(), config.LengthInt())
	}
	for key, want := range parts(config) {
		valid := func(got cty.Value) bool {
			return present(got) == present(want) && planValid(a.NestedType.Attributes, part(prior, key), want, got) == nil
		}
		if config.Type().IsSetType() && !slices.ContainsFunc(planned.AsValueSlice(), valid) || !config.Type().IsSetType() && !valid(part(planned, key)) {
			return fmt.Errorf("no valid plan for the element %s in %s", show(want), show(planned))
		}
	}
	return nil
}

// compatible: what was known earlier is unchanged. A set may shrink as its elements become known.
func compatible(earlier, later cty.Value) error {
	differs := func() error { return fmt.Errorf("was %s, but now %s", show(earlier), show(later)) }
	switch t := earlier.Type(); {
	case later.Type().TestConformance(t) != nil:
		return fmt.Errorf("was of type %#v, but now %#v", t, later.Type())
	case !earlier.IsKnown(), earlier.IsNull() && later.IsNull():
		return nil
	case !present(later) || earlier.IsNull():
		return differs()
	case t.IsPrimitiveType():
		if earlier.Equals(later).False() {
			return differs()
		}
		return nil
	case t.IsSetType():
		if !setsCompatible(earlier.AsValueSlice(), later.AsValueSlice()) {
			return differs()
		}
		return nil
	case earlier.LengthInt() != later.LengthInt():
		return differs()
	}
	for key, was := range parts(earlier) {
		if err := compatible(was, part(later, key)); err != nil {
			return fmt.Errorf("%s: %w", show(key), err)
		}
	}
	return nil
}

func setsCompatible(earlier, later []cty.Value) bool {
	became, explained := map[int]bool{}, map[int]bool{}
	for i, was := range earlier {
		for j, now := range later {
			if compatible(was, now) == nil {
				became[i], explained[j] = true, true
			}
		}
	}
	return len(later) <= len(earlier) && len(became) == len(earlier) && len(explained) == len(later)
}

func writeOnlyNull(attributes []*tfprotov6.SchemaAttribute, object cty.Value) error {
	var problems []error
	for _, a := range attributes {
		switch v := member(object, a.Name); {
		case a.WriteOnly && !v.IsNull():
			problems = append(problems, fmt.Errorf("the write-only %s is %s", a.Name, show(v)))
		case a.NestedType == nil || !present(v):
		case a.NestedType.Nesting == tfprotov6.SchemaObjectNestingModeSingle:
			problems = append(problems, writeOnlyNull(a.NestedType.Attributes, v))
		default:
			for _, element := range parts(v) {
				problems = append(problems, writeOnlyNull(a.NestedType.Attributes, element))
			}
		}
	}
	return errors.Join(problems...)
}

// changedAt reports whether Terraform heeds a replace path. It ignores one that did not change.
func changedAt(path *tftypes.AttributePath, prior, planned cty.Value) bool {
	for _, step := range path.Steps() {
		var key cty.Value
		switch step := step.(type) {
		case tftypes.AttributeName:
			key = cty.StringVal(string(step))
		case tftypes.ElementKeyString:
			key = cty.StringVal(string(step))
		case tftypes.ElementKeyInt:
			key = cty.NumberIntVal(int64(step))
		}
		prior, planned = part(prior, key), part(planned, key)
	}
	return !same(prior, planned)
}

// same is how Terraform decides that a plan has no change.
func same(x, y cty.Value) bool {
	equal := x.Equals(y)
	return equal.IsKnown() && equal.True()
}

// parts yields the keys and values in a collection or an object.
func parts(v cty.Value) iter.Seq2[cty.Value, cty.Value] {
	return func(yield func(cty.Value, cty.Value) bool) {
		v.ForEachElement(func(key, inner cty.Value) bool { return !yield(key, inner) })
	}
}
