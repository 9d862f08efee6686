package apiclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// OAuth2 is a client of the client credentials grant or, with a Username, of the password grant.
type OAuth2 struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
	Username, Password               string
	// Params go into the token request as well, for "audience", "resource" and the like.
	Params map[string]string
	// AuthStyle says where the client's id and secret go: "header" or "body". By default the header is
	// tried first, then the body.
	AuthStyle string
}

var authStyles = map[string][]oauth2.AuthStyle{
	"":       {oauth2.AuthStyleInHeader, oauth2.AuthStyleInParams},
	"header": {oauth2.AuthStyleInHeader},
	"body":   {oauth2.AuthStyleInParams},
}

// secretParam tells a client_assertion or a refresh_token from an audience, which errors should show.
var secretParam = regexp.MustCompile(`(?i)(secret|token|assertion|password|key|otp)$`)

// expiryMargin keeps a token from running out on its way.
const expiryMargin = 10 * time.Second

// grant fetches tokens. It tries the styles itself, because the library's own guess asks twice in a row
// whatever the first answer was, and reports only the second.
type grant struct {
	client    *Client
	transport http.RoundTripper
	config    clientcredentials.Config
	// styles are those that may work, and at last the one that does.
	styles []oauth2.AuthStyle
}

func oauth2Sessions(o OAuth2, c *Client) (*sessions, error) {
	tokenURL, err := parseURL("oauth2.token_url", o.TokenURL)
	if err != nil {
		return nil, err
	}
	styles, ok := authStyles[o.AuthStyle]
	if !ok {
		return nil, &ConfigError{"oauth2.auth_style", `must be "header" or "body". Leave it out to try both.`}
	}
	params, err := o.params(c.redactor)
	if err != nil {
		return nil, err
	}
	id, secret := fromFile(o.ClientID), fromFile(o.ClientSecret)
	c.redactor.add(secret, basicCredentials(url.QueryEscape(id), url.QueryEscape(secret)))
	config := clientcredentials.Config{TokenURL: tokenURL.String(), ClientID: id, ClientSecret: secret, Scopes: o.Scopes, EndpointParams: params}
	g := &grant{client: c, transport: c.transport, config: config, styles: styles}
	if !strings.EqualFold(tokenURL.Hostname(), c.base.Hostname()) {
		g.transport = withoutServerName(c.transport)
	}
	return newSessions(g.open), nil
}

func (o OAuth2) params(secrets *redactor) (url.Values, error) {
	params := url.Values{}
	if (o.Username == "") != (o.Password == "") {
		return nil, &ConfigError{"oauth2.username", "and password go together. Set both, or neither."}
	}
	if o.Username != "" {
		password := BasicAuth{Password: o.Password}.password()
		params = url.Values{"grant_type": {"password"}, "username": {fromFile(o.Username)}, "password": {password}}
		secrets.add(password)
	}
	for name, value := range o.Params {
		if name == "scope" && len(o.Scopes) > 0 || name != "grant_type" && params.Has(name) {
			return nil, &ConfigError{"oauth2.params", fmt.Sprintf("has %q, which oauth2 sets already. Keep one of them.", name)}
		}
		params.Set(name, fromFile(value))
		if secretParam.MatchString(name) {
			secrets.add(fromFile(value))
		}
	}
	return params, nil
}

func (g *grant) open(ctx context.Context) (*session, error) {
	token, err := g.fetch(ctx, g.styles[0])
	failure := g.failure(ctx, err)
	if len(g.styles) > 1 && g.mayBeWrongStyle(err) {
		first := failure
		if token, err = g.fetch(ctx, g.styles[1]); err == nil {
			g.styles = g.styles[1:]
		}
		failure = bothFailures(first, g.failure(ctx, err))
	}
	if failure != nil {
		return nil, failure
	}
	g.styles = g.styles[:1]
	g.client.redactor.add(token.AccessToken, token.RefreshToken)
	s := &session{header: http.Header{"Authorization": {"Bearer " + token.AccessToken}}}
	if !token.Expiry.IsZero() {
		s.ends = token.Expiry.Add(-expiryMargin)
	}
	return s, nil
}

func (g *grant) fetch(ctx context.Context, style oauth2.AuthStyle) (*oauth2.Token, error) {
	if wait := g.client.gate.paused(); wait > 0 { // It may have begun while this worker waited for its turn.
		if err := Sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
	config := g.config
	config.AuthStyle = style
	return config.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Transport:     g.transport,
		Timeout:       g.client.timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}))
}

// mayBeWrongStyle is false if the server is busy, or has recognised the client and refuses what it
// asks for (RFC 6749, section 5.2). A wrong password, sent twice, would count twice towards a lock.
func (g *grant) mayBeWrongStyle(err error) bool {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return err != nil && !isTransportFailure(err) // Some answer 200 without a token.
	}
	status, code := refusal.Response.StatusCode, refusal.ErrorCode
	return !isRateLimit(status, refusal.Response.Header) && status != http.StatusServiceUnavailable &&
		code != "invalid_scope" && code != "invalid_target" && (code != "invalid_grant" || !g.config.EndpointParams.Has("password"))
}

func isTransportFailure(err error) bool { return is[*url.Error](err) }

func bothFailures(inHeader, inBody error) error {
	first, firstOK := errors.AsType[*TokenError](inHeader)
	second, secondOK := errors.AsType[*TokenError](inBody)
	if firstOK && secondOK && first.Reason != second.Reason {
		second.Reason = first.Reason + "; and with the client's credentials in the body, " + second.Reason
		second.temporary = second.temporary || first.temporary
	}
	return inBody
}

func (g *grant) failure(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		text := g.client.Quote(ctx, withoutURL(err).Error())
		return &TokenError{Reason: text, Failure: &NetworkError{Err: err, text: text}, temporary: !IsTLS(err) && !proxyRefuses(err)}
	}
	status, header := refusal.Response.StatusCode, refusal.Response.Header
	if tooLong := g.client.gate.obey(status, header); tooLong != nil {
		return tooLong
	}
	rateLimit := isRateLimit(status, header)
	return &TokenError{
		Reason:    fmt.Sprintf("token_url answered %s: %s", statusText(status), g.client.redactor.excerpt(ctx, refusal.Body)),
		temporary: status >= 500 || rateLimit, rateLimit: rateLimit,
	}
}
