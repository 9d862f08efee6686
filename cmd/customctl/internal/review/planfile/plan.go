// Package planfile reads a plan, as JSON or through the CLI that saved it, and refuses whatever is
// not a plan that succeeded. It does not know what the changes mean or how they are shown.
package planfile

import (
	tfjson "github.com/hashicorp/terraform-json"
)

// Plan is the part of `terraform show -json` that a review needs. It stands in for tfjson.Plan,
// which lacks "errored" and decodes two further copies of every object. Numbers are json.Number.
type Plan struct {
	Changes       []tfjson.ResourceChange         `json:"resource_changes"`
	Deferred      []tfjson.DeferredResourceChange `json:"deferred_changes"`
	Drift         []tfjson.ResourceChange         `json:"resource_drift"`
	Actions       []tfjson.ActionInvocation       `json:"action_invocations"`
	Outputs       map[string]tfjson.Change        `json:"output_changes"`
	Variables     map[string]tfjson.PlanVariable  `json:"variables"`
	Complete      *bool                           `json:"complete"`
	Errored       *bool                           `json:"errored"` // Absent in Terraform 1.5.
	Checks        []check                         `json:"checks"`
	Configuration struct {
		Root Module `json:"root_module"`
	} `json:"configuration"`
	PriorState struct {
		Values struct {
			Root stateModule `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
}

// Module is the configuration of one module.
type Module struct {
	Resources []Block `json:"resources"`
	Calls     map[string]struct {
		Module Module `json:"module"`
	} `json:"module_calls"`
	Variables map[string]struct {
		Sensitive bool `json:"sensitive"`
	} `json:"variables"`
}

// Block is a resource or data block. Its address is relative to its module.
type Block struct {
	Address      string `json:"address"`
	Provisioners []struct {
		Type string `json:"type"`
	} `json:"provisioners"`
}

type resource struct {
	Address string              `json:"address"`
	Mode    tfjson.ResourceMode `json:"mode"`
}

type stateModule struct {
	Resources []resource    `json:"resources"`
	Children  []stateModule `json:"child_modules"`
}

type check struct {
	Address struct {
		Kind tfjson.CheckKind `json:"kind"`
	} `json:"address"`
	Status tfjson.CheckStatus `json:"status"`
}
