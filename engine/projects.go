package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

// EnableBlock undoes RemoveBlock.
func (e *Engine) EnableBlock(ctx context.Context, ref string) error {
	return e.change(ctx, func() error {
		return projects.EnableBlock(ctx, e.Env, ref)
	})
}

// SetInjection overrides the inject and targets settings for one project. Empty values follow the settings again.
func (e *Engine) SetInjection(ctx context.Context, ref, mode string, targets []string) error {
	return e.change(ctx, func() error {
		return projects.SetInjection(ctx, e.Env, ref, mode, targets)
	})
}

// PauseProject stops capturing a project and takes its brief away. Work done meanwhile is never imported.
func (e *Engine) PauseProject(ctx context.Context, ref string) error {
	return e.publishAfter(ctx, func() error {
		return pipeline.Pause(ctx, e.Env, func() error { return projects.Pause(ctx, e.Env, ref) })
	})
}

// ResumeProject captures a project again from now on, removing its .membridge-off if it has one.
func (e *Engine) ResumeProject(ctx context.Context, ref string) error {
	return e.change(ctx, func() error {
		if err := pipeline.ReadAtPause(ctx, e.Env); err != nil {
			return err
		}
		return projects.Resume(ctx, e.Env, ref)
	})
}

// AddProject registers a folder as a project, and turns its block back on if it was removed.
func (e *Engine) AddProject(ctx context.Context, path string) (memory.Project, error) {
	return withResult(ctx, e.change, func() (memory.Project, error) {
		return projects.Add(ctx, e.Env, path)
	})
}

// DeleteProject forgets a project's history for good and takes our files out of its folders. The user's files stay.
// A project that the user paused stays paused, and so stays listed. What the user sent of it to a team is taken back,
// and teammates' work returns with the next sync.
func (e *Engine) DeleteProject(ctx context.Context, ref string) error {
	return e.takeBack(ctx, func() error { return pipeline.DeleteProject(ctx, e.Env, ref, true) })
}

// FixDelivery applies one of a Delivery's Fixes. "hook" edits that tool's settings, so it needs the user's say-so.
func (e *Engine) FixDelivery(ctx context.Context, ref, tool, fix string) error {
	switch fix {
	case "hook":
		_, err := e.SetupHooks(ctx, tool)
		return err
	case "pointer":
		return e.change(ctx, func() error { return projects.UsePointer(ctx, e.Env, ref) })
	case "enable":
		return e.EnableBlock(ctx, ref)
	case "resume":
		return e.ResumeProject(ctx, ref)
	}
	return state.Invalid("%q is not a fix; use hook, pointer, enable or resume", fix)
}

// DeleteProjectHere is DeleteProject that leaves a team what the user has sent it. It fails while changes to that cannot be sent.
func (e *Engine) DeleteProjectHere(ctx context.Context, ref string) error {
	e.teams.PushSoon(ctx)
	return e.takeBack(ctx, func() error { return pipeline.DeleteProject(ctx, e.Env, ref, false) })
}
