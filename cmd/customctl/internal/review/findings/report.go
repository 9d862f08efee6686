// Package findings works out what a plan does: what it destroys and why, what looks like a rename,
// and whether it passes the gate. A Report holds no sensitive value. The package does no I/O, and
// knows neither a provider nor a layout.
package findings

// FormatVersion is the version of a Report as JSON. It rises only when a reader could break.
const FormatVersion = 1

// Report is the review of one plan.
type Report struct {
	FormatVersion int `json:"format_version"`
	// Blocked counts the entries of Destroys that no pattern allows. The gate passes at zero.
	Blocked  int          `json:"blocked"`
	Destroys []Change     `json:"destroys"`
	Renames  []Rename     `json:"renames"`
	Changes  []Change     `json:"changes"` // Those that destroy nothing.
	Drift    []Drift      `json:"drift"`
	Actions  []Invocation `json:"actions"`
	Outputs  []string     `json:"outputs"`
	// UnusedAllows lists the patterns that match no entry of Destroys.
	UnusedAllows []string `json:"unused_allows"`
	Warnings     []string `json:"warnings"`
}

// Action is what happens to an object. Being moved or imported is apart from it, so that
// neither can hide a replacement.
type Action string

// The actions. Only Destroy and Replace delete an object.
const (
	Destroy         Action = "destroy"
	Replace         Action = "replace"
	Create          Action = "create"
	Update          Action = "update"
	Read            Action = "read"
	Forget          Action = "forget"
	ForgetAndCreate Action = "forget_and_create"
	None            Action = "none"
)

// Order says which half of a replacement comes first.
type Order string

// The orders of a replacement.
const (
	DestroyFirst Order = "destroy_first"
	CreateFirst  Order = "create_first"
)

// Change is what the plan does with one object.
type Change struct {
	Address   string `json:"address"`
	Action    Action `json:"action"`
	Order     Order  `json:"order,omitempty"`
	Allowed   bool   `json:"allowed,omitempty"`
	MovedFrom string `json:"moved_from,omitempty"`
	Imported  bool   `json:"imported,omitempty"`
	Deposed   string `json:"deposed,omitempty"`
	Deferred  bool   `json:"deferred,omitempty"`
	// Reason is the plan's own action_reason, and Explanation is the same for people.
	Reason      string       `json:"reason,omitempty"`
	Explanation string       `json:"explanation,omitempty"`
	ForcedBy    []Difference `json:"forced_by,omitempty"`
	// Attributes names what an update changes.
	Attributes []string `json:"attributes,omitempty"`
	// SameName is the name that the old and the new object hold at the same time.
	SameName     string   `json:"same_name,omitempty"`
	Provisioners []string `json:"provisioners,omitempty"`
	// RenamedTo is set on a destroy that has an entry in Renames. AmbiguousRename is set on one
	// that matches a create, where either of the two has another match as well.
	RenamedTo       string `json:"renamed_to,omitempty"`
	AmbiguousRename bool   `json:"ambiguous_rename,omitempty"`
}

// Difference is a value that forces a replacement. Before and After are for display: masked
// and shortened.
type Difference struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Rename is a destroy and a create that a moved block would turn into one move.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Drift is something that has already happened, outside Terraform.
type Drift struct {
	Address    string   `json:"address"`
	Deleted    bool     `json:"deleted,omitempty"`
	Attributes []string `json:"attributes,omitempty"`
}

// Invocation is a provider's action that apply will run. With no trigger, -invoke asked for it.
type Invocation struct {
	Address     string `json:"address"`
	TriggeredBy string `json:"triggered_by,omitempty"`
	Event       string `json:"event,omitempty"`
}
