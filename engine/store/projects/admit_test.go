package projects_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func (w *world) filesIn(project string) string {
	var all []string
	for _, entry := range Must(recall.Feed(w.T.Context(), w.Env, memory.FeedQuery{Filter: memory.Filter{Project: project}})).Entries {
		all = append(all, entry.Files...)
	}
	return strings.Join(all, " ")
}

func (w *world) projectNames() string {
	var names []string
	for _, p := range Must(projects.List(w.Home, w.Env.Store(w.T.Context()))) {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

func TestATurnIsKnownToEachRepositoryThatItWorkedIn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	api, web := w.Repo("api"), w.Repo("web")
	both := Exchange(
		"Rename zebrafield everywhere",
		"Renamed the field.",
		"api/user.go",
		"web/user.ts",
		filepath.Join(w.Home, ".claude/plans/x.md"),
	)
	w.Import(w.SessionIn(filepath.Dir(api), "parent", both))

	Same(t, w.projectNames(), "api, web")
	Same(t, w.filesIn(api), "user.go")
	Same(t, w.filesIn(web), "user.ts")
	Same(t, len(w.Entries()), 1)
	Same(t, len(w.SearchFor("zebrafield").Results), 1)
	id := w.Entries()[0].ID
	Same(t, Must(recall.Why(t.Context(), w.Env, web, "user.ts", 0)).Entries[0].ID, id)
	InOrder(t, w.Published(web), "zebrafield")
	Lacks(t, w.Published(web), "user.go")
	turns := Must(recall.Session(t.Context(), w.Env, id)).Turns
	Same(t, len(turns), 1)
	Same(t, len(turns[0].AlsoIn), 1)

	Check(w.Forget(t.Context(), id))
	w.Reimport()
	w.ExpectNowhere("zebrafield")
}

func TestMergingAndDeletingProjectsThatShareATurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	api, web := w.Repo("api"), w.Repo("web")
	w.Import(
		w.SessionIn(
			w.Shop,
			"three",
			Exchange("Rename zebrafield", "Renamed.", "a.go", filepath.Join(api, "b.go"), filepath.Join(web, "c.go")),
		),
	)
	Check(pipeline.MergeProjects(t.Context(), w.Env, api, w.Shop))
	Same(t, w.filesIn(w.Shop), "a.go b.go")
	Check(w.DeleteProject(t.Context(), web))
	w.Reimport()
	w.ExpectNowhere("zebrafield")
}

func TestATurnThatTouchedAPrivateProjectIsStoredNowhere(t *testing.T) {
	t.Parallel()
	for name, hide := range map[string]func(w *world, dir string){
		"paused":   func(w *world, dir string) { Check(w.PauseProject(w.T.Context(), dir)) },
		"excluded": func(w *world, dir string) { w.Set("exclude", []string{dir}) },
		"marked":   func(w *world, dir string) { WriteFile(filepath.Join(dir, ".membridge-off"), "") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			diary := w.Repo("diary")
			hide(w, diary)
			// It is first seen at work in the shop, before it reaches over.
			open := demo.Turn{Ask: "Copy the zebra entry", Files: []string{"a.go"}, State: memory.Working}
			s := w.Session(Claude, "reach", -time.Second, open)
			w.Import(s)
			Same(t, w.Asks(), "Copy the zebra entry")
			s.Turns = []demo.Turn{
				Exchange(open.Ask, "Copied zebra.", "a.go", filepath.Join(diary, "day.md")),
				Exchange("Tidy the cart", "Tidied."),
			}
			w.Import(s)
			Same(t, w.Asks(), "Tidy the cart")
			w.ExpectNowhere("zebra")
		})
	}
}

