package hook

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/items"
)

// Runner is Through for a client.
type Runner struct{ Client *apiclient.Client }

// Create is Through.Create.
func (r Runner) Create(ctx context.Context, planned, config tftypes.Value) (items.Result, error) {
	return Through{r.Client}.Create(ctx, planned, config)
}

// Update is Through.Update.
func (r Runner) Update(ctx context.Context, prior items.Object, planned, config tftypes.Value) (items.Result, error) {
	return Through{r.Client}.Update(ctx, prior, planned, config)
}

// Delete is Through.Delete.
func (r Runner) Delete(ctx context.Context, prior items.Object) (items.Result, error) {
	return Through{r.Client}.Delete(ctx, prior)
}
