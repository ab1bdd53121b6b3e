package tasks_test

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/recall"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

// expectGift syncs, and checks the gift session's status and commits. Git must have given no trouble.
func (w *world) expectGift(t *testing.T, status memory.TaskStatus, hashes ...string) memory.Task {
	t.Helper()
	w.Import()
	task := w.TaskOf("gift-session")
	var tied []string
	for _, commit := range task.Commits {
		tied = append(tied, commit.Hash)
	}
	Same(t, []any{task.Status, task.Goal, tied}, []any{status, GiftAsk, hashes})
	Lacks(t, ReadFile(w.Dir(), "membridge.log"), "following git")
	return task
}

func TestATaskLandsHoweverItIsMerged(t *testing.T) {
	t.Parallel()
	moveOn := func(w *world, dir string) {
		w.Git(dir, "switch", "-q", "main")
		WriteFile(filepath.Join(dir, "other.js"), CodeOf("other.js"))
		w.CommitFile(dir, 210*time.Minute, "other.js", "Add something else")
	}
	// Each returns the revision that holds the work afterwards.
	for name, land := range map[string]func(w *world, dir string) string{
		"merge": func(w *world, dir string) string {
			moveOn(w, dir)
			w.GitAgo(dir, time.Hour, "merge", "-q", "--no-edit", "gift-cards")
			return "main^2"
		},
		"squash": func(w *world, dir string) string {
			moveOn(w, dir)
			w.SquashGift(dir, "main")
			return "main"
		},
		"squash with the branch kept": func(w *world, dir string) string {
			moveOn(w, dir)
			w.Git(dir, "merge", "-q", "--squash", "gift-cards")
			w.GitAgo(dir, time.Hour, "commit", "-qm", "Gift cards")
			return "main"
		},
		"rebase": func(w *world, dir string) string {
			moveOn(w, dir)
			w.GitAgo(dir, time.Hour, "cherry-pick", "gift-cards") // as a forge does it, leaving the branch as it was
			return "main"
		},
		"fast-forward": func(w *world, dir string) string {
			w.Git(dir, "switch", "-q", "main")
			w.Git(dir, "merge", "-q", "--ff-only", "gift-cards")
			return "main"
		},
		"on the remote only": func(w *world, dir string) string {
			w.Git(dir, "update-ref", "refs/remotes/origin/main", "gift-cards")
			return "origin/main"
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			dir := w.OldRepo("app", "main")
			w.SaveSession(w.GiftBranch(dir))
			open := w.expectGift(t, memory.TaskOpen, w.HashOf(dir, "HEAD"))
			Same(t, []any{open.Title, open.TitleSource, open.Branch}, []any{GiftSubject, "commit", "gift-cards"})

			holder := land(w, dir)
			landed := w.expectGift(t, memory.TaskLanded, w.HashOf(dir, holder))
			Same(t, []any{landed.ID, landed.PR != nil}, []any{open.ID, name == "squash"})
			InOrder(t, Must(recall.Brief(t.Context(), w.Env, recall.BriefOptions{Project: dir})).Text, "Landed:", landed.Title)
		})
	}
}

func TestAnEditIsOpenUntilItIsCommittedOrGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	w.Import(
		w.EditFile(dir, "gift-session", 5*time.Hour, GiftAsk, "gift.js"),
		w.EditFile(dir, "dropped", 4*time.Hour, "Try a wishlist page", "wish.js"),
	)
	w.expectGift(t, memory.TaskOpen)
	w.CommitFile(dir, time.Hour, "gift.js", GiftSubject)
	Check(os.Remove(filepath.Join(dir, "wish.js")))
	w.expectGift(t, memory.TaskLanded, w.HashOf(dir, "HEAD"))
	Same(t, w.TaskOf("dropped").Status, memory.TaskClosed)
}

