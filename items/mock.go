package items

import (
	"terraform-provider-custom/items/internal/kind"
	"terraform-provider-custom/items/internal/mock"
	"terraform-provider-custom/items/internal/store"
)

// MockPlace says where a mock has the objects of one type.
type MockPlace = mock.Place

// NewMockCollections starts a run in which files stand in for the API.
func NewMockCollections(placeOf func(typeName string) MockPlace) *Collections {
	return &Collections{adapt: mock.Plain, newStore: func(k *kind.Kind) store.Store {
		return mock.New(k, placeOf(k.TypeName()))
	}}
}

// restore gives a mock an object of the state that it has never had. With a real API it does nothing.
func (c *Collection) restore(prior Object) error {
	if mocked, ok := c.store.(*mock.Store); ok && !prior.State.IsNull() && !prior.Private.MockImport {
		return mocked.Restore(prior.State)
	}
	return nil
}
