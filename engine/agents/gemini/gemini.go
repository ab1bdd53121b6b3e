// Package gemini describes Gemini CLI, and reads its chats: JSON lines, and the older files that are rewritten whole.
package gemini

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
)

// Adapter is the transcript.Adapter for Gemini CLI.
type Adapter struct{ Home string }

// New reads the history of the user with this home folder.
func New(home string) transcript.Adapter { return Adapter{Home: home} }

func (Adapter) Tool() memory.Tool { return Tool.Label() }

func (a Adapter) Roots() []string {
	home := transcript.Home(a.Home, "GEMINI_CLI_HOME")
	// In its sandbox on a Mac, it writes under .cache.
	return []string{filepath.Join(home, ".gemini", "tmp"), filepath.Join(home, ".cache", ".gemini", "tmp")}
}

func (Adapter) Match(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/chats/") && strings.HasSuffix(strings.TrimSuffix(path, "l"), ".json")
}

func (a Adapter) Find([]string) ([]transcript.File, error) {
	return transcript.Glob(a.Roots(), "*/chats/**/*.{json,jsonl}")
}

func (Adapter) Read(path string, from transcript.Cursor, emit func(transcript.Batch) error) error {
	p := &parser{path: path}
	if strings.HasSuffix(path, ".jsonl") {
		return transcript.ReadLines(path, from, p, emit)
	}
	return transcript.ReadDocument(path, p.document, emit)
}

func (p *parser) document(text string, b *transcript.Builder) error {
	messages := gjson.Get(text, "messages")
	if !gjson.Valid(text) || !messages.IsArray() {
		return transcript.ErrUnrecognised
	}
	p.begin(text, b)
	for _, message := range messages.Array() {
		p.Line(message.Raw, b)
	}
	return nil
}

// projectOf finds a chat's folder. Older versions kept only its hash, which projects.json may still explain.
func projectOf(path, hash string) string {
	slashed := filepath.ToSlash(path)
	store := slashed[:max(0, strings.LastIndex(slashed, "/chats/"))]
	if root, err := os.ReadFile(filepath.Join(store, ".project_root")); err == nil && store != "" {
		return strings.TrimSpace(string(root))
	}
	known, _ := os.ReadFile(filepath.Join(store, "..", "..", "projects.json"))
	for dir := range gjson.GetBytes(known, "projects").Map() {
		if fmt.Sprintf("%x", sha256.Sum256([]byte(dir))) == hash {
			return dir
		}
	}
	return ""
}
