package engine_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
)

func (w *world) compact(s demo.Session) string {
	return w.fire(s, "SessionStart", fields{"source": "compact"})
}

func TestACompactedSessionGetsItsOwnWordsBack(t *testing.T) {
	for _, tool := range []string{claude, codex} {
		t.Run(tool, func(t *testing.T) {
			w := newWorld(t)
			w.git(w.shop, "checkout", "-b", "gifts")
			first := turn("Let customers pay with gift cards. Leave the invoices table alone.", "Added the form.", "gift.js")
			first.Steering = []memory.Steering{{Kind: "message", Text: "Amounts are integers, in cents"}}
			later := demo.Turn{Ask: "Now show the balance, and add no dependency for it", State: memory.Working}
			later.Todos = []memory.Todo{{Text: "Read the balance", Done: true}, {Text: "Split the remainder to a card"}}
			me := w.session(tool, "me", time.Hour, first, turn("yes", "Done."))
			me.Branch = "gifts"
			newer := w.session(codex, "newer", time.Minute, turn("Redo the footer", "Redid the footer.", "footer.js"))
			newer.Branch = "gifts"
			w.sync(me, newer)
			w.note(memory.Rule, "Never edit the generated client")

			me.Turns = append(me.Turns, later)
			said := w.compact(me)
			inOrder(t, said, "Never edit the generated client", first.Ask, first.Steering[0].Text, later.Ask,
				"Still to do:\n- Split the remainder to a card\n", "## MemBridge", "footer.js")
			equal(t, strings.Count(said, "generated client"), 1)
			own, _, _ := strings.Cut(said, "## MemBridge")
			lacks(t, own, "footer", "Read the balance", "- yes")
		})
	}
}

func TestACrowdedCompactionStillFitsAHook(t *testing.T) {
	w := newWorld(t)
	me := w.session(claude, "me", time.Hour, turn("Add gift cards. Never store the PIN.", "Ok.", "gift.js"))
	for _, word := range strings.Fields("apple brick cedar delta ember flint grove haven ivory jetty") {
		me.Turns = append(me.Turns, turn(strings.Repeat("Check the "+word+" page. ", 90), "Checked."))
	}
	w.sync(me)
	for _, word := range strings.Fields("kayak lemon maple nylon otter pearl quartz raven satin tulip") {
		w.note(memory.Rule, strings.Repeat(word+" ", 55))
	}
	said := w.compact(me)
	inOrder(t, said, "Rules:", "membridge note recall", "Never store the PIN.", "jetty", "## MemBridge")
	equal(t, len(said) <= 9000, true)
}

func TestACompactionBringsBackNothingWithheld(t *testing.T) {
	w := newWorld(t)
	me := w.session(claude, "me", time.Hour, turn("Add gift cards for the okapi shop, password=hunter2hunter2", "Ok.", "gift.js"),
		turn("Mention the wombat merger", "Ok."))
	w.sync(me)
	check(w.Forget(t.Context(), w.feed()[0].ID))
	path := w.save(me)
	saved := w.session(claude, "me", 0)
	event := fields{"source": "compact", "transcript_path": path}
	w.duringPause(func() {
		w.appendLine(path, fields{
			"type": "user", "uuid": "paused", "sessionId": "me", "cwd": w.shop, "timestamp": time.Now(),
			"message": fields{"role": "user", "content": "Price the zebra deal"},
		})
		equal(t, w.fire(saved, "SessionStart", event), "")
	})
	w.set("redactExtra", []string{"okapi"})

	said := w.fire(saved, "SessionStart", event)
	inOrder(t, said, "own words", "Add gift cards")
	lacks(t, said, "hunter2", "wombat", "zebra", "okapi")
	check(w.Forget(t.Context(), "me"))
	lacks(t, w.fire(saved, "SessionStart", event), "gift cards")
	w.expectNowhere("gift cards")
}

