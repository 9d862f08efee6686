// Package items knows what a kind is, and carries an object of any kind through its life against the
// API: plan, create, read, update, delete, import and list.
//
// It speaks in decoded values and knows nothing of RPCs. Only item.go names an attribute of an item.
package items

import (
	"terraform-provider-custom/schema"
)

// Definition declares a kind: a table of attributes, and the REST collection that stores them.
// What is left at its zero value gets its default in NewKind.
type Definition struct {
	// Name is the resource type without "custom_". Plural is that of the plural data source.
	Name, Plural string
	Description  string
	// Attributes are the declared ones. NewKind adds those that every kind has.
	Attributes []*schema.Attribute

	// Path is the collection. The placeholders of ObjectPath are the object's identity.
	Path, ObjectPath Template
	// IDField is where replies hold the id. With NoIDField only a create's reply or Location has it.
	IDField   schema.Field
	NoIDField bool
	// Envelope is where a reply holds the object, and RequestEnvelope where a request must.
	Envelope, RequestEnvelope schema.Field
	// Unique names the string attribute that tells objects apart, and Revision the one for If-Match.
	Unique, Revision string
	// IdentityVersion rises when ObjectPath gains or loses a placeholder, so that Terraform asks for
	// stored identities to be upgraded.
	IdentityVersion int64

	Create, Read, Update, Delete Operation
	// ReadFromList says that the API has no request for one object, so a read searches the list.
	ReadFromList bool
	// CreateIDField is where the create's reply holds the id, if not at IDField.
	CreateIDField schema.Field
	// SendID puts the id into an update's body.
	SendID bool
	// DropUndeclared saves the read before an update, and so may erase fields that are not declared.
	DropUndeclared bool

	// Partial says that some servers of this kind have no list and lack some of its fields, the
	// revision among them, and that this is no error.
	Partial bool

	List *List
	Gone *Gone
	Wait *Wait
}

// Operation is the request for one step of an object's life.
type Operation struct {
	Method string
	Path   Template
	// ContentType is that of the body, if not application/json.
	ContentType string
}

// List says how to list the collection. Link headers are followed in any case.
type List struct {
	Path Template
	// Items is where a reply holds the array. OmitsEmpty says that an empty page may lack the field.
	Items      schema.Field
	OmitsEmpty bool
	// Envelope is where an entry holds the object.
	Envelope schema.Field
	// Filter is the query parameter that selects by the unique attribute. FilterValue is what it
	// takes, with that attribute's placeholder in it, if not the bare value.
	Filter      string
	FilterValue Template
	// Whole says that entries are as complete as a read.
	Whole bool

	// At most one of PageParam, OffsetParam and CursorField is set.
	PageParam string
	// ZeroBased says that the first page is number 0, not 1.
	ZeroBased   bool
	OffsetParam string
	CursorParam string
	CursorField schema.Field
	LimitParam  string
	Limit       int
}

// Gone describes a sign, besides 404 and 410, that an object no longer exists. With both Statuses
// and Field, a reply must show both.
type Gone struct {
	Statuses []int
	Field    schema.Field
	// Value is compared with the text of the string, number or boolean at Field.
	Value string
}

// Wait describes writes that finish after their reply.
type Wait struct {
	// Path is the task to poll, with {task} taken from TaskField of the write's reply or else
	// from its Location. Without it the object is polled.
	Path      Template
	TaskField schema.Field
	// Field is compared, as text, with Ready and Failed.
	Field         schema.Field
	Ready, Failed []string
	ErrorField    schema.Field
	// IDField is where a finished task holds the new object's id, if the create's reply does not.
	IDField schema.Field
}

// The attributes that the engine adds to those that a kind declares.
const (
	AttrID       = "id"
	AttrProtect  = "deletion_protection"
	AttrAdopt    = "adopt_existing" // with Unique
	AttrTimeouts = "timeouts"       // with Wait
	PrefixSuffix = "_prefix"        // after the name of the Unique attribute
	// AttrItems holds the objects in the plural data source, beside the list path's placeholders.
	AttrItems = "items"
	// PlaceholderTask is the placeholder of Wait.Path that is no attribute.
	PlaceholderTask = "task"
)

// TypePrefix starts the name of every type of this provider.
const TypePrefix = "custom_"
