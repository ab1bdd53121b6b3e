package notes

import (
	"fmt"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/text/lang"
	"membridge/engine/text/plain"
	"membridge/engine/text/shell"
)

const (
	maxQuotations = 20
	// maxQuote is in characters.
	maxQuote = 400
)

// passage is a stretch of a turn with one author, as memory.Evidence names them.
type passage struct{ by, text string }

// passagesOf lists what a turn holds, with the user's side first. What a script asked, nobody typed.
// An answer to the agent's question counts as the agent's, since it is often an option that the agent worded.
func passagesOf(turn store.TaskTurn) (all []passage) {
	messages := []string{turn.Ask}
	agents := slices.Concat(turn.Replies, []string{turn.Did, turn.Plan})
	for _, said := range turn.Steering {
		if said.Kind == "answer" {
			agents = append(agents, said.Question, said.Text)
		} else {
			messages = append(messages, said.Text)
		}
	}
	for _, message := range messages {
		for _, p := range lang.Passages(message) {
			by := "user"
			if p.Pasted || turn.Scripted {
				by = "pasted"
			}
			all = append(all, passage{by, p.Text})
		}
	}
	for _, command := range turn.Commands {
		// An agent that offers a lesson has the lesson's words in its command.
		if !strings.Contains(command.Text, "membridge ") {
			agents = append(agents, command.Text, command.Error)
		}
	}
	for _, text := range agents {
		all = append(all, passage{"agent", text})
	}
	return all
}

// quotationIn finds some words in a turn. A lasting instruction is kept in whole sentences, since agents are told it
// as it stands, and a part of one may say the opposite.
func quotationIn(turn store.TaskTurn, words string, standing bool) (store.Quotation, bool) {
	for i, p := range passagesOf(turn) {
		found, ok := lang.FindQuote(p.text, words)
		if !ok {
			continue
		}
		q := store.Quotation{Session: turn.SessionPK, TS: turn.TS.UnixMilli()}
		q.Evidence = memory.Evidence{Entry: turn.ID, Quote: plain.Shorten(found.Text, maxQuote), By: p.by}
		if standing && q.IsTyped() && len([]rune(found.Whole)) <= maxQuote {
			q.Standing = true
			q.Quote = found.Whole
		}
		for _, sentence := range found.Sentences {
			q.Marks = append(q.Marks, store.ID("sentence", turn.ID, fmt.Sprint(i, sentence)))
		}
		return q, true
	}
	return store.Quotation{}, false
}

// findEvidence gives a lesson those of its quotations that are in the turns which they cite, and that can support it.
func (g *Gate) findEvidence(lesson *store.Note, input memory.LessonInput) error {
	standing := lesson.Kind == memory.Rule && input.Standing != nil && *input.Standing
	// A text that it may be copied from is in a turn that it cites, or in one that has all its words.
	sources, err := g.Tx.QuotableTurnsWith(lesson.ProjectID, lesson.Text)
	if err != nil {
		return err
	}
	for _, cited := range input.Evidence[:min(len(input.Evidence), maxQuotations)] {
		id := strings.ToLower(strings.Trim(cited.Entry, "[] "))
		turns, err := g.Tx.QuotableTurns(lesson.ProjectID, id)
		if err != nil {
			return err
		}
		if len(turns) != 1 || len(id) < state.MinIDPrefix {
			continue
		}
		sources = append(sources, turns[0])
		if q, found := quotationIn(turns[0], cited.Quote, standing); found {
			lesson.Quotations = append(lesson.Quotations, q)
		}
	}
	if len(lesson.Quotations) == 0 {
		return state.Invalid("it has no quotation that is in the turn it cites")
	}
	if isBorrowed(*lesson, sources) {
		lesson.Quotations = slices.DeleteFunc(lesson.Quotations, store.Quotation.IsTyped)
	}
	if lesson.Kind == memory.Rule {
		lesson.Quotations = slices.DeleteFunc(lesson.Quotations, func(q store.Quotation) bool { return !q.IsTyped() })
	}
	if len(lesson.Quotations) == 0 {
		return state.Invalid("it does not rest on words that the user typed")
	}
	return nil
}

// isBorrowed is true of someone else's instruction, which quoting the user beside it does not make theirs.
func isBorrowed(lesson store.Note, sources []store.TaskTurn) bool {
	var typed, untyped []string
	for _, q := range lesson.Quotations {
		if q.IsTyped() {
			typed = append(typed, q.Quote)
		}
	}
	for _, turn := range sources {
		for _, p := range passagesOf(turn) {
			if p.by != "user" {
				untyped = append(untyped, p.text)
			}
		}
	}
	return lang.IsBorrowed(lesson.Text, strings.Join(typed, "\n"), strings.Join(untyped, "\n"))
}

// CheckMentions refuses, with memory.ErrInvalid, a text that holds a command or an address which the user did not type
// in a project, and which never ran there with success.
func CheckMentions(q store.Queries, projectID, text string) error {
	for _, mention := range shell.Mentions(text) {
		turns, err := q.QuotableTurnsWith(projectID, mention)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(turns, func(turn store.TaskTurn) bool { return vouchesFor(turn, mention) }) {
			return state.Invalid("it holds %.80q, which the user did not type and which never ran with success here", mention)
		}
	}
	return nil
}

func vouchesFor(turn store.TaskTurn, mention string) bool {
	typed := func(p passage) bool { return p.by == "user" && shell.Holds(p.text, mention) }
	ran := func(c memory.Command) bool { return c.Passed() && c.Error == "" && shell.Used(c.Text, mention) }
	return slices.ContainsFunc(passagesOf(turn), typed) || slices.ContainsFunc(turn.Commands, ran)
}
