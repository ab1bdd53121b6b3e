// Package codex describes Codex, and reads its rollouts, in the current and the legacy format.
package codex

import (
	"os"
	"path/filepath"
	"strings"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
)

// Adapter is the transcript.Adapter for Codex.
type Adapter struct{ Home string }

// New reads the history of the user with this home folder.
func New(home string) transcript.Adapter { return Adapter{Home: home} }

func (Adapter) Tool() memory.Tool { return Tool.Label() }

func (a Adapter) Roots() []string {
	sessions := filepath.Join(transcript.Home(a.Home, "CODEX_HOME", ".codex"), "sessions")
	if os.Getenv("MEMBRIDGE_CODEX_DIR") != "" {
		sessions = transcript.Home(a.Home, "MEMBRIDGE_CODEX_DIR")
	}
	return []string{sessions, filepath.Join(filepath.Dir(sessions), "archived_sessions")}
}

func (Adapter) Match(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".zst"), ".jsonl")
}

func (Adapter) Read(path string, from transcript.Cursor, emit func(transcript.Batch) error) error {
	return transcript.ReadLines(path, from, &parser{}, emit)
}
