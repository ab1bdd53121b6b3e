package pipeline

import (
	"context"
	"errors"
	"fmt"

	"membridge/engine/internal/core"
	"membridge/engine/internal/handoff"
	"membridge/engine/internal/ingest"
	"membridge/engine/internal/projects"
	"membridge/engine/internal/publish"
	"membridge/engine/internal/store"
	"membridge/engine/memory"
)

// applyNewRules gives stored text the benefit of changed redaction rules, and finishes an interrupted scrub.
func (p *pass) applyNewRules(ctx context.Context) error {
	db := p.env.Store(ctx)
	accepted, err := p.judgePatterns(ctx)
	if err != nil {
		return err
	}
	if current := accepted.Version(); !db.MetaIs("redaction", current) {
		err := db.Write(func(tx *store.Tx) error {
			if err := tx.Reredact(accepted); err != nil {
				return err
			}
			return tx.SetMeta("redaction", current)
		})
		if err != nil {
			return err
		}
	}
	if !db.NeedsScrub() {
		return nil
	}
	// Tasks repeat their entries' words, so they are derived again before the old bytes are wiped.
	if err := p.updateTasks(ctx); err != nil {
		return err
	}
	p.erased = true
	// The copies go even if the database cannot be scrubbed yet.
	if err := errors.Join(db.Scrub(), p.dropCopies(ctx)); err != nil {
		p.report.Problems = append(p.report.Problems, memory.Problem{
			Code: "scrub", Severity: "warning",
			Message: fmt.Sprintf("Forgotten text is not yet erased from the database file: %v", err),
			Fix:     "Free some disk space, then run `membridge sync`.",
		})
	}
	return nil
}

// purgeFiles takes what was erased out of the files that publishing does not rewrite, as many as it can.
func (p *pass) purgeFiles(ctx context.Context) (failures error) {
	if !p.erased || p.DryRun {
		return nil
	}
	dirs, err := projects.CheckoutPaths(ctx, p.env)
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		failures = errors.Join(failures,
			ingest.TakeSummariesFile(ctx, p.env, p.rules, dir),
			handoff.Strip(ctx, p.env, dir),
			publish.PurgeStatic(ctx, p.env, p.rules, dir))
	}
	return failures
}

// erase runs a deletion, and fails if any copy of what it deleted could not be removed too.
func erase(ctx context.Context, env *core.Env, remove func() error) error {
	report, err := Change(ctx, env, remove)
	if err != nil {
		return err
	}
	for _, problem := range report.Problems {
		if problem.Code == "scrub" {
			return core.ProblemError(problem)
		}
	}
	return nil
}

func (p *pass) dropCopies(ctx context.Context) error {
	if p.DryRun {
		return nil
	}
	// The guards go first: with them, even a copy that stays cannot bring anything back.
	return errors.Join(p.env.SaveGuards(ctx), p.env.DropCopies(), replaceSnapshot(ctx, p.env))
}
