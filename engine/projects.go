package engine

import (
	"context"

	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

// Projects groups what can be done to projects. A ref is a path, a name or an id; "" is the current folder.
type Projects struct{ engine *Engine }

// Projects returns the group.
func (e *Engine) Projects() Projects { return Projects{e} }

// RemoveBlock takes all that MemBridge wrote out of a project's folders, and keeps it out until EnableBlock.
// The project's history stays, and capture goes on.
func (p Projects) RemoveBlock(ctx context.Context, ref string) ([]memory.FileChange, error) {
	return pipeline.RemoveBlock(ctx, p.engine.env, ref)
}

// EnableBlock undoes RemoveBlock.
func (p Projects) EnableBlock(ctx context.Context, ref string) error {
	return p.engine.change(ctx, func() error {
		return projects.EnableBlock(ctx, p.engine.env, ref)
	})
}

// SetInjection overrides the inject and targets settings for one project. Empty values follow the settings again.
func (p Projects) SetInjection(ctx context.Context, ref, mode string, targets []string) error {
	return p.engine.change(ctx, func() error {
		return projects.SetInjection(ctx, p.engine.env, ref, mode, targets)
	})
}

// Deliveries says how each tool gets a project's brief, or why it does not.
func (p Projects) Deliveries(ctx context.Context, ref string) ([]memory.Delivery, error) {
	return publish.Deliveries(ctx, p.engine.env, ref)
}

// SetPaused stops or resumes capture for every project. Work done meanwhile is never imported.
func (e *Engine) SetPaused(ctx context.Context, paused bool) error {
	return pipeline.PauseAll(ctx, e.env, paused)
}

// Pause stops capturing a project and takes its brief away. Work done meanwhile is never imported.
func (p Projects) Pause(ctx context.Context, ref string) error {
	return p.engine.publishAfter(ctx, func() error {
		return pipeline.Pause(ctx, p.engine.env, func() error { return projects.Pause(ctx, p.engine.env, ref) })
	})
}

// Resume captures a project again from now on, removing its .membridge-off if it has one.
func (p Projects) Resume(ctx context.Context, ref string) error {
	return p.engine.change(ctx, func() error {
		if err := pipeline.ReadAtPause(ctx, p.engine.env); err != nil {
			return err
		}
		return projects.Resume(ctx, p.engine.env, ref)
	})
}

// List returns every project, most recently active first.
func (p Projects) List(ctx context.Context) ([]memory.Project, error) {
	return projects.List(p.engine.env.Store(ctx))
}

// Get returns one project.
func (p Projects) Get(ctx context.Context, ref string) (memory.Project, error) {
	return projects.Get(ctx, p.engine.env, ref)
}

// Add registers a folder as a project, and turns its block back on if it was removed.
func (p Projects) Add(ctx context.Context, path string) (memory.Project, error) {
	return withResult(ctx, p.engine.change, func() (memory.Project, error) {
		return projects.Add(ctx, p.engine.env, path)
	})
}

// Merge moves one project's history and folders into another. A removed block and the stricter inject mode survive.
func (p Projects) Merge(ctx context.Context, fromRef, intoRef string) error {
	return pipeline.MergeProjects(ctx, p.engine.env, fromRef, intoRef)
}

// Delete forgets a project's history for good and takes our files out of its folders. The user's files stay.
// A project that the user paused stays paused, and so stays listed. What the user sent of it to a team is taken back,
// and teammates' work returns with the next sync.
func (p Projects) Delete(ctx context.Context, ref string) error {
	return p.engine.takeBack(ctx, func() error { return pipeline.DeleteProject(ctx, p.engine.env, ref, true) })
}

// Fix applies one of a Delivery's Fixes. "hook" edits that tool's settings, so it needs the user's say-so.
func (p Projects) Fix(ctx context.Context, ref, tool, fix string) error {
	switch fix {
	case "hook":
		_, err := p.engine.Agents().SetupHooks(ctx, tool)
		return err
	case "pointer":
		return p.engine.change(ctx, func() error { return projects.UsePointer(ctx, p.engine.env, ref) })
	case "enable":
		return p.EnableBlock(ctx, ref)
	case "resume":
		return p.Resume(ctx, ref)
	}
	return state.Invalid("%q is not a fix; use hook, pointer, enable or resume", fix)
}

// Confirm takes the user's word that a project's Unconfirmed folders were its worktrees, so that their work may be shared.
func (p Projects) Confirm(ctx context.Context, ref string) error {
	return projects.Confirm(ctx, p.engine.env, ref)
}

// DeleteHere is Delete that leaves a team what the user has sent it. It fails while changes to that cannot be sent.
func (p Projects) DeleteHere(ctx context.Context, ref string) error {
	p.engine.teams.PushSoon(ctx)
	return p.engine.takeBack(ctx, func() error { return pipeline.DeleteProject(ctx, p.engine.env, ref, false) })
}
