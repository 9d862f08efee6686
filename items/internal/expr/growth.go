package expr

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// These functions can give far more than they take, so each works out the size of its result first.

// guarded lets a test refuse the arguments of a function.
func guarded(f function.Function, test func(args []cty.Value) error) function.Function {
	return function.New(&function.Spec{
		Params: f.Params(), VarParam: f.VarParam(), Type: f.ReturnTypeForValues,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if err := test(args); err != nil {
				return cty.NilVal, err
			}
			return f.Call(args)
		},
	})
}

func splitFits(args []cty.Value) error {
	if strings.Count(args[1].AsString(), args[0].AsString()) > maxSteps/2 {
		return errWork
	}
	return nil
}

// verb matches the width, precision, argument number and letter of a format's verb.
var verb = regexp.MustCompile(`%[-+# 0]*([0-9]*)(?:\.([0-9]*))?(?:\[([0-9]+)\])?(.)`)

// maxWidth is far past any use, and bounds the time that a number's digits take.
const maxWidth = 10_000

func formatFits(args []cty.Value) error {
	size, next := newRun(nil), 1
	for _, parts := range verb.FindAllStringSubmatch(args[0].AsString(), -1) {
		// Atoi gives 0 for a part that is left out, and the greatest int for one that is too long.
		width, _ := strconv.Atoi(parts[1])
		precision, _ := strconv.Atoi(parts[2])
		if chosen, _ := strconv.Atoi(parts[3]); chosen > 0 {
			next = chosen
		}
		switch letter := parts[4]; {
		case max(width, precision) > maxWidth:
			return errors.New("a width or precision is more than 10,000")
		case letter == "%" || next >= len(args):
			continue
		case !strings.ContainsAny(letter, "svqt") && isHugeNumber(args[next]):
			return errDigits
		}
		if !size.measure(args[next]) || !size.spend(0, width+precision) || size.bytes > maxBytes {
			return errSize
		}
		next++
	}
	return nil
}

// joinFunc converts the elements one by one: cty takes quadratic time to make a list of a tuple.
var joinFunc = function.New(&function.Spec{
	Params:   []function.Parameter{stringParameter("separator"), anyParameter("list")},
	VarParam: new(anyParameter("lists")),
	Type: func(args []cty.Value) (cty.Type, error) {
		for i, list := range args[1:] {
			typ := list.Type()
			ofScalars := typ.IsListType() && (typ.ElementType().IsPrimitiveType() || typ.ElementType() == cty.DynamicPseudoType)
			if !ofScalars && !typ.IsTupleType() && typ != cty.DynamicPseudoType {
				return cty.NilType, function.NewArgErrorf(i+1, "a list of strings is required")
			}
		}
		return cty.String, nil
	},
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		var texts []string
		for i, list := range args[1:] {
			for _, element := range elementsOf(list) {
				text, err := convert.Convert(element, cty.String)
				if err != nil || text.IsNull() {
					return cty.NilVal, function.NewArgErrorf(i+1, "an element is no string")
				} else if !text.IsKnown() {
					return cty.UnknownVal(cty.String), nil
				}
				texts = append(texts, text.AsString())
			}
		}
		if len(texts)*len(args[0].AsString()) > maxBytes {
			return cty.NilVal, errSize
		}
		return cty.StringVal(strings.Join(texts, args[0].AsString())), nil
	},
})

// replaceFunc takes a substring between slashes for a regular expression, as Terraform does.
var replaceFunc = function.New(&function.Spec{
	Params: stdlib.ReplaceFunc.Params(),
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		text, old, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
		source, isPattern := betweenSlashes(old)
		if !isPattern {
			if strings.Count(text, old)*len(replacement) > maxBytes {
				return cty.NilVal, errSize
			}
			return stdlib.Replace(args[0], args[1], args[2])
		}
		if err := matchFits("replace", args); err != nil {
			return cty.NilVal, err
		}
		pattern, err := regexp.Compile(source)
		if err != nil {
			return cty.NilVal, err
		}
		most := 0 // each $ may stand for all of a match
		pattern.ReplaceAllStringFunc(text, func(match string) string {
			most += len(replacement) + strings.Count(replacement, "$")*len(match)
			return ""
		})
		if most > maxBytes {
			return cty.NilVal, errSize
		}
		return cty.StringVal(pattern.ReplaceAllString(text, replacement)), nil
	},
})
