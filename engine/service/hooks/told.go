package hooks

import (
	"context"
	"slices"

	"membridge/engine/agents/spec"
	"membridge/engine/agents/transcript"
	"membridge/engine/recall/brief"
	"membridge/engine/store"
)

// window names the context window that a hook's answer goes to: the session's own, or one subagent's.
func (c *call) window() string { return store.ID(c.tool, c.SessionID, c.Subagent) }

// key names something that this window is told only once.
func (c *call) key(parts ...string) string { return c.window() + store.ID(parts...) }

func (c *call) itemKeys(items ...brief.Item) []string {
	var keys []string
	for _, item := range items {
		keys = append(keys, c.key("item", item.ID, item.Version))
	}
	return keys
}

// remember records the tasks and notes that the reader is being given.
func (c *call) remember(items ...brief.Item) { c.told = append(c.told, items...) }

// knows reports whether the reader has been given a task or a note as it now stands.
func (c *call) knows(ctx context.Context, item brief.Item) (bool, error) {
	if slices.Contains(c.told, item) {
		return true, nil
	}
	return c.env.Store(ctx).WasTold(c.itemKeys(item)[0])
}

// once marks the keys as sent, and reports whether any was new.
func once(keys ...string) func(*store.Tx) (bool, error) {
	return func(tx *store.Tx) (anyNew bool, err error) {
		for _, key := range keys {
			first, err := tx.MarkTold(key)
			if err != nil {
				return false, err
			}
			anyNew = anyNew || first
		}
		return anyNew, nil
	}
}

// inherit gives a fork what its parent was told, as soon as its transcript names that session.
// It reports whether the parent is one in which no hook ran.
func (c *call) inherit(ctx context.Context) (unbriefed bool, err error) {
	id := c.dialect.Parent(transcript.Tail(c.listener.Transcript), c.SessionID)
	// Claude Code writes a fork's transcript only during its first turn.
	c.listener.SeeksParent = id == "" && c.Kind != spec.Stop
	if id == "" {
		return false, nil
	}
	db := c.env.Store(ctx)
	parent, hooked, err := c.findListener(ctx, id)
	if err != nil {
		return false, err
	}
	if hooked {
		c.listener.Heard = parent.Heard
	}
	// The parent's own turns are in the fork's context, and so are no news.
	var own []string
	rows, err := db.Sessions(id)
	if err != nil {
		return false, err
	}
	for _, row := range rows {
		entries, err := db.SessionEntries(row.PK, store.MostChanges)
		if err != nil {
			return false, err
		}
		for _, entry := range entries {
			own = append(own, c.newsKey(entry.Entry))
		}
	}
	return !hooked, db.WriteUnannounced(func(tx *store.Tx) error {
		if err := tx.CopyTold(store.ID(c.tool, id, ""), c.window()); err != nil {
			return err
		}
		if _, err := once(own...)(tx); err != nil {
			return err
		}
		if err := tx.PutCarry(c.SessionID, id); err != nil {
			return err
		}
		return tx.ResetListener(c.listener)
	})
}