func TestATaskWithoutGit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.Session(Claude, "gift-session", time.Hour, Exchange(GiftAsk, "Wrote it.", "gift.js"), Exchange("yes", "Done."))
	s.Dir, s.Branch = filepath.Join(w.Home, "code", "plain"), ""
	WriteFile(filepath.Join(s.Dir, "gift.js"), CodeOf("gift.js"))
	w.SaveSession(s)
	task := w.expectGift(t, memory.TaskClosed)
	Same(t, []any{task.Title, task.Asks}, []any{GiftAsk, 2})
}

func TestATaskOnADetachedHead(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	w.Git(dir, "switch", "-q", "--detach")
	w.SaveSession(w.EditFile(dir, "gift-session", 5*time.Hour, GiftAsk, "gift.js"))
	w.CommitFile(dir, 4*time.Hour, "gift.js", GiftSubject)
	head := w.HashOf(dir, "HEAD")
	Same(t, w.expectGift(t, memory.TaskOpen, head).Title, GiftSubject)
	w.Git(dir, "branch", "-f", "main", head)
	w.expectGift(t, memory.TaskLanded, head)
}

func TestATaskInAShallowClone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	origin := w.OldRepo("origin", "main")
	// The clone's first commit seems to add every file, the session's lines among them.
	WriteFile(filepath.Join(origin, "old.js"), CodeOf("gift.js"))
	w.CommitFile(origin, 90*time.Hour, "old.js", "Add the old cards")
	w.GitAgo(origin, 270*time.Minute, "commit", "-q", "--allow-empty", "-m", "Release")
	dir := filepath.Join(w.Home, "code", "app")
	w.Git(w.Home, "clone", "-q", "--depth=1", "--no-local", origin, dir)
	w.SaveSession(w.GiftBranch(dir))
	w.expectGift(t, memory.TaskOpen, w.HashOf(dir, "HEAD"))
	w.SquashGift(dir, "main")
	w.expectGift(t, memory.TaskLanded, w.HashOf(dir, "HEAD"))
}

func TestADefaultBranchOfAnyName(t *testing.T) {
	t.Parallel()
	for _, cloned := range []bool{false, true} {
		t.Run(fmt.Sprint("cloned=", cloned), func(t *testing.T) {
			w := newWorld(t)
			dir := w.OldRepo("origin", "production")
			if cloned {
				w.Git(dir, "branch", "main") // left over, and not the default
				w.Git(w.Home, "clone", "-q", dir, dir+"-clone")
				dir += "-clone"
			}
			for _, id := range []string{"first", "second"} {
				s := w.Session(Codex, id, 9*time.Hour, Exchange("Explain the "+id+" checkout step", "Explained."))
				s.Dir, s.Branch = dir, "production"
				w.SaveSession(s)
			}
			w.SaveSession(w.GiftBranch(dir))
			w.expectGift(t, memory.TaskOpen, w.HashOf(dir, "HEAD"))
			w.SquashGift(dir, "production")
			w.expectGift(t, memory.TaskLanded, w.HashOf(dir, "HEAD"))
			Same(t, len(w.AllTasks()), 3)
		})
	}
}

func TestAReusedBranchNameIsANewTask(t *testing.T) {
	t.Parallel()
	for _, watched := range []bool{true, false} {
		t.Run(fmt.Sprint("watched=", watched), func(t *testing.T) {
			w := newWorld(t)
			dir := w.OldRepo("app", "main")
			w.SaveSession(w.GiftBranch(dir))
			if watched {
				w.Import()
			}
			w.SquashGift(dir, "main")
			w.Git(dir, "switch", "-qc", "gift-cards")
			w.SaveSession(w.EditFile(dir, "later", 2*time.Hour, "Email the balance every month", "email.js"))
			w.CommitFile(dir, time.Hour, "email.js", "Email gift card balances monthly")
			first := w.expectGift(t, memory.TaskLanded, w.HashOf(dir, "main"))
			later := w.TaskOf("later")
			Same(
				t,
				[]any{later.ID == first.ID, later.Status, later.Title, later.PR},
				[]any{false, memory.TaskOpen, "Email gift card balances monthly", nil},
			)
		})
	}
}

