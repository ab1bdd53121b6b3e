package lang

import (
	"slices"

	"membridge/engine/memory"
)

func shortAskWords(ask string) []string {
	if len(ask) > 80 {
		return nil
	}
	return Words(ask)
}

// IsFollowUp reports whether an ask only makes sense after the one before it.
func IsFollowUp(ask string) bool {
	all := shortAskWords(ask)
	return len(all) > 0 && !slices.ContainsFunc(all, func(w string) bool { return !followsUp(w) })
}

// IsContinue reports whether an ask is a bare "continue" or the like.
func IsContinue(ask string) bool {
	all := shortAskWords(ask)
	return IsFollowUp(ask) && (slices.Equal(all, []string{"go", "on"}) || slices.ContainsFunc(all, resumes))
}

// Piece is an ask with the follow-ups that came after it.
type Piece struct {
	// Lead says what was wanted, Outcome what got done, and Last how things stand.
	Lead, Outcome, Last memory.Entry
	Files               []string
}

// Fold groups entries, given newest first, and returns the pieces newest first.
func Fold(entries []memory.Entry) []Piece {
	var pieces []*Piece
	current := map[[2]string]*Piece{}
	for _, entry := range slices.Backward(entries) {
		session := [2]string{entry.Tool, entry.Session}
		piece := current[session]
		if piece == nil || !IsFollowUp(entry.Ask) {
			piece = &Piece{Lead: entry, Outcome: entry}
			current[session] = piece
		} else {
			pieces = slices.DeleteFunc(pieces, func(p *Piece) bool { return p == piece })
		}
		pieces = append(pieces, piece)
		piece.add(entry)
	}
	folded := make([]Piece, len(pieces))
	for i, piece := range pieces {
		folded[len(pieces)-1-i] = *piece
	}
	return folded
}

func (p *Piece) add(entry memory.Entry) {
	// "Added the login page" outlives the "All tests pass" that follows it.
	changedNothing := len(p.Files) == 0 || p.Outcome.Did == ""
	summarised := p.Outcome.DidSource == memory.Distilled && entry.DidSource != memory.Distilled
	if entry.Did != "" && !summarised && (changedNothing || len(entry.Files) > 0 || entry.DidSource != memory.Harvested) {
		p.Outcome = entry
	}
	for _, file := range entry.Files {
		if !slices.Contains(p.Files, file) {
			p.Files = append(p.Files, file)
		}
	}
	p.Last = entry
}
