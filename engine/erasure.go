package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

// PreviewUnlink says what Unlink would take back.
func (t Team) PreviewUnlink(ctx context.Context, ref string) (memory.Erasure, error) {
	p, err := projects.Get(ctx, t.engine.Env, ref)
	if err != nil {
		return memory.Erasure{}, err
	}
	return pipeline.PreviewTakeBack(ctx, t.engine.Env, pipeline.Sent{Project: p.ID})
}

// PreviewPrivate says what SetPrivate would take back.
func (t Team) PreviewPrivate(ctx context.Context, session string) (memory.Erasure, error) {
	rows, _, err := state.FindSession(t.engine.Env.Store(ctx), session)
	if err != nil {
		return memory.Erasure{}, err
	}
	return pipeline.PreviewTakeBack(ctx, t.engine.Env, pipeline.Sent{Session: rows[0].ID})
}

// PreviewLeave says what Leave would take back.
func (t Team) PreviewLeave(ctx context.Context) (memory.Erasure, error) {
	return t.previewCurrent(ctx, false)
}

// PreviewDelete says what Delete would erase, as far as this device has it.
func (t Team) PreviewDelete(ctx context.Context) (memory.Erasure, error) {
	return t.previewCurrent(ctx, true)
}

func (t Team) previewCurrent(ctx context.Context, received bool) (memory.Erasure, error) {
	status, err := t.Status(ctx)
	if err != nil {
		return memory.Erasure{}, err
	}
	if status.Current == "" {
		return memory.Erasure{}, state.Invalid("you are in no team")
	}
	return pipeline.PreviewTakeBack(ctx, t.engine.Env, pipeline.Sent{Team: status.Current, Received: received})
}
