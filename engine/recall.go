package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/recall/models"
)

// Search ranks whole sessions, and notes, for any text: by its words, by its meaning, or by both.
// When the embeddings server fails, it goes by words and says so.
func (e *Engine) Search(ctx context.Context, query memory.SearchQuery) (memory.SearchResults, error) {
	return recall.Search(ctx, e.Env, models.New(e.Env).Embed, query)
}

// DismissStumble takes a stumble, named by the start of its id, out of a project's brief for good.
func (e *Engine) DismissStumble(ctx context.Context, project, id string) (memory.Stumble, error) {
	return withResult(ctx, e.publishAfter, func() (memory.Stumble, error) { return recall.DismissStumble(ctx, e.Env, project, id) })
}

// Stats counts asks and new notes for each of the last days, with totals by tool and tag. An empty project means all.
func (e *Engine) Stats(ctx context.Context, project string, days int) (memory.Stats, error) {
	// Counting what waits for review may find a note stale.
	return withResult(ctx, e.publishAfter, func() (memory.Stats, error) { return recall.Stats(ctx, e.Env, project, days) })
}
