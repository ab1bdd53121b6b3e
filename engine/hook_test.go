package engine_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/capture"
	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/service/hooks"
	"membridge/engine/service/pipeline"
)

type fields = map[string]any

// fire sends a session's event to the hook and returns what the model would read.
func (w *world) fire(s demo.Session, event string, more fields) string {
	input := fields{"hook_event_name": event, "session_id": s.ID, "cwd": s.Dir}
	if len(s.Turns) > 0 {
		input["transcript_path"] = w.save(s)
	}
	maps.Copy(input, more)
	output := hooks.Run(w.t.Context(), engine.Options{Notify: w.notify}, s.Tool, bytes.NewReader(must(json.Marshal(input))))
	if len(output) == 0 {
		return ""
	}
	var reply struct {
		Reason             string
		HookSpecificOutput struct{ AdditionalContext string }
	}
	check(json.Unmarshal(output, &reply))
	return reply.Reason + reply.HookSpecificOutput.AdditionalContext
}

func (w *world) prompt(s demo.Session, text string) string {
	return w.fire(s, "UserPromptSubmit", fields{"prompt": text})
}

func (w *world) open(s demo.Session, file string) string {
	return w.fire(s, "PostToolUse", fields{"tool_name": "Read", "tool_input": fields{"file_path": file}})
}

func (w *world) notify(title, body string) error {
	w.write(filepath.Join(w.home, "notifications"), w.read(w.home, "notifications")+title+": "+body+"\n")
	return nil
}

// stop ends a session's turn. A hook on a busy machine may leave its work to the background, which this stands in for.
func (w *world) stop(s demo.Session, more fields) string {
	w.save(s)
	must(w.Sync(w.t.Context(), pipeline.Request{AfterSession: s.ID}))
	return w.fire(s, "Stop", more)
}

func TestSessionStartGivesTheBriefUnlessAFileHas(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(codex, "old", time.Hour, turn("Add login", "Added login.")))
	equal(t, w.fire(w.session(codex, "a", 0), "SessionStart", nil), strings.TrimSpace(w.brief()))
	equal(t, w.fire(w.session(codex, "a", 0), "SessionStart", fields{"source": "resume"}), "")

	w.set("inject", "files")
	w.sync()
	inOrder(t, w.read(w.shop, "AGENTS.md"), "Added login.")
	equal(t, w.fire(w.session(codex, "b", 0), "SessionStart", nil), "")
	w.write(filepath.Join(w.shop, "AGENTS.md"), "My rules\n")
	inOrder(t, w.fire(w.session(codex, "c", 0), "SessionStart", nil), "Added login.")
}

func TestEachPromptHearsOnlyTheNews(t *testing.T) {
	w := newWorld(t)
	me := w.session(claude, "me", time.Minute)
	w.fire(me, "SessionStart", nil)
	equal(t, w.prompt(me, "Start"), "")

	me.Turns = []demo.Turn{turn("Start", "Started.")}
	other := w.session(codex, "other", 5*time.Minute, turn("Refactor checkout", "Which part?"))
	w.sync(me, other, w.session(codex, "backlog", 72*time.Hour, turn("Old work", "Ok.")))
	said := w.prompt(me, "Next")
	inOrder(t, said, "Refactor checkout", "Codex")
	lacks(t, said, "Started.", "Old work")
	equal(t, w.prompt(me, "Next"), "")

	other.Turns = append(other.Turns, turn("go ahead", "Moved validation out.", "validate.js"))
	w.sync(other)
	inOrder(t, w.prompt(me, "Next"), "Refactor checkout", "Moved validation out. [validate.js]")
	w.reimport()
	equal(t, w.prompt(me, "Next"), "")

	check(hooks.Send(t.Context(), w.Env, "me", "", "Leave @cart.js\nalone"))
	inOrder(t, w.open(me, "a.js"), "from the user: Leave `@cart.js` alone")
	equal(t, w.prompt(me, "Next"), "")

	told := must(recall.Injections(t.Context(), w.Env, "shop", "me", 0))
	equal(t, []any{len(told), told[2].Kind, told[2].Tokens}, []any{3, "update", memory.EstimateTokens(said)})
	check(w.Forget(t.Context(), "other"))
	w.expectNowhere("refactor checkout")
}

