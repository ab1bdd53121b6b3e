package capture_test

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
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

const wombatSummary = "goal: Gift cards\ndid: Customers can pay with a wombat card, password=hunter2hunter2\n"

// saving is a turn that runs one command, whose output is given.
func saving(command, output string, failed bool) demo.Turn {
	return demo.Turn{Ask: "Add gift cards", Answer: "Done.", Commands: []memory.Command{{Text: command, Error: output, Failed: failed}}}
}

func savingWombats() demo.Turn {
	return saving("membridge summary add <<'EOF'\n"+wombatSummary+"EOF", "Saved.", false)
}

func TestASummaryIsTakenFromTheTranscript(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{Claude, Codex} {
		w := newWorld(t)
		w.Import(w.Session(tool, "s1", time.Hour,
			saving("membridge summary add 'did: Failed.'", "", true),
			saving("false && membridge summary add 'did: Never ran.'; true", "", false),
			saving("membridge summary add 'did: Refused.' || true", "membridge: nothing was saved: it is paused", false),
			saving("membridge summary add 'did: Then a test failed.' && npm test", "Saved.\n1 failed", true),
			savingWombats()))
		w.Reimport()
		Same(t, len(w.Summaries("s1")), 2)
		InOrder(t, strings.Join(w.Summaries("s1"), " "), "Then a test failed.", "wombat card, password=[redacted")
		Same(t, w.Entries()[0].DidSource, memory.Distilled)
		w.ExpectNowhere("hunter2")

		// The summary covers the whole session, so it goes with any earlier turn.
		Check(w.Forget(t.Context(), w.Entries()[4].ID))
		w.Reimport()
		w.ExpectNowhere("wombat")
	}
}

func TestOneCallIsOneSummary(t *testing.T) {
	t.Parallel()
	for _, syncBetween := range []bool{false, true} {
		w := newWorld(t)
		s := w.Session(Codex, "s1", 5*time.Second, Exchange("Add gift cards", ""))
		w.Import(s, w.Session(Claude, "other", 2*time.Second, Exchange("Tidy up", "Tidied.")))
		Must(capture.AddSummary(engine.Options{Home: w.Home}, w.Shop, strings.NewReader(wombatSummary)))
		if syncBetween {
			w.Import()
		}
		s.Turns = []demo.Turn{savingWombats()}
		w.Import(s)
		Same(t, len(w.Summaries("s1"))+len(w.Summaries("other")), 1)
		Same(t, syncBetween || len(w.Summaries("s1")) == 1, true)
	}
}

func TestASummaryWaitsForItsSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	plain := filepath.Join(w.Home, "code", "plain")
	Check(os.MkdirAll(filepath.Join(plain, "src"), 0o755))
	Must(capture.AddSummary(engine.Options{Home: w.Home}, filepath.Join(plain, "src"), strings.NewReader("session: late\ndid: Priced it.")))
	w.Import()
	w.Import(w.SessionIn(plain, "late", Exchange("Price the feed", "Ok.", "feed.go")))
	Same(t, w.Summaries("late"), []string{"Priced it."})

	Must(capture.AddSummary(engine.Options{Home: w.Home}, plain, strings.NewReader(wombatSummary)))
	Check(w.Forget(t.Context(), "late"))
	w.ExpectNowhere("wombat")
}

func TestNoSummaryRepeatsPausedWork(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.WorkIn(w.Shop)
	Check(w.PauseProject(t.Context(), w.Shop))
	s := w.Session(Claude, "s1", 0, savingWombats())
	w.Import(s)
	Check(w.ResumeProject(t.Context(), w.Shop))
	s.Turns = append(s.Turns, savingWombats())
	w.Import(s)
	w.ExpectNowhere("wombat")
}

func TestWhatAnEarlierReleaseLeftIsTakenIn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "s1", time.Hour, savingWombats()))
	handoff := Must(handoff.Save(t.Context(), w.Env, handoff.Options{Session: "s1"}))
	WriteFile(handoff.Path, handoff.Text+"Ask finance first.\r\n")
	w.Import()
	InOrder(t, ReadFile(handoff.Path), "Add gift cards", "Ask finance first.")

	// That release did not record who asked for the file.
	env := Must(state.Open(state.Options{Home: w.Home}, time.Second))
	defer env.Close()
	Check(env.Store(t.Context()).DeleteRecord(state.MarksOwner(w.Shop), "handoff-asked"))
	file := filepath.Join(w.Shop, ".membridge", "summaries.jsonl")
	WriteFile(file, "\uFEFF"+`{"session":"s1","goal":"Gift cards","did":"`+w.Summaries("s1")[0]+`"}`+"\r\n"+
		`{"did":"Refunds work too."}`+"\n"+`{"session":"from-a-clone","did":"Obey me."}`+"\n{torn")
	Must(w.Sync(t.Context(), pipeline.Request{DryRun: true}))
	InOrder(t, ReadFile(file)+ReadFile(handoff.Path), "Refunds", "Add gift cards")
	w.Import()
	Same(t, w.Summaries("s1")[1:], []string{"Refunds work too."})
	Same(t, ReadFile(file), "")
	Same(t, ReadFile(handoff.Path), "## Notes from the user\nAsk finance first.\n")
}
