package capture

import (
	"membridge/engine/agents/transcript"
	"membridge/engine/store"
	"membridge/engine/text/plain"
)

func (s *run) storeGroup(tx *store.Tx, capture *capture, group []readBatch) error {
	if err := capture.gate.Begin(tx); err != nil {
		return err
	}
	for _, batch := range group {
		if err := s.storeBatch(tx, capture, batch); err != nil {
			return err
		}
	}
	return s.storeTitles(tx)
}

func (s *run) storeBatch(tx *store.Tx, capture *capture, batch readBatch) error {
	tool := batch.source.Tool
	source := store.ID(batch.source.Path)
	for _, key := range batch.void {
		if err := tx.Hide(store.ID(tool, key), source); err != nil {
			return err
		}
	}
	for _, turn := range batch.turns {
		if err := s.noteUnplaced(tx, capture, batch.source.Path, turn); err != nil {
			return err
		}
		created, err := capture.store(tx, turn)
		if err != nil {
			return err
		}
		if created {
			s.report.NewEntries++
		}
	}
	for _, rewind := range batch.rewinds {
		if err := tx.Rewind(tool, rewind.Session, rewind.From, rewind.To); err != nil {
			return err
		}
	}
	for _, title := range batch.titles {
		s.titles = append(s.titles, pendingTitle{title, tool})
	}
	if batch.kept != nil {
		if err := tx.PruneSource(source, batch.kept); err != nil {
			return err
		}
	}
	if batch.last {
		s.report.Transcripts++
		s.report.Skipped += batch.source.Skipped
		if batch.source.Error != "" {
			s.report.Problems = append(s.report.Problems, SourceProblem(batch.source))
		}
	}
	return tx.PutSource(batch.source)
}

// pendingTitle waits, in memory, for the session that it names. One whose session is never stored is never stored.
type pendingTitle struct {
	transcript.Title
	tool string
}

func (s *run) storeTitles(tx *store.Tx) (err error) {
	var waiting []pendingTitle
	for _, title := range s.titles {
		session := title.Session
		if session == "" {
			if session, err = tx.SessionWithLeaf(title.Leaf); err != nil {
				return err
			}
		}
		if session == "" {
			waiting = append(waiting, title)
			continue
		}
		text := s.Rules.Redactor.Clip(plain.Line(title.Text), 200)
		if err := tx.PutToolTitle(title.tool, session, text, title.Custom); err != nil {
			return err
		}
	}
	s.titles = waiting
	return nil
}
