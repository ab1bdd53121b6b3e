package handoff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestHandoffKeepsTheUsersWordsAndNoSecrets(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	WriteFile(filepath.Join(w.Shop, "config", ".env.local"), "A=1\n")
	w.Git(w.Shop, "add", "-A")
	w.Git(w.Shop, "commit", "-qm", "Add settings")
	WriteFile(filepath.Join(w.Shop, "config", ".env.local"), "A=plainword\n")
	WriteFile(filepath.Join(w.Shop, "README.md"), "# shop\nOrders are listed. password=hunter2hunter2\n")
	w.Import(
		w.Session(
			Claude,
			"killed",
			time.Hour,
			demo.Turn{Ask: "List the quokka orders", State: memory.Working, Todos: []memory.Todo{{Text: "Paginate"}}},
		),
	)
	Check(handoff.SaveDocument(t.Context(), w.Env, "shop", "project-context.md", "We sell hats."))

	options := handoff.Options{Project: "shop"}
	saved := Must(handoff.Save(t.Context(), w.Env, options))
	text := ReadFile(saved.Path)
	InOrder(
		t,
		text,
		"quokka",
		"stopped without an answer",
		"Paginate",
		"branch main, HEAD",
		"Add settings",
		"We sell hats.",
		"membridge show t",
		"+Orders are listed.",
	)
	Lacks(t, text, "plainword", "hunter2")

	WriteFile(saved.Path, strings.Replace(text, "## Status", "Ask legal first.\r\n## Status", 1)+"And keep it small.")
	for range 2 {
		Must(handoff.Save(t.Context(), w.Env, options))
	}
	words := "## Notes from the user\nAsk legal first.\nAnd keep it small.\n"
	Same(t, ReadFile(saved.Path), text+"\n"+words)
	Check(w.Forget(t.Context(), "killed"))
	w.ExpectNowhere("quokka")
	Same(t, ReadFile(saved.Path), words)
}

func TestGoingBackResumesTheFirstToolsSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "first", time.Hour, demo.Turn{Ask: "Add orders", State: memory.RateLimited}))
	options := handoff.Options{Project: "shop"}
	there := Must(handoff.Launch(t.Context(), w.Env, "codex", options))
	Same(t, []any{there.Dir, there.Argv[0], len(there.Argv)}, []any{w.Shop, "codex", 2})

	w.Import(w.Session(Codex, "second", time.Minute, Exchange(there.Argv[1], "Orders are paginated.")))
	Same(t, w.Entries()[0].Ask, "Continue this work: Add orders")
	Check(w.Dismiss(t.Context(), there.From))
	back := Must(handoff.Launch(t.Context(), w.Env, "claude", options))
	InOrder(t, strings.Join(back.Argv, " "), "claude --resume first ", "Orders are paginated.")
}

func TestLogAndWhy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	commit := func(content string, ago time.Duration) {
		WriteFile(filepath.Join(w.Shop, "cart.js"), content)
		w.Git(w.Shop, "add", "-A")
		w.Git(w.Shop, "commit", "-qm", "Change the cart", "--date", time.Now().Add(-ago).Format(time.RFC3339))
	}
	commit("one\n", 4*time.Hour)
	commit("one\ntwo\n", 2*time.Hour)
	Check(os.WriteFile(filepath.Join(w.Shop, "cart.js"), []byte("one\ntwo\nthree\n"), 0o644))
	short := strings.TrimSpace(w.Git(w.Shop, "rev-parse", "--short", "HEAD"))
	w.Import(
		w.Session(Claude, "a", 5*time.Hour, Exchange("Line one", "Ok.", "cart.js")),
		w.Session(Codex, "b", 3*time.Hour, Exchange("Line two", "Committed as "+short+".", "cart.js")),
	)
	logged := Must(
		w.Log(
			t.Context(),
			memory.WorkLog{
				Project:   "shop",
				Tool:      "Kiro",
				Intent:    "Line three",
				Summary:   "Added it.",
				Artifacts: []string{"cart.js"},
				Tags:      []string{"numbat"},
			},
		),
	)
	Same(t, []any{logged.Tool, logged.DidSource, len(w.SearchFor("numbat").Results)}, []any{"kiro", memory.Logged, 1})

	for line, want := range []string{"Line three Line two Line one", "Line one", "Line two", "inferred Line three"} {
		why := Must(recall.Why(t.Context(), w.Env, "shop", "cart.js", line))
		got := map[bool]string{true: "inferred"}[why.Inferred]
		for _, entry := range why.Entries {
			got += " " + entry.Ask
		}
		Same(t, strings.TrimSpace(got), want)
	}
}
