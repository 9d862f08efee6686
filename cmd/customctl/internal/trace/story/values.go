package story

import (
	"encoding/json"
	"hash/maphash"
	"maps"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-custom/tfprotov6server/trace/record"
)

func member(value any, name string) any {
	object, _ := value.(map[string]any)
	return object[name]
}

// text is a string or a number as it reads, and "" for anything else.
func text(value any) string {
	if number, ok := value.(json.Number); ok {
		return number.String()
	}
	s, _ := value.(string)
	return s
}

// differ compares two values of one call, in which a secret's variant counts.
func differ(a, b any) bool { return !reflect.DeepEqual(a, b) }

// nameAttributes are where providers usually keep what people call an object.
var nameAttributes = []string{"name", "display_name", "title", "username", "uid", "key", "slug"}

// nameOf gives a prefix before a name that was generated from it, since the prefix outlasts a replacement.
func nameOf(object any) string {
	for _, attribute := range nameAttributes {
		if prefix := text(member(object, attribute+"_prefix")); prefix != "" {
			return prefix + "*"
		}
		if name := text(member(object, attribute)); name != "" {
			return name
		}
	}
	return ""
}

// fingerprint identifies a value of some type across calls.
type fingerprint struct {
	typ  string
	hash uint64
}

func (s *Step) fingerprint(field string) fingerprint {
	return fingerprint{s.Type, hash(s.value(field))}
}

var seed = maphash.MakeSeed()

// hash passes over null members, which a newer schema adds, and over a secret's variant.
func hash(value any) (sum uint64) {
	type keyed struct {
		key   string
		inner uint64
	}
	switch value := value.(type) {
	case map[string]any:
		if marker := record.MarkerOf(value); marker != "" {
			return maphash.Comparable(seed, keyed{string(marker), 1})
		}
		for key, member := range value {
			if member != nil {
				sum += maphash.Comparable(seed, keyed{key, hash(member)})
			}
		}
		return sum + 2
	case []any:
		for _, element := range value {
			sum = maphash.Comparable(seed, [2]uint64{sum, hash(element)})
		}
		return sum + 3
	case nil:
		return 0
	}
	return maphash.Comparable(seed, value)
}

func hasUnknown(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, hasUnknown)
	case map[string]any:
		for _, member := range value {
			if hasUnknown(member) {
				return true
			}
		}
	}
	return record.MarkerOf(value) == record.Unknown
}

// becomes reports whether a later value keeps all that an earlier one knew. It does not look into
// a collection with unknowns, since a set changes its order and size as they become known.
func becomes(earlier, later any) bool {
	object, isObject := earlier.(map[string]any)
	if !isObject || record.MarkerOf(earlier) != "" {
		return hasUnknown(earlier) || hash(earlier) == hash(later)
	}
	for key, value := range object {
		if !becomes(value, member(later, key)) {
			return false
		}
	}
	return true
}

// fulfils reports whether a state has every value that a configuration sets.
func fulfils(state, config any) bool {
	object, isObject := config.(map[string]any)
	if !isObject || record.MarkerOf(config) != "" {
		return config == nil || record.MarkerOf(config) == record.WriteOnly || becomes(config, state)
	}
	for key, value := range object {
		if !fulfils(member(state, key), value) {
			return false
		}
	}
	return true
}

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
