package items

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// errNoLookup says that an object cannot be found without its id: the kind has no unique attribute
// and no list, or this server has no list.
var errNoLookup = errors.New("this API has no list that the provider can read, to look it up in")

// find looks for the object that a plan or state describes without an id: at the address that the
// client chose, or by its name. It is nil if there is none.
func (c *Collection) find(ctx context.Context, held tftypes.Value) (*remote, error) {
	return c.findAmong(ctx, held, c.listNamed)
}

// candidates gives the addresses at which an object of some name may be.
type candidates func(ctx context.Context, scope Address, name string) ([]Address, error)

func (c *Collection) findAmong(ctx context.Context, held tftypes.Value, named candidates) (*remote, error) {
	scope, name := c.addressOf(held), schema.Text(schema.Get(held, c.Unique))
	byName := c.List != nil && name != "" && !slices.Contains(c.Identity, c.Unique)
	if !c.serverAddressed() && c.located(scope) {
		if found, err := c.fetchAt(ctx, scope); found != nil || err != nil || !byName {
			return found, err
		}
	} else if c.List == nil || name == "" {
		return nil, errNoLookup
	}

	addresses, err := named(ctx, scope, name)
	if err != nil {
		return nil, c.listFailure(err)
	}
	var matches []*remote
	for _, address := range addresses {
		if c.elsewhere(address, scope) {
			continue
		}
		// A list can lag behind a delete or a rename, so a read has the last word.
		found, err := c.fetchAt(ctx, address)
		if err != nil {
			return nil, err
		}
		if found != nil && c.nameIn(found.fields) == c.nameKey(name) {
			matches = append(matches, found)
		}
	}
	return c.onlyMatch(name, matches)
}

// elsewhere reports whether an object is under another parent, where its name is no rival.
func (k *Kind) elsewhere(address, scope Address) bool {
	return slices.ContainsFunc(k.Create.Path.Placeholders(), func(name string) bool {
		return scope[name] != "" && !strings.EqualFold(address[name], scope[name])
	})
}

func (k *Kind) onlyMatch(name string, matches []*remote) (*remote, error) {
	switch len(matches) {
	case 0:
		return nil, nil
	case 1:
		return matches[0], nil
	}
	var ids []string
	for _, match := range matches[:min(len(matches), 10)] {
		ids = append(ids, fmt.Sprintf("%q", k.importID(match.address)))
	}
	return nil, &schema.Problem{
		Path:    schema.PathTo(k.Unique),
		Summary: fmt.Sprintf("More than one %s is %s", k.Name, k.called(name)),
		Detail:  fmt.Sprintf("Among them are the ids %s. Use or import the right one by its id, or rename or delete the others.", strings.Join(ids, ", ")),
	}
}

// listFailure recognises a server that has no list, for a kind that allows that.
func (c *Collection) listFailure(err error) error {
	_, notAList := errors.AsType[*apiclient.ReplyError](err)
	_, tooLarge := errors.AsType[*apiclient.LimitError](err)
	_, redirected := errors.AsType[*apiclient.RedirectError](err)
	noRoute := slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, apiclient.StatusOf(err))
	if c.Partial && (noRoute || redirected || notAList && !tooLarge) {
		return fmt.Errorf("%w (%w)", errNoLookup, err)
	}
	return err
}

// lookUpFirst is find for the check before a create.
//
// A server that was written without a list may answer a request for one with anything: a crash, a
// 403, a 422. If that outlasts the retries the run does without, which is safe, because a create
// that was not checked is never sent twice. An adoption has no meaning without the look-up.
func (c *Collection) lookUpFirst(ctx context.Context, planned tftypes.Value) (*remote, error) {
	optional := c.Partial && !schema.True(schema.Get(planned, AttrAdopt))
	if optional && c.listBroken.Load() {
		return nil, errNoLookup
	}
	return c.findAmong(ctx, planned, func(ctx context.Context, scope Address, name string) ([]Address, error) {
		addresses, err := c.knownNamed(ctx, scope, name)
		if err == nil {
			c.listWorks.Store(true)
		} else if optional && !c.listWorks.Load() && brokenRoute(err) {
			tflog.Warn(ctx, "The list fails, so names are not looked up before a create", map[string]any{"error": err.Error()})
			c.listBroken.Store(true)
			return nil, errNoLookup
		}
		return addresses, err
	})
}

