package items

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// Terraform refreshes one object at a time, and does not say how many there are. Once a run has read
// a few, list pages can answer for the rest, hundreds to a request.
//
// A page only ever confirms: it answers a read if its entry agrees with the prior state. Drift and
// absence take a single read, because a list can lag behind its objects.

const (
	// readsBeforePages is how many reads a collection gets before it is listed at all.
	readsBeforePages = 8
	// After the first pages, each further one must be earned, by a read that a page answered or by
	// many that none did. So a few objects in a huge collection do not list it all.
	freePages     = 4
	missesPerPage = 50
)

// pageCache holds the pages of one list that this run has fetched.
type pageCache struct {
	mu    sync.Mutex
	pager *apiclient.Pager
	// unread has the entries that no read has asked for yet, by import id.
	unread              map[string]map[string]any
	hits, misses, pages int
}

// confirmedByPage reports whether a list page shows the object exactly as the state has it.
func (c *Collection) confirmedByPage(ctx context.Context, prior Object) bool {
	if c.List == nil || !c.List.Whole {
		return false
	}
	address := c.addressOf(prior.State)
	key, scope := c.importID(address), address.only(c.List.Path.Placeholders())
	path, err := scope.fill(c.List.Path)
	if err != nil || c.written.get(key) != 0 { // a page may be older than our own write
		return false
	}
	cache := c.pages.obtain(path, func() *pageCache { return &pageCache{unread: map[string]map[string]any{}} })
	fields := c.takeEntry(ctx, cache, scope, key)
	if fields == nil {
		return false
	}
	listed, err := c.Resource.Decode(fields)
	return err == nil && schema.Equal(c.Resource.Refresh(prior.State, listed, prior.Private.Memory), prior.State)
}

// takeEntry fetches at most one page for a read, so pages at most double the requests. Other reads
// wait meanwhile, since that page may answer them too.
func (c *Collection) takeEntry(ctx context.Context, cache *pageCache, scope Address, key string) map[string]any {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	earned := cache.pages < freePages+cache.hits+cache.misses/missesPerPage
	if cache.unread[key] == nil && cache.misses >= readsBeforePages && earned {
		if err := c.addPage(ctx, cache, scope); err != nil {
			tflog.Debug(ctx, "The list failed, so objects are read one by one", map[string]any{"error": err.Error()})
		}
	}
	fields := cache.unread[key]
	if fields == nil {
		cache.misses++
		return nil
	}
	cache.hits++
	delete(cache.unread, key)
	return fields
}

func (c *Collection) addPage(ctx context.Context, cache *pageCache, scope Address) (err error) {
	if cache.pager == nil {
		if cache.pager, err = c.pager(scope, "", true); err != nil {
			return err
		}
	}
	if cache.pager.Done() {
		return nil
	}
	cache.pages++
	page, err := c.nextPage(ctx, cache.pager, scope)
	for _, listed := range page {
		cache.unread[c.importID(listed.address)] = listed.fields
	}
	return err
}
