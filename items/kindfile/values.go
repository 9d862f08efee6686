package kindfile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-custom/schema"
)

const (
	literalsOnly  = "This option takes no variables, functions or operators: write the value itself."
	tooManyDigits = "A number has more than 1,000 digits"
	// maxExponent is the power of two that has maxDigits digits.
	maxExponent = 3322
)

// notLiteral says what keeps an expression from being a plain value. Only those are evaluated,
// because a few nested "for" expressions would run for ever.
func notLiteral(expression hclsyntax.Expression) (fault, remedy string) {
	var parts []hclsyntax.Expression
	switch e := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		if e.Val.Type() == cty.Number && hasTooManyDigits(e.Val) {
			return "is out of range", tooManyDigits + "."
		}
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		if template, ok := e.(*hclsyntax.TemplateExpr); !ok || slices.ContainsFunc(template.Parts, interpolates) {
			return "has an interpolation", "A placeholder is written {name}, with no dollar sign. For the text ${ itself, write $${."
		}
	case *hclsyntax.ScopeTraversalExpr:
		if word := e.Traversal.RootName(); len(e.Traversal) == 1 {
			if meant := likely(word, []string{"true", "false"}); meant != "" {
				return "has the unknown word " + word, fmt.Sprintf("Did you mean %s?", meant)
			}
			return "has the unknown word " + word, fmt.Sprintf("A string needs quotes: %q.", word)
		}
		return "refers to a variable", literalsOnly
	case *hclsyntax.UnaryOpExpr:
		parts = append(parts, e.Val)
		if number, ok := e.Val.(*hclsyntax.LiteralValueExpr); !ok || number.Val.Type() != cty.Number {
			return "is not a plain value", literalsOnly
		}
	case *hclsyntax.TupleConsExpr:
		parts = e.Exprs
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			parts = append(parts, item.KeyExpr, item.ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if _, bare := e.Wrapped.(*hclsyntax.ScopeTraversalExpr); !bare {
			parts = append(parts, e.Wrapped)
		}
	default:
		return "is not a plain value", literalsOnly
	}
	for _, part := range parts {
		if fault, remedy = notLiteral(part); fault != "" {
			break
		}
	}
	return fault, remedy
}

func interpolates(part hclsyntax.Expression) bool {
	literal, ok := part.(*hclsyntax.LiteralValueExpr)
	return !ok || literal.Val.Type() != cty.String
}

func hasTooManyDigits(number cty.Value) bool {
	n := number.AsBigFloat()
	return n.IsInf() || max(n.MantExp(nil), -n.MantExp(nil)) > maxExponent
}

// sortOf names the type of a literal.
func sortOf(v cty.Value) string {
	switch {
	case v.IsNull():
		return "null"
	case v.Type().IsTupleType():
		return "a list"
	case v.Type().IsObjectType():
		return "an object"
	}
	return "a " + v.Type().FriendlyName()
}

// untyped gives a literal the type that it has by itself. HCL has parsed numbers at 512 bits, as
// Terraform does.
func untyped(v cty.Value) tftypes.Value {
	switch {
	case v.IsNull():
		return tftypes.NewValue(tftypes.DynamicPseudoType, nil)
	case v.Type() == cty.String:
		return tftypes.NewValue(tftypes.String, v.AsString())
	case v.Type() == cty.Number:
		return tftypes.NewValue(tftypes.Number, v.AsBigFloat())
	case v.Type() == cty.Bool:
		return tftypes.NewValue(tftypes.Bool, v.True())
	case v.Type().IsTupleType():
		elements := []tftypes.Value{}
		for _, element := range v.AsValueSlice() {
			elements = append(elements, untyped(element))
		}
		return tftypes.NewValue(wireType(v.Type()), elements)
	}
	members := map[string]tftypes.Value{}
	for name, member := range v.AsValueMap() {
		members[name] = untyped(member)
	}
	return tftypes.NewValue(wireType(v.Type()), members)
}

// mismatch is the way in which a literal does not fit its attribute.
type mismatch struct{ fault, remedy string }

// convert gives a literal the declared type. Unlike Terraform it turns no string into a number or
// back: in a declaration, that is more likely a wrong type than a wish.
func convert(v cty.Value, want cty.Type) (tftypes.Value, *mismatch) {
	switch {
	case v.IsNull():
		return tftypes.NewValue(wireType(want), nil), nil
	case want == cty.DynamicPseudoType, want.IsPrimitiveType() && v.Type() == want:
		return untyped(v), nil
	case v.Type().IsTupleType() && (want.IsListType() || want.IsSetType() || want.IsTupleType() && want.Length() == v.LengthInt()):
		return convertElements(v.AsValueSlice(), want)
	case v.Type().IsObjectType() && (want.IsMapType() || want.IsObjectType()):
		return convertMembers(v.AsValueMap(), want)
	}
	return tftypes.Value{}, &mismatch{
		fmt.Sprintf("has %s where the type says %s", sortOf(v), want.FriendlyName()),
		"Correct the value or the type.",
	}
}

func convertElements(literals []cty.Value, want cty.Type) (tftypes.Value, *mismatch) {
	elements, seen := []tftypes.Value{}, map[string]bool{}
	for i, literal := range literals {
		var elementType cty.Type
		if want.IsTupleType() {
			elementType = want.TupleElementType(i)
		} else {
			elementType = want.ElementType()
		}
		element, wrong := convert(literal, elementType)
		if wrong != nil {
			return element, wrong
		}
		if want.IsSetType() && seen[key(element)] {
			continue
		}
		seen[key(element)] = true
		elements = append(elements, element)
	}
	return tftypes.NewValue(wireType(want), elements), nil
}

func convertMembers(literals map[string]cty.Value, want cty.Type) (tftypes.Value, *mismatch) {
	members, types := map[string]tftypes.Value{}, map[string]cty.Type{}
	if want.IsObjectType() {
		types = want.AttributeTypes()
	}
	for name, typ := range types {
		members[name] = tftypes.NewValue(wireType(typ), nil)
	}
	for _, name := range slices.Sorted(maps.Keys(literals)) {
		typ, declared := types[name]
		if want.IsMapType() {
			typ = want.ElementType()
		} else if !declared {
			return tftypes.Value{}, &mismatch{fmt.Sprintf("has the unknown member %q", name), suggest(name, slices.Sorted(maps.Keys(types)))}
		}
		var wrong *mismatch
		if members[name], wrong = convert(literals[name], typ); wrong != nil {
			return tftypes.Value{}, wrong
		}
	}
	return tftypes.NewValue(wireType(want), members), nil
}

// key is a text that equal values share.
func key(v tftypes.Value) string { return fmt.Sprintf("%#v", schema.ToJSON(v)) }
