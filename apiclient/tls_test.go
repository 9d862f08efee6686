package apiclient

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// selfSigned makes a certificate for loopback that is its own authority.
func selfSigned(t *testing.T) (certificatePEM, keyPEM string) {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"api.example"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
}

// serveTLS returns the configuration of a client that trusts the server.
func serveTLS(t *testing.T, config *tls.Config, handler http.HandlerFunc) Config {
	certificate, key := selfSigned(t)
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	require.NoError(t, err)
	config.Certificates = []tls.Certificate{pair}
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return Config{URL: server.URL, MaxRetries: 4, TLS: TLS{CAPEM: certificate}}
}

func assertRefusedAtOnce(t *testing.T, err error) {
	t.Helper()
	assert.True(t, IsTLS(err), err)
	assert.Equal(t, NotDone, OutcomeOf(err))
	assert.Equal(t, 1, errorAs[*RequestError](t, err).Attempts)
}

func TestOwnAuthority(t *testing.T) {
	config := serveTLS(t, &tls.Config{}, fine)
	config.TLS.CAPEM = "\ufeff" + strings.ReplaceAll(config.TLS.CAPEM, "\n", "\r\n")
	assert.NoError(t, newClient(t, config).try(t.Context(), post))

	config.TLS.CAPEM = ""
	assertRefusedAtOnce(t, newClient(t, config).try(t.Context(), post))
}

func TestHTTPSToAPlainServer(t *testing.T) {
	url := strings.Replace(serve(t, Config{}, fine).url, "http:", "https:", 1)
	assertRefusedAtOnce(t, newClient(t, Config{URL: url, MaxRetries: 4}).try(t.Context(), post))
}

func TestClientCertificate(t *testing.T) {
	certificate, key := selfSigned(t)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(certificate))
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		config := serveTLS(t, &tls.Config{MaxVersion: version, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: trusted}, fine)
		if err := newClient(t, config).try(t.Context(), post); version == tls.VersionTLS12 {
			assertRefusedAtOnce(t, err)
		} else { // the alert races with the reset of the connection
			assert.ErrorAs(t, err, new(*NetworkError))
			assert.Equal(t, IsTLS(err), OutcomeOf(err) == NotDone, err)
		}

		config.TLS.ClientCertPEM, config.TLS.ClientKeyPEM = certificate, key
		assert.NoError(t, newClient(t, config).try(t.Context(), post))
	}
}

func TestTLSThatBreaksAfterAWriteLeavesItsOutcomeUnknown(t *testing.T) {
	config := serveTLS(t, &tls.Config{}, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if assert.NoError(t, err) {
			_, _ = io.WriteString(conn.(*tls.Conn).NetConn(), "HTTP/1.1 502 Bad Gateway\r\n\r\n")
			_ = conn.Close()
		}
	})
	assert.Equal(t, Unknown, OutcomeOf(newClient(t, config).try(t.Context(), post)))
}

func TestServerNameAndSkippingTheCheck(t *testing.T) {
	config := serveTLS(t, &tls.Config{}, fine)
	config.TLS.ServerName = "api.example"
	assert.NoError(t, newClient(t, config).try(t.Context(), post))

	config.TLS.ServerName = "other.example"
	assertRefusedAtOnce(t, newClient(t, config).try(t.Context(), post))

	config.TLS = TLS{InsecureSkipVerify: true}
	assert.NoError(t, newClient(t, config).try(t.Context(), post))
}

func TestServerNameIsNotAskedOfATokenURLOnAnotherHost(t *testing.T) {
	config := serveTLS(t, &tls.Config{}, answer(400, "reached"))
	config.OAuth2 = &OAuth2{TokenURL: config.URL}
	config.URL, config.TLS.ServerName = "https://localhost", "other.example" // Without a token nothing dials it.
	assert.ErrorContains(t, newClient(t, config).try(t.Context(), get), "reached")
}
