package demo

import (
	"context"
	"fmt"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/store"
	"membridge/engine/store/state"
)

// Teach offers the story's lessons as a model would, so that they pass the same checks.
func Teach(ctx context.Context, env *state.Env) error {
	entries, _, err := env.Store(ctx).Feed(store.Filter{}, "", -1)
	if err != nil {
		return fmt.Errorf("reading the demo's history: %w", err)
	}
	_, err = notes.AsUser(env).Learn(ctx, "storefront", "model", storefrontLessons(entries))
	return err
}

// storefrontLessons cites, for each quotation, the ask that holds it.
func storefrontLessons(entries []store.Entry) []memory.LessonInput {
	lesson := func(kind memory.NoteKind, text string, quotes ...string) memory.LessonInput {
		input := memory.LessonInput{Kind: kind, Text: text, Standing: new(bool), Grants: new(bool)}
		for _, quote := range quotes {
			for _, entry := range entries {
				if strings.Contains(entry.Ask, quote) {
					input.Evidence = append(input.Evidence, memory.Evidence{Entry: entry.ID, Quote: quote})
				}
			}
		}
		return input
	}
	return []memory.LessonInput{
		lesson(memory.Rule, "Add tests with every change, without being asked.",
			"You forgot the tests again", "add tests, I shouldn't have to ask"),
		lesson(memory.Decision, "Gift cards keep a balance in a ledger, so that one can pay for part of an order.",
			"People should be able to pay for part of an order with one"),
		lesson(memory.DeadEnd, "Serving product images as WebP left the home page too heavy, so they are AVIF.",
			"We tried WebP and it was still too heavy"),
	}
}
