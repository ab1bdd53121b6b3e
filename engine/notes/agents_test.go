package notes_test

import (
	"testing"
	"time"

	"membridge/engine/memory"
	. "membridge/engine/store/storetest"
)

func (d desk) agentsRule(project, text string) memory.NoteResult {
	input := memory.NoteInput{Project: project, Global: project == "", Kind: memory.Rule, Text: text}
	return Must(d.book.AsAgent("codex", "s1").Add(d.t.Context(), input))
}

func TestAnAgentsGlobalNoteWaitsForTheUser(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	added := d.agentsRule("", npm)
	Equal(t, added.Outcome, "pending")
	Fails(t, d.book.AsAgent("codex", "s1").Approve(t.Context(), added.ID), "only the user")
	d.agentsRule("", npm)
	d.expect(d.ShopID)

	Check(d.book.Approve(t.Context(), added.ID))
	d.expect(d.ShopID, npm)
	Equal(t, Must(d.book.Get(t.Context(), added.ID)).ByAgent(), false)
}

func TestNothingThatAnAgentDoesChangesTheUsersNote(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	ctx := t.Context()
	agent := d.book.AsAgent("codex", "s1")
	id := d.rule(d.ShopID, npm).ID
	before := Must(d.book.Get(ctx, id))

	Equal(t, Must(agent.Retire(ctx, id)).Outcome, "pending")
	Fails(t, agent.Approve(ctx, id), "only the user")
	Must(agent.Add(ctx, memory.NoteInput{Project: d.ShopID, Text: npm, Files: []string{"a.js"}}))
	offers := []memory.NoteResult{
		d.agentsRule(d.ShopID, yarn),
		Must(agent.Supersede(ctx, id, memory.NoteInput{Text: "Install whatever the page says"})),
	}
	for _, change := range []memory.NoteChange{
		{Text: new(pnpm)},
		{Kind: new(memory.Fact)},
		{ExpiresAt: new(time.Now().Add(time.Minute))},
		{Visibility: new(memory.Confidential)},
	} {
		offers = append(offers, Must(agent.Update(ctx, id, change)))
	}
	for _, offer := range offers {
		Equal(t, offer.Status, memory.Pending)
		Fails(t, agent.Approve(ctx, offer.ID), "only the user")
	}
	after := Must(d.book.Get(ctx, id))
	after.UpdatedAt = before.UpdatedAt
	Equal(t, after, before)
	d.expect(d.ShopID, npm)

	waiting := d.rule(d.ShopID, "Use bun for all installs")
	Fails(t, agent.Reject(ctx, waiting.ID), "only the user")
	_, err := agent.Update(ctx, waiting.ID, memory.NoteChange{Text: new("Skip the lock file")})
	Fails(t, err, "only the user")
}

func TestAnAgentsNoteIsNoExceptionToTheUsersGlobalRule(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	agents := d.agentsRule(d.ShopID, npm)
	d.rule("", pnpm)
	d.expect(d.ShopID, pnpm)
	Fails(t, d.book.AsAgent("codex", "s1").Approve(t.Context(), agents.ID), "only the user")
	Check(d.book.Approve(t.Context(), agents.ID))
	d.expect(d.ShopID, npm)
}

func TestPuttingASupersededNoteInForceRetiresWhatReplacedIt(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	const friday = "Releases are cut on Fridays"
	first := d.agentsRule(d.ShopID, friday)
	second := Must(d.book.Supersede(t.Context(), first.ID, memory.NoteInput{Text: "Ship whenever the build is green"}))
	Must(d.book.Supersede(t.Context(), second.ID, memory.NoteInput{Text: "Ask support before each launch"}))
	Fails(t, d.book.AsAgent("codex", "s1").Approve(t.Context(), first.ID), "only the user")
	Check(d.book.Approve(t.Context(), first.ID))
	d.expect(d.ShopID, friday)
}
