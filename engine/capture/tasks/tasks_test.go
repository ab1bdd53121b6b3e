package tasks_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestForgettingAnEntryTakesItsWordsFromTheTask(t *testing.T) {
	t.Parallel()
	opening := Exchange("Price the zeppelin tours by season", "Priced the zeppelin tours.", "tours.js")
	planned := opening
	planned.Plan = "# Seasonal zeppelin prices\n\n- [ ] Add zeppelin rates"
	planned.Steering = []memory.Steering{{Kind: "refusal", Text: "Keep the zeppelin prices in cents"}}
	for name, first := range map[string]demo.Turn{"ask": opening, "plan": planned, "renamed": opening} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Import(w.Session(Claude, "tours", time.Hour, first, Exchange("Add a booking form to the page", "Added the form.", "form.js")))
			before := w.TaskOf("tours")
			InOrder(t, before.Title+" "+before.Goal, "zeppelin", "zeppelin")
			if name == "renamed" {
				Check(w.RenameTask(t.Context(), before.ID, "Zeppelin bookings"))
			}
			Check(w.Forget(t.Context(), w.Entries()[1].ID))
			w.ExpectNowhere("zeppelin")
			w.Reimport()
			after := w.TaskOf(before.ID)
			Same(t, []any{after.Goal, after.Asks, after.Title}, []any{"Add a booking form to the page", 1, after.Goal})
			w.ExpectNowhere("zeppelin")

			Check(w.Forget(t.Context(), "tours"))
			Same(t, len(w.AllTasks()), 0)
			w.ExpectNowhere("booking")
		})
	}
}

func TestForgettingASessionTakesItsCommitsSubjects(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.GiftBranch(w.OldRepo("app", "main")))
	Same(t, w.TaskOf("gift-session").Title, GiftSubject)
	Check(w.Forget(t.Context(), "gift-session"))
	w.Reimport()
	w.ExpectNowhere(GiftSubject)
}

func TestAPausedProjectsCommitsStayOutOfItsTasks(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	w.Git(dir, "switch", "-qc", "gift-cards")
	w.Import(w.EditFile(dir, "gift-session", time.Hour, GiftAsk, "gift.js"))
	Check(w.PauseProject(t.Context(), dir))
	time.Sleep(time.Second) // a commit's time is in whole seconds, and must fall inside the pause
	w.CommitFile(dir, 0, "gift.js", "Price the zeppelin")
	w.Import(w.EditFile(dir, "private", time.Millisecond, "Sell zeppelin vouchers too", "vouchers.js"))
	w.ExpectNowhere("zeppelin")

	Check(w.ResumeProject(t.Context(), dir))
	w.Reimport()
	task := w.expectGift(t, memory.TaskOpen)
	Same(t, []any{task.Title, task.Asks}, []any{GiftAsk, 1})
	w.ExpectNowhere("zeppelin")
}

func TestTasksSurviveAProjectMerge(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	w.Import(w.GiftBranch(dir), w.Session(Codex, "footer", time.Hour, Exchange("Fix the footer links", "Fixed them.")))
	gift := w.TaskOf("gift-session")
	Check(w.RenameTask(t.Context(), gift.ID, "Vouchers"))
	Check(pipeline.MergeProjects(t.Context(), w.Env, dir, w.Shop))
	w.Import()
	merged := w.TaskOf(gift.ID)
	Same(t, []any{len(w.AllTasks()), merged.Title, merged.ProjectID}, []any{2, "Vouchers", w.TaskOf("footer").ProjectID})
	InOrder(t, w.BriefText(), "Vouchers")
}

func TestTasksSurviveABackup(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	w.Import(
		w.GiftBranch(dir),
		w.Session(
			Claude,
			"tours",
			time.Hour,
			Exchange("Price the zeppelin tours", "Priced."),
			Exchange("Add a booking form to the page", "Added."),
		),
	)
	id := w.TaskOf("gift-session").ID
	Check(w.RenameTask(t.Context(), id, "Vouchers"))
	var backup bytes.Buffer
	Check(pipeline.Backup(t.Context(), w.Env, &backup))
	Check(w.RenameTask(t.Context(), id, "Something else"))
	Check(w.Forget(t.Context(), w.Entries()[1].ID))
	w.SquashGift(dir, "main")
	w.Import()

	Check(pipeline.Restore(t.Context(), w.Env, &backup, pipeline.RestoreOptions{Passphrase: ""}))
	w.ExpectNowhere("zeppelin")
	restored := w.expectGift(t, memory.TaskLanded, w.HashOf(dir, "HEAD"))
	Same(t, []any{restored.ID, restored.Title, w.TaskOf("tours").Goal}, []any{id, "Vouchers", "Add a booking form to the page"})
}

