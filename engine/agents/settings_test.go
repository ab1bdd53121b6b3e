package agents

import (
	"errors"
	"os"
	"testing"
)

type fullLedger struct{ ledger }

func (fullLedger) PutRecord(string, string, []byte) error { return errors.New("the disk is full") }

// A folder that the ledger does not know of would stay after an uninstall.
func TestNothingIsMadeThatCouldNotBeRecorded(t *testing.T) {
	home := scratchHome(t)
	if _, err := InstallHooks(home, fullLedger{}, "codex", hookPath); err == nil {
		t.Error("the failure was not reported")
	}
	if made, _ := os.ReadDir(home); len(made) > 0 {
		t.Errorf("made %v", made)
	}
}
