package refdocs

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-custom/schema"
)

var one = big.NewFloat(1)

// madeUp returns the first of some plain values that the attribute's constraints allow.
func madeUp(a *schema.Attribute) (tftypes.Value, bool) {
	primitives := slices.Concat(a.OneOf, []tftypes.Value{
		schema.String("example"), tftypes.NewValue(tftypes.Bool, true), tftypes.NewValue(tftypes.Number, one),
	})
	if a.Min != nil {
		primitives = append(primitives, tftypes.NewValue(tftypes.Number, a.Min))
	}
	alone := schema.New("", &schema.Attribute{Name: "a", Type: a.Type, Required: true, OneOf: a.OneOf, Pattern: a.Pattern, Min: a.Min, Max: a.Max})
	for _, primitive := range primitives {
		value, fits := holding(a.Type, primitive)
		if fits && alone.Validate(alone.Object(map[string]tftypes.Value{"a": value}), true) == nil {
			return value, true
		}
	}
	return tftypes.Value{}, false
}

// holding returns a value of the type that is the primitive, or has it as its one element.
func holding(typ tftypes.Type, primitive tftypes.Value) (tftypes.Value, bool) {
	var content any
	switch typ.(type) {
	case tftypes.List, tftypes.Set:
		content = []tftypes.Value{primitive}
	case tftypes.Map:
		content = map[string]tftypes.Value{"example": primitive}
	default:
		return primitive, primitive.Type().Equal(typ)
	}
	if tftypes.ValidateValue(typ, content) != nil {
		return primitive, false
	}
	return tftypes.NewValue(typ, content), true
}

// expression writes a value on one line, as a configuration would have it.
func expression(v tftypes.Value) string {
	quoted := func(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
	if v.IsNull() {
		return "null"
	}
	var parts []string
	switch v.Type().(type) {
	case tftypes.List, tftypes.Set, tftypes.Tuple:
		for _, element := range schema.Elements(v) {
			parts = append(parts, expression(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case tftypes.Map, tftypes.Object:
		members := schema.Members(v)
		for _, key := range slices.Sorted(maps.Keys(members)) {
			parts = append(parts, quoted(key)+" = "+expression(members[key]))
		}
		if len(parts) == 0 {
			return "{}"
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	if v.Type().Is(tftypes.String) {
		return quoted(schema.Text(v))
	}
	return schema.Text(v)
}
