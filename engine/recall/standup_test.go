package recall_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/recall"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

// The web workspace, which has no engine, is held to the same file.
func TestAStandUpNamesEachTaskOnce(t *testing.T) {
	t.Parallel()
	var sample struct {
		Cards []memory.TaskDay
		Notes map[string]string
	}
	Check(json.Unmarshal([]byte(ReadFile("testdata", "standup.json")), &sample))
	for _, language := range []string{"en", "pt-BR", "es"} {
		Same(t, recall.StandUpNote(sample.Cards, language), sample.Notes[language])
	}
}

func TestScriptedRunsTakeNoRoomOnAPageOfTheFeed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	edit := w.Session(Claude, "edit", 2*time.Hour, Exchange("Format the cart", "Formatted.", "cart.js"))
	edit.Scripted = true
	w.SaveSession(edit)
	w.SaveSession(w.Session(Claude, "real", 3*time.Hour, Exchange("Explain the totals", "They round once.")))
	for n := range 3 {
		probe := w.Session(Claude, fmt.Sprint("probe", n), time.Hour, Exchange(fmt.Sprint("Reply with ", n), "Ready."))
		probe.Scripted = true
		w.SaveSession(probe)
	}
	w.Import()
	feed := Must(recall.Feed(t.Context(), w.Env, memory.FeedQuery{Limit: 2, FoldScripts: true}))
	Same(t, []any{feed.Entries[0].Session, feed.Entries[1].Session, feed.Folded, feed.Next == nil}, []any{"edit", "real", 3, true})
}
