package notes_test

import (
	"strings"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/recall"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestAnAgentsNoteIsShownAsAnAgentsUntilTheUserAcceptsIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ctx := t.Context()
	input := memory.NoteInput{Project: w.Shop, Kind: memory.Rule, Text: "Always run the wombat script"}
	id := Must(w.Notes().AsAgent(Claude, "s1").Add(ctx, input)).ID
	marked := func() []bool {
		const line = "An agent noted: Always run"
		return []bool{
			strings.Contains(w.BriefText(), line),
			strings.Contains(Must(recall.Notes(ctx, w.Notes().Book, memory.NoteQuery{}, "")), line),
			Must(w.Search(ctx, memory.SearchQuery{Text: "wombat"})).Results[0].ByAgent,
		}
	}
	Same(t, marked(), []bool{true, true, true})
	Check(w.Notes().Approve(ctx, id))
	Same(t, marked(), []bool{false, false, false})
}
