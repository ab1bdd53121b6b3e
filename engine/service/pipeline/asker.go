package pipeline

import (
	"context"
	"errors"
	"time"

	"membridge/engine/agents"
	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

// askPatience is how long after it has made a call a tool may take to write down the turn that made it.
const askPatience = 3 * time.Second

// Asker is an agent that calls us in the midst of a turn.
type Asker struct {
	Project, Tool string
	// Session is only a hint: most tools give none, and after /clear Claude Code's is still that of the session before.
	Session string
}

// AwaitAsker reads transcripts until they show the asker's open turn, and returns its session, or "" if they never do.
func AwaitAsker(ctx context.Context, env *state.Env, asker Asker) (string, error) {
	if err := refusePaused(ctx, env, asker.Project); err != nil {
		return "", err
	}
	_, readable := agents.Lookup(asker.Tool)
	deadline := time.Now().Add(askPatience)
	for {
		// Only a read that began after the deadline can tell that the turn is not coming.
		lastRead := !readable || time.Now().After(deadline)
		if _, err := Sync(ctx, env, Request{}); err != nil {
			return "", err
		}
		named, found, err := state.LastEntry(env.Store(ctx), asker.Session)
		if err != nil {
			return "", err
		}
		if found && named.State == memory.Working {
			return named.Session, nil
		}
		// Another session of the same tool may be at work here, so the named one gets all its time.
		if asker.Session == "" || lastRead {
			session, err := lastAtWork(ctx, env, asker)
			if err != nil {
				return session, err
			}
			if session != "" || lastRead {
				return session, nil
			}
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(transcriptPoll):
		}
	}
}

// refusePaused keeps earlier work from standing in for a turn that will never be recorded.
func refusePaused(ctx context.Context, env *state.Env, ref string) error {
	r, p, checkout, err := projects.FindWithRules(ctx, env, ref)
	if errors.Is(err, memory.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	allPaused, err := projects.AllPaused(env.Store(ctx))
	if err != nil {
		return err
	}
	if allPaused || projects.IsPaused(r, p, checkout) {
		return state.Invalid("capture is paused in %s, so this work is not recorded; to hand over earlier work, name its session", p.Name)
	}
	return nil
}

// lastAtWork returns the session of the asker's tool that has most lately been at work in its worktree, or "".
func lastAtWork(ctx context.Context, env *state.Env, asker Asker) (string, error) {
	p, checkout, err := projects.Find(ctx, env, asker.Project)
	if errors.Is(err, memory.ErrNotFound) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	open, err := env.Store(ctx).AtWork(p.ID)
	var last store.Entry
	for _, turn := range open {
		if turn.Tool == asker.Tool && turn.Checkout == checkout && turn.ActiveAt.After(last.ActiveAt) {
			last = turn
		}
	}
	return last.Session, err
}
