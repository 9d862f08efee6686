package schema_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSecrets(t *testing.T) {
	s := of("name string optional", "pin number optional sensitive", "key string optional write_only field=/auth/secret",
		"env map(string) optional sensitive", attr("users map optional", attr("password string optional sensitive read_field=pw")))
	config := value(s, `name = "n", pin = 1234, key = "k", env = {a = "e", b = ?}, users = {u = {password = "p"}}`)

	assert.ElementsMatch(t, []string{"1234", "k", "e", "p"}, s.Secrets(config, s.Null()))
	assert.ElementsMatch(t, []string{"pin", "secret", "env", "password", "pw"}, s.SecretFields())
	assert.True(t, s.HasWriteOnly(config))
	assert.False(t, s.HasWriteOnly(value(s, `pin = 1, key_version = 1`)))
}
