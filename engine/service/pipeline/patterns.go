package pipeline

import (
	"context"
	"maps"
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/text/redact"
)

const (
	// A pattern is sweeping if it changes more texts than sweepingTexts, hides more different things than
	// sweepingMatches, or finds more than one in ordinaryText.
	sweepingTexts   = 50
	sweepingMatches = 10
	ordinaryText    = "Yesterday the developer refactored 12 functions in src/internal/handler.go, because 345 requests " +
		"were failing with status 500. Afterwards she updated the documentation and configuration for version 2.1."

	maxExamples  = 3
	exampleLead  = 30
	exampleBytes = 120
)

var heldProblem = memory.Problem{
	Code:     "redaction_held",
	Severity: "warning",
	Message:  "One of your redaction patterns is sweeping. It masks what is shown, but the stored text is unchanged.",
	Fix:      "Confirm or remove it in Settings, under Privacy, or run `membridge redact --stored`.",
}

// PreviewPattern says what a pattern would do to the stored text.
func PreviewPattern(db *store.Store, r *state.Rules, pattern string) (memory.PatternEffect, error) {
	effect := memory.PatternEffect{Pattern: pattern, Examples: []memory.Rewrite{}}
	alone, err := redact.New(false, []string{pattern})
	if err != nil {
		return effect, &memory.FieldError{Field: "pattern", Message: err.Error()}
	}
	others, err := redact.New(r.RedactDefaults, slices.DeleteFunc(r.Patterns(), func(p string) bool { return p == pattern }))
	if err != nil {
		return effect, err
	}
	hidden := map[string]bool{}
	err = db.EachStoredText(func(text string) {
		effect.Total++
		matches := alone.Matches(text)
		if len(matches) == 0 {
			return
		}
		effect.Changed++
		for _, match := range matches {
			if len(hidden) <= sweepingMatches {
				hidden[strings.ToLower(match)] = true
			}
		}
		if len(effect.Examples) < maxExamples {
			effect.Examples = withExample(effect.Examples, alone, others.String(text))
		}
	})
	ordinary := slices.Compact(alone.Matches(strings.ToLower(ordinaryText)))
	effect.Sweeping = effect.Changed > sweepingTexts || len(hidden) > sweepingMatches || len(ordinary) > 1
	return effect, err
}

// withExample adds the part of a text around a pattern's first match.
func withExample(examples []memory.Rewrite, pattern *redact.Redactor, text string) []memory.Rewrite {
	matches := pattern.Matches(text)
	if len(matches) == 0 {
		return examples
	}
	at := strings.Index(text, matches[0])
	start := max(0, at-exampleLead)
	end := min(len(text), max(start+exampleBytes, at+len(matches[0])))
	before := strings.ToValidUTF8(text[start:end], "")
	example := memory.Rewrite{Before: before, After: pattern.String(before)}
	if slices.Contains(examples, example) {
		return examples
	}
	return append(examples, example)
}

// HeldPatterns previews the patterns that wait for confirmation.
func HeldPatterns(ctx context.Context, env *state.Env) ([]memory.PatternEffect, error) {
	r, err := env.Rules()
	if err != nil {
		return nil, err
	}
	verdicts, err := state.ReadVerdicts(env.Store(ctx).Queries)
	if err != nil {
		return nil, err
	}
	held := []memory.PatternEffect{}
	for _, pattern := range r.Patterns() {
		if verdicts[state.PatternID(pattern)] {
			continue
		}
		effect, err := PreviewPattern(env.Store(ctx), r, pattern)
		if err != nil {
			return nil, err
		}
		if effect.Sweeping || verdicts.Holds(pattern) {
			held = append(held, effect)
		}
	}
	return held, nil
}

// ConfirmPattern has one of the user's patterns rewrite the store, however sweeping it is.
func ConfirmPattern(ctx context.Context, env *state.Env, pattern string) error {
	return erase(ctx, env, func() error {
		r, err := env.Rules()
		if err != nil {
			return err
		}
		if !slices.Contains(r.Patterns(), pattern) {
			return state.NotFound("that pattern is not in the settings")
		}
		return env.Store(ctx).Write(func(tx *store.Tx) error {
			verdicts, err := state.ReadVerdicts(tx.Queries)
			if err != nil {
				return err
			}
			verdicts[state.PatternID(pattern)] = true
			return saveAccepted(tx, verdicts)
		})
	})
}

// saveAccepted calls for a scrub, since a copy of the store may hold a match that the store lacks.
func saveAccepted(tx *store.Tx, verdicts state.Verdicts) error {
	if err := verdicts.Save(tx); err != nil {
		return err
	}
	return tx.OweScrub()
}

// acceptPatterns accepts each new pattern that is not sweeping, and returns the rules that may rewrite the store.
func (p *pass) acceptPatterns(ctx context.Context) (*redact.Redactor, error) {
	db := p.env.Store(ctx)
	before, err := state.ReadVerdicts(db.Queries)
	if err != nil {
		return nil, err
	}
	verdicts, hasNew := state.Verdicts{}, false
	for _, pattern := range p.rules.Patterns() {
		accepted, judged := before[state.PatternID(pattern)]
		if !judged {
			effect, err := PreviewPattern(p.env.Store(ctx), p.rules, pattern)
			if err != nil {
				return nil, err
			}
			accepted = !effect.Sweeping
			hasNew = hasNew || accepted
			p.erased = p.erased || effect.Sweeping // files are output, and so are masked at once
		}
		verdicts[state.PatternID(pattern)] = accepted
	}
	if !maps.Equal(verdicts, before) {
		err := db.Write(func(tx *store.Tx) error {
			if err := tx.TouchProject(""); err != nil {
				return err
			}
			if hasNew {
				return saveAccepted(tx, verdicts)
			}
			return verdicts.Save(tx)
		})
		if err != nil {
			return nil, err
		}
	}
	var problems []memory.Problem
	if slices.ContainsFunc(p.rules.Patterns(), verdicts.Holds) {
		problems = append(problems, heldProblem)
	}
	if len(problems) > 0 && !slices.Contains(p.report.Problems, heldProblem) {
		p.report.Problems = append(p.report.Problems, heldProblem)
	}
	if err := db.SetProblems("redaction", problems); err != nil {
		return nil, err
	}
	return p.rules.AcceptedRedactor(db.Queries)
}
