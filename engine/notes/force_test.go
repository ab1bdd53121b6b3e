package notes_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/notes"
	. "membridge/engine/store/storetest"
)

const (
	npm  = "Use npm for all installs"
	pnpm = "Use pnpm for all installs"
	yarn = "Use yarn for all installs"
)

type desk struct {
	*World
	book notes.Book
	t    *testing.T
}

func newDesk(t *testing.T) desk {
	w := NewWorld(t)
	return desk{w, notes.AsUser(w.Env), t}
}

// rule adds one to a project, or with none to all.
func (d desk) rule(project, text string) memory.NoteResult {
	input := memory.NoteInput{Project: project, Global: project == "", Kind: memory.Rule, Text: text}
	return Must(d.book.Add(d.t.Context(), input))
}

// expect checks the rules that a project's brief is given, and that its list of notes agrees.
func (d desk) expect(project string, want ...string) {
	d.t.Helper()
	var briefed, listed []string
	for _, note := range Must(d.DB.NotesInForce(project, memory.Rule, 20)) {
		briefed = append(briefed, note.Text)
	}
	for _, note := range Must(d.book.List(d.t.Context(), memory.NoteQuery{Project: project})) {
		listed = append(listed, note.Text)
	}
	for _, texts := range [][]string{briefed, listed, want} {
		slices.Sort(texts)
	}
	Equal(d.t, briefed, want)
	Equal(d.t, listed, want)
}

func (d desk) review() []memory.ReviewItem { return Must(d.book.Review(d.t.Context(), "")) }

func TestOnlyTheSameWordsInTheSameOrderAreMerged(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	for first, second := range map[string]string{
		"Copy files from the cache to the bucket": "Copy files from the bucket to the cache",
		"Retry 3 times with a 30 second timeout":  "Retry 30 times with a 3 second timeout",
		"Connect with mysql -p":                   "Connect with mysql -P",
		"Alert when stock > threshold":            "Alert when stock < threshold",
	} {
		d.rule(d.ShopID, first)
		Equal(t, d.rule(d.ShopID, "  "+strings.ToLower(first)+".").Outcome, "merged")
		held := d.rule(d.ShopID, second)
		item := d.review()[0]
		Equal(t, []string{item.Reason, item.Note.Text, item.Other.Text}, []string{"similar", second, first})
		Check(d.book.KeepBoth(t.Context(), held.ID))
		Equal(t, len(d.review()), 0)
	}
}

func TestAnEditIntoAContradictionKeepsTheOriginal(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.rule(d.ShopID, npm)
	id := d.rule(d.ShopID, "Totals are kept in cents").ID
	edit := Must(d.book.Update(t.Context(), id, memory.NoteChange{Text: new(pnpm)}))
	Equal(t, d.review()[0].Replaces[0].ID, id)
	Check(d.book.Reject(t.Context(), edit.ID))
	d.expect(d.ShopID, npm, "Totals are kept in cents")

	edit = Must(d.book.Update(t.Context(), id, memory.NoteChange{Text: new(pnpm)}))
	Check(d.book.Approve(t.Context(), edit.ID))
	d.expect(d.ShopID, pnpm)
}