func TestATaskFollowsAForcePush(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	origin := w.OldRepo("origin", "main")
	dir := filepath.Join(w.Home, "code", "app")
	w.Git(w.Home, "clone", "-q", origin, dir)
	w.SaveSession(w.GiftBranch(dir))
	w.Git(dir, "push", "-q", "origin", "gift-cards")
	w.expectGift(t, memory.TaskOpen, w.HashOf(dir, "HEAD"))

	w.GitAgo(dir, 200*time.Minute, "commit", "-q", "--amend", "-m", "Take gift cards as payment")
	w.Git(dir, "push", "-qf", "origin", "gift-cards")
	Same(t, w.expectGift(t, memory.TaskOpen, w.HashOf(dir, "HEAD")).Title, "Take gift cards as payment")

	w.SquashGift(dir, "main")
	squash := w.HashOf(dir, "HEAD")
	w.expectGift(t, memory.TaskLanded, squash)
	w.Git(dir, "reset", "-q", "--hard", "HEAD^")
	w.expectGift(t, memory.TaskLanded, squash) // rewriting the default branch does not undo it
}

func TestOnlyTheSessionsStretchOfALongHistoryIsRead(t *testing.T) {
	t.Parallel()
	const commits = 3000
	w := newWorld(t)
	dir := filepath.Join(w.Home, "code", "app")
	w.Git(w.Home, "init", "-qb", "main", dir)
	var stream strings.Builder
	first := time.Now().Add(-24*time.Hour - commits*time.Minute).Unix()
	for i := range int64(commits) {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Old <old@example.invalid> %d +0000\ndata 4\nOld\n", first+60*i)
	}
	load := exec.Command("git", "-C", dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	Check(load.Run())
	w.SaveSession(w.GiftBranch(dir))
	w.SquashGift(dir, "main")
	w.expectGift(t, memory.TaskLanded, w.HashOf(dir, "HEAD"))

	db := Must(sql.Open("sqlite3", filepath.Join(w.Dir(), "membridge.db")))
	defer db.Close()
	var read int
	Check(db.QueryRow("SELECT count(*) FROM commit_prints").Scan(&read))
	Same(t, read, 1)
}

func TestWhyFollowsARenameAndExplainsBadLines(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	w.Import(w.GiftBranch(dir))
	written := w.HashOf(dir, "HEAD")
	expectTraced := func() {
		t.Helper()
		for _, line := range []int{0, 2} {
			why := Must(recall.Why(t.Context(), w.Env, dir, "cards.js", line))
			if len(why.Tasks) != 1 || len(why.Entries) != 1 {
				t.Fatalf("line %d: %+v", line, why)
			}
			Same(t, []any{why.Tasks[0].Goal, why.Entries[0].Session, why.Inferred}, []any{GiftAsk, "gift-session", false})
			Same(t, why.Commit != nil && why.Commit.Hash == written, line > 0)
		}
	}
	w.Git(dir, "mv", "gift.js", "cards.js")
	expectTraced()
	w.GitAgo(dir, time.Hour, "commit", "-qm", "Rename the module")
	expectTraced()

	Refused(t, Second(recall.Why(t.Context(), w.Env, dir, "cards.js", 5)), "cards.js has 4 lines, so there is no line 5")
	NotFound(t, Second(recall.Why(t.Context(), w.Env, dir, "nothing.js", 1)), "there is no file nothing.js")
	Same(t, len(Must(recall.Why(t.Context(), w.Env, dir, "nothing.js", 0)).Entries), 0)
	Same(t, len(Must(recall.Why(t.Context(), w.Env, dir, "gift.js", 0)).Entries), 1)
}
