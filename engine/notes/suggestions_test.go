package notes_test

import (
	"testing"
	"time"

	"membridge/engine/memory"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestTheUsersWordsReachTheBriefOnlyOnceApprovedAndGoWhenForgotten(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	work := Exchange("Add gift cards", "Added gift cards.", "cards.go")
	work.Steering = []memory.Steering{{Kind: "refusal", Text: "never deploy to zanzibar"}}
	w.Import(w.Session(Claude, "s1", time.Hour, work))
	Same(t, len(Must(w.Notes().List(t.Context(), memory.NoteQuery{Status: "all"}))), 0)

	note := Must(w.Notes().Review(t.Context(), ""))[0].Note
	Lacks(t, w.BriefText(), "Never deploy")
	Check(w.Notes().Approve(t.Context(), note.ID))
	InOrder(t, w.BriefText(), "Never deploy to zanzibar")

	Check(w.Forget(t.Context(), note.Source.Entry))
	w.ExpectNowhere("zanzibar")
	w.Reimport()
	Same(t, len(Must(w.Notes().Review(t.Context(), ""))), 0)
}
