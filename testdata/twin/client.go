package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
)

type item struct {
	ID                 string            `json:"id,omitempty"`
	Name               string            `json:"name"`
	Description        *string           `json:"description,omitempty"`
	Tags               *string           `json:"tags,omitempty"`
	ParentID           *string           `json:"parent_id,omitempty"`
	Links              map[string]string `json:"links,omitempty"`
	StartupScript      *string           `json:"startup_script,omitempty"`
	DeletionProtection *bool             `json:"deletion_protection,omitempty"`
	CreatedAt          string            `json:"created_at,omitempty"`
	UpdatedAt          string            `json:"updated_at,omitempty"`
	Revision           int64             `json:"revision,omitempty"`
}

var errGone = errors.New("no such item")

// client keeps a connection for each of Terraform's workers, as the provider's own does.
var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

func call(ctx context.Context, method, id string, sent item) (got item, err error) {
	address := os.Getenv("CUSTOM_API_URL") + "/items"
	if id != "" {
		address += "/" + url.PathEscape(id)
	}
	var body []byte
	if method == http.MethodPost || method == http.MethodPut {
		if body, err = json.Marshal(sent); err != nil {
			return got, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return got, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return got, err
	}
	reply, err := io.ReadAll(response.Body)
	switch err = errors.Join(err, response.Body.Close()); {
	case err != nil, response.StatusCode == http.StatusNoContent:
		return got, err
	case response.StatusCode == http.StatusNotFound:
		return got, errGone
	case response.StatusCode >= http.StatusMultipleChoices:
		return got, fmt.Errorf("%s: %s", response.Status, reply)
	}
	err = json.Unmarshal(reply, &got)
	return got, err
}
