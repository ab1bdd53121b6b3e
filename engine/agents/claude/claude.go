// Package claude describes Claude Code, and reads its transcripts.
package claude

import (
	"os"
	"path/filepath"
	"strings"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
)

// Adapter is the transcript.Adapter for Claude Code.
type Adapter struct{ Home string }

// New reads the history of the user with this home folder.
func New(home string) transcript.Adapter { return Adapter{Home: home} }

func (Adapter) Tool() memory.Tool { return Tool.Label() }

func (a Adapter) Roots() []string {
	if os.Getenv("MEMBRIDGE_CLAUDE_DIR") != "" {
		return []string{transcript.Home(a.Home, "MEMBRIDGE_CLAUDE_DIR")}
	}
	return []string{filepath.Join(transcript.Home(a.Home, "CLAUDE_CONFIG_DIR", ".claude"), "projects")}
}

func (Adapter) Match(path string) bool { return strings.HasSuffix(path, ".jsonl") }

func (Adapter) Read(path string, from transcript.Cursor, emit func(transcript.Batch) error) error {
	return transcript.ReadLines(path, from, &parser{name: strings.TrimSuffix(filepath.Base(path), ".jsonl")}, emit)
}
