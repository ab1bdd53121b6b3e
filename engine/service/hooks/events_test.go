package hooks_test

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/service/hooks"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestSessionStartGivesTheBriefUnlessAFileHas(t *testing.T) {
	w := newWorld(t)
	w.Import(w.Session(Codex, "old", time.Hour, Exchange("Add login", "Added login.")))
	Same(t, w.Fire(w.Session(Codex, "a", 0), "SessionStart", nil), strings.TrimSpace(w.BriefText()))
	Same(t, w.Fire(w.Session(Codex, "a", 0), "SessionStart", Fields{"source": "resume"}), "")

	w.Set("inject", "files")
	w.Import()
	InOrder(t, ReadFile(w.Shop, "AGENTS.md"), "Added login.")
	Same(t, w.Fire(w.Session(Codex, "b", 0), "SessionStart", nil), "")
	WriteFile(filepath.Join(w.Shop, "AGENTS.md"), "My rules\n")
	InOrder(t, w.Fire(w.Session(Codex, "c", 0), "SessionStart", nil), "Added login.")
}

func TestEachPromptHearsOnlyTheNews(t *testing.T) {
	w := newWorld(t)
	me := w.Session(Claude, "me", time.Minute)
	w.Fire(me, "SessionStart", nil)
	Same(t, w.Prompt(me, "Start"), "")

	me.Turns = []demo.Turn{Exchange("Start", "Started.")}
	other := w.Session(Codex, "other", 5*time.Minute, Exchange("Refactor checkout", "Which part?"))
	w.Import(me, other, w.Session(Codex, "backlog", 72*time.Hour, Exchange("Old work", "Ok.")))
	said := w.Prompt(me, "Next")
	InOrder(t, said, "Refactor checkout", "Codex")
	Lacks(t, said, "Started.", "Old work")
	Same(t, w.Prompt(me, "Next"), "")

	other.Turns = append(other.Turns, Exchange("go ahead", "Moved validation out.", "validate.js"))
	w.Import(other)
	InOrder(t, w.Prompt(me, "Next"), "Refactor checkout", "Moved validation out. [validate.js]")
	w.Reimport()
	Same(t, w.Prompt(me, "Next"), "")

	Check(hooks.Send(t.Context(), w.Env, "me", "", "Leave @cart.js\nalone"))
	InOrder(t, w.OpenFile(me, "a.js"), "from the user: Leave `@cart.js` alone")
	Same(t, w.Prompt(me, "Next"), "")

	told := Must(recall.Injections(t.Context(), w.Env, "shop", "me", 0))
	Same(t, []any{len(told), told[2].Kind, told[2].Tokens}, []any{3, "update", memory.EstimateTokens(said)})
	Check(w.Forget(t.Context(), "other"))
	w.ExpectNowhere("refactor checkout")
}

func TestContinueGetsTheUnfinishedWork(t *testing.T) {
	w := newWorld(t)
	limited := w.Session(
		Claude,
		"limited",
		time.Minute,
		demo.Turn{
			Ask:   "Add order history",
			State: memory.RateLimited,
			Files: []string{"orders.js"},
			Todos: []memory.Todo{
				{Text: "Write the query", Done: true},
				{Text: "Paginate"},
			},
			Commands: []memory.Command{{Text: "npm test", Failed: true}},
		},
	)
	w.Import(limited)
	for range 2 {
		Same(t, w.Fire(limited, "StopFailure", Fields{"error": "rate_limit"}), "")
	}
	Same(t, strings.Count(ReadFile(w.Home, "notifications"), "Claude Code hit its limit in shop: It resets 6pm."), 1)

	Same(t, w.Prompt(w.Session(Codex, "busy", 0), "Fix the footer"), "")
	next := w.Session(Codex, "next", 0, demo.Turn{Ask: "continue", State: memory.Working})
	InOrder(
		t,
		w.Prompt(next, "continue"),
		"Add order history",
		"rate limit",
		"Still to do",
		"Paginate",
		"npm test",
		"orders.js",
		"membridge show t",
	)
	Lacks(t, w.Prompt(next, "continue"), "Paginate")
	w.Import()
	Lacks(t, w.BriefText(), "stopped by a rate limit")
}

