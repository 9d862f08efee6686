package kindfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-custom/items/internal/expr"
)

// grammar lists what one sort of block may hold.
type grammar struct {
	options, blocks []string
}

const requestOptions = "method path query headers body content_type "

var grammars = map[string]grammar{
	"file": {blocks: []string{"kind", "defaults", "api"}},
	"kind": {
		options: strings.Fields(`path object_path identity id_field envelope request_envelope unique revision etag always_exists lock
			headers query identity_version description plural`),
		blocks: strings.Fields("attribute create read update delete list gone wait retry"),
	},
	"create": {options: strings.Fields(requestOptions + "envelope id_field")},
	"read":   {options: strings.Fields(requestOptions + "envelope skip from_list lag")},
	"update": {options: strings.Fields(requestOptions + "envelope skip id_field send_id keep_undeclared replaces changed_only")},
	"delete": {options: strings.Fields(requestOptions + "skip")},
	"list": {options: strings.Fields(requestOptions + `items omits_empty empty_when envelope filter filter_value whole write_back
		page_param first_page offset_param cursor_param cursor_field cursor_from_last more_field limit_param limit`)},
	"gone":  {options: strings.Fields("status field value when")},
	"wait":  {options: strings.Fields("path task_field field ready failed error_field id_field")},
	"retry": {options: strings.Fields("when timeout")},
	"attribute": {
		options: strings.Fields(`type nesting required optional computed sensitive description default one_of pattern min max
			forces_replacement changes_on_update changes_with field read_field normalized readable write_only unset send_back in_body
			to_api from_api sent_on always_send exact example references`),
		blocks: []string{"attribute"},
	},
	"defaults": {options: strings.Fields("headers query id_field envelope"), blocks: strings.Fields("create read update delete list gone retry")},
	"api":      {options: strings.Fields("url description token_header token_prefix"), blocks: []string{"login"}},
	"login":    {options: strings.Fields("method path content_type body token_field expired_when"), blocks: []string{"csrf"}},
	"csrf":     {options: strings.Fields("cookie header")},
}

// block is one block of a file, read against its grammar. One that the file lacks is empty.
type block struct {
	*report
	body *hclsyntax.Body
	// name is the label, and title what messages call the block.
	name, title string
	start, span hcl.Range
	present     bool
	// unclear holds what is misspelled or has a bad value. That is reported once, and the checks
	// that would need it keep quiet.
	unclear map[string]bool
	// inherited holds the options that come from the defaults block.
	inherited map[string]bool
	// expressions holds the options that were read as such.
	expressions map[string]*expr.Expression
}

func openBlock(r *report, source *hclsyntax.Block) *block {
	b := &block{report: r, body: source.Body, title: "the " + source.Type + " block", start: source.TypeRange, span: source.Range(), present: true, unclear: map[string]bool{}}
	switch {
	case source.Type == "file":
		b.title = "a kind file"
	case len(source.Labels) > 0:
		b.name = source.Labels[0]
		b.title = fmt.Sprintf("%s %q", source.Type, b.name)
	}
	g := grammars[source.Type]
	for name, option := range b.body.Attributes {
		if slices.Contains(g.blocks, name) {
			b.unclear[name] = true
			b.add(option.NameRange, name+" is a block, not an option", fmt.Sprintf("Write %s { ... }, with no equals sign.", header(name)))
		} else if !slices.Contains(g.options, name) {
			b.unknown("option", name, option.NameRange, g)
		}
	}
	for _, inner := range b.body.Blocks {
		if slices.Contains(g.options, inner.Type) {
			b.unclear[inner.Type] = true
			b.add(inner.TypeRange, inner.Type+" is an option, not a block", fmt.Sprintf("Write %s = VALUE.", inner.Type))
		} else if !slices.Contains(g.blocks, inner.Type) {
			b.unknown("block", inner.Type, inner.TypeRange, g)
		}
	}
	return b
}

func named(blockType string) bool { return blockType == "kind" || blockType == "attribute" }

func header(blockType string) string {
	if named(blockType) {
		return blockType + ` "NAME"`
	}
	return blockType
}

