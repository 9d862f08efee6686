package tfprotov6server

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/items"
	"terraform-provider-custom/schema"
)

// ProviderSchema is the provider block of local/custom.
var ProviderSchema = SettingsSchema(items.Provider{})

// SettingsSchema is a provider's block. Nothing in it is required, because Terraform would then ask
// for a value that the environment gives. Only its descriptions differ between providers.
func SettingsSchema(p items.Provider) *schema.Schema {
	return schema.New("Manages the objects of a JSON REST API.", append([]*schema.Attribute{{
		Name: "api_url", Type: tftypes.String, Optional: true,
		Description: "The API's address, perhaps with a path prefix. This or `" + p.URLVariable() + "` is needed.",
	}, {
		Name: "api_token", Type: tftypes.String, Optional: true, Sensitive: true,
		Description: "Sent as `Authorization: Bearer`. The default is `" + p.TokenVariable() + "`, unless the block sets that header in another way.",
	}}, commonSettings...)...)
}

var commonSettings = []*schema.Attribute{{
	Name: "headers", Type: tftypes.Map{ElementType: tftypes.String}, Optional: true, Sensitive: true,
	Description: "Sent with every request, for API keys and other schemes.",
}, {
	Name: "basic_auth", Nesting: schema.Single, Optional: true, Description: "HTTP basic authentication.",
	Attributes: []*schema.Attribute{
		{Name: "username", Type: tftypes.String, Required: true, Description: "The user's name."},
		{Name: "password", Type: tftypes.String, Required: true, Sensitive: true, Description: "The user's password."},
	},
}, {
	Name: "oauth2", Nesting: schema.Single, Optional: true,
	Description: "The client credentials grant. A token is renewed when it expires, or when the API refuses it.",
	Attributes: []*schema.Attribute{
		{Name: "token_url", Type: tftypes.String, Required: true, Description: "Where tokens come from."},
		{Name: "client_id", Type: tftypes.String, Required: true, Description: "The client's id."},
		{Name: "client_secret", Type: tftypes.String, Required: true, Sensitive: true, Description: "The client's secret."},
		{Name: "scopes", Type: tftypes.List{ElementType: tftypes.String}, Optional: true, Description: "The scopes to ask for."},
	},
}, {
	Name: "tls", Nesting: schema.Single, Optional: true, Description: "Certificates, each as PEM text.",
	Attributes: []*schema.Attribute{
		{Name: "ca_pem", Type: tftypes.String, Optional: true, Description: "Authorities to trust besides the system's."},
		{Name: "client_cert_pem", Type: tftypes.String, Optional: true, Description: "A client certificate."},
		{Name: "client_key_pem", Type: tftypes.String, Optional: true, Sensitive: true, Description: "Its private key."},
	},
}, {
	Name: "request_timeout", Type: tftypes.String, Optional: true,
	Description: fmt.Sprintf("How long one attempt may take. The default is `%q`.", apiclient.DefaultTimeout),
}, {
	Name: "max_retries", Type: tftypes.Number, Optional: true, Min: big.NewFloat(0), Max: big.NewFloat(100),
	Description: fmt.Sprintf("Attempts after the first, where another is safe. The default is %d.", apiclient.DefaultMaxRetries),
}, {
	Name: "requests_per_second", Type: tftypes.Number, Optional: true,
	Description: "The pace of all requests together. By default there is no limit.",
}}

// settings reads the provider block, in which an unknown value counts as none.
func settings(block tftypes.Value) (apiclient.Config, error) {
	text := func(object tftypes.Value, name string) string { return schema.Text(schema.Get(object, name)) }
	tls := schema.Get(block, "tls")
	config := apiclient.Config{
		URL: text(block, "api_url"), Token: text(block, "api_token"), Headers: map[string]string{},
		TLS: apiclient.TLS{CAPEM: text(tls, "ca_pem"), ClientCertPEM: text(tls, "client_cert_pem"), ClientKeyPEM: text(tls, "client_key_pem")},
	}
	for name, value := range schema.Members(schema.Get(block, "headers")) {
		if schema.Known(value) {
			config.Headers[http.CanonicalHeaderKey(name)] = schema.Text(value)
		}
	}
	if basic := schema.Get(block, "basic_auth"); schema.Known(basic) {
		config.BasicAuth = &apiclient.BasicAuth{Username: text(basic, "username"), Password: text(basic, "password")}
	}
	if oauth2 := schema.Get(block, "oauth2"); schema.Known(oauth2) {
		config.OAuth2 = &apiclient.OAuth2{TokenURL: text(oauth2, "token_url"), ClientID: text(oauth2, "client_id"), ClientSecret: text(oauth2, "client_secret")}
		for _, scope := range schema.Elements(schema.Get(oauth2, "scopes")) {
			config.OAuth2.Scopes = append(config.OAuth2.Scopes, schema.Text(scope))
		}
	}
	return config, readLimits(block, &config)
}