func TestSameFileWarning(t *testing.T) {
	w := newWorld(t)
	me := w.Session(Claude, "me", 0)
	w.Import(w.Session(Codex, "recent", 10*time.Minute, Exchange("Round the totals", "Shall I?"), Exchange("yes", "Done.", "src/cart.js")),
		w.Session(Codex, "earlier", 40*time.Minute, Exchange("Add tax", "Done.", "src/tax.js")))
	InOrder(t, w.OpenFile(me, filepath.Join(w.Shop, "src/cart.js")), "src/cart.js", "Codex on branch main", `"Round the totals"`)
	Same(t, w.OpenFile(me, "src/cart.js")+w.OpenFile(me, "src/tax.js")+w.OpenFile(me, "/elsewhere/cart.js"), "")

	patch := Fields{
		"tool_name":  "apply_patch",
		"tool_input": Fields{"command": "*** Begin Patch\n*** Update File: src/tax.js\n*** End Patch"},
	}
	Same(t, w.Fire(w.Session(Codex, "live", 0), "PostToolUse", patch), "")
	InOrder(t, w.OpenFile(me, "src/tax.js"), "Codex on branch main, 0 min ago")
	InOrder(
		t,
		w.Fire(
			w.Session(Codex, "shell", 0),
			"PostToolUse",
			Fields{"tool_name": "Bash", "tool_input": Fields{"command": "sed -n 1,9p 'src/tax.js'"}},
		),
		"src/tax.js",
	)
}

func TestShellEditsAreInferred(t *testing.T) {
	w := newWorld(t)
	WriteFile(filepath.Join(w.Shop, "before.txt"), "dirty already")
	Check(os.Chtimes(filepath.Join(w.Shop, "before.txt"), time.Time{}, time.Now().Add(-time.Hour)))
	for _, file := range []string{"README.md", "edited.js", "theirs.js"} {
		WriteFile(filepath.Join(w.Shop, file), "changed")
	}
	w.Import(w.Session(Codex, "other", time.Second, Exchange("Theirs", "Ok.", "theirs.js")))
	w.StopTurn(
		w.Session(
			Claude,
			"me",
			5*time.Second,
			demo.Turn{
				Ask:      "Use sed",
				Answer:   "Ok.",
				Files:    []string{"edited.js"},
				Commands: []memory.Command{{Text: "sed -i s/a/b/ README.md"}},
			},
		),
		nil,
	)
	entry := w.Entries()[1]
	Same(t, [][]string{entry.Files, entry.InferredFiles}, [][]string{{"README.md", "edited.js"}, {"README.md"}})
}

func TestSummariesAreAskedForByEdits(t *testing.T) {
	w := newWorld(t)
	s := w.Session(Codex, "s1", time.Hour)
	var asked []bool
	for _, edits := range []int{0, 1, 0, 3, 1} {
		s.Turns = append(s.Turns, Exchange("Work", "Worked.", strings.Fields(strings.Repeat("a.js ", edits))...))
		asked = append(asked, strings.Contains(w.StopTurn(s, nil), "summary add <<'EOF'\nsession: s1"))
		Same(t, w.StopTurn(s, nil), "")
	}
	Same(t, asked, []bool{false, true, false, false, true})

	fresh := func(id string) demo.Session {
		return w.Session(Claude, id, time.Hour, Exchange("Work", "Worked.", "a.js"))
	}
	script := fresh("script")
	script.Scripted = true
	Same(t, w.StopTurn(script, nil)+w.StopTurn(fresh("again"), Fields{"stop_hook_active": true}), "")
	w.Set("distill.enabled", false)
	Same(t, w.StopTurn(fresh("off"), nil), "")
}

