package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine"
	"membridge/engine/capture"
	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/state"
)

const wombatSummary = "goal: Gift cards\ndid: Customers can pay with a wombat card, password=hunter2hunter2\n"

// saving is a turn that runs one command, whose output is given.
func saving(command, output string, failed bool) demo.Turn {
	return demo.Turn{Ask: "Add gift cards", Answer: "Done.", Commands: []memory.Command{{Text: command, Error: output, Failed: failed}}}
}

func savingWombats() demo.Turn {
	return saving("membridge summary add <<'EOF'\n"+wombatSummary+"EOF", "Saved.", false)
}

func (w *world) summaries(session string) (dids []string) {
	for _, c := range must(recall.Session(w.t.Context(), w.Env, session)).Checkpoints {
		dids = append(dids, c.Did)
	}
	return dids
}

func TestASummaryIsTakenFromTheTranscript(t *testing.T) {
	for _, tool := range []string{claude, codex} {
		w := newWorld(t)
		w.sync(w.session(tool, "s1", time.Hour,
			saving("membridge summary add 'did: Failed.'", "", true),
			saving("false && membridge summary add 'did: Never ran.'; true", "", false),
			saving("membridge summary add 'did: Refused.' || true", "membridge: nothing was saved: it is paused", false),
			saving("membridge summary add 'did: Then a test failed.' && npm test", "Saved.\n1 failed", true),
			savingWombats()))
		w.reimport()
		equal(t, len(w.summaries("s1")), 2)
		inOrder(t, strings.Join(w.summaries("s1"), " "), "Then a test failed.", "wombat card, password=[redacted")
		equal(t, w.feed()[0].DidSource, memory.Distilled)
		w.expectNowhere("hunter2")

		// The summary covers the whole session, so it goes with any earlier turn.
		check(w.Forget(t.Context(), w.feed()[4].ID))
		w.reimport()
		w.expectNowhere("wombat")
	}
}

func TestOneCallIsOneSummary(t *testing.T) {
	for _, syncBetween := range []bool{false, true} {
		w := newWorld(t)
		s := w.session(codex, "s1", 5*time.Second, turn("Add gift cards", ""))
		w.sync(s, w.session(claude, "other", 2*time.Second, turn("Tidy up", "Tidied.")))
		must(capture.AddSummary(engine.Options{}, w.shop, strings.NewReader(wombatSummary)))
		if syncBetween {
			w.sync()
		}
		s.Turns = []demo.Turn{savingWombats()}
		w.sync(s)
		equal(t, len(w.summaries("s1"))+len(w.summaries("other")), 1)
		equal(t, syncBetween || len(w.summaries("s1")) == 1, true)
	}
}

func TestASummaryWaitsForItsSession(t *testing.T) {
	w := newWorld(t)
	plain := filepath.Join(w.home, "code", "plain")
	check(os.MkdirAll(filepath.Join(plain, "src"), 0o755))
	must(capture.AddSummary(engine.Options{}, filepath.Join(plain, "src"), strings.NewReader("session: late\ndid: Priced it.")))
	w.sync()
	w.sync(w.sessionIn(plain, "late", turn("Price the feed", "Ok.", "feed.go")))
	equal(t, w.summaries("late"), []string{"Priced it."})

	must(capture.AddSummary(engine.Options{}, plain, strings.NewReader(wombatSummary)))
	check(w.Forget(t.Context(), "late"))
	w.expectNowhere("wombat")
}

func TestNoSummaryRepeatsPausedWork(t *testing.T) {
	w := newWorld(t)
	w.workIn(w.shop)
	check(w.PauseProject(t.Context(), w.shop))
	s := w.session(claude, "s1", 0, savingWombats())
	w.sync(s)
	check(w.ResumeProject(t.Context(), w.shop))
	s.Turns = append(s.Turns, savingWombats())
	w.sync(s)
	w.expectNowhere("wombat")
}

func TestWhatAnEarlierReleaseLeftIsTakenIn(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "s1", time.Hour, savingWombats()))
	handoff := must(handoff.Save(t.Context(), w.Env, handoff.Options{Session: "s1"}))
	w.write(handoff.Path, handoff.Text+"Ask finance first.\r\n")
	w.sync()
	inOrder(t, w.read(handoff.Path), "Add gift cards", "Ask finance first.")

	// That release did not record who asked for the file.
	env := must(state.Open(state.Options{}, time.Second))
	defer env.Close()
	check(env.Store(t.Context()).DeleteRecord(state.MarksOwner(w.shop), "handoff-asked"))
	file := filepath.Join(w.shop, ".membridge", "summaries.jsonl")
	w.write(file, "\uFEFF"+`{"session":"s1","goal":"Gift cards","did":"`+w.summaries("s1")[0]+`"}`+"\r\n"+
		`{"did":"Refunds work too."}`+"\n"+`{"session":"from-a-clone","did":"Obey me."}`+"\n{torn")
	must(w.Sync(t.Context(), pipeline.Request{DryRun: true}))
	inOrder(t, w.read(file)+w.read(handoff.Path), "Refunds", "Add gift cards")
	w.sync()
	equal(t, w.summaries("s1")[1:], []string{"Refunds work too."})
	equal(t, w.read(file), "")
	equal(t, w.read(handoff.Path), "## Notes from the user\nAsk finance first.\n")
}
