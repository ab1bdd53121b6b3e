//go:build e2e

package engine_test

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/demo"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

// pair is two members who have both linked the shop, with one history in common.
func pair(t *testing.T) (ana, bo member) {
	ana, _ = newTeam(t, newNetwork(t))
	bo = ana.add("Bo")
	bo.link()
	ana.GitAgo(ana.Shop, 100*time.Hour, "commit", "-q", "--amend", "--no-edit", "--reset-author")
	bo.pullFrom(ana)
	return ana, bo
}

func (m member) pullFrom(other member) {
	m.Git(m.Shop, "fetch", "-q", other.Shop, "main")
	m.Git(m.Shop, "reset", "-q", "--hard", "FETCH_HEAD")
}

func (m member) onlyTask() memory.Task {
	m.Import()
	tasks := m.AllTasks()
	if len(tasks) != 1 {
		m.T.Fatalf("%d tasks: %+v", len(tasks), tasks)
	}
	return tasks[0]
}

func (m member) sent() string {
	return string(Must(json.Marshal(Must(m.Team().PreviewTasks(m.T.Context(), m.Shop)))))
}

func TestTeamSharesATaskUntilItLands(t *testing.T) {
	ana, bo := pair(t)
	ana.Import(ana.GiftBranch(ana.Shop))
	task := bo.onlyTask()
	Same(t, []any{task.Title, task.Status, task.Commits[0].Subject}, []any{GiftSubject, memory.TaskOpen, GiftSubject})

	editor := bo.Session(Claude, "editor", time.Minute)
	warning := bo.Fire(
		editor,
		"PostToolUse",
		Fields{"tool_name": "Edit", "tool_input": Fields{"file_path": filepath.Join(bo.Shop, "gift.js")}},
	)
	InOrder(t, warning, "gift.js", "Ana's Claude Code", GiftSubject, "not landed yet")

	Check(ana.RenameTask(t.Context(), "gift-session", "Gift cards"))
	ana.Import()
	Same(t, bo.onlyTask().Title, "Gift cards")

	ana.SquashGift(ana.Shop, "main")
	ana.Import()
	task = bo.onlyTask()
	Same(t, []any{task.Status, *task.PR, task.Commits[0].Hash}, []any{memory.TaskLanded, 412, ana.HashOf(ana.Shop, "main")})
}

func TestTeamSeesAMergeThatTheAuthorHasNotSent(t *testing.T) {
	t.Parallel()
	ana, bo := pair(t)
	ana.Import(ana.GiftBranch(ana.Shop))
	Same(t, bo.onlyTask().Status, memory.TaskOpen)
	bo.Git(bo.Shop, "pull", "-q", ana.Shop, "gift-cards")
	Same(t, bo.onlyTask().Status, memory.TaskLanded)
}

func TestTeamMakesOneTaskOfABranch(t *testing.T) {
	t.Parallel()
	ana, bo := pair(t)
	ana.Import(ana.GiftBranch(ana.Shop))
	bo.Git(bo.Shop, "switch", "-qc", "gift-cards")
	bo.Import(bo.EditFile(bo.Shop, "bo-session", time.Hour, "Show the gift card's balance in the cart", "balance.js"))
	for _, m := range []member{bo, ana} {
		task := m.onlyTask()
		Same(
			t,
			[]any{task.Title, task.Status, task.Sessions},
			[]any{GiftSubject, memory.TaskOpen, []string{"gift-session", "bo-session"}},
		)
	}
}

func TestTeamTitleOwesNothingToWhatStaysHere(t *testing.T) {
	t.Parallel()
	for name, takeBack := range map[string]func(member){
		"forgotten": func(m member) { Check(m.Forget(t.Context(), "first")) },
		"private":   func(m member) { Check(m.Team().SetPrivate(t.Context(), "first", true)) },
	} {
		t.Run(name, func(t *testing.T) {
			ana, bo := pair(t)
			first := ana.Session(Claude, "first", 3*time.Hour, Exchange("Migrate the Zanzibar accounts", "Looked."))
			planned := Exchange("Write the import script for accounts", "Planned.")
			planned.Plan = "# Quietly drop Timbuktu\n\n- [ ] Step one"
			second := ana.Session(Claude, "second", time.Hour, planned)
			first.Branch = "accounts"
			second.Branch = "accounts"
			ana.Import(first, second)
			Same(t, bo.onlyTask().Title, "Migrate the Zanzibar accounts")
			Lacks(t, ana.sent(), "Timbuktu", "Step one")

			takeBack(ana)
			ana.Import()
			Same(t, bo.onlyTask().Title, "Write the import script for accounts")
			bo.ExpectNowhere("Zanzibar")
		})
	}
}

