package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
)

// stuckTurn has steering, a plan and a failing test, and ends at a rate limit.
func stuckTurn() demo.Turn {
	return demo.Turn{
		Ask: giftAsk, State: memory.RateLimited, Files: []string{"gift.js"},
		Steering: []memory.Steering{{Kind: "refusal", Text: "Never touch the invoices table"}},
		Plan:     "# Build the voucher ledger\n\n- [ ] Split the remainder to a card",
		Commands: []memory.Command{{Text: "npm test", Failed: true, Error: "AssertionError: expected 1250, got 1249"}},
	}
}

func notFound(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, memory.ErrNotFound) || !strings.Contains(err.Error(), want) {
		t.Errorf("want a not-found error that says %q, got %v", want, err)
	}
}

func TestForgettingAnEntryTakesItsWordsFromTheTask(t *testing.T) {
	opening := turn("Price the zeppelin tours by season", "Priced the zeppelin tours.", "tours.js")
	planned := opening
	planned.Plan = "# Seasonal zeppelin prices\n\n- [ ] Add zeppelin rates"
	planned.Steering = []memory.Steering{{Kind: "refusal", Text: "Keep the zeppelin prices in cents"}}
	for name, first := range map[string]demo.Turn{"ask": opening, "plan": planned, "renamed": opening} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.sync(w.session(claude, "tours", time.Hour, first, turn("Add a booking form to the page", "Added the form.", "form.js")))
			before := w.taskOf("tours")
			inOrder(t, before.Title+" "+before.Goal, "zeppelin", "zeppelin")
			if name == "renamed" {
				check(w.RenameTask(t.Context(), before.ID, "Zeppelin bookings"))
			}
			check(w.Forget(t.Context(), w.feed()[1].ID))
			w.expectNowhere("zeppelin")
			w.reimport()
			after := w.taskOf(before.ID)
			equal(t, []any{after.Goal, after.Asks, after.Title}, []any{"Add a booking form to the page", 1, after.Goal})
			w.expectNowhere("zeppelin")

			check(w.Forget(t.Context(), "tours"))
			equal(t, len(w.allTasks()), 0)
			w.expectNowhere("booking")
		})
	}
}

func TestForgettingASessionTakesItsCommitsSubjects(t *testing.T) {
	w := newWorld(t)
	w.sync(w.giftBranch(w.oldRepo("app", "main")))
	equal(t, w.taskOf("gift-session").Title, giftSubject)
	check(w.Forget(t.Context(), "gift-session"))
	w.reimport()
	w.expectNowhere(giftSubject)
}

func TestAPausedProjectsCommitsStayOutOfItsTasks(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("app", "main")
	w.git(dir, "switch", "-qc", "gift-cards")
	w.sync(w.edit(dir, "gift-session", time.Hour, giftAsk, "gift.js"))
	check(w.PauseProject(t.Context(), dir))
	time.Sleep(time.Second) // a commit's time is in whole seconds, and must fall inside the pause
	w.commitFile(dir, 0, "gift.js", "Price the zeppelin")
	w.sync(w.edit(dir, "private", time.Millisecond, "Sell zeppelin vouchers too", "vouchers.js"))
	w.expectNowhere("zeppelin")

	check(w.ResumeProject(t.Context(), dir))
	w.reimport()
	task := w.expectGift(t, memory.TaskOpen)
	equal(t, []any{task.Title, task.Asks}, []any{giftAsk, 1})
	w.expectNowhere("zeppelin")
}

func TestTasksSurviveAProjectMerge(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("app", "main")
	w.sync(w.giftBranch(dir), w.session(codex, "footer", time.Hour, turn("Fix the footer links", "Fixed them.")))
	gift := w.taskOf("gift-session")
	check(w.RenameTask(t.Context(), gift.ID, "Vouchers"))
	check(pipeline.MergeProjects(t.Context(), w.Env, dir, w.shop))
	w.sync()
	merged := w.taskOf(gift.ID)
	equal(t, []any{len(w.allTasks()), merged.Title, merged.ProjectID}, []any{2, "Vouchers", w.taskOf("footer").ProjectID})
	inOrder(t, w.brief(), "Vouchers")
}

func TestTasksSurviveABackup(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("app", "main")
	w.sync(
		w.giftBranch(dir),
		w.session(
			claude,
			"tours",
			time.Hour,
			turn("Price the zeppelin tours", "Priced."),
			turn("Add a booking form to the page", "Added."),
		),
	)
	id := w.taskOf("gift-session").ID
	check(w.RenameTask(t.Context(), id, "Vouchers"))
	var backup bytes.Buffer
	check(pipeline.Backup(t.Context(), w.Env, &backup))
	check(w.RenameTask(t.Context(), id, "Something else"))
	check(w.Forget(t.Context(), w.feed()[1].ID))
	w.squashGift(dir, "main")
	w.sync()

	check(pipeline.Restore(t.Context(), w.Env, &backup, pipeline.RestoreOptions{Passphrase: ""}))
	w.expectNowhere("zeppelin")
	restored := w.expectGift(t, memory.TaskLanded, w.hashOf(dir, "HEAD"))
	equal(t, []any{restored.ID, restored.Title, w.taskOf("tours").Goal}, []any{id, "Vouchers", "Add a booking form to the page"})
}

