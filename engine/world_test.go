package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/state"
	"membridge/engine/system/git"
	"membridge/internal/testhome"
)

const (
	claude = "claude-code"
	codex  = "codex"
)

// world is a scratch machine: a home folder, a store, and a repository called shop.
type world struct {
	*engine.Engine
	t          testing.TB
	home, shop string
}

func newWorld(t testing.TB) *world {
	t.Helper()
	home := must(filepath.EvalSymlinks(t.TempDir()))
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "MEMBRIDGE_") || strings.HasPrefix(name, "XDG_") || name == "CLAUDE_CONFIG_DIR" ||
			name == "CODEX_HOME" {
			t.Setenv(name, "")
		}
	}
	testhome.Set(t, home)
	t.Setenv("MEMBRIDGE_NO_KEYCHAIN", "1")
	w := &world{Engine: must(engine.Open(engine.Options{})), t: t, home: home}
	t.Cleanup(func() { _ = w.Close() })
	w.write(filepath.Join(home, ".gitconfig"), "[user]\nname = Test User\nemail = test@example.invalid\n")
	w.shop = w.repo("shop")
	return w
}

// must fails the test, by panicking, if there is an error.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (w *world) git(dir string, args ...string) string {
	w.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (w *world) repo(name string) string {
	dir := filepath.Join(w.home, "code", name)
	w.write(filepath.Join(dir, "README.md"), "# "+name+"\n")
	w.git(dir, "init", "-qb", "main")
	w.git(dir, "add", "-A")
	w.git(dir, "commit", "-qm", "Start")
	return dir
}

func (w *world) write(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

func (w *world) read(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return string(data)
}

// published is the brief that a checkout's pointer leads to.
func (w *world) published(dir string) string {
	repo, _ := git.At(dir)
	return w.read(repo.Dir, "membridge", "brief.md")
}

// session describes a conversation in the shop that began some time ago.
func (w *world) session(tool, id string, ago time.Duration, turns ...demo.Turn) demo.Session {
	return demo.Session{Tool: tool, ID: id, Dir: w.shop, Branch: "main", Start: time.Now().Add(-ago), Turns: turns}
}

func turn(ask, answer string, files ...string) demo.Turn {
	return demo.Turn{Ask: ask, Answer: answer, Files: files}
}

// save writes a session's transcript where its tool would.
func (w *world) save(s demo.Session) string {
	folder := filepath.Join(w.home, ".claude", "projects", "p")
	if s.Tool == codex {
		folder = filepath.Join(w.home, ".codex", "sessions", "2026")
	}
	return must(s.Write(folder))
}

// sync saves sessions and imports them.
func (w *world) sync(sessions ...demo.Session) memory.SyncReport {
	for _, s := range sessions {
		w.save(s)
	}
	return must(w.Sync(w.t.Context(), pipeline.Request{}))
}

func (w *world) feed() []memory.Entry {
	return must(recall.Feed(w.t.Context(), w.Env, memory.FeedQuery{Limit: -1})).Entries
}

// asks lists the feed's asks, newest first.
func (w *world) asks() string {
	var asks []string
	for _, entry := range w.feed() {
		asks = append(asks, entry.Ask)
	}
	return strings.Join(asks, " | ")
}

func (w *world) brief() string {
	return must(recall.Brief(w.t.Context(), w.Env, recall.BriefOptions{Project: w.shop})).Text
}

func (w *world) search(text string) memory.SearchResults {
	return must(w.Search(w.t.Context(), memory.SearchQuery{Text: text}))
}

func (w *world) set(key string, value any) {
	must(w.UpdateSettings(w.t.Context(), map[string]json.RawMessage{key: must(json.Marshal(value))}))
}

// reimport makes every transcript look new, by moving it.
func (w *world) reimport() {
	for _, folder := range []string{".claude/projects/p", ".codex/sessions/2026"} {
		_ = os.Rename(filepath.Join(w.home, folder), filepath.Join(w.home, folder+fmt.Sprint(time.Now().UnixNano())))
	}
	w.sync()
}

// expectNowhere fails if any file of the store or of a project holds the text.
func (w *world) expectNowhere(text string) {
	w.t.Helper()
	for _, root := range []string{w.Dir(), filepath.Join(w.home, "code")} {
		check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && path != w.Env.Path(state.ConfigFile) &&
				(entry.Name() == "brief.md" || !strings.Contains(path, ".git"+string(filepath.Separator))) {
				data, _ := os.ReadFile(path)
				if bytes.Contains(bytes.ToLower(data), []byte(strings.ToLower(text))) {
					w.t.Errorf("%s holds %q", path, text)
				}
			}
			return err
		}))
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if a, b := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); a != b {
		t.Errorf("got  %s\nwant %s", a, b)
	}
}

// inOrder fails unless the text holds each of the parts, one after another.
func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("%q is missing or out of order in:\n%s", part, text)
			return
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}
