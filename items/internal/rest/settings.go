package rest

import (
	"context"

	"terraform-provider-custom/items/internal/store"
	"terraform-provider-custom/schema"
)

// settings is the Store for an object that always exists. Its create is an update.
type settings struct{ *collection }

func (s *settings) Create(ctx context.Context, w store.Write) (store.Receipt, error) {
	k, address := s.kind, s.kind.AddressOf(w.Planned)
	stub, err := k.Stub(address)
	if err != nil {
		return store.Receipt{}, err
	}
	w.Prior, w.AllSecrets = stub, true
	if w.Current != nil {
		imported := k.Resource.Refresh(stub, w.Current.Value, schema.AfterImport)
		// Planned as an update, it keeps the values that the configuration leaves to the API. An error is
		// only about a replacement, and there is none.
		plan, _ := k.Resource.Plan(imported, w.Config, schema.AfterImport)
		w.Prior, w.Planned = imported, plan.State
		w.Revision = schema.Text(schema.Get(w.Current.Value, k.Revision))
	}
	receipt, err := s.Update(ctx, w)
	receipt.Address = address
	return receipt, err
}
