package items

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Template is a path below api_url, perhaps with a query, in which {name} stands for a value.
type Template string

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// Placeholders lists the names in braces, each once, in order.
func (t Template) Placeholders() []string {
	var names []string
	for _, braced := range placeholder.FindAllString(string(t), -1) {
		if name := strings.Trim(braced, "{}"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Child is the template of an object in this collection. A trailing slash and a query stay last.
func (t Template) Child(segment string) Template {
	path, _, _ := strings.Cut(string(t), "?")
	path = strings.TrimSuffix(path, "/")
	return Template(path + "/" + segment + string(t[len(path):]))
}

// fill puts each value in as text. It refuses one that could lead the request anywhere else.
func (t Template) fill(value func(name string) string) (string, error) {
	var filled strings.Builder
	rest := string(t)
	for {
		before, after, found := strings.Cut(rest, "{")
		filled.WriteString(before)
		if !found {
			return filled.String(), nil
		}
		var name string
		name, rest, _ = strings.Cut(after, "}")
		switch text := value(name); {
		case text == "":
			return "", fmt.Errorf("the path %s needs %s, which has no value", t, name)
		case strings.Contains(filled.String(), "?"):
			filled.WriteString(url.QueryEscape(text))
		case name == AttrID && strings.Trim(text, `/\`) == "":
			return "", fmt.Errorf("the id %q cannot go into the path %s: a server may take it for the collection", text, t)
		case hasDotSegment(text):
			return "", fmt.Errorf(`%s cannot go into the path %s: a server would take the "." or ".." in it for a step to another path`, name, t)
		default:
			filled.WriteString(url.PathEscape(text))
		}
	}
}

// hasDotSegment looks between slashes too, because some proxies unescape a path before they clean it.
func hasDotSegment(text string) bool {
	segments := strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' })
	return slices.Contains(segments, ".") || slices.Contains(segments, "..")
}

// match reads the placeholders' values from the end of a filled path, and from its query. What
// comes before the template's own segments may be a part of api_url.
func (t Template) match(filled string) (map[string]string, bool) {
	path, query, _ := strings.Cut(string(t), "?")
	filledPath, filledQuery, _ := strings.Cut(filled, "?")
	values := map[string]string{}
	if !capture(values, "%s/?$", strings.TrimSuffix(path, "/"), filledPath, url.PathUnescape) {
		return nil, false
	}
	for parameter := range strings.SplitSeq(query, "&") {
		capture(values, "(?:^|&)%s(?:&|$)", parameter, filledQuery, url.QueryUnescape)
	}
	return values, true
}

// capture adds the values for one part of a template. The frame is the expression around it.
func capture(values map[string]string, frame, part, filled string, unescape func(string) (string, error)) bool {
	literals := placeholder.Split(part, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	found := regexp.MustCompile(fmt.Sprintf(frame, strings.Join(literals, "([^/]+?)"))).FindStringSubmatch(filled)
	if found == nil {
		return false
	}
	for i, braced := range placeholder.FindAllString(part, -1) {
		text, err := unescape(found[i+1])
		if err != nil {
			return false
		}
		values[strings.Trim(braced, "{}")] = text
	}
	return true
}
