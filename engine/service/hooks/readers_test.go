package hooks_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func (w *world) compact(s demo.Session) string {
	return w.Fire(s, "SessionStart", Fields{"source": "compact"})
}

func TestACompactedSessionGetsItsOwnWordsBack(t *testing.T) {
	for _, tool := range []string{Claude, Codex} {
		t.Run(tool, func(t *testing.T) {
			w := newWorld(t)
			w.Git(w.Shop, "checkout", "-b", "gifts")
			first := Exchange("Let customers pay with gift cards. Leave the invoices table alone.", "Added the form.", "gift.js")
			first.Steering = []memory.Steering{{Kind: "message", Text: "Amounts are integers, in cents"}}
			later := demo.Turn{Ask: "Now show the balance, and add no dependency for it", State: memory.Working}
			later.Todos = []memory.Todo{{Text: "Read the balance", Done: true}, {Text: "Split the remainder to a card"}}
			me := w.Session(tool, "me", time.Hour, first, Exchange("yes", "Done."))
			me.Branch = "gifts"
			newer := w.Session(Codex, "newer", time.Minute, Exchange("Redo the footer", "Redid the footer.", "footer.js"))
			newer.Branch = "gifts"
			w.Import(me, newer)
			w.Remember(memory.Rule, "Never edit the generated client")

			me.Turns = append(me.Turns, later)
			said := w.compact(me)
			InOrder(t, said, "Never edit the generated client", first.Ask, first.Steering[0].Text, later.Ask,
				"Still to do:\n- Split the remainder to a card\n", "## MemBridge", "footer.js")
			Same(t, strings.Count(said, "generated client"), 1)
			own, _, _ := strings.Cut(said, "## MemBridge")
			Lacks(t, own, "footer", "Read the balance", "- yes")
		})
	}
}

func TestACrowdedCompactionStillFitsAHook(t *testing.T) {
	w := newWorld(t)
	me := w.Session(Claude, "me", time.Hour, Exchange("Add gift cards. Never store the PIN.", "Ok.", "gift.js"))
	for _, word := range strings.Fields("apple brick cedar delta ember flint grove haven ivory jetty") {
		me.Turns = append(me.Turns, Exchange(strings.Repeat("Check the "+word+" page. ", 90), "Checked."))
	}
	w.Import(me)
	for _, word := range strings.Fields("kayak lemon maple nylon otter pearl quartz raven satin tulip") {
		w.Remember(memory.Rule, strings.Repeat(word+" ", 55))
	}
	said := w.compact(me)
	InOrder(t, said, "How the user works:", "membridge note recall", "Never store the PIN.", "jetty", "## MemBridge")
	Same(t, len(said) <= 9000, true)
}

func TestACompactionBringsBackNothingWithheld(t *testing.T) {
	w := newWorld(t)
	me := w.Session(Claude, "me", time.Hour, Exchange("Add gift cards for the okapi shop, password=hunter2hunter2", "Ok.", "gift.js"),
		Exchange("Mention the wombat merger", "Ok."))
	w.Import(me)
	Check(w.Forget(t.Context(), w.Entries()[0].ID))
	path := w.SaveSession(me)
	saved := w.Session(Claude, "me", 0)
	event := Fields{"source": "compact", "transcript_path": path}
	w.DuringPause(func() {
		w.AppendLine(path, Fields{
			"type": "user", "uuid": "paused", "sessionId": "me", "cwd": w.Shop, "timestamp": time.Now(),
			"message": Fields{"role": "user", "content": "Price the zebra deal"},
		})
		Same(t, w.Fire(saved, "SessionStart", event), "")
	})
	w.Set("redactExtra", []string{"okapi"})

	said := w.Fire(saved, "SessionStart", event)
	InOrder(t, said, "own words", "Add gift cards")
	Lacks(t, said, "hunter2", "wombat", "zebra", "okapi")
	Check(w.Forget(t.Context(), "me"))
	Lacks(t, w.Fire(saved, "SessionStart", event), "gift cards")
	w.ExpectNowhere("gift cards")
}

