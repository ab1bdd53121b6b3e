// Package lang groups asks into pieces of work: "yes" and "run the tests" belong to the ask before them.
package lang

import (
	"slices"
	"strings"
	"unicode"

	"membridge/engine/memory"
)

const (
	resumeWords = "continue resume proceed carry keep going pick left finish continua continuar continúa sigue prossiga 继续 続けて"
	assentWords = "yes yeah yep y ok okay sure no nope good great perfect fine thanks thank lgtm sim sí si vale obrigado gracias 好 好的 " +
		"go ahead do try again retry run rerun test tests commit push ship looks sounds next fix"
	fillerWords = "please pls on up off where from the it that this them you we i and now then with work working task previous last " +
		"stopped was were what doing claude codex agent session changes all por favor"
)

func words(ask string) []string {
	if len(ask) > 80 {
		return nil
	}
	return strings.FieldsFunc(strings.ToLower(ask), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func in(list, word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// IsFollowUp reports whether an ask only makes sense after the one before it.
func IsFollowUp(ask string) bool {
	all := words(ask)
	return len(all) > 0 && !slices.ContainsFunc(all, func(w string) bool {
		return !in(resumeWords, w) && !in(assentWords, w) && !in(fillerWords, w)
	})
}

// IsContinue reports whether an ask is a bare "continue" or the like.
func IsContinue(ask string) bool {
	all := words(ask)
	return IsFollowUp(ask) && (slices.Equal(all, []string{"go", "on"}) || slices.ContainsFunc(all, func(w string) bool { return in(resumeWords, w) }))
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