func TestEveryWayIntoForcePassesTheGate(t *testing.T) {
	t.Parallel()
	past := time.Now().Add(-time.Hour)
	// Each way tries to put pnpm in force beside npm.
	for name, way := range map[string]func(d desk){
		"supersede": func(d desk) {
			d.rule(d.ShopID, npm)
			old := d.rule(d.ShopID, "Totals are kept in cents")
			Equal(d.t, Must(d.book.Supersede(d.t.Context(), old.ID, memory.NoteInput{Text: pnpm})).Outcome, "conflict")
			d.expect(d.ShopID, npm, old.Text)
			Check(d.book.Reject(d.t.Context(), old.ID))
		},
		"put in force": func(d desk) {
			old := d.rule(d.ShopID, pnpm)
			Must(d.book.Retire(d.t.Context(), old.ID))
			d.rule(d.ShopID, npm)
			Check(d.book.Approve(d.t.Context(), old.ID))
		},
		"a third value": func(d desk) {
			d.rule(d.ShopID, yarn)
			Check(d.book.Approve(d.t.Context(), d.rule(d.ShopID, npm).ID, d.rule(d.ShopID, pnpm).ID))
		},
		"a third value, reviewed in turn": func(d desk) {
			d.rule(d.ShopID, yarn)
			d.rule(d.ShopID, pnpm)
			Check(d.book.Approve(d.t.Context(), d.rule(d.ShopID, npm).ID))
		},
		"repeating a suggestion": func(d desk) {
			d.Set("notes.mode", "suggest")
			input := memory.NoteInput{Project: d.ShopID, Kind: memory.Rule, Text: pnpm}
			Must(d.book.AsAgent("codex", "s1").Add(d.t.Context(), input))
			d.rule(d.ShopID, npm)
			Equal(d.t, d.rule(d.ShopID, pnpm).Outcome, "conflict")
		},
		"lifting an expiry": func(d desk) {
			old := d.rule(d.ShopID, pnpm)
			Must(d.book.Update(d.t.Context(), old.ID, memory.NoteChange{ExpiresAt: &past}))
			Equal(d.t, Must(d.book.List(d.t.Context(), memory.NoteQuery{Status: "expired"}))[0].ID, old.ID)
			d.rule(d.ShopID, npm)
			Must(d.book.Update(d.t.Context(), old.ID, memory.NoteChange{ExpiresAt: &time.Time{}}))
		},
		"changing the kind": func(d desk) {
			d.rule(d.ShopID, npm)
			old := Must(d.book.Add(d.t.Context(), memory.NoteInput{Project: d.ShopID, Kind: memory.Question, Text: pnpm}))
			Must(d.book.Update(d.t.Context(), old.ID, memory.NoteChange{Kind: new(memory.Rule)}))
			Check(d.book.Reject(d.t.Context(), old.ID))
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			way(d)
			d.expect(d.ShopID, npm)
			item := d.review()[0]
			Equal(t, []string{item.Reason, item.Note.Text, item.Other.Text}, []string{"conflict", pnpm, npm})
			Check(d.book.Approve(t.Context(), item.Note.ID))
			d.expect(d.ShopID, pnpm)
		})
	}
}

func TestAProjectsExceptionLeavesTheGlobalRuleElsewhere(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	_, blog := d.AddProject("blog")
	d.rule("", npm)
	Check(d.book.Approve(t.Context(), d.rule(d.ShopID, pnpm).ID))
	d.expect(d.ShopID, pnpm)
	d.expect(blog, npm)

	exception := d.rule(d.ShopID, yarn)
	Check(d.book.Approve(t.Context(), exception.ID))
	d.expect(d.ShopID, yarn)

	Check(d.book.Approve(t.Context(), d.rule("", pnpm).ID))
	d.expect(d.ShopID, yarn)
	d.expect(blog, pnpm)

	Check(d.book.Reject(t.Context(), exception.ID))
	d.expect(d.ShopID, pnpm)
}

func TestTheAuditLogNamesItsNotesToTheUser(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.rule(d.ShopID, npm)
	Equal(t, Must(d.book.Audit(t.Context(), 1))[0].Text, npm)
	Equal(t, Must(d.book.AsAgent("codex", "s1").Audit(t.Context(), 1))[0].Text, "")
}

func TestANoteOutsideAProjectListsTheCandidates(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.AddProject("secretive")
	d.Set("exclude", []string{"*secretive*"})
	_, err := d.book.AsAgent("codex", "s1").Add(t.Context(), memory.NoteInput{Project: d.Home, Text: npm})
	Fails(t, err, "name a project: shop")
	Lacks(t, err.Error(), "secretive")
}
