package projects

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
)

// NoteSlowGit has `status` name a folder's project while git is slow there.
func NoteSlowGit(ctx context.Context, env *state.Env, dir string, slow bool) {
	db := env.Store(ctx)
	var problems []memory.Problem
	if slow {
		id, _ := db.ProjectAt(dir) // a new project is named by its folder
		p, _ := db.Project(id)
		problems = append(problems, memory.Problem{
			Code:      "git_slow",
			Severity:  "warning",
			ProjectID: id,
			Path:      dir,
			Message: fmt.Sprintf(
				"Git is slow or stuck in %s (%s), so its files and statuses are behind.",
				cmp.Or(p.Name, filepath.Base(dir)),
				dir,
			),
			Fix: "Check that `git status` answers there. Other projects and hooks do not wait for it.",
		})
	}
	if err := db.SetProblems(store.SlowGitScope+dir, problems); err != nil {
		env.Log("noting git's pace: %v", err)
	}
}
