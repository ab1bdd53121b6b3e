package models

import (
	"context"
	"errors"
	"strings"
	"time"

	"membridge/engine/agents"
	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/recall"
	"membridge/engine/recall/models/llm"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	"membridge/engine/text/plain"
)

const (
	maxSummary = 300

	// extractor is the source of the notes that a model takes from a session.
	extractor = "model"
)

// shown is a session as a model is shown it.
type shown struct {
	turns      []memory.Turn
	texts, ids []string
}

func (m Service) show(ctx context.Context, r *state.Rules, rows ...store.Session) (shown, error) {
	session, err := recall.LoadSession(ctx, m.env, r, rows)
	s := shown{turns: session.Turns, texts: Turns(session.Turns)}
	for i, turn := range s.turns {
		s.texts[i] = r.Redactor.String(s.texts[i])
		s.ids = append(s.ids, turn.ID)
	}
	return s, err
}

func (m Service) backlog(ctx context.Context, project string) (*state.Rules, []store.Entry, error) {
	r, filter, err := projects.FilterWithRules(ctx, m.env, memory.Filter{Project: project})
	if err != nil {
		return nil, nil, err
	}
	waiting, err := m.env.Store(ctx).AwaitingModel(store.JobSummary, filter.Project, time.Time{}, agents.Chats())
	return r, waiting, err
}

// EstimateSummaries says what Summarise would do, and about what it would cost. It makes no request.
func (m Service) EstimateSummaries(ctx context.Context, project string) (memory.SummaryRun, error) {
	r, waiting, err := m.backlog(ctx, project)
	if err != nil {
		return memory.SummaryRun{}, err
	}
	var input, output int64
	for _, last := range waiting {
		session, err := m.show(ctx, r, store.Session{PK: last.SessionPK})
		if err != nil {
			return memory.SummaryRun{}, err
		}
		request := Summary(session.texts)
		input = input + request.InputTokens()
		output = output + request.LikelyTokens
	}
	return memory.SummaryRun{Sessions: len(waiting), Cost: costOf(r, input, output)}, nil
}

// Summarise has the model summarise every finished session that has no summary, newest first, until
// the daily cap is reached. An empty project means all.
func (m Service) Summarise(ctx context.Context, project string) (run memory.SummaryRun, err error) {
	err = m.env.WithLock(ctx, state.ModelsLockFile, func() error {
		r, waiting, err := m.backlog(ctx, project)
		if err == nil {
			run, err = m.doJob(ctx, r, store.JobSummary, waiting)
		}
		return err
	})
	if errors.Is(err, errCapped) {
		run.Stopped = err.Error()
		err = nil
	}
	return run, err
}

// doJob summarises, or takes notes from, the sessions that end with some entries.
func (m Service) doJob(
	ctx context.Context,
	r *state.Rules,
	job string,
	waiting []store.Entry,
) (run memory.SummaryRun, err error) {
	run.Cost = costOf(r, 0, 0)
	for _, last := range waiting {
		var cost memory.Cost
		if current, _ := m.env.Rules(); current != r {
			break // the user may just have switched this off
		}
		session, showErr := m.show(ctx, r, store.Session{PK: last.SessionPK})
		err = showErr
		if err == nil && len(session.turns) > 0 && job == store.JobSummary {
			cost, err = m.summarise(ctx, r, last, session)
		} else if err == nil && len(session.turns) > 0 {
			var taken memory.Extraction
			taken, err = m.extractSession(ctx, r, session, true)
			cost = taken.Cost
		}
		run.Cost = costOf(r, run.Cost.InputTokens+cost.InputTokens, run.Cost.OutputTokens+cost.OutputTokens)
		// An answer that was paid for and came to nothing is not asked for again.
		if failed := new(llm.Error); err == nil {
			run.Sessions++
		} else if !errors.As(err, &failed) || !failed.OfRequest || cost.InputTokens == 0 {
			break
		} else {
			run.Stopped = "some were passed over: " + err.Error()
		}
		if err = m.env.Store(ctx).WriteUnannounced(func(tx *store.Tx) error { return tx.MarkModelled(last, job) }); err != nil {
			break
		}
	}
	return run, err
}

func (m Service) summarise(ctx context.Context, r *state.Rules, last store.Entry, session shown) (memory.Cost, error) {
	return m.ask(ctx, r, Summary(session.texts), true, func(answer string) error {
		did, err := ReadSummary(answer)
		if err != nil {
			return err
		}
		return m.env.Store(ctx).Write(func(tx *store.Tx) error {
			unforgotten, err := tx.HasEntries(session.ids)
			if err != nil {
				return err
			}
			if !unforgotten {
				return nil
			}
			return tx.PutModelSummary(
				last,
				r.Redactor.Derive(did, func(text string) string { return plain.Inert(text, maxSummary) }),
			)
		})
	})
}

