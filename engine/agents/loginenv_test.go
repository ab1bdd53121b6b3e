package agents

import (
	"slices"
	"testing"

	"membridge/internal/loginenv"
)

func TestEachToolsFolderIsKnownToAProgramStartedAtLogin(t *testing.T) {
	for _, tool := range All() {
		if name := tool.Home.Env; name != "" && !slices.Contains(loginenv.Names, name) {
			t.Errorf("add %s to loginenv.Names", name)
		}
	}
}
