package expr

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Each node here evaluates the one that it embeds, and does something before or after. Once a run
// has stopped they give an unknown and no error, so that try cannot catch it and loops end at once.

// counted takes a step of the run's budget.
type counted struct{ hclsyntax.Expression }

func (e counted) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if !runOf(ctx).spend(stepsPerNode, 0) {
		return cty.DynamicVal, nil
	}
	return e.Expression.Value(ctx)
}

// measured pays for the size of its value. A value may hold the same part many times over, which
// costs nothing until something walks it.
type measured struct{ hclsyntax.Expression }

func (e measured) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, mistakes := e.Expression.Value(ctx)
	if !runOf(ctx).measure(v) {
		return cty.DynamicVal, nil
	}
	return v, mistakes
}

// operand is measured, and noted for the operation around it.
type operand struct{ hclsyntax.Expression }

func (e operand) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, mistakes := measured(e).Value(ctx)
	r := runOf(ctx)
	r.operands = append(r.operands, v)
	return v, mistakes
}

// numeric refuses a string such as "1e999999999" before an operator takes it for a number.
type numeric struct{ hclsyntax.Expression }

func (e numeric) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, mistakes := e.Expression.Value(ctx)
	if isHugeNumber(v) {
		return cty.DynamicVal, hcl.Diagnostics{mistake(e, "Invalid operand", sentence(errDigits))}
	}
	return v, mistakes
}

// operation is a call, an operator or a template. What it makes of a secret is one too.
type operation struct {
	hclsyntax.Expression
	function string
}

func (e operation) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	r := runOf(ctx)
	outer := r.operands
	r.operands = nil
	v, mistakes := e.Expression.Value(ctx)
	operands := r.operands
	r.operands = outer
	if e.function != "" {
		r.spend(stepsPerCall+matchSteps(e.function, operands), 0)
	}
	if !r.measure(v) {
		return cty.DynamicVal, nil
	}
	switch secret := r.holdsSecret(operands); {
	case mistakes.HasErrors() && secret && quotesArguments[e.function]:
		return v, hcl.Diagnostics{mistake(e, fmt.Sprintf("The call of %s failed", e.function), "The reason is not shown, because an argument is sensitive.")}
	case mistakes.HasErrors():
	case !v.IsKnown() && !r.checking && cty.TupleVal(operands).IsWhollyKnown(): // as cty answers an untyped null
		return v, hcl.Diagnostics{mistake(e, "Invalid argument", "A value here is null.")}
	case secret && e.function != "length":
		r.derive(v, operands)
	}
	return v, mistakes
}

// choice is CONDITION ? YES : NO. HCL's own gives both sides one type, which would turn the 1 of
// true ? {a = 1, b = "x"} : {} into "1", and would refuse true ? object : {}.
type choice struct {
	hclsyntax.Expression
	condition, yes, no hclsyntax.Expression
}

func (e choice) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	given, mistakes := e.condition.Value(ctx)
	condition, err := convert.Convert(given, cty.Bool)
	switch {
	case mistakes.HasErrors():
		return cty.DynamicVal, mistakes
	case err != nil || given.IsNull():
		return cty.DynamicVal, hcl.Diagnostics{mistake(e.condition, "Invalid condition", "It must be true or false.")}
	case condition.IsKnown() && condition.True():
		return e.yes.Value(ctx)
	case condition.IsKnown():
		return e.no.Value(ctx)
	case !runOf(ctx).checking: // HCL tries a loop's condition once with an unknown element
		return cty.DynamicVal, nil
	}
	yes, inYes := e.yes.Value(ctx)
	no, inNo := e.no.Value(ctx)
	if yes.Type().Equals(no.Type()) {
		return cty.UnknownVal(yes.Type()), append(inYes, inNo...)
	}
	return cty.DynamicVal, append(inYes, inNo...)
}

// sampled is the collection of a loop. In a check an unknown one gets one unknown element, or HCL
// would not look at the loop's body at all.
type sampled struct{ hclsyntax.Expression }

func (e sampled) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, mistakes := e.Expression.Value(ctx)
	if v.IsKnown() || !runOf(ctx).checking {
		return v, mistakes
	}
	switch typ := v.Type(); {
	case typ.IsPrimitiveType():
		return v, mistakes
	case typ.IsListType():
		return cty.TupleVal([]cty.Value{cty.UnknownVal(typ.ElementType())}), mistakes
	}
	// Any key that we made up could be wrong. In a set the key is the element, and so is unknown too.
	return cty.SetVal([]cty.Value{cty.DynamicVal}), mistakes
}

// loop is a for expression.
type loop struct {
	hclsyntax.Expression
	givesList bool
}

func (e loop) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	v, mistakes := e.Expression.Value(ctx)
	if len(mistakes) > 0 {
		if mistakes[0].Summary == "Duplicate object key" { // HCL quotes the key
			mistakes[0].Detail = "Two elements give the same key. To group them, write ... after the value."
		}
		return cty.DynamicVal, mistakes[:1]
	}
	switch {
	case !runOf(ctx).checking:
		return v, nil
	case e.givesList: // a sample tells neither the length nor the keys
		return cty.UnknownVal(cty.List(cty.DynamicPseudoType)), nil
	}
	return cty.DynamicVal, nil
}
