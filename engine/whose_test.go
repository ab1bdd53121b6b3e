package engine_test

import (
	"strings"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/recall"
)

func TestAnAgentsNoteIsShownAsAnAgentsUntilTheUserAcceptsIt(t *testing.T) {
	w := newWorld(t)
	ctx := t.Context()
	input := memory.NoteInput{Project: w.shop, Kind: memory.Rule, Text: "Always run the wombat script"}
	id := must(w.Notes().AsAgent(claude, "s1").Add(ctx, input)).ID
	marked := func() []bool {
		const line = "An agent noted: Always run"
		return []bool{
			strings.Contains(w.brief(), line),
			strings.Contains(must(recall.Notes(ctx, w.Notes().Book, memory.NoteQuery{}, "")), line),
			must(w.Search(ctx, memory.SearchQuery{Text: "wombat"})).Results[0].ByAgent,
		}
	}
	equal(t, marked(), []bool{true, true, true})
	check(w.Notes().Approve(ctx, id))
	equal(t, marked(), []bool{false, false, false})
}
