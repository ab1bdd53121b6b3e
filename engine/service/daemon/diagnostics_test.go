package daemon_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine/service/daemon"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

func TestAnAgentIsToldOnlyOfItsOwnMistakes(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	Lacks(t, daemon.Diagnose(t.Context(), w.Env, "search", errors.New("the disk is full")), "disk")
	Holds(t, daemon.Diagnose(t.Context(), w.Env, "search", state.Invalid("zebrafish is no kind")), "zebrafish")
	log := ReadFile(w.Env.Path(state.LogFile))
	Holds(t, log, "the disk is full")
	Lacks(t, log, "zebrafish")
}

func TestDiagnosticsHideTheHomeFolder(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Env.Log("cannot read %s", w.Shop)
	log := strings.Join(Must(daemon.Diagnostics(t.Context(), w.Env)).Log, "\n")
	Holds(t, log, filepath.Join("~", "code", "shop"))
	Lacks(t, log, w.Home)
}
