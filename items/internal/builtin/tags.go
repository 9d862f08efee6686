package builtin

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/schema"
)

// JoinTags makes one comma-separated string of a list. Its errors give a tag's place and not its
// text, which may be sensitive.
func JoinTags(list tftypes.Value) (tftypes.Value, error) {
	var tags []string
	for i, element := range schema.Elements(list) {
		switch tag := strings.TrimSpace(schema.Text(element)); {
		case element.IsNull():
			return list, fmt.Errorf("the tag at index %d is null; compact() removes those", i)
		case strings.Contains(tag, ","):
			return list, fmt.Errorf("the tag at index %d has a comma in it, and would be read back as two", i)
		case tag != "":
			tags = append(tags, tag)
		}
	}
	return schema.String(strings.Join(tags, ",")), nil
}

// SplitTags is the inverse of JoinTags.
func SplitTags(text tftypes.Value) (tftypes.Value, error) {
	tags := []tftypes.Value{}
	for tag := range strings.SplitSeq(schema.Text(text), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, schema.String(tag))
		}
	}
	return tftypes.NewValue(tftypes.List{ElementType: tftypes.String}, tags), nil
}

// sameTags allows for an API that sorts or trims tags, drops repeats or changes their case.
func sameTags(sent, stored string) bool {
	set := func(text string) []string {
		tags := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		slices.Sort(tags)
		return slices.Compact(tags)
	}
	return slices.Equal(set(sent), set(stored))
}
