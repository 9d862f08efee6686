package apiclient

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// The defaults of the provider block.
const (
	DefaultTimeout    = 30 * time.Second
	DefaultMaxRetries = 4
)

// Config says where the API is and how to talk to it. At most one of Token, BasicAuth and OAuth2
// is set.
type Config struct {
	URL       string
	Token     string
	Headers   map[string]string
	BasicAuth *BasicAuth
	OAuth2    *OAuth2
	TLS       TLS
	// Timeout bounds one attempt, with the reading of its reply. Zero means DefaultTimeout.
	Timeout time.Duration
	// MaxRetries is the number of attempts after the first.
	MaxRetries int
	// RequestsPerSecond paces all attempts together. Zero means no limit.
	RequestsPerSecond float64
	UserAgent         string
	// Transport replaces the network, and with it TLS and the proxy. Its failure counts as a dropped
	// connection if it has called httptrace's GotConn, and otherwise as a request that was never sent.
	Transport http.RoundTripper
}

// BasicAuth is a user name and password.
type BasicAuth struct{ Username, Password string }

// password is like fromFile, but a password may start or end with a space.
func (b BasicAuth) password() string { return strings.Trim(b.Password, "\ufeff\r\n") }

// OAuth2 is a client of the client credentials grant.
type OAuth2 struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
}

// TLS adds trusted authorities to the system's, and gives a client certificate.
type TLS struct{ CAPEM, ClientCertPEM, ClientKeyPEM string }

// ConfigError is a setting that cannot work. It never quotes the setting, which may hold a secret.
type ConfigError struct {
	// Setting is the name in the provider block, with a dot for a nested one.
	Setting string
	Reason  string
}

func (e *ConfigError) Error() string { return e.Setting + " " + e.Reason }

// CheckURL reports whether a text can serve as api_url.
func CheckURL(text string) error {
	_, err := parseBaseURL(text)
	return err
}

func parseBaseURL(text string) (*url.URL, error) {
	u, err := parseURL("api_url", text)
	if err != nil {
		return nil, err
	}
	if u.RawQuery != "" || u.ForceQuery || u.Fragment != "" {
		return nil, &ConfigError{"api_url", "has a query or a fragment. Give only the scheme, host and path prefix; a key can go into `headers`."}
	}
	return u, nil
}

func parseURL(setting, text string) (*url.URL, error) {
	text = fromFile(text)
	if scheme, _, _ := strings.Cut(strings.ToLower(text), "://"); !strings.Contains(text, "://") || scheme != "http" && scheme != "https" {
		return nil, &ConfigError{setting, `has no scheme that the provider can use. Start it with "https://", or "http://" for a local server.`}
	}
	u, err := parseEscaped(text)
	switch {
	case err != nil || u.Hostname() == "":
		return nil, &ConfigError{setting, `is not a URL with a host. Write it like "https://api.example.com/v1".`}
	case u.User != nil:
		return nil, &ConfigError{setting, "has a user name or password in it, where logs would show it. Use `basic_auth`."}
	}
	return u, nil
}

// header is what every request carries.
func (c Config) header() (http.Header, error) {
	header := http.Header{"Accept": {"application/json"}, "User-Agent": {c.UserAgent}}
	for name, value := range c.Headers {
		value = fromFile(value)
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, &ConfigError{"headers", "has an entry that HTTP cannot carry. A name has no space or colon in it, and a value no line break."}
		}
		header.Set(name, value)
	}

	token, ways := fromFile(c.Token), 0
	for _, used := range []bool{token != "", c.BasicAuth != nil, c.OAuth2 != nil, header.Get("Authorization") != ""} {
		if used {
			ways++
		}
	}
	switch {
	case ways > 1:
		return nil, &ConfigError{"api_token", "and `basic_auth`, `oauth2` and an Authorization entry in `headers` all set the same header. Keep one of them."}
	case !httpguts.ValidHeaderFieldValue(token):
		return nil, &ConfigError{"api_token", "has a line break or a control character inside it. Give the token alone."}
	case token != "":
		header.Set("Authorization", "Bearer "+token)
	case c.BasicAuth != nil:
		(&http.Request{Header: header}).SetBasicAuth(fromFile(c.BasicAuth.Username), c.BasicAuth.password())
	}
	return header, nil
}

func (t TLS) config() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.CAPEM != "" {
		pool, err := x509.SystemCertPool()
		if err != nil {
			return nil, fmt.Errorf("reading the system's certificates: %w", err)
		}
		if !pool.AppendCertsFromPEM([]byte(fromFile(t.CAPEM))) {
			return nil, &ConfigError{"tls.ca_pem", `holds no PEM certificate. Give the file's content, as file("ca.pem") does, not its name.`}
		}
		config.RootCAs = pool
	}
	if t.ClientCertPEM != "" || t.ClientKeyPEM != "" {
		certificate, err := tls.X509KeyPair([]byte(fromFile(t.ClientCertPEM)), []byte(fromFile(t.ClientKeyPEM)))
		if err != nil {
			return nil, &ConfigError{"tls.client_cert_pem", fmt.Sprintf("and client_key_pem must be a PEM certificate and its key (%v).", err)}
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}

// fromFile drops the byte order mark and the last line break, which Terraform's file() keeps.
func fromFile(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) }

func newTransport(config *tls.Config) *http.Transport {
	return &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		DialContext:       (&net.Dialer{}).DialContext,
		TLSClientConfig:   config,
		ForceAttemptHTTP2: true,
		// The default of two would make most of Terraform's ten workers dial for every request.
		MaxIdleConnsPerHost: 256,
		// Many servers close an idle connection after five seconds. A create sent just then would
		// have an unknown outcome, so we close it first.
		IdleConnTimeout:        4 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}
}