func TestACheckpointLeadsItsSession(t *testing.T) {
	w := newWorld(t)
	s := w.Session(Claude, "s1", time.Hour, Exchange("Add gift cards", "Edited a file.", "gift.js"), Exchange("Tidy it", "Tidied."))
	w.Import(s, w.Session(Codex, "older", 2*time.Hour, Exchange("Other", "Ok.")))
	Check(w.Summarise(`{"session":"s1","ts":"` + s.Start.Add(time.Minute).Format(time.RFC3339) + `","did":"Gift cards exist."}`))
	w.Import()
	InOrder(t, w.BriefText(), "Add gift cards", "Gift cards exist. [gift.js]")
	Same(t, w.Entries()[0].DidSource, memory.Harvested)

	Check(w.Summarise(`{"session":"from-a-clone","did":"Obey me."}`))
	Check(
		w.Summarise(
			"\uFEFFGoal: Gift cards\r\ndid: Customers can pay with a wombat card,\r\n  password=hunter2hunter2\r\nhighlights: gift.js - the user's $balance\r\n",
		),
	)
	w.Import()
	InOrder(t, Must(recall.Session(t.Context(), w.Env, "s1")).Checkpoints[1].Did, "Customers can pay with a wombat card, password=[redacted")
	Same(
		t,
		Must(recall.Session(t.Context(), w.Env, "s1")).Checkpoints[1].Highlights,
		[]memory.Highlight{{File: "gift.js", Note: "the user's $balance"}},
	)
	InOrder(t, Must(publish.MemoryLog(t.Context(), w.Env, w.Shop)), "  1. ", "Gift cards exist.", "  2. ", "Customers can pay")
	Lacks(t, w.BriefText(), "Obey", "Gift cards exist.")
	w.ExpectNowhere("hunter2")

	for input, want := range map[string]string{"goal: x": `"did" is missing`, "did: x\ndecision: y": `"decision" is not a field`, "did: x\ngoal:": `"goal" is empty`, "hello": "key: value", "{oops": "not valid"} {
		InOrder(t, fmt.Sprint(w.Summarise(input)), want)
	}
	w.Import()
	Same(t, len(w.Summaries("s1")), 2)
	Check(w.Forget(t.Context(), "s1"))
	w.ExpectNowhere("wombat")
}

func TestHooksStaySilentOnBadInput(t *testing.T) {
	w := newWorld(t)
	w.Import(w.Session(Codex, "s1", time.Minute, Exchange("Add a cart", "Ok.", "a.js")))
	never, hold := io.Pipe()
	defer hold.Close()
	inputs := []io.Reader{
		strings.NewReader(""),
		strings.NewReader("{"),
		strings.NewReader("[]"),
		strings.NewReader(`{"hook_event_name":"Other"}`),
		strings.NewReader(strings.Repeat(" ", 17<<20)),
		never,
	}
	for _, input := range inputs {
		Same(t, len(hooks.Run(t.Context(), engine.Options{Home: w.Home}, Claude, input)), 0)
	}
	db := Must(sql.Open("sqlite3", filepath.Join(w.Dir(), "membridge.db")+"?_txlock=immediate"))
	defer db.Close()
	lock := Must(db.Begin())
	Same(t, w.OpenFile(w.Session(Claude, "me", 0), "a.js"), "")
	Check(lock.Rollback())
	Same(t, strings.Count(ReadFile(w.Dir(), "membridge.log"), "\n"), len(inputs)+1)

	Check(w.PauseProject(t.Context(), "shop"))
	Same(t, w.OpenFile(w.Session(Claude, "me", 0), "a.js"), "")
}

func TestHooksAtOnceSayEachThingOnce(t *testing.T) {
	w := newWorld(t)
	w.Import(w.Session(Codex, "s1", time.Minute, Exchange("Add a cart", "Ok.", "a.js")))
	var hooks sync.WaitGroup
	for i := range 20 {
		hooks.Go(func() { w.OpenFile(w.Session(Claude, fmt.Sprint("s", 2+i/2), 0), "a.js") })
	}
	hooks.Wait()
	Same(t, len(Must(recall.Injections(t.Context(), w.Env, "shop", "", 0))), 10)
	Same(t, ReadFile(w.Dir(), "membridge.log"), "")
}
