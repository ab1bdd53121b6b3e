package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"membridge/engine/capture"
	"membridge/engine/deliver/handoff"
	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	"membridge/engine/system/paths"
)

// applyNewRules gives stored text the benefit of changed redaction rules, and finishes an interrupted scrub.
func (p *pass) applyNewRules(ctx context.Context) error {
	db := p.env.Store(ctx)
	accepted, err := p.acceptPatterns(ctx)
	if err != nil {
		return err
	}
	if err := db.MaskNames(p.rules.Redactor); err != nil {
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

// purgeOwed marks a checkout that was out of reach at an erasure. Like its other records, it follows a move.
const purgeOwed = "purge-owed"

// purgeFiles takes what was erased out of the files that publishing does not rewrite, as many as it can.
func (p *pass) purgeFiles(ctx context.Context) (failures error) {
	if p.DryRun {
		return nil
	}
	db := p.env.Store(ctx)
	owed, err := db.OwnersOf(purgeOwed)
	if err != nil {
		return err
	}
	if len(owed) == 0 && !p.erased {
		return nil
	}
	dirs, err := projects.CheckoutPaths(p.env.Store(ctx))
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		isOwed := slices.Contains(owed, state.MarksOwner(dir))
		if p.erased || isOwed && paths.IsDir(dir) {
			failures = errors.Join(failures, p.purge(ctx, dir))
		}
	}
	return failures
}

func (p *pass) purge(ctx context.Context, dir string) error {
	db := p.env.Store(ctx)
	records, err := db.Records(state.MarksOwner(dir))
	if err != nil {
		return err
	}
	if !paths.IsDir(dir) && len(records) > 0 {
		return db.PutRecord(state.MarksOwner(dir), purgeOwed, nil)
	}
	err = errors.Join(
		capture.TakeSummariesFile(ctx, p.env.Store(ctx), p.rules, dir),
		handoff.Strip(p.env.Home(), p.env.Store(ctx), dir),
		publish.PurgeStatic(ctx, p.env, p.rules, dir))
	if err != nil {
		return err
	}
	if _, wasOwed := records[purgeOwed]; !wasOwed {
		return nil
	}
	return db.DeleteRecord(state.MarksOwner(dir), purgeOwed)
}

// erase runs a deletion, and fails if any copy of what it deleted could not be removed too.
func erase(ctx context.Context, env *state.Env, remove func() error) error {
	if _, err := projects.FindMoved(ctx, env); err != nil {
		return err
	}
	report, err := Change(ctx, env, remove)
	if err != nil {
		return err
	}
	for _, problem := range report.Problems {
		if problem.Code == "scrub" {
			return state.ProblemError(problem)
		}
	}
	return nil
}

func (p *pass) dropCopies(ctx context.Context) error {
	if p.DryRun {
		return nil
	}
	// The guards go first: with them, even a copy that stays cannot bring anything back.
	return errors.Join(p.env.SaveGuards(ctx), p.env.DropCopies(), replaceSnapshot(ctx, p.env), eraseFromSetAside(ctx, p.env))
}
