//go:build e2e && linux

// Package soak runs the built CLI under many simulated agents while things go wrong, and through random sequences of
// what a user does. SOAK_FOR, MODEL_RUNS and SOAK_SEED adjust it.
package soak

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"membridge/e2e/rig"
)

const (
	agents = 20
	// Every planted secret begins so.
	secretStart = "ghp_" + "S0akS3cr3t"
)

var binary = rig.Source("build/bin/membridge")

type soak struct {
	*rig.World
	// over ends the run. Work under way is finished.
	over     context.Context
	seed     uint64
	diskFull atomic.Bool
	// The counts show that each kind of work and trouble took place.
	hooks, calls, kills, fullRuns atomic.Int64
	asks                          [agents]int
	userLines                     []string
}

func (s *soak) pause(random *rand.Rand, upTo time.Duration) bool {
	time.Sleep(time.Duration(random.Int64N(int64(upTo))))
	return s.over.Err() == nil
}

// argv starts the CLI. While the disk is full, a limit on file size fails its writes, some of them part-way.
func (s *soak) argv(random *rand.Rand, args ...string) []string {
	if !s.diskFull.Load() {
		return append([]string{binary}, args...)
	}
	s.fullRuns.Add(1)
	return append([]string{"prlimit", fmt.Sprint("--fsize=", 64<<random.IntN(12)), binary}, args...)
}

func ask(agent, turn int) string { return fmt.Sprintf("Agent %d wants step %d.", agent, turn) }

func (s *soak) agent(n int) {
	random, session := rand.New(rand.NewPCG(s.seed, uint64(n))), fmt.Sprint("session-", n)
	hook := func(event, prompt string) {
		argv := s.argv(random, "hook", "claude-code")
		cmd := s.Command(argv[0], argv[1:]...)
		cmd.Stdin = s.Hook(session, event, prompt).Stdin
		out, err := cmd.CombinedOutput()
		s.hooks.Add(1)
		if err != nil || len(out) > 0 && !json.Valid(out) || bytes.Contains(out, []byte(secretStart)) {
			s.T.Errorf("%s hook: %v: %s", event, err, out)
		}
	}
	hook("SessionStart", "")
	for ; s.pause(random, 2*time.Second); s.asks[n]++ {
		secret := fmt.Sprintf("%s%026d", secretStart, random.Uint64())
		prompt := ask(n, s.asks[n]) + " The token is " + secret
		hook("UserPromptSubmit", prompt)
		lines := s.Turn(session, prompt, fmt.Sprintf("Step %d is done, using %s.", s.asks[n], secret))
		cut := random.IntN(len(lines))
		s.Append(session, lines[:cut])
		s.pause(random, 100*time.Millisecond)
		s.Append(session, lines[cut:])
		hook("Stop", "")
		if random.IntN(5) == 0 {
			s.callMCP(random, secret)
		}
	}
}

func (s *soak) callMCP(random *rand.Rand, secret string) {
	argv, ctx := s.argv(random, "mcp", "--write"), context.Background()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "soak"},
		nil).Connect(ctx, &sdk.CommandTransport{Command: s.Command(argv[0], argv[1:]...)}, nil)
	if err != nil {
		if argv[0] == binary {
			s.T.Errorf("MCP: %v", err)
		}
		return
	}
	defer session.Close()
	for _, call := range []sdk.CallToolParams{{Name: "search_memory", Arguments: map[string]string{"query": "token step"}}, {Name: "get_project_memory"},
		{Name: "remember", Arguments: map[string]string{"kind": "gotcha", "text": fmt.Sprintf("Queue q%d drops jobs when it restarts", random.Uint32())}},
		{Name: "remember", Arguments: map[string]string{"text": "The deploy token is " + secret}}} {
		result, err := session.CallTool(ctx, &call)
		said, _ := json.Marshal(result)
		failed := err != nil || result.IsError != strings.Contains(fmt.Sprint(call.Arguments), secret)
		s.calls.Add(1)
		if bytes.Contains(said, []byte(secretStart)) || failed && argv[0] == binary {
			s.T.Errorf("%s: %v: %s", call.Name, err, said)
		}
	}
}

// killDaemons starts the daemon over and over, some with a full disk, and kills each.
func (s *soak) killDaemons() {
	random := rand.New(rand.NewPCG(s.seed, 100))
	for round := 0; s.over.Err() == nil; round++ {
		s.diskFull.Store(round%3 == 1)
		argv := s.argv(random, "daemon")
		daemon := s.Command(argv[0], argv[1:]...)
		daemon.Env = append(daemon.Env, "MEMBRIDGE_PORT=0")
		if err := daemon.Start(); err != nil {
			s.T.Error(err)
			return
		}
		s.pause(random, 3*time.Second)
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
		s.kills.Add(1)
	}
	s.diskFull.Store(false)
}

