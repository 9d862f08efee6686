package items

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/schema"
)

// meet handles an object that has the name which a create wants: an error, or an adoption if the
// user asked for one. Any failure returns no state, because Terraform would destroy a tainted object.
// If the object has vanished meanwhile, the error is errAbsent.
//
// Adoption is opt-in because the create half of a create_before_destroy looks exactly like a first
// create. By default it would take the old object, which Terraform then destroys.
func (n *creation) meet(ctx context.Context, existing *remote) (Result, error) {
	key := n.importID(existing.address)
	var result Result
	err := n.taken(n.planned, existing)
	if schema.True(schema.Get(n.config, AttrAdopt)) && n.written.get(key) < created {
		// A delete of this very object may be under way, if its block was renamed.
		defer n.lock("object " + key)()
		if existing, err = n.fetchAt(ctx, existing.address); err == nil && existing == nil {
			return result, errAbsent
		} else if err == nil {
			result, err = n.adopt(ctx, existing)
		}
	}
	if err != nil {
		return n.nothing(err)
	}
	return result, nil
}

// adopt does what an import and then an update would.
func (n *creation) adopt(ctx context.Context, existing *remote) (Result, error) {
	prior, err := n.imported(existing)
	if err != nil {
		return Result{}, err
	}
	plan, err := n.Resource.Plan(prior.State, n.config, schema.Memory{Imported: true})
	if err != nil || len(plan.Replace) > 0 {
		return Result{}, errors.Join(err, n.unadoptable(existing, plan.Replace))
	}
	if n.Resource.NeedsWrite(prior.State, plan.State) || n.Resource.HasWriteOnly(n.config) {
		u := &update{Collection: n.Collection, prior: prior, planned: plan.State, config: n.config, allSecrets: true}
		if existing, err = u.run(ctx); err != nil {
			return Result{}, &schema.Problem{
				Summary: fmt.Sprintf("Could not adopt the %s", n.Name),
				Cause:   err,
				Detail:  "Updating it to match has failed. It still exists, and is not in the state.",
			}
		}
	}
	planned, err := n.withAddress(n.Resource, n.planned, existing.address)
	if err != nil {
		return Result{}, err
	}
	n.record(existing.address, adopted)
	result := n.settle(planned, existing, schema.Memory{Imported: true})
	result.Warnings = append(result.Warnings, &schema.Problem{
		Path:    schema.PathTo(AttrAdopt),
		Summary: fmt.Sprintf("An existing %s was adopted", n.Name),
		Detail: fmt.Sprintf("It has the id %q, and now matches this configuration. From here on Terraform manages it, "+
			"and a destroy deletes it. You can remove %s.", n.id(existing.address), AttrAdopt),
	})
	return result, nil
}

func (k *Kind) unadoptable(existing *remote, differing []*tftypes.AttributePath) error {
	var names []string
	for _, path := range differing {
		if name, ok := path.NextStep().(tftypes.AttributeName); ok {
			names = append(names, string(name))
		}
	}
	return &schema.Problem{
		Path:    schema.PathTo(AttrAdopt),
		Summary: fmt.Sprintf("The existing %s cannot be adopted", k.Name),
		Detail: fmt.Sprintf("It has the id %q, and differs in %s, which no update can change. It has not been touched.\n\n"+
			"Make the configuration match it, or choose another %s.", k.id(existing.address), strings.Join(names, " and "), k.Unique),
	}
}
