package notes

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"membridge/engine/agents"
	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/text/lang"
)

const (
	maxOnOffer = 10
	// minRepeats is in how many sessions an ordinary instruction must be given to count as a standing one.
	minRepeats = 2
	// maxRevertFiles keeps out a revert so wide that its files do not say what it was.
	maxRevertFiles = 3
	// sayingsRead is the meta key of the revision up to which the user's words have been read.
	sayingsRead = "sayings-read"
	// suggester is who offers these notes, in the audit trail.
	suggester = "history"
)

// unapproved reports whether a note is the user's words, which they have not agreed to pass on.
func unapproved(note memory.Note) bool {
	return note.Source.Quoted && (note.Status == memory.Pending || note.Status == memory.Rejected)
}

// hides reports whether a note is kept from whoever is acting.
func (n Book) hides(note store.Note) bool {
	return n.agent != "" && unapproved(note.Note) || n.env != nil && projects.Withholds(n.env, note)
}

// suggest tops up the suggestions from the user's own words. Only a review calls it, so syncs and hooks pay nothing.
func (n Book) suggest(ctx context.Context, project string) error {
	r, err := n.env.Rules()
	if err != nil {
		return err
	}
	if n.agent != "" || r.Notes.Mode == "manual" {
		return nil
	}
	db := n.env.Store(ctx)
	onOffer, err := db.CountOnOffer()
	if err != nil {
		return err
	}
	if onOffer >= maxOnOffer {
		return nil
	}
	if err := markSayings(db); err != nil {
		return err
	}
	candidates, err := db.Candidates(project, minRepeats)
	if err != nil {
		return err
	}
	if len(candidates) == 0 {
		return nil
	}
	return n.AsAgent(suggester, "").Write(ctx, func(g *Gate) error { return g.offerCandidates(ctx, project) })
}

// markSayings reads the turns that are new since it last ran.
func markSayings(db *store.Store) error {
	saved, err := db.Meta(sayingsRead)
	if err != nil {
		return err
	}
	read, _ := strconv.ParseInt(saved, 10, 64)
	latest := read
	found := map[int64][]store.Saying{}
	err = db.EachSpoken(read, agents.Chats(), func(spoken store.Spoken) {
		latest = max(latest, spoken.Revision)
		for _, said := range sayingsIn(spoken.Messages) {
			found[spoken.PK] = append(found[spoken.PK], store.Saying{Note: noteID(spoken.Project, said), Lasting: said.Lasting})
		}
	})
	if err != nil {
		return err
	}
	if latest == read {
		return nil
	}
	return db.WriteUnannounced(func(tx *store.Tx) error {
		for entry, sayings := range found {
			for _, said := range sayings {
				if err := tx.AddSaying(entry, said); err != nil {
					return err
				}
			}
		}
		return tx.SetMeta(sayingsRead, strconv.FormatInt(latest, 10))
	})
}

func sayingsIn(messages []string) (all []lang.Saying) {
	for _, message := range messages {
		all = append(all, lang.Sayings(message)...)
	}
	return all
}

// noteID follows from the words, so that what was rejected or forgotten is known again.
func noteID(project string, said lang.Saying) string { return store.ID("saying", project, said.Key) }

// offerCandidates counts and lists afresh, since another process may have offered some meanwhile.
func (g *Gate) offerCandidates(ctx context.Context, project string) error {
	candidates, err := g.Tx.Candidates(project, minRepeats)
	if err != nil {
		return err
	}
	for _, candidate := range candidates {
		onOffer, err := g.Tx.CountOnOffer()
		if err != nil {
			return err
		}
		if onOffer >= maxOnOffer || ctx.Err() != nil {
			return nil
		}
		if err := g.offer(candidate); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gate) offer(candidate store.Candidate) error {
	turn, said, err := findSaying(g.Tx.Queries, candidate.Entry, candidate.Note)
	if err != nil {
		return err
	}
	if said == nil || said.AboutFiles && (len(turn.Files) == 0 || len(turn.Files) > maxRevertFiles) {
		// Should the turn grow, it is read again.
		return g.Tx.DropSaying(candidate)
	}
	note := g.NewNote(memory.NoteInput{Kind: said.Kind, Text: said.Text})
	note.ID = candidate.Note
	note.Status = memory.Pending
	note.ProjectID = turn.ProjectID
	note.SummaryOf = turn.ID
	note.Source = memory.NoteSource{Tool: turn.Tool, Session: turn.Session, Entry: turn.ID, TS: turn.TS, Quoted: true}
	if said.AboutFiles {
		note.Text = strings.Replace(note.Text, ":", " to "+strings.Join(turn.Files, ", ")+":", 1)
		note.Files = turn.Files
	}
	note.Checkout = turn.Checkout
	result, err := g.Admit(note)
	if err != nil && !errors.Is(err, memory.ErrInvalid) {
		return err
	}
	if result.Note == nil || result.Outcome == "merged" {
		return g.Tx.PassOver(candidate)
	}
	return nil
}

// findSaying reads a note's words from its entry again. The saying is nil if the entry no longer holds them.
func findSaying(q store.Queries, entry, note string) (memory.Turn, *lang.Saying, error) {
	turn, found, err := q.SpokenTurn(entry)
	if err != nil {
		return turn, nil, err
	}
	if !found {
		return turn, nil, nil
	}
	sayings := sayingsIn(store.Messages(turn.Ask, turn.Steering))
	at := slices.IndexFunc(sayings, func(said lang.Saying) bool { return noteID(turn.ProjectID, said) == note })
	if at < 0 {
		return turn, nil, nil
	}
	return turn, &sayings[at], nil
}

// quotation returns the words behind a suggestion, or nil. They stay in the entry, and so never travel with the note.
func (n Book) quotation(ctx context.Context, note memory.Note) (*memory.Quotation, error) {
	if !unapproved(note) {
		return nil, nil
	}
	r, err := n.env.Rules()
	if err != nil {
		return nil, err
	}
	db := n.env.Store(ctx)
	_, said, err := findSaying(db.Queries, note.Source.Entry, note.ID)
	if said == nil {
		return nil, err
	}
	sessions, err := db.SessionsSaying(note.ID)
	return &memory.Quotation{Text: r.Redactor.String(said.Quote), Sessions: sessions}, err
}
