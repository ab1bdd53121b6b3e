package projects

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"membridge/engine/store"
	"membridge/engine/store/config"
	"membridge/engine/store/state"
	"membridge/engine/system/git"
	"membridge/engine/system/paths"
)

// A pattern names a place, but the user means what is there. When that moves, its new place joins the exclude setting.

// pinPrefix opens a pause that records an excluded repository: its path, and hashes of its remote and root commit.
const pinPrefix = "repository:"

// homeKey holds the home folder under which the patterns were last seen.
const homeKey = "home"

func hashed(identity string) string {
	if identity == "" {
		return ""
	}
	return store.ID(identity)
}

// pins lists the recorded repositories whose paths are still excluded. Each has its pause's name as its id.
func pins(db *store.Store, r *state.Rules) (found []store.Project, err error) {
	pauses, err := db.Pauses()
	for _, p := range pauses {
		text, isPin := strings.CutPrefix(p.Project, pinPrefix)
		parts := strings.SplitN(text, " ", 3)
		if isPin && len(parts) == 3 && p.Until.IsZero() && config.Excluded(r.Home, r.Exclude, parts[2]) {
			pin := store.Project{RootCommit: parts[1]}
			pin.ID, pin.Remote, pin.Path = p.Project, parts[0], &parts[2]
			found = append(found, pin)
		}
	}
	return found, err
}

// pinExcluded records which repository a folder is, if it is an excluded one, so that it is known under another name.
func pinExcluded(ctx context.Context, db *store.Store, r *state.Rules, folder Folder) error {
	if !folder.IsRepo && folder.Remote+folder.RootCommit == "" || !config.Excluded(r.Home, r.Exclude, folder.Main) {
		return nil
	}
	known, err := pins(db, r)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(known, func(pin store.Project) bool { return *pin.Path == folder.Main }) {
		return nil
	}
	folder.loadIdentity(ctx)
	if folder.Remote+folder.RootCommit == "" || git.Trouble(ctx) != nil {
		return nil
	}
	name := pinPrefix + hashed(folder.Remote) + " " + hashed(folder.RootCommit) + " " + folder.Main
	err = db.WriteUnannounced(func(tx *store.Tx) error { return tx.BeginPause(name, PausedByExclude, time.Now()) })
	return store.UnlessReadOnly(err)
}

// followExclusion reports whether a folder is excluded, as it is from now on if an excluded repository has moved there.
func followExclusion(ctx context.Context, env *state.Env, r *state.Rules, folder Folder) (bool, error) {
	if len(r.Exclude) == 0 {
		return false, nil
	}
	gone, err := pins(env.Store(ctx), r)
	if err != nil {
		return true, err
	}
	// Another reader may have followed it since r was loaded.
	r, err = env.Rules()
	if err != nil {
		return true, err
	}
	if config.Excluded(env.Home(), r.Exclude, folder.Main) {
		return true, pinExcluded(ctx, env.Store(ctx), r, folder)
	}
	gone = slices.DeleteFunc(gone, func(pin store.Project) bool { return Inspect(env.Home(), *pin.Path).IsRepo })
	if len(gone) == 0 || !folder.IsRepo {
		return false, nil
	}
	// A clone that was a project all along is not where the excluded one went.
	id, err := match(env.Home(), env.Store(ctx).Queries, &folder)
	if err != nil {
		return true, err
	}
	if id != "" {
		return false, nil
	}
	folder.loadIdentity(ctx)
	i := slices.IndexFunc(gone, func(pin store.Project) bool {
		return SameRepository(pin, hashed(folder.Remote), hashed(folder.RootCommit))
	})
	if i < 0 {
		return false, nil
	}
	if r, err = env.Exclude(folder.Main); err != nil {
		return true, err
	}
	if err := pinExcluded(ctx, env.Store(ctx), r, folder); err != nil {
		return true, err
	}
	return true, env.Store(ctx).WriteUnannounced(func(tx *store.Tx) error { return tx.EndPause(gone[i].ID, PausedByExclude, time.Now()) })
}

// followHome excludes under this home folder what was excluded under another, as in a backup from another computer.
func followHome(ctx context.Context, env *state.Env, r *state.Rules) error {
	home := paths.ExpandHome(env.Home(), "~")
	former, err := env.Store(ctx).Meta(homeKey)
	if err != nil {
		return err
	}
	if former == home || len(r.Exclude) == 0 {
		return nil
	}
	for _, pattern := range r.Exclude {
		if former == "" || !paths.IsWithin(pattern, former) {
			continue
		}
		if _, err := env.Exclude("~" + filepath.ToSlash(strings.TrimPrefix(pattern, former))); err != nil {
			return err
		}
	}
	return store.UnlessReadOnly(env.Store(ctx).PutMeta(homeKey, home))
}
