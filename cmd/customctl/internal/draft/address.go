package draft

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-custom/cmd/customctl/internal/openapi"
)

const (
	idWords   = "id uuid uid pk guid sid"
	nameWords = "name username login slug key alias code identifier label"
)

// findAddress makes attributes of the paths' parameters, and decides who chooses an object's address.
func (k *kind) findAddress() {
	if k.reply == nil || len(k.reply.Fields) == 0 {
		k.reply = k.replyElsewhere()
	}
	r := k.object
	parents := len(r.parameters)
	if r.isObject() {
		parents--
	}
	for i := range parents {
		k.address = append(k.address, k.addParent(r, i))
	}
	k.scope = k.address
	if shape(k.collection.segments) != shape(r.segments[:len(r.segments)-1]) && k.collection != r {
		k.matchScope()
	}
	if r.isObject() {
		k.address = append(slices.Clone(k.address), k.ownPart(r.parameters[parents]))
	}
	if k.collection == r {
		k.scope = k.address
	}
}

// replyElsewhere is what the file says of the object where no read describes it.
func (k *kind) replyElsewhere() *openapi.Schema {
	written := cmp.Or(k.created, k.updated)
	if k.read != nil && k.read.Reply == nil && (k.read.RepliesWithOther || !slices.Contains(k.read.Statuses, "200")) {
		if k.read.RepliesWithOther {
			k.read = nil
		}
		return &openapi.Schema{Type: openapi.Object}
	}
	if k.read != nil && k.read.Reply != nil && !k.reply.Is(openapi.Object, "") {
		k.read = nil // The provider reads only objects.
	}
	if k.list != nil {
		if items := itemsOf(k.list.Reply, written, k.object.noun()); items != nil && len(items.entry.Fields) > 0 {
			entry, _ := unwrap(items.entry, written, k.object.noun())
			return entry
		}
	}
	if k.create != nil && k.create.Reply != nil && len(k.create.Reply.Fields) > 0 {
		reply, _ := unwrap(k.create.Reply, written, k.object.noun())
		return reply
	}
	return nil
}

// addParent adds the attribute for the nth parameter of a route.
func (k *kind) addParent(r *route, n int) *attribute {
	name := snake(r.parameters[n])
	// {name} in /teams/{name}/labels is the team's, and the field "name" the label's.
	general := oneOf(name, idWords+" name slug key number") || r.isObject() && name == snake(r.parameters[len(r.parameters)-1])
	if name == "id" || reserved(name) || general && k.fieldNamed(name) != "" || k.attribute(name) != nil {
		name = r.owner(n) + "_" + name
	}
	a := k.addParameter(name, r.parameterSchema(r.parameters[n]))
	if key := k.fieldNamed(name); key != "" && !cmp.Or(k.created.Field(key), k.updated.Field(key)).Is(openapi.Object, openapi.Array) {
		k.bind(a, key)
	}
	return a
}

func (k *kind) addParameter(name string, s *openapi.Schema) *attribute {
	a := &attribute{name: k.freeName(name), required: true, inPath: true, description: summary(s.Description)}
	if a.typ = "string"; s.Is(openapi.Integer, openapi.Number) {
		a.typ = "number"
	}
	// An example in a path would send verify to an object that somebody else owns.
	a.constrain(s, nil)
	a.example = nil
	k.attributes = append(k.attributes, a)
	return a
}

// bind says that a field of the bodies is the same thing as an attribute in the path.
func (k *kind) bind(a *attribute, key string) {
	a.key, a.bound = key, true
	inCreate := k.create != nil && k.create.Path == k.object.Path || slices.Contains(k.address, a) || !k.object.isObject()
	a.inBody = inCreate && requires(k.created, key) || requires(k.updated, key) ||
		k.update != nil && k.update.Method == "PUT" && writable(k.updated, key) && (k.reply == nil || k.updated.Name == k.reply.Name)
}

