package items

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/schema"
)

// Object is what Terraform stores of one object.
type Object struct {
	State   tftypes.Value
	Private Private
}

// Result is what an operation leaves. It counts beside an error too: Terraform saves a state that
// comes with an error, and marks it tainted if the operation was a create.
type Result struct {
	Object
	Warnings []*schema.Problem
}

// Private is the private data that Terraform keeps beside a state. Its JSON is a released format.
// It holds no attribute's value, since Terraform does not say which of those are sensitive.
type Private struct {
	schema.Memory
	// Created is the Unix time of the create.
	Created int64 `json:"created,omitempty"`
	// Unchecked says that a create with an unknown outcome was sent without looking the name up
	// first, so an object of that name may be somebody else's.
	Unchecked bool `json:"unchecked,omitempty"`
	// Refusal passes from the first plan of a replacement to the second, and is never stored.
	Refusal Refusal `json:"refusal,omitempty"`
}

const privateVersion = 1

type versionedPrivate struct {
	Version int `json:"version"`
	Private
}

// DecodePrivate reads private data. There may be none.
func DecodePrivate(data []byte) (Private, error) {
	var stored versionedPrivate
	if len(data) == 0 {
		return stored.Private, nil
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		return Private{}, fmt.Errorf("the private data in the state is damaged: %w", err)
	}
	if stored.Version > privateVersion {
		return Private{}, &schema.Problem{
			Summary: "The state was written by a newer provider",
			Detail:  fmt.Sprintf("Its private data has version %d, and this provider reads up to %d. Upgrade the provider.", stored.Version, privateVersion),
		}
	}
	return stored.Private, nil
}

// Encode returns the private data, or nil if there is nothing to remember.
func (p Private) Encode() ([]byte, error) {
	if len(p.Forms) == 0 && !p.Imported && !p.Unwritten && p.Created == 0 && !p.Unchecked && p.Refusal == "" {
		return nil, nil
	}
	return json.Marshal(versionedPrivate{privateVersion, p})
}

// justCreated reports that a replica of the API may not have heard of the object yet.
func (p Private) justCreated() bool { return time.Since(time.Unix(p.Created, 0)) < time.Minute }

// pending reports whether a state stands for a create whose outcome is unknown.
func pending(state tftypes.Value) bool { return schema.Get(state, AttrID).IsNull() }
