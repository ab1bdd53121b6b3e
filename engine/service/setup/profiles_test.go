package setup_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/service/setup"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

func TestAProfileThatWasSeenOnceIsRead(t *testing.T) {
	for _, c := range []struct{ tool, variable, history string }{
		{"claude-code", "CLAUDE_CONFIG_DIR", "projects/p"},
		{"codex", "CODEX_HOME", "sessions"},
	} {
		t.Run(c.tool, func(t *testing.T) {
			w := NewWorld(t)
			session := demo.Session{Tool: c.tool, ID: "s1", Dir: w.Shop, Start: time.Now().Add(-time.Hour)}
			session.Turns = []demo.Turn{{Ask: "Round the totals", Answer: "Rounded them."}}
			Must(session.Write(filepath.Join(w.Home, "work", c.history)))
			Must(pipeline.Sync(t.Context(), w.Env, pipeline.Request{}))
			Equal(t, w.Asks(), "")

			t.Setenv(c.variable, filepath.Join(w.Home, "work"))
			Check(Must(state.Open(state.Options{Home: w.Home}, state.WritePatience)).Close())
			t.Setenv(c.variable, "")
			Must(pipeline.Sync(t.Context(), w.Env, pipeline.Request{}))
			Equal(t, w.Asks(), "Round the totals")
		})
	}
}

func TestEveryProfileIsCleaned(t *testing.T) {
	uninstall := func(t *testing.T, w *World) { Must(setup.Uninstall(t.Context(), w.Env, setup.UninstallOptions{})) }
	for name, clean := range map[string]func(*testing.T, *World){
		"uninstall": uninstall,
		"uninstall what an older version set up": func(t *testing.T, w *World) {
			Check(os.Remove(w.Env.Path(state.ProfilesFile)))
			uninstall(t, w)
		},
		"remove": func(t *testing.T, w *World) {
			Must(setup.RemoveHooks(t.Context(), w.Env))
			Must(setup.RemoveMCP(t.Context(), w.Env))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := withProgram(t)
			for _, folder := range []string{"", filepath.Join(w.Home, "work")} {
				t.Setenv("CLAUDE_CONFIG_DIR", folder)
				t.Setenv("CODEX_HOME", folder)
				Must(setup.SetupHooks(t.Context(), w.Env, "claude-code", "codex"))
				Must(setup.SetupMCP(t.Context(), w.Env, false, "claude-code", "codex"))
			}
			files := []string{
				".claude/settings.json", ".claude.json", ".codex/hooks.json", ".codex/config.toml",
				"work/settings.json", "work/.claude.json", "work/hooks.json", "work/config.toml",
			}
			for _, file := range files {
				Holds(t, ReadFile(w.Home, file), "membridge")
			}
			t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(w.Home, "third"))
			t.Setenv("CODEX_HOME", filepath.Join(w.Home, "third"))
			clean(t, w)
			for _, file := range files {
				Equal(t, file+ReadFile(w.Home, file), file)
			}
		})
	}
}