func TestRenamingATask(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.Session(Claude, "gift-session", time.Hour, Exchange(GiftAsk, "Wrote it.", "gift.js"))
	w.Import(s)
	Check(w.RenameTask(t.Context(), s.ID, "Vouchers\npassword=hunter2hunter2"))
	s.Turns = append(s.Turns, Exchange("Now add the tests for it", "Added tests."))
	w.Import(s)
	w.Reimport()
	task := w.TaskOf(s.ID)
	Same(t, task.TitleSource, "user")
	InOrder(t, w.Published(w.Shop), "Vouchers password=[redacted")
	w.ExpectNowhere("hunter2")

	Refused(t, w.RenameTask(t.Context(), task.ID, strings.Repeat("é", 81)), "at most 80 characters")
	NotFound(t, w.RenameTask(t.Context(), "no-such-task", "Vouchers"), "no-such-task")
	Check(w.RenameTask(t.Context(), task.ID, ""))
	Same(t, w.TaskOf(s.ID).Title, GiftAsk)
}

func TestADismissalLastsUntilTheNextTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	// Turns are four minutes apart, so the second will come after the dismissal.
	s := w.Session(Claude, "gift-session", time.Second, demo.Turn{Ask: GiftAsk, State: memory.RateLimited})
	w.Import(s)
	offer := handoff.Options{Project: w.Shop, Unfinished: true}
	Check(w.Dismiss(t.Context(), Must(handoff.Get(t.Context(), w.Env, offer)).Task))
	w.Reimport()
	Same(t, w.TaskOf(s.ID).Dismissed, true)
	Lacks(t, w.BriefText(), "gift cards")
	NotFound(t, Second(handoff.Get(t.Context(), w.Env, offer)), "no unfinished work")

	s.Turns = append(s.Turns, demo.Turn{Ask: "continue", State: memory.RateLimited})
	w.Import(s)
	task := w.TaskOf(s.ID)
	Same(t, []any{task.Dismissed, task.Status}, []any{false, memory.TaskStopped})
	InOrder(t, w.BriefText(), "gift cards")
}

func TestATasksOldIDStillResolves(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	on := func(id string, days time.Duration) demo.Session {
		s := w.Session(Claude, id, days*24*time.Hour, Exchange("Build the "+id+" part of gift cards", "Built it."))
		s.Branch = "gift-cards"
		return s
	}
	w.Import(on("first", 21), on("last", 1))
	first, last := w.TaskOf("first").ID, w.TaskOf("last").ID
	Same(t, first == last, false) // the branch was silent for over two weeks

	w.Import(on("middle", 11))
	Same(t, len(w.AllTasks()), 1)
	Same(t, []any{w.TaskOf(first).ID, w.TaskOf(last).ID, w.TaskOf(last[:8]).Asks}, []any{first, first, 3})
}

func TestABriefThatMayBeCommittedOmitsSteeringPlansAndErrors(t *testing.T) {
	t.Parallel()
	private := []string{"invoices", "voucher ledger", "Split the remainder", "1249"}
	w := newWorld(t)
	w.Set("briefTokens", 800)
	w.Import(w.Session(Claude, "gift-session", time.Hour, StuckTurn()))
	for _, words := range private {
		InOrder(t, w.Published(w.Shop), words)
	}
	w.Set("inject", "files")
	w.Set("commitMemory", true)
	w.Import()
	InOrder(t, ReadFile(w.Shop, "CLAUDE.md"), GiftAsk, "npm test")
	InOrder(t, ReadFile(w.Shop, ".membridge", "memory.md"), GiftAsk)
	for _, file := range []string{"CLAUDE.md", "AGENTS.md", ".membridge/memory.md", ".membridge/memory.json"} {
		Lacks(t, ReadFile(w.Shop, file), private...)
	}
}

func TestAPlanThatOpensASessionStaysOutOfCommittableFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Set("inject", "files")
	w.Set("commitMemory", true)
	ask := "Implement the following plan:\n\n# Build the voucher ledger\n\nSplit the remainder to a card."
	w.Import(w.Session(Claude, "planned", time.Hour, demo.Turn{Ask: ask, State: memory.RateLimited, Files: []string{"gift.js"}}))
	Same(t, w.TaskOf("planned").Title, "Build the voucher ledger")
	for _, file := range []string{"CLAUDE.md", ".membridge/memory.md", ".membridge/memory.json"} {
		InOrder(t, ReadFile(w.Shop, file), "gift.js")
		Lacks(t, ReadFile(w.Shop, file), "voucher ledger", "Split the remainder")
	}
}

