package apiclient

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// pageSigns is what a reply says of further pages, in the words that APIs commonly use.
type pageSigns struct {
	// more, next and count name the field of each sign, and are "" without one.
	more, next, count string
	// link is the value at next, if that is a URL. last says that a field like has_more is false.
	link string
	last bool
	// total is the number of all entries, if the API counted them.
	total   int
	counted bool
	// page is the number of the reply's page.
	page int
}

// promise names a field which says that there are more entries than those seen, if there is one.
func (s pageSigns) promise(seen int) string {
	switch {
	case s.more != "":
		return s.more
	case s.last:
		return ""
	case s.counted && s.total > seen:
		return s.count
	case s.counted && s.link == "" && s.count != "count": // "count" may be that of this page alone
		return ""
	}
	return s.next
}

// These are in lower case, without the punctuation that APIs put between words.
var (
	moreWords  = []string{"more", "hasmore", "hasnext", "hasnextpage", "istruncated", "truncated"}
	totalWords = []string{"count", "total", "totalcount", "totalelements", "totalitems", "totalresults", "totalsize", "odatacount"}
	// pageCountWords name the number of all pages.
	pageCountWords = []string{"lastpage", "numpages", "pages", "totalpages"}
	nextWords      = []string{
		"next", "nexturl", "nextlink", "nextpage", "nextpageurl", "nextpagelink", "odatanextlink",
		"nextcursor", "nexttoken", "nextpagetoken", "nextmarker", "nextoffset", "continuationtoken", "continue",
	}
	// pagingWords name the objects in which those may stand, besides the reply and the array's own object.
	pagingWords = []string{"links", "meta", "metadata", "page", "pageinfo", "pages", "pagination", "paging", "responsemetadata", "resultinfo"}
	punctuation = strings.NewReplacer("_", "", "-", "", "@", "", ".", "")
)

// HasNextPage reports whether the first reply for a list says that it is not all of it.
func (p Paging) HasNextPage(reply *Response, document any) bool {
	signs := p.signsIn(reply, document, 1)
	return nextLink(reply.Header) != "" || signs.more != "" || signs.link != "" && !signs.last
}

// signsIn reads a page, whose number counts from 1.
func (p Paging) signsIn(reply *Response, document any, page int) pageSigns {
	signs := pageSigns{page: page}
	for _, header := range []string{"X-Total", "X-Total-Count"} {
		if total, err := strconv.Atoi(reply.Header.Get(header)); err == nil {
			signs.count, signs.total, signs.counted = header, total, true
		}
	}
	object, _ := document.(map[string]any)
	if signs.collect(object, p.Items.String()+"/"); p.InObject && signs.more == "" && !strings.Contains(signs.link, "?") {
		signs = pageSigns{}
	}
	if !given(p.More) {
		return signs
	}
	switch _, present := p.More.Get(document); {
	case !present:
	case slices.Contains([]string{"", "false", "0", "no"}, strings.ToLower(p.More.Text(document))):
		signs.more = ""
	default:
		signs.more = p.More.String()
	}
	return signs
}

func (s *pageSigns) collect(object map[string]any, arrayPath string) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		word, value := punctuation.Replace(strings.ToLower(key)), object[key]
		inner, isObject := value.(map[string]any)
		number, _ := value.(json.Number)
		switch {
		case slices.Contains(moreWords, word) && value == true:
			s.more = key
		case slices.Contains(moreWords, word) && value == false:
			s.last = true
		case slices.Contains(nextWords, word):
			s.noteNext(key, value)
		case slices.Contains(totalWords, word) && number != "":
			if total, err := strconv.Atoi(number.String()); err == nil && (!s.counted || total >= s.total) {
				s.count, s.total, s.counted = key, total, true
			}
		case slices.Contains(pageCountWords, word) && number != "":
			if pages, err := strconv.Atoi(number.String()); err == nil && pages > s.page {
				s.next = key
			}
		case isObject && (slices.Contains(pagingWords, word) || strings.Contains(arrayPath, "/"+key+"/")):
			s.collect(inner, arrayPath)
		}
	}
}

func (s *pageSigns) noteNext(key string, value any) {
	if link, ok := value.(map[string]any); ok {
		s.noteNext(key, link["href"])
		s.noteNext(key, link["url"])
	}
	text, _ := value.(string)
	if number, ok := value.(json.Number); text != "" || ok && number != "0" && number != "-1" {
		s.next = key
	}
	if isURL(text) || strings.HasPrefix(text, "?") || strings.HasPrefix(text, "/") && strings.Contains(text, "?") {
		s.link = text
	}
}
