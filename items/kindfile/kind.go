package kindfile

import (
	"fmt"
	"math"
	"mime"
	"net/http"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-custom/items"
)

// kind is a declared kind, with the blocks that it came from.
type kind struct {
	items.Definition
	*block
	top *object
	// These are empty where the kind has no such block.
	create, read, update, remove, list, gone, wait *block
}

func decodeFile(r *report, name string, source []byte) []*kind {
	body := parse(r, name, source)
	if body == nil {
		return nil
	}
	var kinds []*kind
	for _, b := range openBlock(r, &hclsyntax.Block{Type: "file", Body: body}).blocks("kind") {
		k := decodeKind(b)
		k.top.check()
		k.checkPaths()
		k.checkID()
		k.checkReadFromList()
		k.checkUnique()
		k.checkRevision()
		kinds = append(kinds, k)
	}
	return kinds
}

func decodeKind(b *block) *kind {
	k := &kind{
		block: b, top: decodeObject(b, nil),
		create: b.only("create"), read: b.only("read"), update: b.only("update"), remove: b.only("delete"),
		list: b.only("list"), gone: b.only("gone"), wait: b.only("wait"),
	}
	b.require("path", `Add the collection's path below api_url, as in path = "/projects".`)
	k.Definition = items.Definition{
		Name:            b.name,
		Plural:          b.word("plural"),
		Description:     b.text("description"),
		Attributes:      k.top.attributes(),
		Path:            b.path("path"),
		ObjectPath:      b.path("object_path"),
		NoIDField:       b.text("id_field") == "" && b.has("id_field"),
		Envelope:        b.field("envelope"),
		RequestEnvelope: b.field("request_envelope"),
		Unique:          b.word("unique"),
		Revision:        b.word("revision"),
		IdentityVersion: int64(b.integer("identity_version", 0, math.MaxInt32)),
		Create:          k.create.operation(http.MethodPost, http.MethodPut, http.MethodPatch),
		Read:            k.read.operation(http.MethodGet, http.MethodPost),
		Update:          k.update.operation(http.MethodPut, http.MethodPatch, http.MethodPost),
		Delete:          k.remove.operation(http.MethodDelete, http.MethodPost, http.MethodPut, http.MethodPatch),
		ReadFromList:    k.read.flag("from_list"),
		CreateIDField:   k.create.field("id_field"),
		SendID:          k.update.flag("send_id"),
		DropUndeclared:  !k.update.flagOr("keep_undeclared", true),
		List:            k.decodeList(),
		Gone:            k.decodeGone(),
		Wait:            k.decodeWait(),
	}
	k.Create.ContentType, k.Update.ContentType = k.create.contentType(), k.update.contentType()
	if !k.NoIDField {
		k.IDField = b.field("id_field")
	}
	return k
}

func (b *block) operation(methods ...string) items.Operation {
	return items.Operation{Method: b.choice("method", methods...), Path: b.path("path")}
}

func (b *block) contentType() string {
	text := b.word("content_type")
	mediaType, _, err := mime.ParseMediaType(text)
	if text != "" && (err != nil || !strings.Contains(mediaType, "/") || !strings.Contains(mediaType, "json") || strings.ContainsFunc(text, unicode.IsControl)) {
		b.reject("content_type", "is no JSON media type", `The body is always JSON. Write one such as "application/merge-patch+json".`)
	}
	return text
}

// checkID looks at the options that depend on who chooses an object's address.
func (k *kind) checkID() {
	if k.unclear["object_path"] {
		return
	}
	switch byID := k.addressedByID(); {
	case k.SendID && !byID:
		k.update.reject("send_id", "has no id to send, because object_path has no {id}", "To send an attribute of the path in the body too, give it in_body = true.")
	case k.NoIDField && byID && k.List != nil:
		k.reject("id_field", "is empty, so the entries of the list could not be addressed", "Name the field that holds the id, or take the list block out.")
	}
}

func (k *kind) checkReadFromList() {
	if !k.ReadFromList || k.unclear["list"] {
		return
	}
	switch {
	case k.List == nil:
		k.read.reject("from_list", "needs a list block", "Add one, or take from_list out.")
	case k.read.has("path") || k.read.has("method"):
		k.read.reject("from_list", "cannot go with path or method", "The list block has the request: take them out.")
	case k.addressKnown():
		for _, name := range k.WithDefaults().List.Path.Placeholders() {
			if !k.addresses(name) {
				k.read.reject("from_list", fmt.Sprintf("needs {%s} for the list, which object_path lacks", name),
					"An import knows only the placeholders of object_path. Put it there too.")
				return
			}
		}
	}
}

// named finds the top-level attribute that an option of the kind names.
func (k *kind) named(option, name string) *attribute {
	a := k.top.byName[name]
	if a == nil && name != "" && !k.unclear["attribute"] {
		k.reject(option, fmt.Sprintf("names %q, which is no top-level attribute", name), suggest(name, k.top.names()))
	}
	return a
}

// unfit reports the first reason why an option cannot name its attribute.
func (k *kind) unfit(a *attribute, rules ...rule) {
	for _, r := range rules {
		if r.holds {
			k.reject(r.option, fmt.Sprintf("names %q, which %s", a.Name, r.fault), r.remedy)
			return
		}
	}
}

func (k *kind) checkUnique() {
	a := k.named("unique", k.Unique)
	if a == nil {
		return
	}
	k.unfit(a,
		rule{a.typ != cty.String && a.typ != cty.NilType, "unique", "is not a string", "Name a string attribute, or take unique out."},
		rule{a.readOnly(), "unique", "cannot be set", "An object is looked up by it before it is created. Name an attribute that the user gives."},
		rule{a.Unreadable || a.WriteOnly, "unique", "is never read", "Objects are found by it. Name an attribute that the API returns."},
		rule{a.Sensitive, "unique", "is sensitive", "Its value goes into URLs and messages. Name another attribute, or take sensitive out."},
		rule{a.has("default"), "unique", "has a default", "Two objects cannot share it: take the default out."},
	)
	if prefix := k.top.byName[a.Name+items.PrefixSuffix]; prefix != nil {
		prefix.mistake("", fmt.Sprintf("has a reserved name: unique = %q brings it", a.Name),
			fmt.Sprintf("Give it another name. To keep the API's key, add field = %q.", prefix.Name))
	}
}

func (k *kind) checkRevision() {
	a := k.named("revision", k.Revision)
	if a == nil {
		return
	}
	k.unfit(a,
		rule{a.structured(), "revision", "is not a string, number or bool", "Name the attribute whose value goes into If-Match."},
		rule{a.settable(), "revision", "can be set", "The API sets a revision: make the attribute computed only."},
		rule{a.Unreadable, "revision", "is never read", "Take readable = false out."},
		rule{k.addresses(a.Name), "revision", "is in object_path", "A revision changes with every update, and an address never does. Name another attribute."},
	)
}
