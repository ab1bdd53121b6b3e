package core

import (
	"context"
	"slices"

	"membridge/engine/internal/agents"
	"membridge/engine/internal/project"
	"membridge/engine/internal/store"
	"membridge/engine/memory"
)

// For returns the same open state folder, as a caller may read it.
func (env *Env) For(caller memory.Caller) *Env {
	if caller == env.Caller {
		return env
	}
	return &Env{Dir: env.Dir, Options: env.Options, db: env.db, Damage: env.Damage, Caller: caller, Retired: env.Retired, Retire: env.Retire}
}

// CallersProject is the id of the project that the caller works in, or "".
func (env *Env) CallersProject(ctx context.Context) (string, error) {
	if env.Caller.Dir == "" {
		return "", nil
	}
	q := env.Store(ctx).Queries
	folder := project.Inspect(env.Caller.Dir)
	id, err := project.Known(q, &folder)
	if id != "" || err != nil || folder.HasTop() {
		return id, err
	}
	above, err := project.Above(q, folder.Dir)
	if err != nil {
		return "", err
	}
	return q.ProjectAt(above)
}

// IsOutsider reports whether the caller is, or may be, an agent of some other project than this one.
func (env *Env) IsOutsider(projectID string) bool {
	if !env.Caller.Agent && !env.Caller.Unattended {
		return false
	}
	own, err := env.CallersProject(context.Background())
	if err != nil {
		return true
	}
	if own != "" {
		return own != projectID
	}
	return env.Caller.Agent || project.Inspect(env.Caller.Dir).HasTop()
}

// Withholds reports whether a note is confidential to a project that is not the caller's.
func (env *Env) Withholds(note store.Note) bool {
	return note.Visibility == memory.Confidential && note.ProjectID != "" && env.IsOutsider(note.ProjectID)
}

// ReadSession is FindSession for reading. Of work that the caller's project had a part in, it gives that part.
func (env *Env) ReadSession(ctx context.Context, id string) ([]store.Session, *store.Entry, error) {
	rows, entry, err := env.FindSession(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	if env.Caller.Agent && agents.IsChat(rows[0].Tool) {
		return nil, nil, NotFound("%.40q is an imported chat, which only the user can read", id)
	}
	here, err := env.CallersProject(ctx)
	if err != nil {
		return nil, nil, err
	}
	own := slices.DeleteFunc(slices.Clone(rows), func(row store.Session) bool { return row.Project != here })
	if len(own) == 0 || env.Caller.AllProjects {
		return rows, entry, nil
	}
	if entry == nil {
		return own, nil, nil
	}
	known, err := env.Store(ctx).EntryIn(here, entry.PK)
	if len(known) == 0 {
		return rows, entry, err
	}
	return own, &known[0], nil
}
