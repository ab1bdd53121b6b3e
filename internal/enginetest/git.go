package enginetest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/store/storetest"
)

const (
	GiftAsk     = "Let customers pay with gift cards"
	GiftSubject = "Accept gift cards at checkout"
)

// GitAgo runs git as it would have run some time ago.
func (m *Machine) GitAgo(dir string, ago time.Duration, args ...string) {
	m.T.Helper()
	when := time.Now().Add(-ago).Format(time.RFC3339)
	cmd := exec.Command("git", append([]string{"-C", dir}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_DATE="+when, "GIT_COMMITTER_DATE="+when)
	if out, err := cmd.CombinedOutput(); err != nil {
		m.T.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// OldRepo makes a repository whose first commit comes before any session.
func (m *Machine) OldRepo(name, trunk string) string {
	dir := filepath.Join(m.Home, "code", name)
	storetest.WriteFile(filepath.Join(dir, "README.md"), "# "+name+"\n")
	m.Git(dir, "init", "-qb", trunk)
	m.CommitFile(dir, 100*time.Hour, "README.md", "Start")
	return dir
}

func (m *Machine) CommitFile(dir string, ago time.Duration, file, subject string) {
	m.Git(dir, "add", file)
	m.GitAgo(dir, ago, "commit", "-qm", subject)
}

// CodeOf gives a file some lines that no other has.
func CodeOf(file string) string {
	return fmt.Sprintf("export function open(%[1]q) {\n  const balance = load(%[1]q)\n  return settle(balance, %[1]q)\n}\n", file)
}

// EditFile writes a file on the branch that is checked out, and returns the session that did it.
func (m *Machine) EditFile(dir, id string, ago time.Duration, ask, file string) demo.Session {
	storetest.WriteFile(filepath.Join(dir, file), CodeOf(file))
	s := m.Session(Claude, id, ago, demo.Turn{Ask: ask, Answer: "Wrote " + file + ".", Added: map[string]string{file: CodeOf(file)}})
	s.Dir = dir
	s.Branch = strings.TrimSpace(m.Git(dir, "rev-parse", "--abbrev-ref", "HEAD"))
	return s
}

// GiftBranch has a session of five hours ago, whose work the user committed to a new branch.
func (m *Machine) GiftBranch(dir string) demo.Session {
	m.Git(dir, "switch", "-qc", "gift-cards")
	s := m.EditFile(dir, "gift-session", 5*time.Hour, GiftAsk, "gift.js")
	m.CommitFile(dir, 4*time.Hour, "gift.js", GiftSubject)
	return s
}

func (m *Machine) SquashGift(dir, trunk string) {
	m.Git(dir, "switch", "-q", trunk)
	m.Git(dir, "merge", "-q", "--squash", "gift-cards")
	m.GitAgo(dir, 3*time.Hour, "commit", "-qm", "Add gift cards to checkout (#412)")
	m.Git(dir, "branch", "-qD", "gift-cards")
}

func (m *Machine) HashOf(dir, revision string) string {
	return strings.TrimSpace(m.Git(dir, "rev-parse", revision))
}

func (m *Machine) AllTasks() []memory.Task {
	return storetest.Must(recall.Tasks(m.T.Context(), m.Env, memory.TaskQuery{})).Tasks
}

func (m *Machine) TaskOf(id string) memory.Task {
	return storetest.Must(recall.Task(m.T.Context(), m.Env, id)).Task
}

// StuckTurn has steering, a plan and a failing test, and ends at a rate limit.
func StuckTurn() demo.Turn {
	return demo.Turn{
		Ask: GiftAsk, State: memory.RateLimited, Files: []string{"gift.js"},
		Steering: []memory.Steering{{Kind: "refusal", Text: "Never touch the invoices table"}},
		Plan:     "# Build the voucher ledger\n\n- [ ] Split the remainder to a card",
		Commands: []memory.Command{{Text: "npm test", Failed: true, Error: "AssertionError: expected 1250, got 1249"}},
	}
}

func NotFound(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, memory.ErrNotFound) || !strings.Contains(err.Error(), want) {
		t.Errorf("want a not-found error that says %q, got %v", want, err)
	}
}
