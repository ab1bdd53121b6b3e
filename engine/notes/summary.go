package notes

import (
	"errors"
	"path"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
)

// filesNamed picks the highlighted files that a line mentions, or the only one if there is just one.
func filesNamed(line string, highlights []memory.Highlight) (files []string) {
	for _, h := range highlights {
		if len(highlights) == 1 || strings.Contains(line, path.Base(h.File)) {
			files = append(files, h.File)
		}
	}
	return files
}

// SummaryDrafts is what a session's summary offers.
type SummaryDrafts struct {
	// Notes are its decisions and gotchas, each about the highlighted files that it names.
	Notes   []store.Note
	lessons offered
	session store.Session
}

// DraftSummary looks at the disk, so it comes before the transaction.
func (n Book) DraftSummary(r *state.Rules, p store.Project, session store.Session, checkout string, c memory.Checkpoint) SummaryDrafts {
	inputs := slices.Concat(lessonsIn(memory.Rule, c.Rules), lessonsIn(memory.Question, c.Later))
	drafts := SummaryDrafts{lessons: n.draftLessons(r, p, checkout, inputs), session: session}
	for _, part := range []struct {
		kind memory.NoteKind
		text string
	}{{memory.Decision, c.Decisions}, {memory.Gotcha, c.Gotchas}} {
		for line := range strings.SplitSeq(part.text, "\n") {
			draft := n.NewNote(memory.NoteInput{Kind: part.kind, Text: line, Files: filesNamed(line, c.Highlights)})
			draft.ProjectID = session.Project
			draft.SummaryOf = session.ID
			draft.Source.TS = c.TS
			PlaceRecorded(n.env.Home(), &draft, checkout)
			drafts.Notes = append(drafts.Notes, draft)
		}
	}
	return drafts
}

// lessonsIn reads lines such as "TEXT | QUOTATION | lasting: yes | permission: no". What was put off needs neither flag.
func lessonsIn(kind memory.NoteKind, lines string) (inputs []memory.LessonInput) {
	yes, no := true, false
	answers := map[string]*bool{"yes": &yes, "true": &yes, "no": &no, "false": &no}
	for line := range strings.Lines(lines) {
		text, rest, _ := strings.Cut(line, "|")
		quote, flags, _ := strings.Cut(rest, "|")
		input := memory.LessonInput{Kind: kind, Text: text, Evidence: []memory.Evidence{{Quote: quote}}}
		if kind != memory.Rule {
			input.Standing = &no
			input.Grants = &no
		}
		for flag := range strings.SplitSeq(strings.ToLower(flags), "|") {
			name, answer, _ := strings.Cut(flag, ":")
			switch strings.TrimSpace(name) {
			case "lasting":
				input.Standing = answers[strings.TrimSpace(answer)]
			case "permission":
				input.Grants = answers[strings.TrimSpace(answer)]
			}
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// LearnFromSummary judges a summary's lessons. Each cites the session's last turn in which the user typed its quotation.
func (g *Gate) LearnFromSummary(drafts SummaryDrafts) error {
	if len(drafts.lessons.inputs) == 0 {
		return nil
	}
	turns, err := g.Tx.QuotableTurnsOf(drafts.session)
	if err != nil {
		return err
	}
	for _, input := range drafts.lessons.inputs {
		cited := &input.Evidence[0]
		for _, turn := range turns {
			if q, _ := quotationIn(turn, cited.Quote, false); q.IsTyped() {
				cited.Entry = turn.ID
				break
			}
		}
	}
	_, err = g.learnAll(drafts.lessons)
	return err
}

// AdmitValid is Admit for notes that nobody waits for, so one that is refused is passed over.
func (g *Gate) AdmitValid(drafts []store.Note) error {
	for _, draft := range drafts {
		err := CheckMentions(g.Tx.Queries, draft.ProjectID, draft.Text)
		if err == nil {
			_, err = g.Admit(draft)
		}
		if err != nil && !errors.Is(err, memory.ErrInvalid) {
			return err
		}
	}
	return nil
}
