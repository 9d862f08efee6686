package items

import (
	"terraform-provider-custom/items/internal/kind"
	"terraform-provider-custom/items/internal/mock"
	"terraform-provider-custom/items/internal/store"
)

// NewMockCollections starts a run in which files stand in for the API. files gives those of a type:
// the journal that keeps its objects from run to run, and a JSON array of those that it starts with.
func NewMockCollections(files func(typeName string) (journal, seed string)) *Collections {
	return &Collections{adapt: mock.Plain, newStore: func(k *kind.Kind) store.Store {
		journal, seed := files(k.TypeName())
		return mock.New(k, journal, seed)
	}}
}