func TestEachContextWindowHasItsOwnOnce(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(codex, "other", time.Minute, turn("Round the totals", "Done.", "cart.js")))
	w.note(memory.Rule, "Never edit the generated client")
	w.note(memory.DeadEnd, "Caching totals in Redis loses carts at a failover", "totals.js")
	me := w.session(claude, "me", 0)
	asSubagent := func(id, file string) string {
		return w.fire(me, "PostToolUse", fields{"agent_id": id, "tool_name": "Read", "tool_input": fields{"file_path": file}})
	}
	said := w.fire(me, "SubagentStart", fields{"agent_id": "a"})
	inOrder(t, said, "Never edit the generated client", "Caching totals")
	lacks(t, said, "Round the totals")
	equal(t, w.fire(me, "SubagentStart", fields{"agent_id": "a"})+asSubagent("a", "totals.js"), "")
	equal(t, w.fire(me, "SubagentStart", fields{"agent_id": "b"}), said)

	inOrder(t, asSubagent("a", "cart.js"), "changed by another session")
	inOrder(t, w.open(me, "cart.js")+w.open(me, "totals.js"), "changed by another session", "Caching totals")
	equal(t, asSubagent("a", "cart.js")+w.open(me, "cart.js")+w.open(me, "totals.js"), "")

	w.compact(me)
	inOrder(t, w.open(me, "cart.js")+w.open(me, "totals.js"), "changed by another session", "Caching totals")
	equal(t, asSubagent("a", "cart.js"), "")
}

func TestAForkHearsOnlyWhatItsParentHasNot(t *testing.T) {
	for tool, line := range map[string]string{
		claude: `{"type":"assistant","requestSessionId":"parent"}`,
		codex:  `{"type":"session_meta","payload":{"forked_from_id":"parent"}}`,
	} {
		t.Run(tool, func(t *testing.T) {
			w := newWorld(t)
			w.sync(w.session(codex, "other", time.Minute, turn("Round the totals", "Done.", "cart.js")))
			parent := w.session(tool, "parent", time.Minute)
			inOrder(t, w.fire(parent, "SessionStart", nil)+w.open(parent, "cart.js"), "## MemBridge", "changed by another session")
			parent.Turns = []demo.Turn{turn("Add gift cards. Never store the PIN.", "Added the form.", "gift.js")}
			w.sync(parent, w.session(codex, "third", time.Minute, turn("Redo the footer", "Redid it.", "footer.js")))

			fork := w.session(tool, "fork", 0)
			path := filepath.Join(w.home, "fork.jsonl")
			if tool == codex {
				w.write(path, line+"\n")
			}
			equal(t, w.fire(fork, "SessionStart", fields{"source": "fork", "transcript_path": path}), "")
			w.write(path, line+"\n")
			equal(t, w.open(fork, "cart.js"), "")
			news := w.prompt(fork, "Next")
			inOrder(t, news, "Redo the footer")
			lacks(t, news, "gift cards", "Round the totals")
			inOrder(t, w.compact(fork), "own words", "Never store the PIN.", "## MemBridge")
		})
	}
}

func TestAForkOfASessionWithNoHooksIsBriefed(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(codex, "other", time.Minute, turn("Round the totals", "Done.", "cart.js")))
	path := filepath.Join(w.home, "fork.jsonl")
	w.write(path, `{"type":"session_meta","payload":{"forked_from_id":"unhooked"}}`+"\n")
	inOrder(t, w.fire(w.session(codex, "fork", 0), "SessionStart", fields{"source": "fork", "transcript_path": path}), "Round the totals")
}

func TestWorkThatTheBriefToldIsNotCitedAgain(t *testing.T) {
	w := newWorld(t)
	const ask = "Why does the nightly invoice export deadlock"
	w.sync(w.session(codex, "old", 48*time.Hour, turn(ask, "The nightly invoice export took two locks in turn.", "export.js")))
	inOrder(t, w.prompt(w.session(claude, "unbriefed", 0), ask), "related earlier work")
	briefed := w.session(claude, "briefed", 0)
	inOrder(t, w.fire(briefed, "SessionStart", nil), "two locks")
	equal(t, w.prompt(briefed, ask), "")
}

func TestAHookAddsTheRulesThatAContextFileMayNotHold(t *testing.T) {
	w := newWorld(t)
	w.set("inject", "files")
	w.sync(w.session(codex, "old", time.Hour, turn("Add login", "Added login.", "login.js")))
	w.note(memory.Rule, "Never edit the generated client")
	secret := memory.NoteInput{Project: w.shop, Kind: memory.Rule, Text: "Call the buyer Wombat", Visibility: memory.Confidential}
	must(w.Notes().Add(t.Context(), secret))
	said := w.fire(w.session(codex, "new", 0), "SessionStart", nil)
	inOrder(t, said, secret.Text)
	lacks(t, said, "generated client", "Added login.")
}
