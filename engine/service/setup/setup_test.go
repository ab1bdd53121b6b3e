package setup_test

import (
	"path/filepath"
	"runtime"
	"testing"

	"membridge/engine/deliver/publish"
	"membridge/engine/service/setup"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

// withProgram returns a world that has a command-line program to link to.
func withProgram(t *testing.T) *World {
	w := NewWorld(t)
	w.Env.Options.CLI = filepath.Join(w.Home, "membridge")
	WriteFile(w.Env.Options.CLI, "the program")
	return w
}

func TestRemovingHooksRestoresTheUsersSettings(t *testing.T) {
	t.Parallel()
	w := withProgram(t)
	path := filepath.Join(w.Home, ".claude", "settings.json")
	const own = "{\n  \"theme\": \"dark\"\n}\n"
	WriteFile(path, own)
	Must(setup.SetupHooks(t.Context(), w.Env, "claude-code"))
	Holds(t, ReadFile(path), state.HookLink)
	Equal(t, Must(w.DB.Meta(publish.SummariesConsent)), "1")
	Must(setup.RemoveHooks(t.Context(), w.Env, "claude-code"))
	Equal(t, ReadFile(path), own)
	Equal(t, Must(w.DB.Meta(publish.SummariesConsent)), "")
}

func TestAnUnknownToolStopsTheSetUp(t *testing.T) {
	t.Parallel()
	w := withProgram(t)
	_, err := setup.SetupHooks(t.Context(), w.Env, "claude-code", "typewriter")
	Fails(t, err, "typewriter")
	Equal(t, ReadFile(w.Home, ".claude", "settings.json"), "")
}

func TestAWrapperDoesNotReplaceTheUsersFile(t *testing.T) {
	t.Parallel()
	w := withProgram(t)
	dir := filepath.Join(w.Home, "bin")
	name := "mb-aider"
	if runtime.GOOS == "windows" {
		name += ".cmd"
	}
	WriteFile(filepath.Join(dir, name), "my script")
	_, err := setup.InstallWrappers(t.Context(), w.Env, dir, "aider")
	Fails(t, err, "left alone")
	Equal(t, ReadFile(dir, name), "my script")
}
