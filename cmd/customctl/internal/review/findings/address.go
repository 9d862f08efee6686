package findings

import (
	"regexp"
	"strings"
)

// instanceKey matches [0] and ["a"]. A quoted key may itself hold brackets, dots and quotes.
var instanceKey = regexp.MustCompile(`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`)

// BlockAddress returns an address without its keys: the block that declares the object.
func BlockAddress(address string) string {
	return instanceKey.ReplaceAllLiteralString(address, "")
}

// AllInstances returns the pattern for an object and its siblings: each key becomes [*].
func AllInstances(address string) string {
	return instanceKey.ReplaceAllLiteralString(address, "[*]")
}

// modulePath matches the steps that lead to a module instance, as in module.a["x"].module.b
var modulePath = regexp.MustCompile(`^(?:module\.[^.\[]+(?:` + instanceKey.String() + `)?\.)*`)

// moduleOf returns the start of an address that names its module, with the dot after it.
func moduleOf(address string) string { return modulePath.FindString(address) }

// splitAtStars returns the text between a pattern's wildcards. `\*` is a plain star, and any other
// backslash stays, because addresses have escapes of their own.
func splitAtStars(pattern string) []string {
	var literals []string
	var current strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch rest := pattern[i:]; {
		case strings.HasPrefix(rest, `\\`):
			current.WriteString(`\\`)
			i++
		case strings.HasPrefix(rest, `\*`):
			current.WriteByte('*')
			i++
		case rest[0] == '*':
			literals = append(literals, current.String())
			current.Reset()
		default:
			current.WriteByte(rest[0])
		}
	}
	return append(literals, current.String())
}

// matchLiterals reports whether the whole address is the literals in order, with anything between.
func matchLiterals(literals []string, address string) bool {
	last := len(literals) - 1
	if last == 0 {
		return address == literals[0]
	}
	rest, ok := strings.CutPrefix(address, literals[0])
	for i := 1; ok && i < last; i++ {
		_, rest, ok = strings.Cut(rest, literals[i])
	}
	return ok && strings.HasSuffix(rest, literals[last])
}
