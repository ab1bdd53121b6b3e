package models

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"membridge/engine/agents"
	"membridge/engine/store"
	"membridge/engine/store/state"
)

const (
	// modelFailure is the meta key of why the daemon's last model work stopped.
	modelFailure = "model-failure"
	// modelBackoff is how long the daemon leaves a failing provider alone, unless the settings change.
	modelBackoff = 10 * time.Minute
)

// Worker does the daemon's model work, and remembers its last failure.
type Worker struct {
	Service
	failedUnder *state.Rules
	failedAt    time.Time
}

// RunJobs does what is switched on. A provider's failure is kept for Status; the error is the store's.
func (m *Worker) RunJobs(ctx context.Context, r *state.Rules) error {
	db := m.env.Store(ctx)
	// Saving a key clears the failure.
	if r == m.failedUnder && m.env.Now().Sub(m.failedAt) < modelBackoff && !db.MetaIs(modelFailure, "") {
		return nil
	}
	// Each job is switched on apart, so one that fails does not hold up the others.
	failures := []error{
		m.runIfOn(ctx, r, store.JobSummary, r.Models.Summaries),
		m.runIfOn(ctx, r, store.JobExtraction, r.Models.Extraction && r.Notes.Mode != "manual"),
	}
	if r.Embeds() {
		_, err := m.Index(ctx, nil)
		failures = append(failures, err)
	}
	if ctx.Err() != nil {
		return nil
	}
	failure := ""
	if first := cmp.Or(failures...); first != nil {
		failure = first.Error()
		m.failedUnder = r
		m.failedAt = m.env.Now()
	}
	if db.MetaIs(modelFailure, failure) {
		return nil
	}
	return db.Write(func(tx *store.Tx) error { return tx.SetMeta(modelFailure, failure) })
}

// runIfOn does a job for the sessions that have ended since it was switched on, and never for the backlog.
func (m Service) runIfOn(ctx context.Context, r *state.Rules, job string, on bool) error {
	db := m.env.Store(ctx)
	key := job + "-since"
	saved, err := db.Meta(key)
	if err != nil {
		return err
	}
	since, err := strconv.ParseInt(saved, 10, 64)
	wasOn := err == nil
	switch {
	case on && !wasOn:
		return db.PutMeta(key, strconv.FormatInt(m.env.Now().UnixMilli(), 10))
	case !on && wasOn:
		return db.PutMeta(key, "")
	case !on:
		return nil
	}
	return m.env.WithLock(ctx, state.ModelsLockFile, func() error {
		waiting, err := db.AwaitingModel(job, "", time.UnixMilli(since), agents.Chats())
		if err != nil {
			return err
		}
		_, err = m.doJob(ctx, r, job, waiting)
		return err
	})
}
