package engine

import (
	"context"

	"membridge/engine/internal/pipeline"
	"membridge/engine/memory"
)

// PreviewForget says what Forget would erase.
func (e *Engine) PreviewForget(ctx context.Context, ids ...string) (memory.Erasure, error) {
	return pipeline.PreviewForget(ctx, e.env, ids...)
}

// PreviewDelete says what Delete would erase.
func (p Projects) PreviewDelete(ctx context.Context, ref string) (memory.Erasure, error) {
	return pipeline.PreviewDelete(ctx, p.engine.env, ref)
}

// PreviewPurge says what would go with the whole store.
func (e *Engine) PreviewPurge(ctx context.Context) (memory.Erasure, error) {
	return pipeline.PreviewPurge(ctx, e.env)
}
