package localapi

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxKeyBytes bounds names, ids and idempotency keys, which are keys in the data file.
const maxKeyBytes = 1024

// readOnlyFields are ignored in a request, so that a client can send back what it read.
var readOnlyFields = []string{"id", "created_at", "updated_at", "revision"}

// input is what a client writes.
type input struct {
	fields
	Secret *string `json:"secret,omitempty"`
}

// object is decoded member by member because encoding/json, given a struct, matches names
// without regard to case and stops at the first mistake.
type object map[string]json.RawMessage

func parseObject(data []byte) (object, error) {
	// encoding/json would store U+FFFD in place of the bad bytes and report nothing.
	if !utf8.Valid(data) {
		return nil, refuse(http.StatusBadRequest, "the text is not valid UTF-8")
	}
	var obj object
	err := json.Unmarshal(data, &obj)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, refuse(http.StatusBadRequest, "the body is not valid JSON: %v", err)
	}
	if err != nil || obj == nil {
		return nil, refuse(http.StatusUnprocessableEntity, "an item must be a JSON object")
	}
	return obj, nil
}

func parseInput(data []byte) (input, error) {
	obj, err := parseObject(data)
	if err != nil {
		return input{}, err
	}
	return obj.input()
}

// input takes null for an absent field. Its errors never quote a value, which may be a secret.
func (obj object) input() (input, error) {
	var in input
	var errs fieldErrors
	targets := in.targets()
	for _, field := range slices.Sorted(maps.Keys(obj)) {
		target, known := targets[field]
		switch {
		case slices.Contains(readOnlyFields, field):
		case !known:
			errs.add(field, "is not a field of an item (%s)", strings.Join(slices.Sorted(maps.Keys(targets)), ", "))
		case json.Unmarshal(obj[field], target.value) != nil:
			errs.add(field, "must be %s", target.want)
		}
	}
	switch {
	case slices.ContainsFunc(errs, func(e fieldError) bool { return e.Pointer == "/name" }):
	case in.Name == "":
		errs.add("name", "is required and must not be empty")
	case len(in.Name) > maxKeyBytes:
		errs.add("name", "is over the limit of %d bytes", maxKeyBytes)
	}
	return in, errs.err()
}

// target is where a field is decoded to, and its type in a user's words.
type target struct {
	value any
	want  string
}

func (in *input) targets() map[string]target {
	return map[string]target{
		"name":                {&in.Name, "a string"},
		"description":         {&in.Description, "a string"},
		"tags":                {&in.Tags, `one comma-separated string, such as "prod,db"`},
		"parent_id":           {&in.ParentID, "a string"},
		"links":               {(*strictLinks)(&in.Links), "an object whose values are strings"},
		"startup_script":      {&in.StartupScript, "a string"},
		"deletion_protection": {&in.DeletionProtection, "true or false"},
		"secret":              {&in.Secret, "a string"},
	}
}

// strictLinks refuses a null id, which encoding/json would turn into "".
type strictLinks map[string]string

func (l *strictLinks) UnmarshalJSON(data []byte) error {
	var links map[string]*string
	if err := json.Unmarshal(data, &links); err != nil || len(links) == 0 {
		return err
	}
	*l = make(strictLinks, len(links))
	for role, id := range links {
		if id == nil {
			return errors.New("null link")
		}
		(*l)[role] = *id
	}
	return nil
}
