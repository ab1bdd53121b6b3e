package engine_test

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
	"membridge/engine/service/demo"
)

const (
	giftAsk     = "Let customers pay with gift cards"
	giftSubject = "Accept gift cards at checkout"
)

// gitAgo runs git as it would have run some time ago.
func (w *world) gitAgo(dir string, ago time.Duration, args ...string) {
	w.t.Helper()
	when := time.Now().Add(-ago).Format(time.RFC3339)
	cmd := exec.Command("git", append([]string{"-C", dir}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_DATE="+when, "GIT_COMMITTER_DATE="+when)
	if out, err := cmd.CombinedOutput(); err != nil {
		w.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// oldRepo makes a repository whose first commit comes before any session.
func (w *world) oldRepo(name, trunk string) string {
	dir := filepath.Join(w.home, "code", name)
	w.write(filepath.Join(dir, "README.md"), "# "+name+"\n")
	w.git(dir, "init", "-qb", trunk)
	w.commitFile(dir, 100*time.Hour, "README.md", "Start")
	return dir
}

func (w *world) commitFile(dir string, ago time.Duration, file, subject string) {
	w.git(dir, "add", file)
	w.gitAgo(dir, ago, "commit", "-qm", subject)
}

// codeOf gives a file some lines that no other has.
func codeOf(file string) string {
	return fmt.Sprintf("export function open(%[1]q) {\n  const balance = load(%[1]q)\n  return settle(balance, %[1]q)\n}\n", file)
}

// edit writes a file on the branch that is checked out, and returns the session that did it.
func (w *world) edit(dir, id string, ago time.Duration, ask, file string) demo.Session {
	w.write(filepath.Join(dir, file), codeOf(file))
	s := w.session(claude, id, ago, demo.Turn{Ask: ask, Answer: "Wrote " + file + ".", Added: map[string]string{file: codeOf(file)}})
	s.Dir = dir
	s.Branch = strings.TrimSpace(w.git(dir, "rev-parse", "--abbrev-ref", "HEAD"))
	return s
}

// giftBranch has a session of five hours ago, whose work the user committed to a new branch.
func (w *world) giftBranch(dir string) demo.Session {
	w.git(dir, "switch", "-qc", "gift-cards")
	s := w.edit(dir, "gift-session", 5*time.Hour, giftAsk, "gift.js")
	w.commitFile(dir, 4*time.Hour, "gift.js", giftSubject)
	return s
}

func (w *world) squashGift(dir, trunk string) {
	w.git(dir, "switch", "-q", trunk)
	w.git(dir, "merge", "-q", "--squash", "gift-cards")
	w.gitAgo(dir, 3*time.Hour, "commit", "-qm", "Add gift cards to checkout (#412)")
	w.git(dir, "branch", "-qD", "gift-cards")
}

func (w *world) hashOf(dir, revision string) string {
	return strings.TrimSpace(w.git(dir, "rev-parse", revision))
}

func (w *world) allTasks() []memory.Task {
	return must(recall.Tasks(w.t.Context(), w.Env, memory.TaskQuery{})).Tasks
}

func (w *world) taskOf(id string) memory.Task {
	return must(recall.Task(w.t.Context(), w.Env, id)).Task
}

// expectGift syncs, and checks the gift session's status and commits. Git must have given no trouble.
func (w *world) expectGift(t *testing.T, status memory.TaskStatus, hashes ...string) memory.Task {
	t.Helper()
	w.sync()
	task := w.taskOf("gift-session")
	var tied []string
	for _, commit := range task.Commits {
		tied = append(tied, commit.Hash)
	}
	equal(t, []any{task.Status, task.Goal, tied}, []any{status, giftAsk, hashes})
	lacks(t, w.read(w.Dir(), "membridge.log"), "following git")
	return task
}

func TestATaskLandsHoweverItIsMerged(t *testing.T) {
	moveOn := func(w *world, dir string) {
		w.git(dir, "switch", "-q", "main")
		w.write(filepath.Join(dir, "other.js"), codeOf("other.js"))
		w.commitFile(dir, 210*time.Minute, "other.js", "Add something else")
	}
	// Each returns the revision that holds the work afterwards.
	for name, land := range map[string]func(w *world, dir string) string{
		"merge": func(w *world, dir string) string {
			moveOn(w, dir)
			w.gitAgo(dir, time.Hour, "merge", "-q", "--no-edit", "gift-cards")
			return "main^2"
		},
		"squash": func(w *world, dir string) string {
			moveOn(w, dir)
			w.squashGift(dir, "main")
			return "main"
		},
		"squash with the branch kept": func(w *world, dir string) string {
			moveOn(w, dir)
			w.git(dir, "merge", "-q", "--squash", "gift-cards")
			w.gitAgo(dir, time.Hour, "commit", "-qm", "Gift cards")
			return "main"
		},
		"rebase": func(w *world, dir string) string {
			moveOn(w, dir)
			w.gitAgo(dir, time.Hour, "cherry-pick", "gift-cards") // as a forge does it, leaving the branch as it was
			return "main"
		},
		"fast-forward": func(w *world, dir string) string {
			w.git(dir, "switch", "-q", "main")
			w.git(dir, "merge", "-q", "--ff-only", "gift-cards")
			return "main"
		},
		"on the remote only": func(w *world, dir string) string {
			w.git(dir, "update-ref", "refs/remotes/origin/main", "gift-cards")
			return "origin/main"
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			dir := w.oldRepo("app", "main")
			w.save(w.giftBranch(dir))
			open := w.expectGift(t, memory.TaskOpen, w.hashOf(dir, "HEAD"))
			equal(t, []any{open.Title, open.TitleSource, open.Branch}, []any{giftSubject, "commit", "gift-cards"})

			holder := land(w, dir)
			landed := w.expectGift(t, memory.TaskLanded, w.hashOf(dir, holder))
			equal(t, []any{landed.ID, landed.PR != nil}, []any{open.ID, name == "squash"})
			inOrder(t, must(recall.Brief(t.Context(), w.Env, recall.BriefOptions{Project: dir})).Text, "Landed:", landed.Title)
		})
	}
}

func TestAnEditIsOpenUntilItIsCommittedOrGone(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("app", "main")
	w.sync(
		w.edit(dir, "gift-session", 5*time.Hour, giftAsk, "gift.js"),
		w.edit(dir, "dropped", 4*time.Hour, "Try a wishlist page", "wish.js"),
	)
	w.expectGift(t, memory.TaskOpen)
	w.commitFile(dir, time.Hour, "gift.js", giftSubject)
	check(os.Remove(filepath.Join(dir, "wish.js")))
	w.expectGift(t, memory.TaskLanded, w.hashOf(dir, "HEAD"))
	equal(t, w.taskOf("dropped").Status, memory.TaskClosed)
}

func TestATaskWithoutGit(t *testing.T) {
	w := newWorld(t)
	s := w.session(claude, "gift-session", time.Hour, turn(giftAsk, "Wrote it.", "gift.js"), turn("yes", "Done."))
	s.Dir, s.Branch = filepath.Join(w.home, "code", "plain"), ""
	w.write(filepath.Join(s.Dir, "gift.js"), codeOf("gift.js"))
	w.save(s)
	task := w.expectGift(t, memory.TaskClosed)
	equal(t, []any{task.Title, task.Asks}, []any{giftAsk, 2})
}

func TestATaskOnADetachedHead(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("app", "main")
	w.git(dir, "switch", "-q", "--detach")
	w.save(w.edit(dir, "gift-session", 5*time.Hour, giftAsk, "gift.js"))
	w.commitFile(dir, 4*time.Hour, "gift.js", giftSubject)
	head := w.hashOf(dir, "HEAD")
	equal(t, w.expectGift(t, memory.TaskOpen, head).Title, giftSubject)
	w.git(dir, "branch", "-f", "main", head)
	w.expectGift(t, memory.TaskLanded, head)
}

func TestATaskInAShallowClone(t *testing.T) {
	w := newWorld(t)
	origin := w.oldRepo("origin", "main")
	// The clone's first commit seems to add every file, the session's lines among them.
	w.write(filepath.Join(origin, "old.js"), codeOf("gift.js"))
	w.commitFile(origin, 90*time.Hour, "old.js", "Add the old cards")
	w.gitAgo(origin, 270*time.Minute, "commit", "-q", "--allow-empty", "-m", "Release")
	dir := filepath.Join(w.home, "code", "app")
	w.git(w.home, "clone", "-q", "--depth=1", "--no-local", origin, dir)
	w.save(w.giftBranch(dir))
	w.expectGift(t, memory.TaskOpen, w.hashOf(dir, "HEAD"))
	w.squashGift(dir, "main")
	w.expectGift(t, memory.TaskLanded, w.hashOf(dir, "HEAD"))
}

func TestADefaultBranchOfAnyName(t *testing.T) {
	for _, cloned := range []bool{false, true} {
		t.Run(fmt.Sprint("cloned=", cloned), func(t *testing.T) {
			w := newWorld(t)
			dir := w.oldRepo("origin", "production")
			if cloned {
				w.git(dir, "branch", "main") // left over, and not the default
				w.git(w.home, "clone", "-q", dir, dir+"-clone")
				dir += "-clone"
			}
			for _, id := range []string{"first", "second"} {
				s := w.session(codex, id, 9*time.Hour, turn("Explain the "+id+" checkout step", "Explained."))
				s.Dir, s.Branch = dir, "production"
				w.save(s)
			}
			w.save(w.giftBranch(dir))
			w.expectGift(t, memory.TaskOpen, w.hashOf(dir, "HEAD"))
			w.squashGift(dir, "production")
			w.expectGift(t, memory.TaskLanded, w.hashOf(dir, "HEAD"))
			equal(t, len(w.allTasks()), 3)
		})
	}
}

func TestAReusedBranchNameIsANewTask(t *testing.T) {
	for _, watched := range []bool{true, false} {
		t.Run(fmt.Sprint("watched=", watched), func(t *testing.T) {
			w := newWorld(t)
			dir := w.oldRepo("app", "main")
			w.save(w.giftBranch(dir))
			if watched {
				w.sync()
			}
			w.squashGift(dir, "main")
			w.git(dir, "switch", "-qc", "gift-cards")
			w.save(w.edit(dir, "later", 2*time.Hour, "Email the balance every month", "email.js"))
			w.commitFile(dir, time.Hour, "email.js", "Email gift card balances monthly")
			first := w.expectGift(t, memory.TaskLanded, w.hashOf(dir, "main"))
			later := w.taskOf("later")
			equal(
				t,
				[]any{later.ID == first.ID, later.Status, later.Title, later.PR},
				[]any{false, memory.TaskOpen, "Email gift card balances monthly", nil},
			)
		})
	}
}

func TestATaskFollowsAForcePush(t *testing.T) {
	w := newWorld(t)
	origin := w.oldRepo("origin", "main")
	dir := filepath.Join(w.home, "code", "app")
	w.git(w.home, "clone", "-q", origin, dir)
	w.save(w.giftBranch(dir))
	w.git(dir, "push", "-q", "origin", "gift-cards")
	w.expectGift(t, memory.TaskOpen, w.hashOf(dir, "HEAD"))

	w.gitAgo(dir, 200*time.Minute, "commit", "-q", "--amend", "-m", "Take gift cards as payment")
	w.git(dir, "push", "-qf", "origin", "gift-cards")
	equal(t, w.expectGift(t, memory.TaskOpen, w.hashOf(dir, "HEAD")).Title, "Take gift cards as payment")

	w.squashGift(dir, "main")
	squash := w.hashOf(dir, "HEAD")
	w.expectGift(t, memory.TaskLanded, squash)
	w.git(dir, "reset", "-q", "--hard", "HEAD^")
	w.expectGift(t, memory.TaskLanded, squash) // rewriting the default branch does not undo it
}

func TestOnlyTheSessionsStretchOfALongHistoryIsRead(t *testing.T) {
	const commits = 3000
	w := newWorld(t)
	dir := filepath.Join(w.home, "code", "app")
	w.git(w.home, "init", "-qb", "main", dir)
	var stream strings.Builder
	first := time.Now().Add(-24*time.Hour - commits*time.Minute).Unix()
	for i := range int64(commits) {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Old <old@example.invalid> %d +0000\ndata 4\nOld\n", first+60*i)
	}
	load := exec.Command("git", "-C", dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	check(load.Run())
	w.save(w.giftBranch(dir))
	w.squashGift(dir, "main")
	w.expectGift(t, memory.TaskLanded, w.hashOf(dir, "HEAD"))

	db := must(sql.Open("sqlite3", filepath.Join(w.Dir(), "membridge.db")))
	defer db.Close()
	var read int
	check(db.QueryRow("SELECT count(*) FROM commit_prints").Scan(&read))
	equal(t, read, 1)
}

func TestWhyFollowsARenameAndExplainsBadLines(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("app", "main")
	w.sync(w.giftBranch(dir))
	written := w.hashOf(dir, "HEAD")
	expectTraced := func() {
		t.Helper()
		for _, line := range []int{0, 2} {
			why := must(recall.Why(t.Context(), w.Env, dir, "cards.js", line))
			if len(why.Tasks) != 1 || len(why.Entries) != 1 {
				t.Fatalf("line %d: %+v", line, why)
			}
			equal(t, []any{why.Tasks[0].Goal, why.Entries[0].Session, why.Inferred}, []any{giftAsk, "gift-session", false})
			equal(t, why.Commit != nil && why.Commit.Hash == written, line > 0)
		}
	}
	w.git(dir, "mv", "gift.js", "cards.js")
	expectTraced()
	w.gitAgo(dir, time.Hour, "commit", "-qm", "Rename the module")
	expectTraced()

	refused(t, second(recall.Why(t.Context(), w.Env, dir, "cards.js", 5)), "cards.js has 4 lines, so there is no line 5")
	notFound(t, second(recall.Why(t.Context(), w.Env, dir, "nothing.js", 1)), "there is no file nothing.js")
	equal(t, len(must(recall.Why(t.Context(), w.Env, dir, "nothing.js", 0)).Entries), 0)
	equal(t, len(must(recall.Why(t.Context(), w.Env, dir, "gift.js", 0)).Entries), 1)
}
