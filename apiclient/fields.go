package apiclient

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// masker masks one body. It knows secrets by their values, and by the fields that hold them: a key
// that the API has just made has no value that we know.
type masker struct {
	values *strings.Replacer
	fields []string
	// assigned finds a secret field's name with what introduces its value in a dump, a form or XML, as in
	// `[key] =`, `key=` or `<key>`. labelled also takes `key:`. Both are nil without fields.
	assigned, labelled *regexp.Regexp
}

// masker prepares for a body, of which document is the JSON or nil.
func (r *redactor) masker(ctx context.Context, document any) *masker {
	secrets := secretsOf(ctx)
	m := &masker{}
	var names []string
	for _, field := range secrets.Fields {
		if field != "" {
			m.fields, names = append(m.fields, field), append(names, regexp.QuoteMeta(strings.ToValidUTF8(field, "")))
		}
	}
	if len(names) > 0 {
		pattern := `(?i)(?:^|\W)(?:` + strings.Join(names, "|") + `)(?:(?:\\*["']|&quot;|\]|%5D)+\s*(?:[:=]|value=)|[=>]`
		m.assigned, m.labelled = regexp.MustCompile(pattern+`)`), regexp.MustCompile(pattern+`|\s*[:=])`)
	}
	m.values = r.replacer(m.appendEchoes(slices.Clone(secrets.Values), document))
	return m
}

const brokenJSON = "(broken JSON, not shown because it may hold secrets)"

// objectStart is a JSON object, or Python's print of one, in the middle of other text.
var objectStart = regexp.MustCompile(`^[\x{feff}\[\s]*\{|\{\s*(?:\\*["']|&quot;)`)

// text masks a body that is not JSON. There is no telling where a secret field's value ends in it, so
// the text ends where one may begin.
func (m *masker) text(text string) string {
	return cutAtSecrets(maskValues(text, m.values), m.labelled, len(m.fields) > 0)
}

// jsonString is text for a string in a JSON document, which is most often a sentence such as
// "password: too short".
func (m *masker) jsonString(text string) string {
	return cutAtSecrets(maskValues(text, m.values), m.assigned, strings.Contains(text, "{") && m.namedIn(text))
}

func cutAtSecrets(text string, name *regexp.Regexp, hideObjects bool) string {
	end := ""
	if hideObjects {
		if at := objectStart.FindStringIndex(text); at != nil {
			text, end = text[:at[0]], brokenJSON
		}
	}
	if name != nil {
		if at := name.FindStringIndex(text); at != nil {
			text, end = text[:at[1]], mask
		}
	}
	return text + end
}

// json works on decoded strings, so it does not matter how the API escaped them.
func (m *masker) json(document any) any {
	switch document := document.(type) {
	case string:
		return m.jsonString(document)
	case json.Number:
		if m.values.Replace(document.String()) != document.String() {
			return mask
		}
	case []any:
		for i, element := range document {
			document[i] = m.json(element)
		}
	case map[string]any:
		masked := make(map[string]any, len(document))
		aboutSecret := m.isAboutSecret(document)
		for key, member := range document {
			if m.isSecret(key) || aboutSecret && !placeKey.MatchString(key) && !explanationKey.MatchString(key) {
				member = mask
			}
			masked[m.values.Replace(key)] = m.json(member)
		}
		return masked
	}
	return document
}

// The keys of a validation error or of a JSON Patch operation: where, why, and what was given.
var (
	placeKey       = regexp.MustCompile(`(?i)^(loc|location|source|pointer|name|key|attr|attribute|param|parameter)$|(field|path|property)_?(name)?s?$`)
	explanationKey = regexp.MustCompile(`(?i)^(op|type|title|status|detail|details|reason|description|msg|error|errors)$|(code|message)s?$`)
	inputKey       = regexp.MustCompile(`(?i)input|value`)
)

// isAboutSecret recognises an object such as {"loc": ["body", "password"], "input": "hunter2"}, which
// has a secret field's value under another key.
func (m *masker) isAboutSecret(object map[string]any) bool {
	if len(m.fields) == 0 {
		return false
	}
	for key, member := range object {
		if placeKey.MatchString(key) && m.pointsAtSecret(member) {
			return true
		}
	}
	return false
}

func (m *masker) pointsAtSecret(place any) bool {
	switch place := place.(type) {
	case string:
		return !strings.Contains(place, " ") && m.namedIn(place)
	case []any:
		return slices.ContainsFunc(place, m.pointsAtSecret)
	case map[string]any:
		return m.isAboutSecret(place)
	}
	return false
}

// appendEchoes collects what validation errors say was given for a secret field, since their
// sentences may repeat it.
func (m *masker) appendEchoes(values []string, document any) []string {
	switch document := document.(type) {
	case []any:
		for _, element := range document {
			values = m.appendEchoes(values, element)
		}
	case map[string]any:
		aboutSecret := m.isAboutSecret(document)
		for key, member := range document {
			if text, ok := member.(string); ok && aboutSecret && inputKey.MatchString(key) && len(text) >= shortestGuess {
				values = append(values, text)
			}
			values = m.appendEchoes(values, member)
		}
	}
	return values
}

func (m *masker) isSecret(key string) bool {
	return slices.ContainsFunc(m.fields, func(field string) bool { return strings.EqualFold(field, key) })
}

// namedIn reports whether a secret field is a step of a path such as "#/user/password" or "user[password]".
func (m *masker) namedIn(path string) bool {
	steps := strings.FieldsFunc(path, func(c rune) bool { return strings.ContainsRune(`/.[]"'\`, c) })
	return m.isSecret(path) || slices.ContainsFunc(steps, m.isSecret)
}