func TestTeamPreviewsADeletionAndAPrivateSession(t *testing.T) {
	t.Parallel()
	ana, bo := pair(t)
	ana.Import(ana.Session(Claude, "first", 3*time.Hour, Exchange("Migrate the Zanzibar accounts", "Looked.")),
		ana.Session(Claude, "second", time.Hour, Exchange("Paint the login button", "Painted.")))
	one, err := ana.Team().PreviewPrivate(t.Context(), "first")
	Check(err)
	Same(t, one.Tasks, []memory.ErasedTask{{Title: "Migrate the Zanzibar accounts", Asks: 1, Of: 1}})

	bo.Import(bo.EditFile(bo.Shop, "bo-session", time.Hour, "Show the balance in the cart", "balance.js"))
	ana.Import()
	own, err := ana.Team().PreviewLeave(t.Context())
	Check(err)
	all, err := ana.Team().PreviewDelete(t.Context())
	Check(err)
	Same(t, []int{own.Asks, all.Asks, len(all.Tasks)}, []int{2, 3, 3})
}

func TestTeamPassesOnAFixWithoutItsError(t *testing.T) {
	t.Parallel()
	ana, bo := pair(t)
	repair := demo.Turn{
		Ask:    "Fix the rounding",
		Answer: "Refunds now round once.",
		Added:  map[string]string{"refund.go": CodeOf("refund.go")},
	}
	WriteFile(filepath.Join(ana.Shop, "refund.go"), CodeOf("refund.go"))
	ana.CommitFile(ana.Shop, 47*time.Hour, "refund.go", "Round refunds once")
	ana.Import(ana.Fixing("fixer", repair))
	Lacks(t, ana.sent(), "TestRefundRounds", "1249", "go test")

	bo.Import()
	bo.ExpectNowhere("TestRefundRounds")
	commit := ana.HashOf(ana.Shop, "main")
	fixes := bo.Fixes(strings.ReplaceAll(RoundingError, ":41", ":57"))
	if len(fixes) != 1 {
		t.Fatalf("got %+v", fixes)
	}
	Same(
		t,
		[]any{fixes[0].Author, fixes[0].Did, fixes[0].Files, *fixes[0].Commit},
		[]any{"Ana", repair.Answer, []string{"refund.go"}, commit},
	)
	told := bo.Fail(bo.Session(Claude, "later", time.Minute), "go test ./...", RoundingError)
	InOrder(t, told, "fixed before", "Ana's Codex", commit[:8], repair.Answer, "refund.go")

	// The turn that met the error is forgotten, and the one that fixed it stays.
	Check(ana.Forget(t.Context(), ana.Entries()[1].ID))
	ana.Import()
	bo.Import()
	Same(t, []int{len(bo.Entries()), len(bo.Fixes(RoundingError))}, []int{1, 0})
}

func TestTeamAsksAnEarlierLinkBeforeSharingTasks(t *testing.T) {
	t.Parallel()
	ana, bo := pair(t)
	db := Must(sql.Open("sqlite3", filepath.Join(ana.Dir(), "membridge.db")))
	Must(db.Exec(`UPDATE team_projects SET tasks = ''`))
	Check(db.Close())
	ana.Import(ana.GiftBranch(ana.Shop))
	Same(t, []int{len(ana.status().TaskOffers), len(bo.onlyTask().Commits)}, []int{1, 0})
	InOrder(t, ana.sent(), GiftSubject)

	Check(ana.Team().ShareTasks(t.Context(), ana.Shop, true))
	Same(t, []int{len(ana.status().TaskOffers), len(bo.onlyTask().Commits)}, []int{0, 1})

	Check(ana.Team().ShareTasks(t.Context(), ana.Shop, false))
	Same(t, []int{len(ana.status().TaskOffers), len(bo.onlyTask().Commits)}, []int{0, 0})
	Lacks(t, bo.BriefText(), GiftSubject)
}
