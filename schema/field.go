package schema

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Field is a place in a JSON document: the keys that lead to it. The empty Field is the document.
type Field []string

var (
	badPointerEscape = regexp.MustCompile(`~([^01]|$)`)
	pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
	pointerEscaper   = strings.NewReplacer("/", "~1", "~", "~0")
)

// ParseField reads a JSON key, taken literally, or a JSON Pointer (RFC 6901) if it starts with "/".
func ParseField(text string) (Field, error) {
	pointer, isPointer := strings.CutPrefix(text, "/")
	if !isPointer {
		return Field{text}, nil
	}
	if badPointerEscape.MatchString(pointer) {
		return nil, fmt.Errorf("%q is not a JSON Pointer: write ~ as ~0, and / inside a key as ~1", text)
	}
	field := Field(strings.Split(pointer, "/"))
	for i, key := range field {
		field[i] = pointerUnescaper.Replace(key)
	}
	return field, nil
}

// String is the text that ParseField reads.
func (f Field) String() string {
	if len(f) == 1 && !strings.HasPrefix(f[0], "/") {
		return f[0]
	}
	var text strings.Builder
	for _, key := range f {
		text.WriteString("/" + pointerEscaper.Replace(key))
	}
	return text.String()
}

// Get returns what the document holds at the field, and whether the field is there.
func (f Field) Get(document any) (any, bool) {
	for _, key := range f {
		switch container := document.(type) {
		case map[string]any:
			var present bool
			if document, present = container[key]; !present {
				return nil, false
			}
		case []any:
			i, err := strconv.Atoi(key)
			if err != nil || i < 0 || i >= len(container) {
				return nil, false
			}
			document = container[i]
		default:
			return nil, false
		}
	}
	return document, true
}

// Text returns the string, number or boolean at the field as text, and "" for anything else.
func (f Field) Text(document any) string {
	value, _ := f.Get(document)
	text, _ := scalarText(value)
	return text
}

// Set stores a value at the field, and makes what is missing on the way: an array where the key is
// "0", and otherwise an object.
func (f Field) Set(object map[string]any, value any) {
	f.set(object, value, 0, func(depth int) bool { return f[depth] == "0" })
}

// set returns the container with the value at f[depth:]. If there is none, isArray says which to make.
func (f Field) set(container, value any, depth int, isArray func(depth int) bool) any {
	if depth == len(f) {
		return value
	}
	object, isObject := container.(map[string]any)
	array, wasArray := container.([]any)
	if i, ok := index(f[depth]); ok && !isObject && (wasArray || isArray(depth)) {
		array = append(array, make([]any, max(i+1-len(array), 0))...)
		array[i] = f.set(array[i], value, depth+1, isArray)
		return array
	}
	if !isObject {
		object = map[string]any{}
	}
	object[f[depth]] = f.set(object[f[depth]], value, depth+1, isArray)
	return object
}

// index reads a key as a position in an array. The bound keeps set from making a huge one.
func index(key string) (int, bool) {
	i, err := strconv.ParseUint(key, 10, 16)
	return int(i), err == nil
}

// clear removes a value that lies inside an array, where Delete does not reach. The other elements
// keep their positions, so only a last element can go whole.
func (f Field) clear(object map[string]any) {
	parent, key := f[:len(f)-1], f[len(f)-1]
	container, _ := parent.Get(object)
	switch container := container.(type) {
	case map[string]any:
		delete(container, key)
	case []any:
		if i, ok := index(key); ok && i == len(container)-1 {
			parent.Set(object, container[:i])
		} else if ok && i < len(container) {
			container[i] = nil
		}
	}
}

// Delete removes the field, and the objects on the way that held nothing else.
func (f Field) Delete(object map[string]any) {
	if len(f) == 1 {
		delete(object, f[0])
	} else if inner, ok := object[f[0]].(map[string]any); ok && len(inner) > 0 {
		f[1:].Delete(inner)
		if len(inner) == 0 {
			delete(object, f[0])
		}
	}
}
