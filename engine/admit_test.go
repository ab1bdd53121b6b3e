package engine_test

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
)

func (w *world) filesIn(project string) string {
	var all []string
	for _, entry := range must(recall.Feed(w.t.Context(), w.Env, memory.FeedQuery{Filter: memory.Filter{Project: project}})).Entries {
		all = append(all, entry.Files...)
	}
	return strings.Join(all, " ")
}

func (w *world) projectNames() string {
	var names []string
	for _, p := range must(projects.List(w.Env.Store(w.t.Context()))) {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

func (w *world) sessionIn(dir, id string, turns ...demo.Turn) demo.Session {
	s := w.session(claude, id, time.Hour, turns...)
	s.Dir = dir
	return s
}

func TestATurnIsKnownToEachRepositoryThatItWorkedIn(t *testing.T) {
	w := newWorld(t)
	api, web := w.repo("api"), w.repo("web")
	both := turn(
		"Rename zebrafield everywhere",
		"Renamed the field.",
		"api/user.go",
		"web/user.ts",
		filepath.Join(w.home, ".claude/plans/x.md"),
	)
	w.sync(w.sessionIn(filepath.Dir(api), "parent", both))

	equal(t, w.projectNames(), "api, web")
	equal(t, w.filesIn(api), "user.go")
	equal(t, w.filesIn(web), "user.ts")
	equal(t, len(w.feed()), 1)
	equal(t, len(w.search("zebrafield").Results), 1)
	id := w.feed()[0].ID
	equal(t, must(recall.Why(t.Context(), w.Env, web, "user.ts", 0)).Entries[0].ID, id)
	inOrder(t, w.published(web), "zebrafield")
	lacks(t, w.published(web), "user.go")
	turns := must(recall.Session(t.Context(), w.Env, id)).Turns
	equal(t, len(turns), 1)
	equal(t, len(turns[0].AlsoIn), 1)

	check(w.Forget(t.Context(), id))
	w.reimport()
	w.expectNowhere("zebrafield")
}

func TestMergingAndDeletingProjectsThatShareATurn(t *testing.T) {
	w := newWorld(t)
	api, web := w.repo("api"), w.repo("web")
	w.sync(
		w.sessionIn(
			w.shop,
			"three",
			turn("Rename zebrafield", "Renamed.", "a.go", filepath.Join(api, "b.go"), filepath.Join(web, "c.go")),
		),
	)
	check(pipeline.MergeProjects(t.Context(), w.Env, api, w.shop))
	equal(t, w.filesIn(w.shop), "a.go b.go")
	check(w.DeleteProject(t.Context(), web))
	w.reimport()
	w.expectNowhere("zebrafield")
}

func TestATurnThatTouchedAPrivateProjectIsStoredNowhere(t *testing.T) {
	for name, hide := range map[string]func(w *world, dir string){
		"paused":   func(w *world, dir string) { check(w.PauseProject(w.t.Context(), dir)) },
		"excluded": func(w *world, dir string) { w.set("exclude", []string{dir}) },
		"marked":   func(w *world, dir string) { w.write(filepath.Join(dir, ".membridge-off"), "") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			diary := w.repo("diary")
			hide(w, diary)
			// It is first seen at work in the shop, before it reaches over.
			open := demo.Turn{Ask: "Copy the zebra entry", Files: []string{"a.go"}, State: memory.Working}
			s := w.session(claude, "reach", -time.Second, open)
			w.sync(s)
			equal(t, w.asks(), "Copy the zebra entry")
			s.Turns = []demo.Turn{
				turn(open.Ask, "Copied zebra.", "a.go", filepath.Join(diary, "day.md")),
				turn("Tidy the cart", "Tidied."),
			}
			w.sync(s)
			equal(t, w.asks(), "Tidy the cart")
			w.expectNowhere("zebra")
		})
	}
}

func TestDeletedWorktreesJoinTheirProject(t *testing.T) {
	w := newWorld(t)
	for i, dir := range []string{"code/shop.worktrees/fix-cart", "conductor/workspaces/shop/lisbon/src", ".cursor/worktrees/shop/xkq", ".codex/worktrees/4f2a/shop"} {
		w.save(w.sessionIn(filepath.Join(w.home, dir), fmt.Sprint("gone", i), turn("Fix the cart", "Fixed the cart.", "cart.go")))
	}
	w.sync(w.sessionIn("/workspaces/shop", "container", turn("Fix the till", "Fixed the till.", "till.go")))
	equal(t, w.projectNames(), "shop")
	inOrder(t, w.filesIn(w.shop), "src/cart.go")
	if len(must(projects.Get(t.Context(), w.Env, w.shop)).Unconfirmed) == 0 {
		t.Error("a join by name alone should wait for confirmation")
	}
	check(projects.Confirm(t.Context(), w.Env, w.shop))
	equal(t, len(must(projects.Get(t.Context(), w.Env, w.shop)).Unconfirmed), 0)

	w.sync(w.sessionIn(w.shop+"-coupons", "sibling", turn("Add coupons", "Added coupons.")))
	equal(
		t,
		must(projects.Get(t.Context(), w.Env, "shop-coupons")).MayBelongTo,
		[]string{must(projects.Get(t.Context(), w.Env, w.shop)).ID},
	)
}

func TestADeletedWorktreeOfAPausedProjectStaysOut(t *testing.T) {
	w := newWorld(t)
	check(w.PauseProject(t.Context(), w.shop))
	s := w.sessionIn(filepath.Join(w.home, "conductor/workspaces/shop/oslo"), "gone", turn("Plan the zebra launch", "Planned."))
	s.Start = time.Now().Add(time.Second)
	w.sync(s)
	w.expectNowhere("zebra")
}

func TestBareRepositoriesAndJujutsuWorkspacesAreOneProject(t *testing.T) {
	w := newWorld(t)
	bare := filepath.Join(w.home, "code", "till.git")
	w.git(w.home, "clone", "-q", "--bare", w.shop, bare)
	for _, name := range []string{"one", "two"} {
		dir := filepath.Join(w.home, "code", name)
		w.git(bare, "worktree", "add", "-q", "-b", name, dir)
		w.sync(w.sessionIn(dir, name, turn("Work in "+name, "Worked.")))
	}
	second := filepath.Join(w.home, "code", "second")
	w.write(filepath.Join(w.shop, ".jj/repo/store/type"), "git")
	w.write(filepath.Join(second, ".jj/repo"), "../../shop/.jj/repo")
	w.sync(w.sessionIn(second, "jj", turn("Work in jj", "Worked.", "a.go")))
	equal(t, w.projectNames(), "shop, till")
	equal(t, w.filesIn(w.shop), "a.go")
}

func TestAnUnrelatedRepositoryAtAKnownPathIsANewProject(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "old", time.Hour, turn("Build the zebra shop", "Built it.")))

	clone := filepath.Join(w.home, "clone")
	w.git(w.home, "clone", "-q", w.shop, clone)
	check(os.RemoveAll(w.shop))
	check(os.Rename(clone, w.shop))
	w.sync()
	inOrder(t, w.brief(), "zebra")

	check(os.RemoveAll(w.shop))
	w.write(filepath.Join(w.shop, "other.txt"), "something else")
	w.repo("shop")
	w.sync(w.session(claude, "new", -time.Second, turn("Start a blog", "Started it.")))
	w.reimport()
	lacks(t, w.brief()+w.published(w.shop), "zebra")
	equal(t, w.asks(), "Start a blog | Build the zebra shop")
	equal(t, len(must(projects.List(w.Env.Store(t.Context())))), 2)
}

func TestNamesakesAreToldApart(t *testing.T) {
	w := newWorld(t)
	w.sync(
		w.sessionIn(w.repo("work/api"), "a", turn("One", "Did one.")),
		w.sessionIn(w.repo("play/api"), "b", turn("Two", "Did two.")),
	)
	equal(t, w.projectNames(), "api (play), api (work)")
	inOrder(t, w.feed()[0].ProjectName, "api (")
	check(w.DeleteProject(t.Context(), "api (play)"))
	equal(t, w.projectNames(), "api")
}
