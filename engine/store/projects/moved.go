package projects

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
	"membridge/engine/system/paths"
)

// FindMoved looks for the repositories that have moved with our files in them, and returns those that it cannot find.
// It tries the current folder, those near the old one, and the home folder.
func FindMoved(ctx context.Context, env *state.Env) ([]store.Checkout, error) {
	missing, err := missingCheckouts(env.Store(ctx))
	if err != nil {
		return nil, err
	}
	if len(missing) == 0 {
		return nil, nil
	}
	home := env.Home()
	roots := []string{home}
	for _, checkout := range missing {
		roots = append(roots, filepath.Dir(checkout.Path))
	}
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		// macOS would ask for consent at one folder after another.
		if runtime.GOOS == "darwin" && IsTooBroad(env.Home(), root) {
			continue
		}
		for dir := range RepositoriesUnder(root) {
			// Another clone of the same repository has none of our files.
			if !paths.IsDir(filepath.Join(dir, ".git", "membridge")) && !paths.IsDir(state.MarksOwner(dir)) {
				continue
			}
			if _, _, err := At(ctx, env, dir); err != nil && !errors.Is(err, memory.ErrNotFound) {
				return nil, err
			}
		}
	}
	if err := FollowMove(ctx, env); err != nil {
		return nil, err
	}
	return missingCheckouts(env.Store(ctx))
}

// missingCheckouts lists the projects' main folders in which we wrote, and that are gone.
func missingCheckouts(db *store.Store) ([]store.Checkout, error) {
	all, err := db.Projects()
	if err != nil {
		return nil, err
	}
	checkouts, err := db.Checkouts("")
	return slices.DeleteFunc(checkouts, func(c store.Checkout) bool {
		isMain := slices.ContainsFunc(all, func(p store.Project) bool { return p.Path != nil && *p.Path == c.Path })
		return !isMain || c.Published == "" || paths.IsDir(c.Path)
	}), err
}
