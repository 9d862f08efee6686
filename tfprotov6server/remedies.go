package tfprotov6server

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/items"
)

// remedy says what to do about a failed request, in terms of the provider block.
func remedy(p items.Provider, err error) string {
	if refusal, ok := errors.AsType[*apiclient.StatusError](err); ok {
		return statusRemedy(p, refusal)
	}
	if redirect, ok := errors.AsType[*apiclient.RedirectError](err); ok {
		if redirect.OtherOrigin {
			return "Credentials never go to another scheme, host or port than that of api_url. If the API has moved there, change api_url."
		}
		return "A write follows only a 307 or 308, because any other redirect would turn it into a GET. Correct api_url, or the path, to where the API points."
	}
	switch {
	case is[*apiclient.TokenError](err):
		return "Check token_url, client_id, client_secret and scopes in oauth2."
	case is[*apiclient.TimeoutError](err):
		return "If the API is only slow, raise request_timeout."
	case is[*apiclient.RetryAfterError](err):
		return "Try again after that time. A lower requests_per_second may keep the run within the API's limit."
	case is[*apiclient.LimitError](err):
		return "Check that api_url and the path lead to the API. For a list, a kind file can ask for other pages with limit_param and limit."
	case is[*apiclient.NetworkError](err):
		return networkRemedy(err)
	case is[*apiclient.ReplyError](err):
		return "Check that api_url leads to the API, and not to a proxy or a login page. For a declared kind, compare the reply with the kind file."
	}
	return ""
}

func statusRemedy(p items.Provider, refusal *apiclient.StatusError) string {
	switch refusal.Status {
	case http.StatusUnauthorized, http.StatusForbidden:
		if !refusal.HadCredentials {
			return "No credentials are set. Set api_token in the provider block, or " + p.TokenVariable() + "; or else headers, basic_auth or oauth2."
		} else if refusal.Status == http.StatusForbidden {
			return "The credentials do not allow this. Give them the permission or scope, or set api_token to one that has it."
		}
		return "The API does not accept the credentials. Check that api_token (or " + p.TokenVariable() + ", headers, basic_auth or oauth2) is right for this api_url, and has not expired."
	case http.StatusProxyAuthRequired:
		return "Put the proxy's credentials into HTTP_PROXY or HTTPS_PROXY, or name the API's host in NO_PROXY."
	case http.StatusMethodNotAllowed:
		return `The API has this path, but not with this method. A kind file can name another, as in update { method = "PATCH" }.`
	case http.StatusNotFound:
		return "Check api_url and its path prefix, and that whatever the path names exists."
	case http.StatusTooManyRequests:
		return "Set requests_per_second to stay within the API's limit, or raise max_retries."
	}
	return ""
}

func networkRemedy(err error) string {
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case is[x509.UnknownAuthorityError](err):
		return "The API's certificate is not signed by an authority that this machine trusts. Give that authority's certificate in tls.ca_pem."
	case is[*tls.CertificateVerificationError](err):
		return "The API's certificate does not hold for this host at this time. Use a host name in api_url that the certificate has, or renew it; tls.ca_pem adds an authority."
	case is[tls.RecordHeaderError](err):
		return `The server does not speak TLS. If that is as intended, start api_url with "http://".`
	case apiclient.IsTLS(err):
		return "The API refused the TLS handshake. If it wants a client certificate, set tls.client_cert_pem and tls.client_key_pem."
	case operation != nil && operation.Op == "proxyconnect":
		return "The proxy cannot be reached. Check HTTP_PROXY, HTTPS_PROXY and NO_PROXY."
	case operation != nil && operation.Op == "dial":
		return "Check the host and port in api_url, and that the API is running."
	}
	return ""
}

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}