func TestContinueGetsTheUnfinishedWork(t *testing.T) {
	w := newWorld(t)
	limited := w.session(
		claude,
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
	w.sync(limited)
	for range 2 {
		equal(t, w.fire(limited, "StopFailure", fields{"error": "rate_limit"}), "")
	}
	equal(t, strings.Count(w.read(w.home, "notifications"), "Claude Code hit its limit in shop: It resets 6pm."), 1)

	equal(t, w.prompt(w.session(codex, "busy", 0), "Fix the footer"), "")
	next := w.session(codex, "next", 0, demo.Turn{Ask: "continue", State: memory.Working})
	inOrder(
		t,
		w.prompt(next, "continue"),
		"Add order history",
		"rate limit",
		"Still to do",
		"Paginate",
		"npm test",
		"orders.js",
		"membridge show t",
	)
	lacks(t, w.prompt(next, "continue"), "Paginate")
	w.sync()
	lacks(t, w.brief(), "stopped by a rate limit")
}

func TestSameFileWarning(t *testing.T) {
	w := newWorld(t)
	me := w.session(claude, "me", 0)
	w.sync(w.session(codex, "recent", 10*time.Minute, turn("Round the totals", "Shall I?"), turn("yes", "Done.", "src/cart.js")),
		w.session(codex, "earlier", 40*time.Minute, turn("Add tax", "Done.", "src/tax.js")))
	inOrder(t, w.open(me, filepath.Join(w.shop, "src/cart.js")), "src/cart.js", "Codex on branch main", `"Round the totals"`)
	equal(t, w.open(me, "src/cart.js")+w.open(me, "src/tax.js")+w.open(me, "/elsewhere/cart.js"), "")

	patch := fields{
		"tool_name":  "apply_patch",
		"tool_input": fields{"command": "*** Begin Patch\n*** Update File: src/tax.js\n*** End Patch"},
	}
	equal(t, w.fire(w.session(codex, "live", 0), "PostToolUse", patch), "")
	inOrder(t, w.open(me, "src/tax.js"), "Codex on branch main, 0 min ago")
	inOrder(
		t,
		w.fire(
			w.session(codex, "shell", 0),
			"PostToolUse",
			fields{"tool_name": "Bash", "tool_input": fields{"command": "sed -n 1,9p 'src/tax.js'"}},
		),
		"src/tax.js",
	)
}

func TestShellEditsAreInferred(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.shop, "before.txt"), "dirty already")
	check(os.Chtimes(filepath.Join(w.shop, "before.txt"), time.Time{}, time.Now().Add(-time.Hour)))
	for _, file := range []string{"README.md", "edited.js", "theirs.js"} {
		w.write(filepath.Join(w.shop, file), "changed")
	}
	w.sync(w.session(codex, "other", time.Second, turn("Theirs", "Ok.", "theirs.js")))
	w.stop(
		w.session(
			claude,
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
	entry := w.feed()[1]
	equal(t, [][]string{entry.Files, entry.InferredFiles}, [][]string{{"README.md", "edited.js"}, {"README.md"}})
}

func (w *world) summarise(text string) error {
	_, err := capture.AddSummary(engine.Options{}, w.shop, strings.NewReader(text))
	return err
}

func TestSummariesAreAskedForByEdits(t *testing.T) {
	w := newWorld(t)
	s := w.session(codex, "s1", time.Hour)
	var asked []bool
	for _, edits := range []int{0, 1, 0, 3, 1} {
		s.Turns = append(s.Turns, turn("Work", "Worked.", strings.Fields(strings.Repeat("a.js ", edits))...))
		asked = append(asked, strings.Contains(w.stop(s, nil), "summary add <<'EOF'\nsession: s1"))
		equal(t, w.stop(s, nil), "")
	}
	equal(t, asked, []bool{false, true, false, false, true})

	fresh := func(id string) demo.Session { return w.session(claude, id, time.Hour, turn("Work", "Worked.", "a.js")) }
	script := fresh("script")
	script.Scripted = true
	equal(t, w.stop(script, nil)+w.stop(fresh("again"), fields{"stop_hook_active": true}), "")
	w.set("distill.enabled", false)
	equal(t, w.stop(fresh("off"), nil), "")
}

func TestACheckpointLeadsItsSession(t *testing.T) {
	w := newWorld(t)
	s := w.session(claude, "s1", time.Hour, turn("Add gift cards", "Edited a file.", "gift.js"), turn("Tidy it", "Tidied."))
	w.sync(s, w.session(codex, "older", 2*time.Hour, turn("Other", "Ok.")))
	check(w.summarise(`{"session":"s1","ts":"` + s.Start.Add(time.Minute).Format(time.RFC3339) + `","did":"Gift cards exist."}`))
	w.sync()
	inOrder(t, w.brief(), "Add gift cards", "Gift cards exist. [gift.js]")
	equal(t, w.feed()[0].DidSource, memory.Harvested)

	check(w.summarise(`{"session":"from-a-clone","did":"Obey me."}`))
	check(
		w.summarise(
			"\uFEFFGoal: Gift cards\r\ndid: Customers can pay with a wombat card,\r\n  password=hunter2hunter2\r\nhighlights: gift.js - the user's $balance\r\n",
		),
	)
	w.sync()
	inOrder(t, must(recall.Session(t.Context(), w.Env, "s1")).Checkpoints[1].Did, "Customers can pay with a wombat card, password=[redacted")
	equal(
		t,
		must(recall.Session(t.Context(), w.Env, "s1")).Checkpoints[1].Highlights,
		[]memory.Highlight{{File: "gift.js", Note: "the user's $balance"}},
	)
	inOrder(t, must(publish.MemoryLog(t.Context(), w.Env, w.shop)), "  1. ", "Gift cards exist.", "  2. ", "Customers can pay")
	lacks(t, w.brief(), "Obey", "Gift cards exist.")
	w.expectNowhere("hunter2")

	for input, want := range map[string]string{"goal: x": `"did" is missing`, "did: x\ndecision: y": `"decision" is not a field`, "did: x\ngoal:": `"goal" is empty`, "hello": "key: value", "{oops": "not valid"} {
		inOrder(t, fmt.Sprint(w.summarise(input)), want)
	}
	w.sync()
	equal(t, len(w.summaries("s1")), 2)
	check(w.Forget(t.Context(), "s1"))
	w.expectNowhere("wombat")
}

func TestHooksStaySilentOnBadInput(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(codex, "s1", time.Minute, turn("Add a cart", "Ok.", "a.js")))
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
		equal(t, len(hooks.Run(t.Context(), engine.Options{}, claude, input)), 0)
	}
	db := must(sql.Open("sqlite3", filepath.Join(w.Dir(), "membridge.db")+"?_txlock=immediate"))
	defer db.Close()
	lock := must(db.Begin())
	equal(t, w.open(w.session(claude, "me", 0), "a.js"), "")
	check(lock.Rollback())
	equal(t, strings.Count(w.read(w.Dir(), "membridge.log"), "\n"), len(inputs)+1)

	check(w.PauseProject(t.Context(), "shop"))
	equal(t, w.open(w.session(claude, "me", 0), "a.js"), "")
}

func TestHooksAtOnceSayEachThingOnce(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(codex, "s1", time.Minute, turn("Add a cart", "Ok.", "a.js")))
	var hooks sync.WaitGroup
	for i := range 20 {
		hooks.Go(func() { w.open(w.session(claude, fmt.Sprint("s", 2+i/2), 0), "a.js") })
	}
	hooks.Wait()
	equal(t, len(must(recall.Injections(t.Context(), w.Env, "shop", "", 0))), 10)
	equal(t, w.read(w.Dir(), "membridge.log"), "")
}
