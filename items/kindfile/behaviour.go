package kindfile

import (
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-custom/items"
)

func (k *kind) decodeList() *items.List {
	b := k.list
	if !b.present {
		return nil
	}
	list := &items.List{
		Path:        b.path("path"),
		Items:       b.field("items"),
		OmitsEmpty:  b.flag("omits_empty"),
		Envelope:    b.field("envelope"),
		Filter:      b.word("filter"),
		FilterValue: items.Template(b.word("filter_value")),
		Whole:       b.flag("whole"),
		PageParam:   b.word("page_param"),
		ZeroBased:   b.integer("first_page", 0, 1) == 0 && b.has("first_page"),
		OffsetParam: b.word("offset_param"),
		CursorParam: b.word("cursor_param"),
		CursorField: b.field("cursor_field"),
		LimitParam:  b.word("limit_param"),
		Limit:       b.integer("limit", 1, math.MaxInt32),
	}
	b.checkPaging()
	if list.OmitsEmpty {
		b.needs("omits_empty", "items", "the field that an empty page leaves out")
	}
	if b.has("filter") && k.lacks("unique") {
		b.reject("filter", "selects by the unique attribute, and the kind has none", "Add unique to the kind, or take filter out.")
	}
	b.needs("filter_value", "filter", "the query parameter that takes it")
	if unique := k.word("unique"); b.has("filter_value") && unique != "" && !slices.Contains(list.FilterValue.Placeholders(), unique) {
		b.reject("filter_value", fmt.Sprintf("has no {%s}", unique), fmt.Sprintf(`Write where the value goes, as in "eq.{%s}".`, unique))
	}
	return list
}

func (b *block) checkPaging() {
	ways := slices.DeleteFunc([]string{"page_param", "offset_param", "cursor_param"}, func(option string) bool { return !b.has(option) })
	if b.has("cursor_field") && b.lacks("cursor_param") { // the field holds a link
		ways = append(ways, "cursor_field")
	}
	for i := 1; i < len(ways); i++ {
		b.reject(ways[i], "cannot go with "+ways[0], "A list is paged in one way: keep one of them.")
	}
	b.needs("first_page", "page_param", "the query parameter that takes the page's number")
	b.needs("cursor_param", "cursor_field", "the field of a reply that holds the next cursor")
	b.needs("cursor_field", "items", "the field beside it that holds the array")
	b.needs("limit_param", "limit", "the size of a page")
	b.needs("limit", "limit_param", "the query parameter that takes it")
	optionOf := map[string]string{}
	for _, option := range []string{"page_param", "offset_param", "cursor_param", "limit_param", "filter"} {
		parameter := b.text(option)
		if other := optionOf[parameter]; other != "" && parameter != "" {
			b.reject(option, "names the same query parameter as "+other, "Correct one of them.")
		}
		optionOf[parameter] = option
	}
}

func (k *kind) decodeGone() *items.Gone {
	b := k.gone
	if !b.present {
		return nil
	}
	gone := &items.Gone{Statuses: b.statuses(), Field: b.field("field")}
	if values := b.scalars("value"); len(values) > 1 {
		b.reject("value", "is a list", "Write one string, number or bool.")
	} else if len(values) == 1 {
		gone.Value = values[0]
	}
	if b.lacks("field") && b.lacks("value") {
		b.require("status", "Add status, or field and value, or take the block out: 404 and 410 always count.")
	}
	b.needs("field", "value", "what the field holds once the object is gone")
	b.needs("value", "field", "where a reply holds it")
	for _, status := range gone.Statuses {
		switch {
		case (status == http.StatusUnauthorized || status == http.StatusForbidden) && !k.list.present && !k.unclear["list"]:
			b.reject("status", fmt.Sprintf("%d needs a list block", status),
				"Bad credentials get the same answer, so it counts only when the list answers and lacks the object. Add a list block.")
		case status == http.StatusOK && b.lacks("field") && b.lacks("value"):
			b.reject("status", "200 would make every object gone", "Add field and value, which tell a deleted object from the others.")
		}
	}
	return gone
}

func (b *block) statuses() []int {
	var statuses []int
	for _, v := range b.several("status") {
		status, ok := 0, v.Type() == cty.Number
		if ok {
			status, ok = wholeWithin(v.AsBigFloat(), 200, 599)
		}
		if !ok {
			b.reject("status", "is no HTTP status", "Write a number from 200 to 599, without quotes, or a list of them.")
			return nil
		}
		statuses = append(statuses, status)
	}
	return statuses
}

func (k *kind) decodeWait() *items.Wait {
	b := k.wait
	if !b.present {
		return nil
	}
	wait := &items.Wait{
		Path:       b.path("path"),
		Field:      b.field("field"),
		Ready:      b.scalars("ready"),
		Failed:     b.scalars("failed"),
		ErrorField: b.field("error_field"),
		IDField:    b.field("id_field"),
	}
	if b.text("task_field") != "" {
		wait.TaskField = b.field("task_field")
	}
	b.require("field", `Add the field that shows the progress, as in field = "status".`)
	b.require("ready", `Add what the field holds once the write is done, as in ready = ["active"].`)
	b.needs("path", "task_field", `the field of a write's reply that fills {task}, or "" for its Location header`)
	b.needs("task_field", "path", `the task's own, as in "/tasks/{task}"`)
	b.needs("id_field", "path", "that of the task which holds the id")
	b.needs("error_field", "failed", "what the field holds after a failure")
	if b.has("path") && !slices.Contains(wait.Path.Placeholders(), items.PlaceholderTask) {
		b.reject("path", "has no {task}", `Write the task's path, as in "/tasks/{task}". To poll the object itself, take path and task_field out.`)
	}
	if i := slices.IndexFunc(wait.Failed, func(value string) bool { return slices.Contains(wait.Ready, value) }); i >= 0 {
		b.reject("failed", fmt.Sprintf("has %q, and so has ready", wait.Failed[i]), "Take it out of one of them.")
	}
	return wait
}
