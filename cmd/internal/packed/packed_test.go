package packed

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFind(t *testing.T) {
	dir := t.TempDir()
	_, found := Find(filepath.Join(dir, "terraform-provider-acme_v1.0.0"))
	assert.False(t, found, "with no kinds beside it")

	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.kinds.hcl"), nil, 0o644))
	for program, want := range map[string]Package{
		ProgramName("acme", "1.2.3", "linux"):              {"acme", "1.2.3", dir},
		ProgramName("acme-cloud", "2.0.0-rc.1", "windows"): {"acme-cloud", "2.0.0-rc.1", dir},
		"terraform-provider-acme_v1.2.3_x6":                {"acme", "1.2.3", dir},
		"terraform-provider-acme":                          {"acme", "", dir},
		"terraform-provider-custom_v0.1.0":                 {},
		"plugin":                                           {},
	} {
		got, found := Find(filepath.Join(dir, program))
		assert.Equal(t, want, got, program)
		assert.Equal(t, want.Name != "", found, program)
	}
}