// Extract has the model propose notes from a session. Each goes the way of any agent's note, and cites its turn.
func (m Service) Extract(ctx context.Context, id string) (taken memory.Extraction, err error) {
	rows, _, err := state.FindSession(m.env.Store(ctx), id)
	if err != nil {
		return taken, err
	}
	if rows[0].Author != "" {
		return taken, state.Invalid("that session is a teammate's, and is not sent to a model")
	}
	r, _, _, err := projects.FindWritable(ctx, m.env, rows[0].Project)
	if err != nil {
		return taken, err
	}
	session, err := m.show(ctx, r, rows[0])
	if err != nil {
		return taken, err
	}
	return m.extractSession(ctx, r, session, false)
}

func (m Service) extractSession(ctx context.Context, r *state.Rules, session shown, capped bool) (memory.Extraction, error) {
	first := session.turns[0]
	found := notes.AsUser(m.env).AsAgent(extractor, first.Session)
	return m.extract(ctx, r, found, session, capped, func(note *store.Note, turn int) {
		cited := session.turns[turn]
		note.ProjectID = cited.ProjectID
		note.ProjectName = cited.ProjectName
		note.Scope = "project"
		note.SummaryOf = cited.Session
		note.Source.Entry = cited.ID
		note.Source.TS = cited.TS
		notes.PlaceRecorded(r.Home, note, cited.Checkout)
	})
}

// ExtractText is Extract for a text that an agent hands over. It needs the models.extraction setting, and keeps to the daily cap.
func (m Service) ExtractText(
	ctx context.Context,
	as notes.Book,
	project, text string,
) (taken memory.Extraction, err error) {
	place, err := as.Draft(ctx, memory.NoteInput{Project: project})
	if err != nil {
		return taken, err
	}
	r, err := m.env.Rules()
	switch {
	case err != nil:
		return taken, err
	case !r.Models.Extraction:
		return taken, state.Invalid("extraction is switched off (models.extraction); give the notes themselves instead")
	case strings.TrimSpace(text) == "" || len(text) > MaxText:
		return taken, state.Invalid("give between 1 and %d bytes of text to extract from", MaxText)
	}
	err = m.env.WithLock(ctx, state.ModelsLockFile, func() error {
		taken, err = m.extract(
			ctx,
			r,
			as,
			shown{texts: []string{Prose(r.Redactor.String(text), MaxText)}},
			true,
			func(note *store.Note, _ int) {
				note.ProjectID = place.ProjectID
				note.ProjectName = place.ProjectName
				note.Scope = place.Scope
				note.Source.Head = place.Source.Head
				notes.Place(m.env.Home(), note, place.Checkout)
			},
		)
		return err
	})
	return taken, err
}

func (m Service) extract(
	ctx context.Context,
	r *state.Rules,
	as notes.Book,
	session shown,
	capped bool,
	cite func(note *store.Note, turn int),
) (taken memory.Extraction, err error) {
	taken.Results = []memory.NoteResult{}
	if r.Notes.Mode == "manual" {
		return taken, state.Invalid(
			"notes are saved only by hand here (notes.mode is manual); set it to suggest to review a model's",
		)
	}
	taken.Cost, err = m.ask(ctx, r, Extraction(session.texts), capped, func(answer string) error {
		proposals, err := ReadExtraction(answer, session.texts)
		if err != nil {
			return err
		}
		drafts := make([]store.Note, len(proposals))
		for i, p := range proposals {
			if p.Turn > 0 {
				drafts[i] = as.NewNote(memory.NoteInput{Kind: p.Kind, Text: p.Text, Files: p.Files})
				cite(&drafts[i], p.Turn-1)
			}
		}
		return as.Write(ctx, func(g *notes.Gate) error {
			unforgotten, err := g.Tx.HasEntries(session.ids)
			if err != nil {
				return err
			}
			if !unforgotten {
				return nil
			}
			for i, p := range proposals {
				result := memory.NoteResult{Outcome: "dropped", Reason: "its evidence is not in the conversation"}
				if p.Turn > 0 {
					result, err = g.Admit(drafts[i])
					if errors.Is(err, memory.ErrInvalid) {
						result = memory.NoteResult{Outcome: "dropped", Reason: r.Redactor.String(err.Error())}
					} else if err != nil {
						return err
					}
				}
				taken.Results = append(taken.Results, result)
			}
			return nil
		})
	})
	return taken, err
}