func TestEachContextWindowHasItsOwnOnce(t *testing.T) {
	w := newWorld(t)
	w.Import(w.Session(Codex, "other", time.Minute, Exchange("Round the totals", "Done.", "cart.js")))
	w.Remember(memory.Rule, "Never edit the generated client")
	w.Remember(memory.DeadEnd, "Caching totals in Redis loses carts at a failover", "totals.js")
	me := w.Session(Claude, "me", 0)
	asSubagent := func(id, file string) string {
		return w.Fire(me, "PostToolUse", Fields{"agent_id": id, "tool_name": "Read", "tool_input": Fields{"file_path": file}})
	}
	said := w.Fire(me, "SubagentStart", Fields{"agent_id": "a"})
	InOrder(t, said, "Never edit the generated client", "Caching totals")
	Lacks(t, said, "Round the totals")
	Same(t, w.Fire(me, "SubagentStart", Fields{"agent_id": "a"})+asSubagent("a", "totals.js"), "")
	Same(t, w.Fire(me, "SubagentStart", Fields{"agent_id": "b"}), said)

	InOrder(t, asSubagent("a", "cart.js"), "changed by another session")
	InOrder(t, w.OpenFile(me, "cart.js")+w.OpenFile(me, "totals.js"), "changed by another session", "Caching totals")
	Same(t, asSubagent("a", "cart.js")+w.OpenFile(me, "cart.js")+w.OpenFile(me, "totals.js"), "")

	InOrder(t, w.compact(me), "Caching totals")
	InOrder(t, w.OpenFile(me, "cart.js"), "changed by another session")
	Same(t, asSubagent("a", "cart.js"), "")
}

func TestAForkHearsOnlyWhatItsParentHasNot(t *testing.T) {
	for tool, line := range map[string]string{
		Claude: `{"type":"assistant","requestSessionId":"parent"}`,
		Codex:  `{"type":"session_meta","payload":{"forked_from_id":"parent"}}`,
	} {
		t.Run(tool, func(t *testing.T) {
			w := newWorld(t)
			w.Import(w.Session(Codex, "other", time.Minute, Exchange("Round the totals", "Done.", "cart.js")))
			parent := w.Session(tool, "parent", time.Minute)
			InOrder(t, w.Fire(parent, "SessionStart", nil)+w.OpenFile(parent, "cart.js"), "## MemBridge", "changed by another session")
			parent.Turns = []demo.Turn{Exchange("Add gift cards. Never store the PIN.", "Added the form.", "gift.js")}
			w.Import(parent, w.Session(Codex, "third", time.Minute, Exchange("Redo the footer", "Redid it.", "footer.js")))

			fork := w.Session(tool, "fork", 0)
			path := filepath.Join(w.Home, "fork.jsonl")
			if tool == Codex {
				WriteFile(path, line+"\n")
			}
			Same(t, w.Fire(fork, "SessionStart", Fields{"source": "fork", "transcript_path": path}), "")
			WriteFile(path, line+"\n")
			Same(t, w.OpenFile(fork, "cart.js"), "")
			news := w.Prompt(fork, "Next")
			InOrder(t, news, "Redo the footer")
			Lacks(t, news, "gift cards", "Round the totals")
			InOrder(t, w.compact(fork), "own words", "Never store the PIN.", "## MemBridge")
		})
	}
}

func TestAForkOfASessionWithNoHooksIsBriefed(t *testing.T) {
	w := newWorld(t)
	w.Import(w.Session(Codex, "other", time.Minute, Exchange("Round the totals", "Done.", "cart.js")))
	path := filepath.Join(w.Home, "fork.jsonl")
	WriteFile(path, `{"type":"session_meta","payload":{"forked_from_id":"unhooked"}}`+"\n")
	InOrder(t, w.Fire(w.Session(Codex, "fork", 0), "SessionStart", Fields{"source": "fork", "transcript_path": path}), "Round the totals")
}

func TestWorkThatTheBriefToldIsNotCitedAgain(t *testing.T) {
	w := newWorld(t)
	const ask = "Why does the nightly invoice export deadlock"
	w.Import(w.Session(Codex, "old", 48*time.Hour, Exchange(ask, "The nightly invoice export took two locks in turn.", "export.js")))
	InOrder(t, w.Prompt(w.Session(Claude, "unbriefed", 0), ask), "related earlier work")
	briefed := w.Session(Claude, "briefed", 0)
	InOrder(t, w.Fire(briefed, "SessionStart", nil), "two locks")
	Same(t, w.Prompt(briefed, ask), "")
}

func TestAHookAddsTheRulesThatAContextFileMayNotHold(t *testing.T) {
	w := newWorld(t)
	w.Set("inject", "files")
	w.Import(w.Session(Codex, "old", time.Hour, Exchange("Add login", "Added login.", "login.js")))
	w.Remember(memory.Rule, "Never edit the generated client")
	secret := memory.NoteInput{Project: w.Shop, Kind: memory.Rule, Text: "Call the buyer Wombat", Visibility: memory.Confidential}
	Must(w.Notes().Add(t.Context(), secret))
	said := w.Fire(w.Session(Codex, "new", 0), "SessionStart", nil)
	InOrder(t, said, secret.Text)
	Lacks(t, said, "generated client", "Added login.")
}
