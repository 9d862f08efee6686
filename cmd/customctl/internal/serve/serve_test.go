package serve

import (
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListenAddress(t *testing.T) {
	byDefault := Command().Flag("listen").DefValue
	for address, want := range map[string]string{byDefault: "127.0.0.1:8080", ":9000": "127.0.0.1:9000", "[::1]:0": "[::1]:0"} {
		addr, err := listenAddress(address, "")
		require.NoError(t, err)
		assert.Equal(t, want, addr.String())
	}

	_, err := listenAddress("0.0.0.0:9000", "")
	assert.ErrorContains(t, err, "set --token")
	addr, err := listenAddress("0.0.0.0:9000", "token")
	require.NoError(t, err)
	assert.True(t, addr.IP.IsUnspecified())
	assert.Equal(t, "http://127.0.0.1:9000", baseURL(addr))
}

func TestPortInUse(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { assert.NoError(t, taken.Close()) }()

	p := command(t, "serve", "--listen", taken.Addr().String())
	output, err := p.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "choose another address with --listen")
}
