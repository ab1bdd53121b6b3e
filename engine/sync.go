package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/state"
	"membridge/engine/team"
)

// SyncOptions narrow a sync, or watch it.
type SyncOptions struct {
	// Project limits the files written to one project's. Every transcript is still read.
	Project string
	// DryRun reports what would change, and changes nothing.
	DryRun bool
	// Progress is called as transcripts are read.
	Progress func(memory.Progress)
	// AfterSession is a session that has just stopped. Its last turn gets the files that git shows it changed.
	AfterSession string
}

// Sync reads what is new in every transcript, pushes and pulls any teams, and brings each active project's
// context files up to date. Trouble with one transcript, project or team is in the report; the rest carries on.
func (e *Engine) Sync(ctx context.Context, options SyncOptions) (memory.SyncReport, error) {
	if e.env.Options.IsReadOnly() {
		return state.NewReport(), state.Invalid("%s is read-only here, so what is new in the transcripts was not read", e.env.Dir)
	}
	report, err := pipeline.Sync(ctx, e.env, pipeline.Request{
		Project:      options.Project,
		DryRun:       options.DryRun,
		Progress:     options.Progress,
		AfterSession: options.AfterSession,
	})
	if err != nil {
		return report.SyncReport, err
	}
	if !options.DryRun {
		teams, _ := daemon.SyncTeams(ctx, e.env, e.teams, team.AllHistory) // its report has the failure
		state.AddToReport(&report.SyncReport, teams)
	}
	return report.SyncReport, ctx.Err()
}

// Forget deletes entries, sessions and notes for good, all or none. They stay gone when their transcripts are
// read again, and leave no bytes in the database or in any file made from it.
func (e *Engine) Forget(ctx context.Context, ids ...string) error {
	return e.takeBack(ctx, func() error { return pipeline.Forget(ctx, e.env, ids...) })
}
