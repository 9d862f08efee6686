package story

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"terraform-provider-custom/tfprotov6server/trace/record"
)

// Format writes a value on one line, much as HCL would. A marker is in parentheses and a string in
// quotes, so neither can pass for the other.
func Format(value any) string { return format(value, "") }

// FormatLong breaks a long value into lines.
func FormatLong(value any) string { return format(value, "\n") }

const longValue = 72

// format puts the members of a long value after newline, unless that is empty.
func format(value any, newline string) string {
	if newline != "" {
		if short := format(value, ""); len(short) <= longValue {
			return short
		}
	}
	inner := newline
	if newline != "" {
		inner += "  "
	}
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			parts = append(parts, format(element, inner))
		}
		return enclose("[", parts, "]", newline)
	case map[string]any:
		if marker := record.MarkerOf(value); marker != "" {
			return "(" + strings.TrimSpace(string(marker)+" "+text(value[record.VariantKey])) + ")"
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, formatKey(record.UnescapeKey(key))+" = "+format(value[key], inner))
		}
		return enclose("{", parts, "}", newline)
	case string:
		return `"` + quoting.Replace(value) + `"`
	case json.Number:
		return value.String()
	case bool:
		if value {
			return "true"
		}
		return "false"
	}
	return "null"
}

var quoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func enclose(left string, parts []string, right, newline string) string {
	if newline == "" {
		return left + strings.Join(parts, ", ") + right
	}
	return left + newline + "  " + strings.Join(parts, newline+"  ") + newline + right
}

func formatKey(key string) string {
	if isIdentifier(key) {
		return key
	}
	return Format(key)
}

func isIdentifier(key string) bool {
	return key != "" && (key[0] < '0' || key[0] > '9') && !strings.ContainsFunc(key, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// FormatPath writes the steps of a path as in links.database or rules[0]["a b"].
func FormatPath(steps []any) (path string) {
	for _, step := range steps {
		path = extend(path, step)
	}
	return path
}

func extend(path string, step any) string {
	if key, ok := step.(string); ok && isIdentifier(key) {
		return strings.TrimPrefix(path+"."+key, ".")
	}
	return path + "[" + Format(step) + "]"
}

// Paths is a set of paths as FormatPath writes them. Each maps to true, and the paths that lead to it to false.
type Paths map[string]bool

// Add adds a path.
func (p Paths) Add(path string) {
	p[path] = true
	for i := range path {
		if _, known := p[path[:i]]; !known && (path[i] == '.' || path[i] == '[') {
			p[path[:i]] = false
		}
	}
}

// Touches reports whether a path is one of the set, leads to one, or lies inside one.
func (p Paths) Touches(path string) bool {
	if _, known := p[path]; known {
		return true
	}
	for i := range path {
		if (path[i] == '.' || path[i] == '[') && p[path[:i]] {
			return true
		}
	}
	return false
}
