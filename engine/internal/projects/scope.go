package projects

import (
	"context"
	"errors"

	"membridge/engine/internal/core"
	"membridge/engine/internal/project"
	"membridge/engine/internal/store"
	"membridge/engine/memory"
)

// ScopedFilter resolves a filter to what the caller may read with it.
func ScopedFilter(ctx context.Context, env *core.Env, f memory.Filter) (*core.Rules, store.Filter, error) {
	f.Project = Scope(ctx, env, f.Project)
	r, filter, err := FilterWithRules(ctx, env, f)
	filter.Chats = !env.Caller.Agent
	return r, filter, err
}

// Scope returns the ref of the project that a read covers: the one named, or else the caller's. "" is every project.
func Scope(ctx context.Context, env *core.Env, named string) string {
	caller := env.Caller
	if named != "" || caller.AllProjects || caller.Dir == "" {
		return named
	}
	// The read itself reports any other failure.
	if _, _, err := At(ctx, env, caller.Dir); !errors.Is(err, memory.ErrNotFound) {
		return caller.Dir
	}
	id, err := env.CallersProject(ctx)
	folder := project.Inspect(caller.Dir)
	// A repository with no history yet is still the project of whoever may be its agent.
	if err != nil || (caller.Agent || caller.Unattended) && folder.HasTop() && !project.IsTooBroad(folder.Checkout) {
		return caller.Dir
	}
	return id
}
