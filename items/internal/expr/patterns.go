package expr

import (
	"regexp/syntax"

	"github.com/zclconf/go-cty/cty"
)

// A regular expression takes time for each of its instructions at each byte of the text, which the
// sizes of a call's values do not show.

// matchesPerStep lets a pattern of twenty instructions search nearly the largest text.
const matchesPerStep = 100

func betweenSlashes(text string) (pattern string, found bool) {
	if len(text) < 2 || text[0] != '/' || text[len(text)-1] != '/' {
		return "", false
	}
	return text[1 : len(text)-1], true
}

// matchSteps is the work of a call of regex or replace, and 0 for any other.
func matchSteps(function string, args []cty.Value) int {
	var pattern, text string
	switch {
	case len(args) < 2 || !isText(args[0]) || !isText(args[1]):
		return 0
	case function == "regex":
		pattern, text = args[0].AsString(), args[1].AsString()
	case function == "replace":
		pattern, _ = betweenSlashes(args[1].AsString())
		text = args[0].AsString()
	}
	if pattern == "" {
		return 0
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0 // the call reports it
	}
	program, _ := syntax.Compile(parsed.Simplify()) // it never fails
	return len(program.Inst) * (1 + len(text)/matchesPerStep)
}

func matchFits(function string, args []cty.Value) error {
	if matchSteps(function, args) > maxSteps {
		return errWork
	}
	return nil
}

func isText(v cty.Value) bool { return v.Type() == cty.String && v.IsKnown() && !v.IsNull() }
