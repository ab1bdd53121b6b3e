package hooks_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"membridge/engine/service/hooks"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

// start answers the start of a session in the shop, which has work to tell of.
func start(t *testing.T, w *World, session string) string {
	turn := w.Turn("earlier", "Round the cart totals once")
	turn.Files = append(turn.Files, w.Text("cart.go"))
	w.Put(turn)
	event := map[string]string{"hook_event_name": "SessionStart", "source": "startup", "session_id": session, "cwd": w.Shop}
	return string(hooks.Run(t.Context(), state.Options{Home: w.Home}, "claude-code", bytes.NewReader(Must(json.Marshal(event)))))
}

func TestAHookIsSilentWhilePausedOrUnsure(t *testing.T) {
	w := NewWorld(t)
	Check(projects.PauseAll(t.Context(), w.Env, true))
	Equal(t, start(t, w, "s1"), "")
	Check(projects.PauseAll(t.Context(), w.Env, false))
	mend := w.BreakTable("pauses")
	Equal(t, start(t, w, "s2"), "")
	Holds(t, ReadFile(w.Env.Path(state.LogFile)), "pauses")
	mend()
	Holds(t, start(t, w, "s3"), "SessionStart")
}

func TestBadInputIsLoggedWithoutItsWords(t *testing.T) {
	w := NewWorld(t)
	output := hooks.Run(t.Context(), state.Options{Home: w.Home}, "claude-code", strings.NewReader(`{"prompt": "zebrafish`))
	Equal(t, string(output), "")
	log := ReadFile(w.Env.Path(state.LogFile))
	Holds(t, log, "hook claude-code")
	Lacks(t, log, "zebrafish")
}

func TestTheCallerIsToldFromItsInput(t *testing.T) {
	w := NewWorld(t)
	start(t, w, "s1")
	fire := func(tool string, event map[string]any) string {
		input := append([]byte("\uFEFF"), Must(json.Marshal(event))...)
		return string(hooks.Run(t.Context(), state.Options{Home: w.Home}, tool, bytes.NewReader(input)))
	}
	cli := map[string]any{"hook_event_name": "SessionStart", "session_id": "s2", "cwd": w.Shop}
	Holds(t, fire("copilot", cli), `{"additionalContext":`)

	editor := map[string]any{
		"hook_event_name": "SessionStart", "session_id": "s3", "cwd": w.Shop,
		"transcript_path": "/Code/User/workspaceStorage/1/GitHub.copilot-chat/transcripts/s3.jsonl",
	}
	Equal(t, fire("claude-code", editor), "")
	Holds(t, fire("copilot", editor), `{"hookSpecificOutput":{"additionalContext":`)

	cursor := map[string]any{
		"hook_event_name": "sessionStart", "conversation_id": "s4", "cursor_version": "3.1", "workspace_roots": []string{w.Shop},
	}
	Equal(t, fire("claude-code", cursor), "")
	Holds(t, fire("cursor", cursor), `{"additional_context":`)
	Lacks(t, ReadFile(w.Env.Path(state.LogFile)), "hook claude-code")
}

func TestASessionIsBriefedWhileAnotherProcessWrites(t *testing.T) {
	w := NewWorld(t)
	start(t, w, "s1")
	event := map[string]string{"hook_event_name": "SessionStart", "source": "startup", "session_id": "s2", "cwd": w.Shop}
	Check(w.DB.Write(func(*store.Tx) error {
		output := hooks.Run(t.Context(), state.Options{Home: w.Home}, "claude-code", bytes.NewReader(Must(json.Marshal(event))))
		Holds(t, string(output), "Round the cart totals once")
		return nil
	}))
}
