package localapi

import (
	"fmt"
	"net/http"
	"strings"
)

// problem is a refusal, in the shape of RFC 9457. Its type is always the default, about:blank.
type problem struct {
	Title  string       `json:"title"`
	Status int          `json:"status"`
	Detail string       `json:"detail"`
	Errors []fieldError `json:"errors,omitempty"`
}

// fieldError says what is wrong with the part of a body at a JSON Pointer.
type fieldError struct {
	Pointer string `json:"pointer"`
	Detail  string `json:"detail"`
}

func (p *problem) Error() string { return p.Detail }

func refuse(status int, format string, args ...any) *problem {
	return &problem{Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// fieldErrors collects all the mistakes in one body, so that one reply reports them.
type fieldErrors []fieldError

func (e *fieldErrors) add(field, format string, args ...any) {
	*e = append(*e, fieldError{
		Pointer: "/" + pointerEscaper.Replace(field),
		Detail:  fmt.Sprintf("%q ", field) + fmt.Sprintf(format, args...),
	})
}

// err is a 422 problem, or nil when nothing was added.
func (e fieldErrors) err() error {
	if len(e) == 0 {
		return nil
	}
	details := make([]string, len(e))
	for i, mistake := range e {
		details[i] = mistake.Detail
	}
	p := refuse(http.StatusUnprocessableEntity, "%s", strings.Join(details, "; "))
	p.Errors = e
	return p
}

func badField(field, format string, args ...any) error {
	var errs fieldErrors
	errs.add(field, format, args...)
	return errs.err()
}
