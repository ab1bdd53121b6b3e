package engine

import (
	"context"
	"strconv"
	"time"

	"membridge/engine/store"
)

// SwitchedOnAt backdates the daemon's model jobs, since a session counts as finished only after a quarter of an hour.
func (e *Engine) SwitchedOnAt(at time.Time) {
	for _, job := range []string{store.JobSummary, store.JobExtraction} {
		_ = e.Env.Store(context.Background()).PutMeta(job+"-since", strconv.FormatInt(at.UnixMilli(), 10))
	}
}