func (b *block) unknown(what, word string, at hcl.Range, g grammar) {
	choices := slices.Concat(g.options, g.blocks)
	remedy := suggest(word, choices)
	if word == "skip" && b.title == "the create block" {
		remedy = "If the object is always there and can only be changed, give the kind always_exists = true."
	} else if homes := homesOf(word); len(homes) > 0 {
		remedy = "It belongs inside " + strings.Join(homes, " or ") + "."
	} else if meant := likely(word, choices); meant != "" {
		b.unclear[meant] = true
	}
	b.add(at, fmt.Sprintf("There is no %s %q in %s", what, word, b.title), remedy)
}

// homesOf lists the blocks in which a word is right.
func homesOf(word string) []string {
	var homes []string
	for _, name := range slices.Sorted(maps.Keys(grammars)) {
		if g := grammars[name]; name != "file" && (slices.Contains(g.options, word) || slices.Contains(g.blocks, word)) {
			homes = append(homes, name+" { }")
		}
	}
	return homes
}

// blocks opens the inner blocks of one type.
func (b *block) blocks(blockType string) []*block {
	var found []*block
	for _, inner := range b.body.Blocks {
		switch {
		case inner.Type != blockType:
			continue
		case named(blockType) && len(inner.Labels) != 1:
			b.unclear[blockType] = true
			b.add(inner.TypeRange, fmt.Sprintf("Each %s block takes exactly one name", blockType), fmt.Sprintf("Write %s { ... }.", header(blockType)))
			continue
		case !named(blockType) && len(inner.Labels) > 0:
			b.add(inner.TypeRange, fmt.Sprintf("The %s block takes no name", blockType), fmt.Sprintf("Write %s { ... }.", blockType))
		}
		found = append(found, openBlock(b.report, inner))
	}
	return found
}

// only opens an inner block of which there may be one.
func (b *block) only(blockType string) *block {
	found := b.blocks(blockType)
	if len(found) == 0 {
		return &block{report: b.report, body: &hclsyntax.Body{}, title: "the " + blockType + " block", start: b.start, unclear: map[string]bool{}}
	}
	for _, again := range found[1:] {
		b.add(again.start, fmt.Sprintf("There is a second %s block in %s", blockType, b.title),
			fmt.Sprintf("Merge it into the one on line %d.", found[0].start.Start.Line))
	}
	return found[0]
}

// has reports whether the option is written, with a good value as far as is known.
func (b *block) has(option string) bool {
	return b.body.Attributes[option] != nil && !b.unclear[option]
}

// lacks reports whether the option is not written, not even wrongly.
func (b *block) lacks(option string) bool {
	return b.body.Attributes[option] == nil && !b.unclear[option]
}

// at is the place of an option, or else of the block.
func (b *block) at(option string) hcl.Range {
	if written := b.body.Attributes[option]; written != nil {
		return written.NameRange
	}
	return b.start
}

// refuse reports a mistake at an option.
func (b *block) refuse(option, cause, remedy string) { b.add(b.at(option), cause, remedy) }

// reject reports a value that no later check should look at.
func (b *block) reject(option, fault, remedy string) {
	b.unclear[option] = true
	b.refuse(option, fmt.Sprintf("In %s, %s %s", b.title, option, fault), remedy)
}

func (b *block) require(option, remedy string) {
	if b.lacks(option) {
		b.add(b.start, fmt.Sprintf("There is no %s in %s", option, b.title), remedy)
	}
}

// needs reports an option that means nothing without another.
func (b *block) needs(option, other, why string) {
	if b.has(option) && b.lacks(other) {
		b.refuse(option, fmt.Sprintf("In %s, %s needs %s", b.title, option, other), fmt.Sprintf("Add %s, %s, or take %s out.", other, why, option))
	}
}

// excludes reports the options that cannot go with something else, and takes out those that only
// the defaults block gave: what a kind says itself wins.
func (b *block) excludes(other, remedy string, options ...string) {
	b.disinherit(options...)
	for _, option := range options {
		if b.has(option) {
			b.reject(option, "cannot go with "+other, remedy)
		}
	}
}