func readLimits(block tftypes.Value, config *apiclient.Config) error {
	var badTimeout, badRetries, badPace, err error
	if timeout := schema.Get(block, "request_timeout"); schema.Known(timeout) {
		config.Timeout, badTimeout = schema.Duration(timeout, "request_timeout")
	}
	config.MaxRetries = apiclient.DefaultMaxRetries
	if retries := schema.Get(block, "max_retries"); schema.Known(retries) {
		if config.MaxRetries, err = strconv.Atoi(schema.Text(retries)); err != nil {
			badRetries = invalidSetting(&apiclient.ConfigError{Setting: "max_retries", Reason: "must be a whole number."})
		}
	}
	if pace := schema.Get(block, "requests_per_second"); schema.Known(pace) {
		if config.RequestsPerSecond, err = strconv.ParseFloat(schema.Text(pace), 64); err != nil || config.RequestsPerSecond <= 0 {
			badPace = invalidSetting(&apiclient.ConfigError{Setting: "requests_per_second", Reason: "must be more than 0. Leave it out for no limit."})
		}
	}
	return errors.Join(badTimeout, badRetries, badPace)
}

func validateSettings(block tftypes.Value) error {
	config, err := settings(block)
	if config.URL != "" {
		err = errors.Join(invalidSetting(apiclient.CheckURL(config.URL)), err)
	}
	return errors.Join(ProviderSchema.Validate(block, false), err)
}

// newClient completes a known block from the environment.
func newClient(p items.Provider, block tftypes.Value, userAgent string) (*apiclient.Client, error) {
	config, err := settings(block)
	if err != nil {
		return nil, err
	}
	config.UserAgent = userAgent
	if config.BasicAuth == nil && config.OAuth2 == nil && config.Headers["Authorization"] == "" {
		config.Token = cmp.Or(config.Token, os.Getenv(p.TokenVariable()))
	}
	if config.URL == "" {
		if config.URL = os.Getenv(p.URLVariable()); config.URL == "" {
			return nil, noAddress(p)
		}
		if err := apiclient.CheckURL(config.URL); err != nil {
			return nil, &schema.Problem{Summary: "Invalid value for " + p.URLVariable(), Cause: err}
		}
	}
	client, err := apiclient.New(config)
	return client, invalidSetting(err)
}

func noAddress(p items.Provider) error {
	detail := "Set api_url in the provider block, or the environment variable " + p.URLVariable() + "."
	if !p.Packed() {
		detail += "\n\nTo try the provider on a local API, run the command through `customctl run --`."
	}
	return &schema.Problem{Summary: "The API's address is not set", Detail: detail}
}

func invalidSetting(err error) error {
	mistake, ok := errors.AsType[*apiclient.ConfigError](err)
	if !ok {
		return err
	}
	return &schema.Problem{
		Path:    schema.PathTo(strings.Split(mistake.Setting, ".")...),
		Summary: "Invalid value for " + mistake.Setting,
		Detail:  mistake.Error(),
	}
}

func notKnownYet(block tftypes.Value) error {
	var names []string
	for _, a := range ProviderSchema.Attributes() {
		if !block.IsKnown() || !schema.Get(block, a.Name).IsFullyKnown() {
			names = append(names, a.Name)
		}
	}
	return &schema.Problem{
		Summary: "The provider's " + strings.Join(names, " and ") + " is not known yet",
		Detail: "It depends on something that this apply has still to create or change, so nothing can be read from the API now.\n\n" +
			"Apply that first, with -target. For a data source, depends_on puts the read off until apply.",
	}
}