// matchScope fills the parameters of a create path that lies elsewhere than the object's.
func (k *kind) matchScope() {
	r := k.collection
	k.scope = make([]*attribute, len(r.parameters))
	unmatched := slices.Clone(k.address)
	for i, name := range r.parameters {
		if j := slices.Index(k.object.parameters, name); j >= 0 && j < len(k.address) {
			k.scope[i] = k.address[j]
			unmatched = slices.DeleteFunc(unmatched, func(a *attribute) bool { return a == k.address[j] })
		}
	}
	for i := range k.scope {
		switch {
		case k.scope[i] != nil:
		case len(unmatched) > 0:
			k.scope[i], unmatched = unmatched[0], unmatched[1:]
			k.note("A guess: {" + r.parameters[i] + "} of the create's path is " + k.scope[i].name + ".")
		default:
			// An import does not know it, unless the reply does.
			k.scope[i] = k.addParent(r, i)
			if k.scope[i].readField = k.parentInReply(k.scope[i]); k.scope[i].readField == "" && !k.reply.Field(k.scope[i].key).IsScalar() {
				k.scope[i].unreadable = true
			}
		}
	}
	for _, a := range unmatched {
		a.required, a.computed, a.readField = false, true, k.parentInReply(a)
	}
}

// parentInReply finds a parent's name or id in an object of the reply, as /organization/name for org.
func (k *kind) parentInReply(a *attribute) string {
	for i := 0; k.reply != nil && i < len(k.reply.Fields); i++ {
		f := k.reply.Fields[i]
		if strings.HasPrefix(snake(f.Name), strings.TrimSuffix(a.name, "_id")) && f.Schema().Is(openapi.Object) {
			if key := keyOf(f.Schema(), a.typ == "number" || lastWord(a.name) == "id"); key != "" {
				return fieldText(f.Name, key)
			}
		}
	}
	return ""
}

// ownPart is the attribute for the last parameter of the object's path.
func (k *kind) ownPart(parameterName string) *attribute {
	s := k.object.parameterSchema(parameterName)
	key, sure := k.fieldFor(parameterName, s)
	byPath := k.settings || k.create.Path == k.object.Path
	chosen := writable(k.created, key) && (requires(k.created, key) || !oneOf(lastWord(snake(key)), idWords) && s.Is(openapi.String))
	switch {
	case byPath:
		name := snake(parameterName)
		if chosen {
			name = snake(key)
		}
		a := k.addParameter(k.allowedName(name), s)
		if key != "" && (sure || oneOf(snake(key), nameWords)) {
			k.bind(a, key)
		}
		if k.isMembership() {
			a.expandsTo = k.memberSchema()
		}
		return a
	case chosen:
		a := k.addParameter(k.allowedName(snake(key)), k.created.Field(key))
		a.description = cmp.Or(a.description, summary(s.Description))
		a.constrain(k.created.Field(key), nil)
		k.bind(a, key)
		if k.reply != nil && k.reply.Field(key) == nil {
			a.readField = firstField(k.reply, nameWords)
		}
		if !sure {
			k.note("A guess: {" + parameterName + "} is the field " + key + ".")
		}
		return a
	}
	k.idField = cmp.Or(key, "id")
	if link := firstField(k.reply, "url href self uri"); key == "" && link != "" {
		k.idField = link
		k.block.SetBecause("id_field", fieldText(link), "a guess: replies have no id, only the object's own address")
		return &attribute{name: "+id"}
	}
	switch {
	case key == "" && k.reply != nil && len(k.reply.Fields) > 0:
		k.idField = ""
		k.block.SetBecause("id_field", "", "replies have no id, so the create's Location must give it")
	case key != "id" && key != "" && !sure:
		k.block.SetBecause("id_field", fieldText(key), "a guess for {"+parameterName+"}")
	case key != "id" && key != "":
		k.block.Set("id_field", fieldText(key))
	}
	return &attribute{name: "id"}
}

