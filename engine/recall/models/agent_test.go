//go:build !windows

package models

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "membridge/engine/store/storetest"
	"membridge/internal/testhome"
)

// fakeClaude hangs, with a child, on a goal that says so. It leaves its folder and that child's id in the home folder.
const fakeClaude = `#!/bin/sh
pwd >"$HOME/folder"
if grep -q 'hang please'; then
  sleep 60 &
  echo $! >"$HOME/child"
  wait
fi
cat "$HOME/answer"
`

const planAnswer = `{"result": "Here: {\"title\": \"Cards\", \"phases\": [{\"title\": \"One\", \"tasks\": ` +
	`[{\"title\": \"Add\", \"size\": \"S\", \"tier\": \"everyday\"}]}]}", "usage": {"input_tokens": 7, "output_tokens": 3}}`

func withAgent(t *testing.T, provider, command, script string) (*World, Service) {
	w := NewWorld(t)
	testhome.Set(t, w.Home) // the agent is a process of its own
	bin := t.TempDir()
	Check(os.WriteFile(filepath.Join(bin, command), []byte(script), 0o700))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	WriteFile(filepath.Join(w.Home, "answer"), planAnswer)
	w.Set("models.provider", provider)
	return w, New(w.Env)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for " + what)
		}
	}
}

func TestAnInstalledAgentIsNotRunUntilChosen(t *testing.T) {
	w, models := withAgent(t, "anthropic", "claude", fakeClaude)
	_, err := models.MakeRoadmap(t.Context(), w.Shop, "gift cards")
	Fails(t, err, "no API key")
	Equal(t, ReadFile(w.Home, "folder"), "")
}

func TestAnAgentsCallsAreCappedByTheDay(t *testing.T) {
	w, models := withAgent(t, "claude-code", "claude", fakeClaude)
	w.Set("models.dailyCalls", 1)
	Check(w.DB.PutMeta(agentCalls, "2020-01-01 99"))
	plan := Must(models.MakeRoadmap(t.Context(), w.Shop, "gift cards"))
	Equal(t, plan.Cost.ByAgent, true)
	_, err := models.MakeRoadmap(t.Context(), w.Shop, "coupons")
	Fails(t, err, "models.dailyCalls")
	status := Must(models.Status(t.Context()))
	Equal(t, []int{status.CallsToday, status.Unpriced}, []int{1, 0})
}

func TestLearningStopsAtAnAgentsCap(t *testing.T) {
	w, models := withAgent(t, "claude-code", "claude", fakeClaude)
	WriteFile(filepath.Join(w.Home, "answer"), `{"result": "{\"lessons\": []}"}`)
	w.Set("models.dailyCalls", 1)
	Check(models.RecordConsent(true))
	w.Put(w.Turn("s1", "Round the totals"))
	Equal(t, Must(models.Learn(t.Context(), "")).Asks, 1)
	w.Put(w.Turn("s2", "Round the taxes"))
	Holds(t, Must(models.Learn(t.Context(), "")).Stopped, "models.dailyCalls")
}

func TestAHungAgentBlocksNoOtherCallAndDiesWithItsChildren(t *testing.T) {
	w, models := withAgent(t, "claude-code", "claude", fakeClaude)
	ctx, cancel := context.WithCancel(t.Context())
	hung := make(chan error, 1)
	go func() {
		_, err := models.MakeRoadmap(ctx, w.Shop, "hang please")
		hung <- err
	}()
	eventually(t, "the agent to start", func() bool { return ReadFile(w.Home, "child") != "" })
	folder := strings.TrimSpace(ReadFile(w.Home, "folder"))
	Equal(t, len(Must(os.ReadDir(folder))), 0)
	Equal(t, Must(models.MakeRoadmap(t.Context(), w.Shop, "gift cards")).Title, "Cards")

	cancel()
	Equal(t, errors.Is(<-hung, context.Canceled), true)
	eventually(t, "its child to end", func() bool {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", strings.TrimSpace(ReadFile(w.Home, "child"))).Output()
		return len(state) == 0 || state[0] == 'Z'
	})
	_, err := os.Stat(folder)
	Equal(t, os.IsNotExist(err), true)
}

func TestAnAgentsOwnComplaintIsShown(t *testing.T) {
	w, models := withAgent(t, "claude-code", "claude", "#!/bin/sh\necho 'unknown option' >&2\nexit 1\n")
	_, err := models.MakeRoadmap(t.Context(), w.Shop, "gift cards")
	Fails(t, err, "unknown option")
}

func TestCodexIsNotRunWhenSetToAnotherServer(t *testing.T) {
	w, models := withAgent(t, "codex", "codex", fakeClaude)
	WriteFile(filepath.Join(w.Home, ".codex", "config.toml"), `model_provider = "office"`)
	_, err := models.MakeRoadmap(t.Context(), w.Shop, "gift cards")
	Fails(t, err, "a server of your own")
	Equal(t, ReadFile(w.Home, "folder"), "")
}

func TestTheCapOnCallsLiftsTheNextDay(t *testing.T) {
	w, models := withAgent(t, "claude-code", "claude", fakeClaude)
	now := time.Now()
	w.Env.Options.Now = func() time.Time { return now }
	w.Set("models.dailyCalls", 1)
	Must(models.MakeRoadmap(t.Context(), w.Shop, "gift cards"))
	_, err := models.MakeRoadmap(t.Context(), w.Shop, "coupons")
	Fails(t, err, "models.dailyCalls")
	now = now.AddDate(0, 0, 1)
	Must(models.MakeRoadmap(t.Context(), w.Shop, "coupons"))
}
