package pipeline

import (
	"context"
	"os"

	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

// readUnderPauses judges the work that is not read yet, before a deletion, a merge or a restore changes
// what past pauses cover. The caller holds the ingest lock.
func readUnderPauses(ctx context.Context, env *state.Env) error {
	p, err := newPass(env, Request{})
	if err != nil {
		return err
	}
	if err := p.notePauses(ctx); err != nil {
		return err
	}
	pauses, err := env.Store(ctx).Pauses()
	if err != nil {
		return err
	}
	if len(pauses) == 0 {
		return nil
	}
	return p.ingest(ctx)
}

// ReadAtPause reads the transcripts just after a pause begins and just before it ends, which tells what was written
// in between whatever its timestamps say. The first import is left to a sync, since the user may have more to keep out.
// The caller holds the ingest lock.
func ReadAtPause(ctx context.Context, env *state.Env) error {
	if _, err := os.Stat(env.Path(state.LastSyncFile)); err != nil {
		return nil
	}
	return readUnderPauses(ctx, env)
}

// PauseAll stops or resumes capture for every project.
func PauseAll(ctx context.Context, env *state.Env, paused bool) error {
	if !paused {
		return env.Exclusively(ctx, func() error {
			if err := ReadAtPause(ctx, env); err != nil {
				return err
			}
			return projects.PauseAll(ctx, env, false)
		})
	}
	return Pause(ctx, env, func() error { return projects.PauseAll(ctx, env, true) })
}

// Pause begins a pause at once, and then reads what came before it.
func Pause(ctx context.Context, env *state.Env, begin func() error) error {
	if err := begin(); err != nil {
		return err
	}
	// The pause holds even if that fails, and the next sync says why.
	_ = env.Exclusively(ctx, func() error { return ReadAtPause(ctx, env) })
	return nil
}

// MergeProjects moves one project's history and folders into another.
func MergeProjects(ctx context.Context, env *state.Env, fromRef, intoRef string) error {
	_, err := Change(ctx, env, func() error {
		if err := readUnderPauses(ctx, env); err != nil {
			return err
		}
		return projects.Merge(ctx, env, fromRef, intoRef)
	})
	return err
}

// ApplyExclusions hides the history of the projects that the settings now exclude, and takes their files away.
func ApplyExclusions(ctx context.Context, env *state.Env) error {
	r, err := env.Rules()
	if err != nil {
		return err
	}
	// A daemon sees to the files within a second, and may hold the lock for a long import.
	if err := projects.NotePauses(ctx, env, r); err != nil {
		return err
	}
	if env.DaemonPID() != 0 {
		return nil
	}
	_, err = Change(ctx, env, func() error { return nil })
	return err
}