// fieldFor finds the field that a path's last parameter stands for, or "". It is sure of a field
// with the parameter's name, with or without the kind's before it.
func (k *kind) fieldFor(parameterName string, s *openapi.Schema) (key string, sure bool) {
	name, noun := snake(parameterName), k.object.noun()
	bare := strings.TrimPrefix(strings.TrimPrefix(squash(name), squash(noun)), squash(lastWord(noun)))
	for _, candidate := range []string{name, bare, noun + name} {
		if key := k.scalarNamed(candidate); key != "" && candidate != "" {
			return key, true
		}
	}
	words := strings.Split(name, "_")
	ids := append(strings.Fields(idWords), noun+"_id", lastWord(noun)+"_id")
	names := append(strings.Fields(nameWords), noun+"_name", lastWord(noun)+"_name")
	var candidates []string
	switch {
	case oneOf(lastWord(name), "index number num iid"):
		candidates = slices.Concat([]string{"number", "index", "iid"}, ids)
	case slices.ContainsFunc(words, func(word string) bool { return oneOf(word, idWords) }) || !s.Is(openapi.String):
		candidates = slices.Concat(slices.DeleteFunc(words, func(word string) bool { return !oneOf(word, idWords) }), ids)
	case k.reply.Field("id").Is(openapi.String) && !oneOf(lastWord(name), nameWords):
		candidates = ids
	default:
		// A name that the create takes comes before one that only replies have.
		names = append([]string{lastWord(name)}, names...)
		taken := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !writable(k.created, k.scalarNamed(name)) })
		if k.scalarNamed(lastWord(name)) != "" {
			taken = nil
		}
		candidates = slices.Concat(taken, names, ids, k.otherNames(), []string{"title"})
	}
	for _, candidate := range candidates {
		if key := k.scalarNamed(candidate); key != "" {
			return key, false
		}
	}
	return "", false
}

// otherNames are the reply's fields that end in "name", as rule_name does.
func (k *kind) otherNames() []string {
	var names []string
	for i := 0; k.reply != nil && i < len(k.reply.Fields); i++ {
		f := k.reply.Fields[i]
		if lastWord(snake(f.Name)) == "name" && !f.Schema().Deprecated && !strings.HasPrefix(f.Schema().Description, "Deprecated") {
			names = append(names, f.Name)
		}
	}
	return names
}

// fieldNamed is the key, in any of the bodies, that is spelled like the name.
func (k *kind) fieldNamed(name string) string {
	return cmp.Or(keyLike(k.created, name), keyLike(k.reply, name), keyLike(k.updated, name))
}

func (k *kind) scalarNamed(name string) string {
	for _, body := range []*openapi.Schema{k.created, k.reply} {
		if key := keyLike(body, name); key != "" && !body.Field(key).Is(openapi.Object, openapi.Array, openapi.Boolean) {
			return key
		}
	}
	return ""
}

func keyLike(s *openapi.Schema, name string) string {
	if s.Field(name) != nil {
		return name
	}
	for i, want := 0, squash(name); s != nil && i < len(s.Fields); i++ {
		if squash(s.Fields[i].Name) == want {
			return s.Fields[i].Name
		}
	}
	return ""
}

// firstField is the key of the first of the words that the object has as a string or number.
func firstField(s *openapi.Schema, words string) string {
	for _, word := range strings.Fields(words) {
		if key := keyLike(s, word); key != "" && s.Field(key).IsScalar() {
			return key
		}
	}
	return ""
}

// keyOf is the field by which others refer to an object.
func keyOf(s *openapi.Schema, byID bool) string {
	if byID {
		return firstField(s, idWords+" value number")
	}
	return firstField(s, "value login username name slug key code "+idWords)
}

func writable(body *openapi.Schema, key string) bool {
	return body.Field(key) != nil && !readOnly(body.Field(key))
}

func requires(body *openapi.Schema, key string) bool {
	return writable(body, key) && slices.ContainsFunc(body.Fields, func(f openapi.Field) bool { return f.Name == key && f.Required })
}
