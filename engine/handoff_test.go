package engine_test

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
)

func TestHandoffKeepsTheUsersWordsAndNoSecrets(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.shop, "config", ".env.local"), "A=1\n")
	w.git(w.shop, "add", "-A")
	w.git(w.shop, "commit", "-qm", "Add settings")
	w.write(filepath.Join(w.shop, "config", ".env.local"), "A=plainword\n")
	w.write(filepath.Join(w.shop, "README.md"), "# shop\nOrders are listed. password=hunter2hunter2\n")
	w.sync(
		w.session(
			claude,
			"killed",
			time.Hour,
			demo.Turn{Ask: "List the quokka orders", State: memory.Working, Todos: []memory.Todo{{Text: "Paginate"}}},
		),
	)
	check(handoff.SaveDocument(t.Context(), w.Env, "shop", "project-context.md", "We sell hats."))

	options := handoff.Options{Project: "shop"}
	saved := must(handoff.Save(t.Context(), w.Env, options))
	text := w.read(saved.Path)
	inOrder(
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
	lacks(t, text, "plainword", "hunter2")

	w.write(saved.Path, strings.Replace(text, "## Status", "Ask legal first.\r\n## Status", 1)+"And keep it small.")
	for range 2 {
		must(handoff.Save(t.Context(), w.Env, options))
	}
	words := "## Notes from the user\nAsk legal first.\nAnd keep it small.\n"
	equal(t, w.read(saved.Path), text+"\n"+words)
	check(w.Forget(t.Context(), "killed"))
	w.expectNowhere("quokka")
	equal(t, w.read(saved.Path), words)
}

func TestGoingBackResumesTheFirstToolsSession(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "first", time.Hour, demo.Turn{Ask: "Add orders", State: memory.RateLimited}))
	options := handoff.Options{Project: "shop"}
	there := must(handoff.Launch(t.Context(), w.Env, "codex", options))
	equal(t, []any{there.Dir, there.Argv[0], len(there.Argv)}, []any{w.shop, "codex", 2})

	w.sync(w.session(codex, "second", time.Minute, turn(there.Argv[1], "Orders are paginated.")))
	equal(t, w.feed()[0].Ask, "Continue this work: Add orders")
	check(w.Dismiss(t.Context(), there.From))
	back := must(handoff.Launch(t.Context(), w.Env, "claude", options))
	inOrder(t, strings.Join(back.Argv, " "), "claude --resume first ", "Orders are paginated.")
}

func TestLogAndWhy(t *testing.T) {
	w := newWorld(t)
	commit := func(content string, ago time.Duration) {
		w.write(filepath.Join(w.shop, "cart.js"), content)
		w.git(w.shop, "add", "-A")
		w.git(w.shop, "commit", "-qm", "Change the cart", "--date", time.Now().Add(-ago).Format(time.RFC3339))
	}
	commit("one\n", 4*time.Hour)
	commit("one\ntwo\n", 2*time.Hour)
	check(os.WriteFile(filepath.Join(w.shop, "cart.js"), []byte("one\ntwo\nthree\n"), 0o644))
	short := strings.TrimSpace(w.git(w.shop, "rev-parse", "--short", "HEAD"))
	w.sync(
		w.session(claude, "a", 5*time.Hour, turn("Line one", "Ok.", "cart.js")),
		w.session(codex, "b", 3*time.Hour, turn("Line two", "Committed as "+short+".", "cart.js")),
	)
	logged := must(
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
	equal(t, []any{logged.Tool, logged.DidSource, len(w.search("numbat").Results)}, []any{"kiro", memory.Logged, 1})

	for line, want := range []string{"Line three Line two Line one", "Line one", "Line two", "inferred Line three"} {
		why := must(recall.Why(t.Context(), w.Env, "shop", "cart.js", line))
		got := map[bool]string{true: "inferred"}[why.Inferred]
		for _, entry := range why.Entries {
			got += " " + entry.Ask
		}
		equal(t, strings.TrimSpace(got), want)
	}
}
