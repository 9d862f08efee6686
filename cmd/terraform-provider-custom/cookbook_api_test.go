package main_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

type jsonObject = map[string]any

// cookbookAPI has one collection for each recipe. Each is plain REST, but for that recipe's habit.
type cookbookAPI struct {
	mu       sync.Mutex
	objects  map[string]jsonObject
	lastID   map[string]int
	received []string
	writes   atomic.Int64
	wasBusy  bool
}

func newCookbookAPI() *cookbookAPI {
	return &cookbookAPI{lastID: map[string]int{"coupons": 2}, objects: map[string]jsonObject{
		"/zones/example":  {"records": []any{}},
		"/firewalls/edge": {"owner": "ops", "rules": []any{jsonObject{"name": "ssh"}}},
		"/settings/theme": {"color": "grey", "font": "serif"},
		"/groups/ops":     {"users": []any{"bob"}},
		"/coupons/1":      {"id": 1, "name": "winter"},
		"/coupons/2":      {"id": 2, "name": "summer"},
	}}
}

func (api *cookbookAPI) contents() string {
	api.mu.Lock()
	defer api.mu.Unlock()
	text, _ := json.Marshal(api.objects)
	return string(text)
}

// cookbookCall is a request, with its body as text and as an object.
type cookbookCall struct {
	*http.Request
	collection, at, text string
	body                 jsonObject
}

func (api *cookbookAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	api.mu.Lock()
	defer api.mu.Unlock()
	text, _ := io.ReadAll(r.Body)
	api.received = append(api.received, strings.TrimSpace(fmt.Sprintf("%s %s  %s", r.Method, r.RequestURI, text)))
	if r.Method != http.MethodGet && r.URL.Path != "/kv/get" {
		api.writes.Add(1)
	}
	c := cookbookCall{r, strings.Split(r.URL.Path, "/")[1], strings.TrimSuffix(r.URL.Path, "/"), string(text), jsonObject{}}
	switch r.Header.Get("Content-Type") {
	case "application/json":
		_ = json.Unmarshal(text, &c.body) // a bad one stores nothing, which the next plan shows
	case "text/plain":
		c.body = jsonObject{"title": r.URL.Query().Get("title"), "text": c.text}
	case "application/x-www-form-urlencoded":
		form, _ := url.ParseQuery(c.text)
		for name := range form {
			c.body[name] = form.Get(name)
		}
	case "application/json-patch+json":
		var operations []struct{ Path, Value string }
		_ = json.Unmarshal(text, &operations)
		for _, operation := range operations {
			c.body[path.Base(operation.Path)] = operation.Value
		}
	}
	status, reply := api.answer(c)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("ETag", api.tag(c))
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply)
}

func (api *cookbookAPI) tag(c cookbookCall) string {
	return fmt.Sprintf("%q", fmt.Sprint(api.objects[c.at]["color"]))
}

func (api *cookbookAPI) answer(c cookbookCall) (status int, reply any) {
	stored, writes := api.objects[c.at], c.Method != http.MethodGet
	switch route := c.Method + " " + c.collection; {
	case c.collection == "kv":
		return http.StatusOK, api.keyValue(c)
	case route == "PATCH zones":
		change := c.body["changes"].([]any)[0].(jsonObject)
		if stored["records"] = []any{}; change["action"] == "set" {
			stored["records"] = []any{jsonObject{"name": change["name"], "color": change["color"]}}
		}
		return http.StatusNoContent, nil
	case c.collection == "groups" && writes:
		group, user := api.objects[path.Dir(c.at)], c.body["users"].([]any)[0]
		if group["users"] = slices.DeleteFunc(group["users"].([]any), func(u any) bool { return u == user }); c.Method == http.MethodPost {
			group["users"] = append(group["users"].([]any), user)
		}
		return http.StatusOK, group
	case route == "POST volumes" && !api.wasBusy:
		api.wasBusy = true
		return http.StatusConflict, jsonObject{"code": "busy"}
	case c.collection == "pages" && writes && stored != nil && c.Header.Get("If-Match") != api.tag(c):
		return http.StatusPreconditionRequired, nil
	case route == "PUT templates":
		delete(api.objects, c.at)
		return http.StatusOK, api.add(c)
	case route == "PUT servers":
		c.body["image"] = stored["image"]
	case route == "DELETE accounts", route == "PUT tokens", route == "GET tokens" && c.at != "/tokens", route == "POST buckets":
		return http.StatusMethodNotAllowed, nil
	case route == "GET coupons" && c.at == "/coupons":
		rest := api.list(c, c.URL.Query().Get("starting_after"))
		return http.StatusOK, jsonObject{"data": rest[:min(len(rest), 1)], "has_more": len(rest) > 1}
	case c.collection == "coupons" && stored == nil && c.at != "/coupons":
		return http.StatusBadRequest, jsonObject{"error": "No such coupon"}
	}
	return api.plain(c, stored)
}

func (api *cookbookAPI) plain(c cookbookCall, stored jsonObject) (status int, reply any) {
	switch isCollection := c.at == "/"+c.collection; {
	case isCollection && c.Method == http.MethodPost:
		return http.StatusCreated, api.add(c)
	case isCollection:
		return http.StatusOK, api.list(c, "")
	case c.Method == http.MethodPut && (stored != nil || c.collection == "buckets"):
		for _, key := range []string{"id", "url"} {
			if stored[key] != nil {
				c.body[key] = stored[key]
			}
		}
		api.objects[c.at] = c.body
		return http.StatusOK, c.body
	case stored == nil:
		return http.StatusNotFound, jsonObject{}
	case c.Method == http.MethodDelete:
		delete(api.objects, c.at)
	}
	maps.Copy(stored, c.body)
	return http.StatusOK, stored
}

func (api *cookbookAPI) add(c cookbookCall) jsonObject {
	api.lastID[c.collection]++
	at := fmt.Sprintf("/%s/%d", c.collection, api.lastID[c.collection])
	if api.objects[at] = c.body; c.collection == "books" {
		c.body["url"] = "http://" + c.Host + at + "/"
	} else {
		c.body["id"] = api.lastID[c.collection]
	}
	return c.body
}

func (api *cookbookAPI) list(c cookbookCall, afterID string) []any {
	entries := []any{}
	for _, at := range slices.Sorted(maps.Keys(api.objects)) {
		if path.Dir(at) == c.at && path.Base(at) > afterID {
			entries = append(entries, api.objects[at])
		}
	}
	return entries
}

func (api *cookbookAPI) keyValue(c cookbookCall) jsonObject {
	at := fmt.Sprint("/kv/", c.body["key"])
	switch {
	case c.at == "/kv/put":
		api.objects[at] = c.body
	case c.at == "/kv/delete":
		delete(api.objects, at)
	case api.objects[at] != nil:
		return jsonObject{"kvs": []any{api.objects[at]}}
	}
	return jsonObject{}
}

// take removes an object behind Terraform's back, and returns it.
func (api *cookbookAPI) take(at string) jsonObject {
	api.mu.Lock()
	defer api.mu.Unlock()
	defer delete(api.objects, at)
	return api.objects[at]
}