func TestErrorLinesAreBoundedRedactedAndOptional(t *testing.T) {
	t.Parallel()
	piped := demo.Turn{Ask: GiftAsk, Answer: "One test is red.", Commands: []memory.Command{
		{
			Text: "go test ./... | tail -50",
			Error: "--- FAIL: TestQuokka (0.00s)\n    gift_test.go:9: password=hunter2hunter2\n" + strings.Repeat(
				"--- FAIL: TestOthers (0.00s)\n",
				40,
			) + "FAIL\n",
		},
	}}
	for _, tool := range []string{Claude, Codex} {
		for _, keep := range []bool{true, false} {
			t.Run(fmt.Sprint(tool, " keepErrors=", keep), func(t *testing.T) {
				w := newWorld(t)
				w.Set("keepErrors", keep)
				w.Import(w.Session(tool, "gift-session", time.Hour, piped))
				text := Must(handoff.Save(t.Context(), w.Env, handoff.Options{Session: "gift-session"})).Text
				InOrder(t, text, "Last failure", "go test")
				w.ExpectNowhere("hunter2")
				if !keep {
					w.ExpectNowhere("quokka")
					return
				}
				InOrder(t, text, "TestQuokka")
				if kept := Must(recall.Session(t.Context(), w.Env, "gift-session")).Turns[0].Commands[0].Error; len(kept) > 500 {
					t.Errorf("%d bytes were kept", len(kept))
				}
			})
		}
	}
}

func TestNoSummaryIsAskedForAfterAQuestion(t *testing.T) {
	w := newWorld(t)
	s := w.Session(Claude, "gift-session", time.Hour, Exchange(GiftAsk, "The form is in.\n\nShould balances expire?", "gift.js"))
	Same(t, w.StopTurn(s, nil), "")
	s.Turns = append(s.Turns, Exchange("no", "They never expire."))
	InOrder(t, w.StopTurn(s, nil), "summary add")
}

func TestACheckpointsGoalAndDecisionsReachTheBrief(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Set("notes.mode", "manual") // or the decision would arrive as a note
	w.Git(w.Shop, "switch", "-qc", "gift-cards")
	w.Import(w.EditFile(w.Shop, "gift-session", time.Hour, "Have a look at the ticket from support", "gift.js"))
	Check(
		w.Summarise(
			"session: gift-session\ngoal: " + GiftAsk + "\ndid: Checkout takes a card's code.\ndecisions: Balances are held in cents\n",
		),
	)
	w.Import()
	Same(t, w.TaskOf("gift-session").TitleSource, "checkpoint")
	InOrder(t, w.BriefText(), "On this branch", GiftAsk, "Checkout takes a card's code.", "Balances are held in cents")
}

func TestSameFileWarningNamesAnOpenTaskOnAnotherBranch(t *testing.T) {
	w := newWorld(t)
	dir := w.OldRepo("app", "main")
	s := w.GiftBranch(dir)
	s.Turns[0].Commands = []memory.Command{{Text: "gh pr create --fill", Error: "https://github.com/acme/app/pull/412"}}
	w.Import(s)
	reader := func(id string) demo.Session { return demo.Session{Tool: Codex, ID: id, Dir: dir} }
	Same(t, w.OpenFile(reader("same-branch"), "gift.js"), "")

	w.Git(dir, "switch", "-q", "main")
	InOrder(t, w.OpenFile(reader("on-main"), "gift.js"), "gift.js", "gift-cards", GiftSubject, "PR 412")
	Same(t, w.OpenFile(reader("on-main"), "gift.js")+w.OpenFile(reader("on-main"), "README.md"), "")

	w.SquashGift(dir, "main")
	w.Import()
	Same(t, w.OpenFile(reader("after-landing"), "gift.js"), "")
}

func TestATerseOutcomeDoesNotStandForATask(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "s1", time.Hour,
		Exchange("Let customers pay with gift cards", "Gift cards now cover part of an order.", "gift.js"),
		Exchange("Drop the debug line", "Removed it.", "gift.js")))
	Same(t, w.TaskOf("s1").Did, "Gift cards now cover part of an order.")
}

func TestTasksAreFilteredByTool(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.SaveSession(w.Session(Claude, "carts", 2*time.Hour, Exchange("Round the cart totals", "Totals round once.")))
	w.SaveSession(w.Session(Codex, "coupons", time.Hour, Exchange("Expire old coupons", "Coupons expire.")))
	w.Import()
	for tool, want := range map[string]string{Claude: "Round the cart totals", Codex: "Expire old coupons", "gemini": ""} {
		var query memory.TaskQuery
		query.Tool = tool
		titles := ""
		for _, task := range Must(recall.Tasks(t.Context(), w.Env, query)).Tasks {
			titles += task.Title
		}
		Same(t, titles, want)
	}
}
