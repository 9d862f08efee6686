package apiclient

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// tokenSource is oauth2's own, but for two things that it lacks: a fetch that ends with the
// caller's context, and a way to drop a token that the API refuses before its time.
type tokenSource struct {
	config   *clientcredentials.Config
	http     *http.Client
	redactor *redactor

	// turn is a lock that a worker can stop waiting for.
	turn  chan struct{}
	token *oauth2.Token
}

func newTokenSource(o OAuth2, c *Client) (*tokenSource, error) {
	tokenURL, err := parseURL("oauth2.token_url", o.TokenURL)
	if err != nil {
		return nil, err
	}
	id, secret := fromFile(o.ClientID), fromFile(o.ClientSecret)
	c.redactor.add(secret, base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(id)+":"+url.QueryEscape(secret))))
	return &tokenSource{
		config: &clientcredentials.Config{TokenURL: tokenURL.String(), ClientID: id, ClientSecret: secret, Scopes: o.Scopes},
		http: &http.Client{
			Transport:     c.transport,
			Timeout:       c.timeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		redactor: c.redactor,
		turn:     make(chan struct{}, 1),
	}, nil
}

// get returns a token other than the refused one. Workers that were refused together share one fetch.
func (s *tokenSource) get(ctx context.Context, refused string) (string, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	if s.token.Valid() && s.token.AccessToken != refused {
		return s.token.AccessToken, nil
	}
	token, err := s.config.Token(context.WithValue(ctx, oauth2.HTTPClient, s.http))
	if err != nil {
		return "", s.failure(ctx, err)
	}
	s.redactor.add(token.AccessToken)
	s.token = token
	return token.AccessToken, nil
}

func (s *tokenSource) failure(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return &TokenError{Reason: s.redactor.excerpt(ctx, []byte(withoutURL(err).Error())), temporary: !IsTLS(err)}
	}
	status := refusal.Response.StatusCode
	return &TokenError{
		Reason:    fmt.Sprintf("token_url answered %s: %s", statusText(status), s.redactor.excerpt(ctx, refusal.Body)),
		temporary: status >= 500 || status == http.StatusTooManyRequests,
	}
}
