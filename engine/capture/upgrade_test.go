package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/agents/transcript"
	"membridge/engine/memory"
	"membridge/engine/service/demo"
	"membridge/engine/store"
	. "membridge/engine/store/storetest"
)

// readByTheRelease stores a Codex session as the first release did: every user message is an entry, by its number.
func readByTheRelease(t *testing.T, w *World, id string, turns ...demo.Turn) (path string, ids []string) {
	start := time.Now().Add(-time.Hour)
	session := demo.Session{Tool: "codex", ID: id, Dir: w.Shop, Start: start, Turns: turns}
	path = Must(session.Write(filepath.Join(w.Home, ".codex", "sessions")))
	for i, written := range turns {
		turn := w.Turn(id, written.Ask)
		turn.ID, turn.Tool, turn.Source, turn.Seq = store.ID("codex", fmt.Sprint(id, "#", i+1)), "codex", store.ID(path), i+1
		turn.TS = start.Add(time.Duration(i) * 4 * time.Minute)
		turn.ActiveAt = turn.TS
		ids = append(ids, w.Put(turn))
	}
	file, _ := transcript.Stat(path)
	seen := store.Seen{Size: file.Size, ModTime: file.ModTime.UnixNano(), Outdated: true}
	write(t, w, func(tx *store.Tx) error { return tx.PutSource(store.Source{Path: path, Tool: "codex", Seen: seen}) })
	return path, ids
}

func write(t *testing.T, w *World, change func(*store.Tx) error) {
	Check(w.Env.Store(t.Context()).Write(change))
}

func upgrade(t *testing.T, w *World) memory.SyncReport {
	return Must(Run(t.Context(), w.Env, Request{Rules: w.Rules(), Upgrade: true}))
}

const machineText = "<system_instruction>You are inside a workspace.</system_instruction>"

func TestReadingAgainHidesMachineTextAndKeepsWhatWasForgottenGone(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	answer := memory.Steering{Kind: "answer", Question: "Which currency?", Text: "Euros"}
	_, ids := readByTheRelease(t, w, "s",
		demo.Turn{Ask: "Add coupons", Answer: "Added.", Steering: []memory.Steering{answer}},
		demo.Turn{Ask: machineText, Answer: "Noted."},
		demo.Turn{Ask: "Price the zeppelin", Answer: "Priced."},
		demo.Turn{Ask: "Ship it today", Answer: "Shipped.", Plan: "Sell the zeppelin first"})
	gone, _ := readByTheRelease(t, w, "old", demo.Turn{Ask: "An ask whose transcript is gone"})
	Check(os.Remove(gone))
	forgotten := w.Entry(ids[2])
	write(t, w, func(tx *store.Tx) error { return tx.ForgetEntry(forgotten) })

	Equal(t, Must(Run(t.Context(), w.Env, Request{Rules: w.Rules()})).Transcripts, 0) // as in a hook
	Equal(t, upgrade(t, w).NewEntries, 0)
	Equal(t, upgrade(t, w).Transcripts, 0)

	Lacks(t, w.Asks(), "workspace", "zeppelin")
	Holds(t, w.Asks(), "Ship it today")
	Holds(t, w.Asks(), "transcript is gone")
	Equal(t, w.Entry(ids[1]).Hidden, true)
	turns := Must(w.Env.Store(t.Context()).Turns(w.Entry(ids[0]).SessionPK, 0))
	Equal(t, turns[0].Steering, []memory.Steering{answer})
	Equal(t, turns[1].Plan, "")
}

func TestForgottenWorkDoesNotReturnInsideTheTurnBeforeIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	_, ids := readByTheRelease(t, w, "s",
		demo.Turn{Ask: "Add coupons", Answer: "Added."},
		demo.Turn{Ask: machineText, Answer: "Priced the zeppelin."})
	forgotten := w.Entry(ids[1])
	write(t, w, func(tx *store.Tx) error { return tx.ForgetEntry(forgotten) })
	upgrade(t, w)
	Lacks(t, fmt.Sprint(Must(w.Env.Store(t.Context()).Turns(w.Entry(ids[0]).SessionPK, 0))), "zeppelin")
}
