package publish

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"membridge/engine/agents"
	"membridge/engine/memory"
	"membridge/engine/recall/brief"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	"membridge/engine/system/paths"
)

// places knows the folders whose context files reach beyond their own project.
type places struct {
	// toolHomes hold the tools' global settings, and globalFiles are where their instructions there really lie.
	toolHomes, globalFiles []string
	ruleFolders            []string
}

func loadPlaces(env *state.Env) (all places) {
	for _, tool := range agents.All() {
		if tool.RuleFile != "" {
			all.ruleFolders = append(all.ruleFolders, filepath.Dir(tool.RuleFile))
		}
		for _, profile := range env.Profiles(tool) {
			if home := profile.Home.Resolve(env.Home()); tool.Home.Default != "" && paths.IsDir(home) {
				all.addHome(projects.Resolve(home), tool)
			}
		}
	}
	return all
}

func (all *places) addHome(home string, tool agents.Tool) {
	all.toolHomes = append(all.toolHomes, home)
	for _, name := range slices.Concat(tool.Context...) {
		if target, err := filepath.EvalSymlinks(filepath.Join(home, name)); err == nil {
			all.globalFiles = append(all.globalFiles, target)
		}
	}
}

// bar says why nothing may be written in a project's checkout, or is empty. It is given the checkouts inside that one.
func (all places) bar(home string, p store.Project, dir string, inside []store.Checkout) refusal {
	switch {
	case all.isGlobal(dir):
		return refusal{Reason: "shared", Detail: "A tool reads its instructions for every project from this folder."}
	case holdsProjects(home, p, dir, inside):
		return refusal{Reason: "shared", Detail: "The projects inside this folder would read a file put here."}
	}
	return refusal{}
}

func (all places) isGlobal(dir string) bool {
	for _, home := range all.toolHomes {
		if paths.IsWithin(dir, home) && !paths.IsWithin(dir, filepath.Join(home, "worktrees")) {
			return true
		}
		// A repository of dotfiles may hold the tool's home, by a link.
		if slices.ContainsFunc(all.ruleFolders, func(rules string) bool { return filepath.Join(dir, filepath.Dir(rules)) == home }) {
			return true
		}
	}
	return slices.ContainsFunc(all.globalFiles, func(file string) bool { return filepath.Dir(file) == dir })
}

func holdsProjects(home string, p store.Project, dir string, inside []store.Checkout) bool {
	for _, other := range inside {
		if other.Project != p.ID && paths.IsDir(other.Path) {
			return true
		}
	}
	if projects.Inspect(home, dir).HasTop() {
		return false
	}
	_, holdsWorktrees := projects.GroupLayout(home, dir)
	return holdsWorktrees || dir == projects.Resolve(os.TempDir()) || strings.HasPrefix(home, dir+string(filepath.Separator)) ||
		holdsRepository(dir)
}

func holdsRepository(dir string) bool {
	for range projects.RepositoriesUnder(dir) {
		return true
	}
	return false
}

// CommittedBriefs reports each project whose last commit holds a brief, unless the user chose that.
func CommittedBriefs(ctx context.Context, env *state.Env) (problems []memory.Problem) {
	r, err := env.Rules()
	if err != nil {
		return nil // Status reports the broken file
	}
	all, _ := env.Store(ctx).Projects()
	for _, p := range all {
		if p.Path == nil || cmp.Or(p.Inject, r.Inject) == "files" {
			continue
		}
		names := committedFiles(ctx, *p.Path, r.TargetsOf(p), brief.Title)
		if len(names) == 0 {
			continue
		}
		problems = append(problems, memory.Problem{
			Code: "brief_committed", Severity: "warning", ProjectID: p.ID, Path: *p.Path,
			Message: fmt.Sprintf("A brief, which quotes prompts, is committed in %s: %s.", *p.Path, strings.Join(names, ", ")),
			Fix:     "Commit those files without MemBridge's block. Earlier commits keep it until you rewrite them.",
		})
	}
	return problems
}
