package projects

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"membridge/engine/store"
	"membridge/engine/store/config"
	"membridge/engine/store/state"
	"membridge/engine/system/paths"
)

// exclusionPrefix opens a pause that names a pattern in place of a project's id.
// An excluded folder may be no project yet, or one of several that were merged.
const exclusionPrefix = "exclude:"

// noteExclusions records when each pattern came and went.
func noteExclusions(ctx context.Context, env *state.Env, r *state.Rules) error {
	if err := followHome(ctx, env, r); err != nil {
		return err
	}
	for _, pattern := range r.Exclude {
		if path := paths.ExpandHome(env.Home(), pattern); filepath.IsAbs(path) {
			if err := pinExcluded(ctx, env.Store(ctx), r, Inspect(env.Home(), path)); err != nil {
				return err
			}
		}
	}
	pauses, err := env.Store(ctx).Pauses()
	if err != nil {
		return err
	}
	var open []string
	for _, p := range pauses {
		if pattern, ok := strings.CutPrefix(p.Project, exclusionPrefix); ok && p.Until.IsZero() {
			open = append(open, pattern)
		}
	}
	added, dropped := without(r.Exclude, open), without(open, r.Exclude)
	if len(added)+len(dropped) == 0 {
		return nil
	}
	at := changedAt(env, PausedByExclude, "")
	return env.Store(ctx).WriteUnannounced(func(tx *store.Tx) error {
		for _, pattern := range added {
			if err := tx.BeginPause(exclusionPrefix+pattern, PausedByExclude, at); err != nil {
				return err
			}
		}
		for _, pattern := range dropped {
			if err := tx.EndPause(exclusionPrefix+pattern, PausedByExclude, at); err != nil {
				return err
			}
		}
		return nil
	})
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(unwanted, item) })
}

// covers reports whether a pause by a marker or a pattern is about any of these folders.
func (g *Gate) covers(p store.Pause, dirs ...string) bool {
	exclusion := g.exclusionOf(p)
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return exclusion.Covers(dir) || isFolderPause(p) && paths.IsWithin(dir, p.Project)
	})
}

// exclusionOf follows each pattern's links once. It is empty for a pause of another kind.
func (g *Gate) exclusionOf(p store.Pause) config.Exclusion {
	pattern, isExclusion := strings.CutPrefix(p.Project, exclusionPrefix)
	if !isExclusion {
		return nil
	}
	exclusion, known := g.exclusions.Load(pattern)
	if !known {
		exclusion, _ = g.exclusions.LoadOrStore(pattern, config.NewExclusion(g.env.Home(), pattern))
	}
	return exclusion.(config.Exclusion)
}

// resolveExclusions spares the transaction that work.
func (g *Gate) resolveExclusions(ctx context.Context) {
	pauses, _ := g.env.Store(ctx).Pauses() // Begin reads them again, and fails if it cannot
	for _, p := range pauses {
		g.exclusionOf(p)
	}
}