func TestRenamingATask(t *testing.T) {
	w := newWorld(t)
	s := w.session(claude, "gift-session", time.Hour, turn(giftAsk, "Wrote it.", "gift.js"))
	w.sync(s)
	check(w.RenameTask(t.Context(), s.ID, "Vouchers\npassword=hunter2hunter2"))
	s.Turns = append(s.Turns, turn("Now add the tests for it", "Added tests."))
	w.sync(s)
	w.reimport()
	task := w.taskOf(s.ID)
	equal(t, task.TitleSource, "user")
	inOrder(t, w.published(w.shop), "Vouchers password=[redacted")
	w.expectNowhere("hunter2")

	refused(t, w.RenameTask(t.Context(), task.ID, strings.Repeat("é", 81)), "at most 80 characters")
	notFound(t, w.RenameTask(t.Context(), "no-such-task", "Vouchers"), "no-such-task")
	check(w.RenameTask(t.Context(), task.ID, ""))
	equal(t, w.taskOf(s.ID).Title, giftAsk)
}

func TestADismissalLastsUntilTheNextTurn(t *testing.T) {
	w := newWorld(t)
	// Turns are four minutes apart, so the second will come after the dismissal.
	s := w.session(claude, "gift-session", time.Second, demo.Turn{Ask: giftAsk, State: memory.RateLimited})
	w.sync(s)
	offer := handoff.Options{Project: w.shop, Unfinished: true}
	check(w.Dismiss(t.Context(), must(handoff.Get(t.Context(), w.Env, offer)).Task))
	w.reimport()
	equal(t, w.taskOf(s.ID).Dismissed, true)
	lacks(t, w.brief(), "gift cards")
	notFound(t, second(handoff.Get(t.Context(), w.Env, offer)), "no unfinished work")

	s.Turns = append(s.Turns, demo.Turn{Ask: "continue", State: memory.RateLimited})
	w.sync(s)
	task := w.taskOf(s.ID)
	equal(t, []any{task.Dismissed, task.Status}, []any{false, memory.TaskStopped})
	inOrder(t, w.brief(), "gift cards")
}

func TestATasksOldIDStillResolves(t *testing.T) {
	w := newWorld(t)
	on := func(id string, days time.Duration) demo.Session {
		s := w.session(claude, id, days*24*time.Hour, turn("Build the "+id+" part of gift cards", "Built it."))
		s.Branch = "gift-cards"
		return s
	}
	w.sync(on("first", 21), on("last", 1))
	first, last := w.taskOf("first").ID, w.taskOf("last").ID
	equal(t, first == last, false) // the branch was silent for over two weeks

	w.sync(on("middle", 11))
	equal(t, len(w.allTasks()), 1)
	equal(t, []any{w.taskOf(first).ID, w.taskOf(last).ID, w.taskOf(last[:8]).Asks}, []any{first, first, 3})
}

func TestABriefThatMayBeCommittedOmitsSteeringPlansAndErrors(t *testing.T) {
	private := []string{"invoices", "voucher ledger", "Split the remainder", "1249"}
	w := newWorld(t)
	w.set("briefTokens", 800)
	w.sync(w.session(claude, "gift-session", time.Hour, stuckTurn()))
	for _, words := range private {
		inOrder(t, w.published(w.shop), words)
	}
	w.set("inject", "files")
	w.set("commitMemory", true)
	w.sync()
	inOrder(t, w.read(w.shop, "CLAUDE.md"), giftAsk, "npm test")
	inOrder(t, w.read(w.shop, ".membridge", "memory.md"), giftAsk)
	for _, file := range []string{"CLAUDE.md", "AGENTS.md", ".membridge/memory.md", ".membridge/memory.json"} {
		lacks(t, w.read(w.shop, file), private...)
	}
}

func TestAPlanThatOpensASessionStaysOutOfCommittableFiles(t *testing.T) {
	w := newWorld(t)
	w.set("inject", "files")
	w.set("commitMemory", true)
	ask := "Implement the following plan:\n\n# Build the voucher ledger\n\nSplit the remainder to a card."
	w.sync(w.session(claude, "planned", time.Hour, demo.Turn{Ask: ask, State: memory.RateLimited, Files: []string{"gift.js"}}))
	equal(t, w.taskOf("planned").Title, "Build the voucher ledger")
	for _, file := range []string{"CLAUDE.md", ".membridge/memory.md", ".membridge/memory.json"} {
		inOrder(t, w.read(w.shop, file), "gift.js")
		lacks(t, w.read(w.shop, file), "voucher ledger", "Split the remainder")
	}
}

