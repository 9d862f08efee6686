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

// Set stores a value at the field, and makes the objects on the way.
func (f Field) Set(object map[string]any, value any) {
	for _, key := range f[:len(f)-1] {
		inner, ok := object[key].(map[string]any)
		if !ok {
			inner = map[string]any{}
			object[key] = inner
		}
		object = inner
	}
	object[f[len(f)-1]] = value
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
