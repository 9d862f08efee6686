package localapi

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

type openAPI struct {
	Paths      map[string]map[string]yaml.Node
	Components struct {
		Schemas map[string]struct {
			Properties map[string]struct {
				ReadOnly  bool `yaml:"readOnly"`
				WriteOnly bool `yaml:"writeOnly"`
			}
		}
	}
}

func readOpenAPI(t *testing.T) (spec openAPI) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal(readFile(t, "../../docs/openapi.yaml"), &spec))
	return spec
}

func jsonNames[T any]() (names []string) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func TestOpenAPIHasTheServersRoutes(t *testing.T) {
	var documented, served []string
	for path, operations := range readOpenAPI(t).Paths {
		delete(operations, "parameters")
		for method := range operations {
			documented = append(documented, strings.ToUpper(method)+" "+path)
		}
	}
	for path, methods := range routes {
		for method := range methods {
			served = append(served, method+" "+path)
		}
	}
	assert.ElementsMatch(t, served, documented)
}

func TestOpenAPIHasTheServersFields(t *testing.T) {
	schemas := readOpenAPI(t).Components.Schemas
	var returned, accepted, ignored []string
	for name, property := range schemas["Item"].Properties {
		if !property.WriteOnly {
			returned = append(returned, name)
		}
		if property.ReadOnly {
			ignored = append(ignored, name)
		} else {
			accepted = append(accepted, name)
		}
	}
	assert.ElementsMatch(t, jsonNames[item](), returned)
	assert.ElementsMatch(t, slices.Collect(maps.Keys(new(input).targets())), accepted)
	assert.ElementsMatch(t, readOnlyFields, ignored)
	assert.ElementsMatch(t, jsonNames[page](), slices.Collect(maps.Keys(schemas["Page"].Properties)))
	assert.ElementsMatch(t, jsonNames[problem](), slices.Collect(maps.Keys(schemas["Problem"].Properties)))
}