func TestErrorLinesAreBoundedRedactedAndOptional(t *testing.T) {
	piped := demo.Turn{Ask: giftAsk, Answer: "One test is red.", Commands: []memory.Command{
		{
			Text: "go test ./... | tail -50",
			Error: "--- FAIL: TestQuokka (0.00s)\n    gift_test.go:9: password=hunter2hunter2\n" + strings.Repeat(
				"--- FAIL: TestOthers (0.00s)\n",
				40,
			) + "FAIL\n",
		},
	}}
	for _, tool := range []string{claude, codex} {
		for _, keep := range []bool{true, false} {
			t.Run(fmt.Sprint(tool, " keepErrors=", keep), func(t *testing.T) {
				w := newWorld(t)
				w.set("keepErrors", keep)
				w.sync(w.session(tool, "gift-session", time.Hour, piped))
				text := must(handoff.Save(t.Context(), w.Env, handoff.Options{Session: "gift-session"})).Text
				inOrder(t, text, "Last failure", "go test")
				w.expectNowhere("hunter2")
				if !keep {
					w.expectNowhere("quokka")
					return
				}
				inOrder(t, text, "TestQuokka")
				if kept := must(recall.Session(t.Context(), w.Env, "gift-session")).Turns[0].Commands[0].Error; len(kept) > 500 {
					t.Errorf("%d bytes were kept", len(kept))
				}
			})
		}
	}
}

func TestNoSummaryIsAskedForAfterAQuestion(t *testing.T) {
	w := newWorld(t)
	s := w.session(claude, "gift-session", time.Hour, turn(giftAsk, "The form is in.\n\nShould balances expire?", "gift.js"))
	equal(t, w.stop(s, nil), "")
	s.Turns = append(s.Turns, turn("no", "They never expire."))
	inOrder(t, w.stop(s, nil), "summary add")
}

func TestACheckpointsGoalAndDecisionsReachTheBrief(t *testing.T) {
	w := newWorld(t)
	w.set("notes.mode", "manual") // or the decision would arrive as a note
	w.git(w.shop, "switch", "-qc", "gift-cards")
	w.sync(w.edit(w.shop, "gift-session", time.Hour, "Have a look at the ticket from support", "gift.js"))
	check(
		w.summarise(
			"session: gift-session\ngoal: " + giftAsk + "\ndid: Checkout takes a card's code.\ndecisions: Balances are held in cents\n",
		),
	)
	w.sync()
	equal(t, w.taskOf("gift-session").TitleSource, "checkpoint")
	inOrder(t, w.brief(), "On this branch", giftAsk, "Checkout takes a card's code.", "Balances are held in cents")
}

func TestSameFileWarningNamesAnOpenTaskOnAnotherBranch(t *testing.T) {
	w := newWorld(t)
	dir := w.oldRepo("app", "main")
	s := w.giftBranch(dir)
	s.Turns[0].Commands = []memory.Command{{Text: "gh pr create --fill", Error: "https://github.com/acme/app/pull/412"}}
	w.sync(s)
	reader := func(id string) demo.Session { return demo.Session{Tool: codex, ID: id, Dir: dir} }
	equal(t, w.open(reader("same-branch"), "gift.js"), "")

	w.git(dir, "switch", "-q", "main")
	inOrder(t, w.open(reader("on-main"), "gift.js"), "gift.js", "gift-cards", giftSubject, "PR 412")
	equal(t, w.open(reader("on-main"), "gift.js")+w.open(reader("on-main"), "README.md"), "")

	w.squashGift(dir, "main")
	w.sync()
	equal(t, w.open(reader("after-landing"), "gift.js"), "")
}

func TestATerseOutcomeDoesNotStandForATask(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "s1", time.Hour,
		turn("Let customers pay with gift cards", "Gift cards now cover part of an order.", "gift.js"),
		turn("Drop the debug line", "Removed it.", "gift.js")))
	equal(t, w.taskOf("s1").Did, "Gift cards now cover part of an order.")
}

func TestTasksAreFilteredByTool(t *testing.T) {
	w := newWorld(t)
	w.save(w.session(claude, "carts", 2*time.Hour, turn("Round the cart totals", "Totals round once.")))
	w.save(w.session(codex, "coupons", time.Hour, turn("Expire old coupons", "Coupons expire.")))
	w.sync()
	for tool, want := range map[string]string{claude: "Round the cart totals", codex: "Expire old coupons", "gemini": ""} {
		var query memory.TaskQuery
		query.Tool = tool
		titles := ""
		for _, task := range must(recall.Tasks(t.Context(), w.Env, query)).Tasks {
			titles += task.Title
		}
		equal(t, titles, want)
	}
}
