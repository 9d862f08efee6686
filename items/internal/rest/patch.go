package rest

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-custom/schema"
)

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// jsonPatch appends the operations (RFC 6902) that turn before into after, below a pointer. An array
// is replaced whole, since somebody else's edit would shift its indexes.
//
// current is the object as the API holds it. It decides between add and replace, because a patch
// fails as a whole if it replaces or removes what is not there.
func jsonPatch(operations []any, pointer string, before, after, current map[string]any) []any {
	keys := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		path := pointer + "/" + pointerEscaper.Replace(key)
		value, wanted := after[key]
		old, had := before[key]
		held, exists := current[key]
		members, isObject := value.(map[string]any)
		heldMembers, holdsObject := held.(map[string]any)
		oldMembers, _ := old.(map[string]any)
		switch {
		case had == wanted && reflect.DeepEqual(old, value), !wanted && !exists:
		case !wanted:
			operations = append(operations, map[string]any{"op": "remove", "path": path})
		case isObject && holdsObject:
			operations = jsonPatch(operations, path, oldMembers, members, heldMembers)
		case exists:
			operations = append(operations, map[string]any{"op": "replace", "path": path, "value": value})
		default:
			operations = append(operations, map[string]any{"op": "add", "path": path, "value": value})
		}
	}
	return operations
}

// pointerTo is the JSON Pointer of a field.
func pointerTo(field schema.Field) string {
	var pointer strings.Builder
	for _, key := range field {
		pointer.WriteString("/" + pointerEscaper.Replace(key))
	}
	return pointer.String()
}