// brokenRoute tells a server that fails on this one path from one that is down, busy or closed to us.
func brokenRoute(err error) bool {
	statuses := []int{http.StatusForbidden, http.StatusUnprocessableEntity, http.StatusInternalServerError}
	network, ok := errors.AsType[*apiclient.NetworkError](err)
	return ok && network.Dropped || slices.Contains(statuses, apiclient.StatusOf(err))
}

// nameKey is the form in which names are compared. If the API rewrites them, case and spaces are
// the best guess at how.
func (k *Kind) nameKey(name string) string {
	if name = norm.NFC.String(name); k.Resource.Attribute(k.Unique).Normalized {
		return strings.ToLower(strings.TrimSpace(name))
	}
	return name
}

func (k *Kind) nameIn(fields map[string]any) string {
	return k.nameKey(k.Resource.Attribute(k.Unique).ReadField.Text(fields))
}

// listNamed asks the API now. A filter may match loosely or not at all, so each entry is checked.
func (c *Collection) listNamed(ctx context.Context, scope Address, name string) ([]Address, error) {
	var addresses []Address
	for listed, err := range c.entries(ctx, scope, name) {
		if err != nil {
			return nil, err
		}
		if c.nameIn(listed.fields) == c.nameKey(name) {
			addresses = append(addresses, listed.address)
		}
	}
	return addresses, nil
}

// nameIndex has the names in one list: those that this run has given, which a list may lag behind,
// and the others too if looking one up means listing them all.
type nameIndex struct {
	mu        sync.Mutex
	listed    bool
	addresses map[string][]Address
}

func (c *Collection) nameIndex(scope Address) *nameIndex {
	path, _ := scope.fill(c.List.Path) // if it cannot be filled, the listing will say so
	return c.names.obtain(path, func() *nameIndex { return &nameIndex{addresses: map[string][]Address{}} })
}

// knownNamed is listNamed for the check before a create, which many creates can share.
func (c *Collection) knownNamed(ctx context.Context, scope Address, name string) ([]Address, error) {
	var addresses []Address
	if c.List.Filter != "" {
		var err error
		if addresses, err = c.listNamed(ctx, scope, name); err != nil {
			return nil, err
		}
	}
	index := c.nameIndex(scope)
	index.mu.Lock()
	defer index.mu.Unlock()
	if c.List.Filter == "" && !index.listed {
		for listed, err := range c.entries(ctx, scope.only(append(c.List.Path.Placeholders(), c.Identity...)), "") {
			if err != nil {
				return nil, err
			}
			key := c.nameIn(listed.fields)
			index.addresses[key] = append(index.addresses[key], listed.address)
		}
		index.listed = true
	}
	addresses = append(addresses, index.addresses[c.nameKey(name)]...)
	slices.SortFunc(addresses, func(a, b Address) int { return strings.Compare(c.importID(a), c.importID(b)) })
	return slices.CompactFunc(addresses, func(a, b Address) bool { return c.importID(a) == c.importID(b) }), nil
}

// noteName tells later creates of this run that a state's name is taken.
func (c *Collection) noteName(state tftypes.Value) {
	name := schema.Text(schema.Get(state, c.Unique))
	if c.List == nil || name == "" {
		return
	}
	address := c.addressOf(state)
	index := c.nameIndex(address)
	index.mu.Lock()
	defer index.mu.Unlock()
	index.addresses[c.nameKey(name)] = append(index.addresses[c.nameKey(name)], address)
}