func TestDeletedWorktreesJoinTheirProject(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i, dir := range []string{"code/shop.worktrees/fix-cart", "conductor/workspaces/shop/lisbon/src", ".cursor/worktrees/shop/xkq", ".codex/worktrees/4f2a/shop"} {
		w.SaveSession(w.SessionIn(filepath.Join(w.Home, dir), fmt.Sprint("gone", i), Exchange("Fix the cart", "Fixed the cart.", "cart.go")))
	}
	w.Import(w.SessionIn("/workspaces/shop", "container", Exchange("Fix the till", "Fixed the till.", "till.go")))
	Same(t, w.projectNames(), "shop")
	InOrder(t, w.filesIn(w.Shop), "src/cart.go")
	if len(Must(projects.Get(t.Context(), w.Env, w.Shop)).Unconfirmed) == 0 {
		t.Error("a join by name alone should wait for confirmation")
	}
	Check(projects.Confirm(t.Context(), w.Env, w.Shop))
	Same(t, len(Must(projects.Get(t.Context(), w.Env, w.Shop)).Unconfirmed), 0)

	w.Import(w.SessionIn(w.Shop+"-coupons", "sibling", Exchange("Add coupons", "Added coupons.")))
	Same(
		t,
		Must(projects.Get(t.Context(), w.Env, "shop-coupons")).MayBelongTo,
		[]string{Must(projects.Get(t.Context(), w.Env, w.Shop)).ID},
	)
}

func TestADeletedWorktreeOfAPausedProjectStaysOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	Check(w.PauseProject(t.Context(), w.Shop))
	s := w.SessionIn(filepath.Join(w.Home, "conductor/workspaces/shop/oslo"), "gone", Exchange("Plan the zebra launch", "Planned."))
	s.Start = time.Now().Add(time.Second)
	w.Import(s)
	w.ExpectNowhere("zebra")
}

func TestBareRepositoriesAndJujutsuWorkspacesAreOneProject(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	bare := filepath.Join(w.Home, "code", "till.git")
	w.Git(w.Home, "clone", "-q", "--bare", w.Shop, bare)
	for _, name := range []string{"one", "two"} {
		dir := filepath.Join(w.Home, "code", name)
		w.Git(bare, "worktree", "add", "-q", "-b", name, dir)
		w.Import(w.SessionIn(dir, name, Exchange("Work in "+name, "Worked.")))
	}
	second := filepath.Join(w.Home, "code", "second")
	WriteFile(filepath.Join(w.Shop, ".jj/repo/store/type"), "git")
	WriteFile(filepath.Join(second, ".jj/repo"), "../../shop/.jj/repo")
	w.Import(w.SessionIn(second, "jj", Exchange("Work in jj", "Worked.", "a.go")))
	Same(t, w.projectNames(), "shop, till")
	Same(t, w.filesIn(w.Shop), "a.go")
}

func TestAnUnrelatedRepositoryAtAKnownPathIsANewProject(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "old", time.Hour, Exchange("Build the zebra shop", "Built it.")))

	clone := filepath.Join(w.Home, "clone")
	w.Git(w.Home, "clone", "-q", w.Shop, clone)
	Check(os.RemoveAll(w.Shop))
	Check(os.Rename(clone, w.Shop))
	w.Import()
	InOrder(t, w.BriefText(), "zebra")

	Check(os.RemoveAll(w.Shop))
	WriteFile(filepath.Join(w.Shop, "other.txt"), "something else")
	w.Repo("shop")
	w.Import(w.Session(Claude, "new", -time.Second, Exchange("Start a blog", "Started it.")))
	w.Reimport()
	Lacks(t, w.BriefText()+w.Published(w.Shop), "zebra")
	Same(t, w.Asks(), "Start a blog | Build the zebra shop")
	Same(t, len(Must(projects.List(w.Home, w.Env.Store(t.Context())))), 2)
}

func TestNamesakesAreToldApart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(
		w.SessionIn(w.Repo("work/api"), "a", Exchange("One", "Did one.")),
		w.SessionIn(w.Repo("play/api"), "b", Exchange("Two", "Did two.")),
	)
	Same(t, w.projectNames(), "api (play), api (work)")
	InOrder(t, w.Entries()[0].ProjectName, "api (")
	Check(w.DeleteProject(t.Context(), "api (play)"))
	Same(t, w.projectNames(), "api")
}
