package handoff

import (
	"context"
	"fmt"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
)

// freshLimit is how old a rate limit may be and still be announced.
const freshLimit = 10 * time.Minute

// AnnounceLimits tells the user of each session that has just hit a rate limit.
func AnnounceLimits(ctx context.Context, env *state.Env) error {
	r, err := env.Rules()
	if err != nil {
		return err
	}
	stopped, err := env.Store(ctx).Stopped("", env.Now().Add(-24*time.Hour))
	if err != nil {
		return err
	}
	for _, entry := range stopped {
		if entry.State != memory.RateLimited || entry.Dismissed || entry.Remote || env.Now().Sub(entry.ActiveAt) >= freshLimit {
			continue
		}
		if err := AnnounceLimit(ctx, env, r, entry.Entry); err != nil {
			return err
		}
	}
	return nil
}

func AnnounceLimit(ctx context.Context, env *state.Env, r *state.Rules, entry memory.Entry) error {
	key := store.ID("limit", entry.Session, entry.ID)
	told, err := env.Store(ctx).WasTold(key)
	if err != nil {
		return err
	}
	if told {
		return nil
	}
	var first bool
	err = env.Store(ctx).WriteUnannounced(func(tx *store.Tx) (err error) {
		first, err = tx.MarkTold(key)
		return err
	})
	if err != nil {
		return err
	}
	if !first {
		return nil
	}
	title := fmt.Sprintf("%s hit its limit in %s", r.ToolName(entry.Tool), entry.ProjectName)
	body := `Open another agent there and type "continue", or choose Continue in… on its card.`
	if entry.Limit != "" {
		body = "It resets " + entry.Limit + ". " + body
	}
	env.Notify(title, body)
	return nil
}