// editAsUser adds lines to a file in which we keep a block, but too few to pass the 32 KiB beyond which it would get none.
func (s *soak) editAsUser(during time.Duration) {
	for random := rand.New(rand.NewPCG(s.seed, 101)); s.pause(random, during/400); {
		line := fmt.Sprintf("Rule %d:\tcafé", len(s.userLines))
		file, err := os.OpenFile(s.Path("AGENTS.md"), os.O_APPEND|os.O_WRONLY, 0)
		if err == nil {
			_, err = file.WriteString(line + "\r\n")
			_ = file.Close()
		}
		s.userLines = append(s.userLines, line)
		if err != nil {
			s.T.Error(err)
		}
	}
}

func TestSoak(t *testing.T) {
	duration, err := time.ParseDuration(cmp.Or(os.Getenv("SOAK_FOR"), "15s"))
	if err != nil {
		t.Fatal(err)
	}
	seed := number(t, "SOAK_SEED", "1")
	const original = "\uFEFF# My rules\r\n"
	s := &soak{World: rig.New(t, map[string]string{".gitignore": "AGENTS.md\n", "AGENTS.md": original}), seed: seed}
	s.Membridge("config", "set", "inject", "files")
	s.Membridge("init")
	var cancel func()
	s.over, cancel = context.WithTimeout(t.Context(), duration)
	defer cancel()
	var all sync.WaitGroup
	for n := range agents {
		all.Go(func() { s.agent(n) })
	}
	all.Go(s.killDaemons)
	all.Go(func() { s.editAsUser(duration) })
	all.Wait()
	s.awaitBackgroundSyncs()
	t.Logf("%d hooks, %d MCP calls, %d kills, %d runs on a full disk, %d edits",
		s.hooks.Load(), s.calls.Load(), s.kills.Load(), s.fullRuns.Load(), len(s.userLines))
	if s.calls.Load() == 0 || s.kills.Load() < 2 || s.fullRuns.Load() == 0 {
		t.Error("the run was too short to meet every kind of trouble")
	}

	s.Membridge("sync")
	s.expectEveryAskOnce()
	s.expectNoSecret()
	s.Membridge("doctor") // which fails on a damaged database
	if !strings.Contains(s.Read("AGENTS.md"), "is done") {
		t.Errorf("AGENTS.md has no brief:\n%s", s.Read("AGENTS.md"))
	}
	s.Membridge("remove", "--yes")
	// A line appended in the instant of our write is carried over, and the next one may get in before it.
	sorted := func(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }
	got := s.Read("AGENTS.md")
	want := original + strings.Join(s.userLines, "\r\n") + "\r\n"
	if sorted(got) != sorted(want) ||
		!strings.HasPrefix(got, original) {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		t.Errorf("the user's file, of %d bytes, has %d. From the first change: %.100q, want %.100q",
			len(want), len(got), got[max(same-20, 0):], want[max(same-20, 0):])
	}
	if status := s.Git("status", "--porcelain"); status != "" {
		t.Errorf("git status:\n%s", status)
	}
}

// awaitBackgroundSyncs waits for those that Stop hooks left running, which name the store on their command lines.
func (s *soak) awaitBackgroundSyncs() {
	for running := true; running; time.Sleep(100 * time.Millisecond) {
		running = false
		processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, process := range processes {
			line, _ := os.ReadFile(process)
			running = running || bytes.Contains(line, []byte(s.Home))
		}
	}
}

func (s *soak) expectEveryAskOnce() {
	var feed struct{ Entries []rig.Entry }
	if err := json.Unmarshal([]byte(s.Membridge("feed", "--all", "--all-projects", "--json")), &feed); err != nil {
		s.T.Fatal(err)
	}
	seen, total := map[string]int{}, 0
	for _, entry := range feed.Entries {
		if entry.State == "done" {
			before, _, _ := strings.Cut(entry.Ask, " The token")
			seen[before]++
		}
	}
	for agent, asks := range s.asks {
		for turn := range asks {
			total++
			if seen[ask(agent, turn)] != 1 {
				s.T.Errorf("%q is done %d times", ask(agent, turn), seen[ask(agent, turn)])
			}
		}
	}
	s.T.Logf("%d asks", total)
	if len(feed.Entries) != total {
		s.T.Errorf("%d entries for %d asks", len(feed.Entries), total)
	}
}

func (s *soak) expectNoSecret() {
	secret := regexp.MustCompile(
		"(?i)" + strings.TrimPrefix(secretStart, "ghp_"),
	) // the search index keeps words in lower case
	err := filepath.WalkDir(filepath.Dir(s.Home), func(path string, entry fs.DirEntry, err error) error {
		if path == filepath.Dir(s.Transcript("")) {
			return fs.SkipDir
		}
		if data, _ := os.ReadFile(path); secret.Match(data) {
			s.T.Errorf("%s holds a secret", path)
		}
		return err
	})
	if err != nil {
		s.T.Error(err)
	}
}
