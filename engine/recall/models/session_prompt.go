package models

import (
	"cmp"
	"fmt"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/recall/brief"
	"membridge/engine/recall/models/llm"
)

const (
	// MaxText bounds the conversation in one request, in bytes.
	MaxText = 60_000
	// minEvidence keeps a quotation from being so short that any text holds it.
	minEvidence = 12
	maxProposed = 10
)

const summaryInstructions = `Summarise this coding session for a teammate, in at most two plain sentences and 300 characters. Say what changed that they would notice, and anything left undone. Claim nothing that the session does not show. Write in the user's language. ` + dataRule

const extractionInstructions = `From these turns, pick out what a later coding agent must not forget or repeat, as at most ten notes. Most conversations hold few or none. Leave out progress reports, test results and anything that the code itself shows.
Kinds: decision (a choice and its reason), dead_end (what was tried, and why it failed), gotcha (a trap), rule (what the user always wants), fact, question (still open).
Each note is one sentence that stands alone. Give the number of its turn, and as evidence a passage of that turn copied exactly. ` + dataRule

// Turns is a conversation as a model is shown it, a text for each turn. Commands and code are left out.
// When it is too long, turns between the first and the newest are left empty.
func Turns(turns []memory.Turn) []string {
	texts, room := make([]string, len(turns)), MaxText
	for n := range turns {
		at := (len(turns) - n) % len(turns)
		turn := turns[at]
		answer := turn.Did
		if len(turn.Replies) > 0 {
			answer = turn.Replies[len(turn.Replies)-1]
		}
		text := fmt.Sprintf("User: %s\nAgent (%s): %s", Prose(turn.Ask, 2000), turn.State, Prose(answer, 3000))
		if len(turn.Files) > 0 {
			text += "\nChanged: " + brief.Files(turn.Files, 20)
		}
		room -= len(text)
		if room < 0 {
			break
		}
		texts[at] = text
	}
	return texts
}

func numbered(turns []string) string {
	var all strings.Builder
	for i, turn := range turns {
		if turn != "" {
			fmt.Fprintf(&all, "Turn %d\n%s\n\n", i+1, turn)
		}
	}
	return all.String()
}

// Summary asks what a session got done.
func Summary(turns []string) llm.Request {
	return llm.Request{Name: "summary", Instructions: summaryInstructions, Text: numbered(turns), MaxTokens: 3000, LikelyTokens: 400,
		Schema: object(schema{"did": text("The outcome")})}
}

// ReadSummary checks an answer.
func ReadSummary(answer string) (string, error) {
	var said struct{ Did string }
	if decode(answer, &said) != nil || strings.TrimSpace(said.Did) == "" {
		return "", llm.ErrMalformed
	}
	return said.Did, nil
}

// Extraction asks for notes.
func Extraction(turns []string) llm.Request {
	note := object(
		schema{
			"kind":     oneOf("decision", "dead_end", "gotcha", "rule", "fact", "question"),
			"text":     text("The note"),
			"turn":     schema{"type": "integer"},
			"evidence": text("An exact quotation from that turn"),
			"files":    list(text("A path that the note is about")),
		},
	)
	return llm.Request{
		Name:         "notes",
		Instructions: extractionInstructions,
		Text:         numbered(turns),
		MaxTokens:    6000,
		LikelyTokens: 1000,
		Schema:       object(schema{"notes": list(note)}),
	}
}

// Proposal is a note that a model offers.
type Proposal struct {
	Kind           memory.NoteKind
	Text, Evidence string
	Files          []string
	// Turn counts from 1. It is 0 when no turn holds the evidence.
	Turn int
}

// ReadExtraction checks an answer against the turns that the model was shown.
func ReadExtraction(answer string, turns []string) ([]Proposal, error) {
	var said struct{ Notes []Proposal }
	if decode(answer, &said) != nil || said.Notes == nil {
		return nil, llm.ErrMalformed
	}
	flat := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }
	proposals := said.Notes[:min(len(said.Notes), maxProposed)]
	for i, p := range proposals {
		found, evidence := 0, flat(p.Evidence)
		for n, turn := range turns {
			if len(evidence) >= minEvidence && strings.Contains(flat(turn), evidence) && (found == 0 || n+1 == p.Turn) {
				found = n + 1
			}
		}
		proposals[i].Turn, proposals[i].Kind, proposals[i].Files = found, cmp.Or(p.Kind, memory.Fact), nil
		for _, file := range p.Files {
			if found > 0 && strings.Contains(turns[found-1], file) {
				proposals[i].Files = append(proposals[i].Files, file)
			}
		}
	}
	return proposals, nil
}
