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
)

// pair is two members who have both linked the shop, with one history in common.
func pair(t *testing.T) (ana, bo member) {
	ana, _ = newTeam(t, newNetwork(t))
	bo = ana.add("Bo")
	bo.link()
	ana.gitAgo(ana.shop, 100*time.Hour, "commit", "-q", "--amend", "--no-edit", "--reset-author")
	bo.pullFrom(ana)
	return ana, bo
}

func (m member) pullFrom(other member) {
	m.git(m.shop, "fetch", "-q", other.shop, "main")
	m.git(m.shop, "reset", "-q", "--hard", "FETCH_HEAD")
}

func (m member) onlyTask() memory.Task {
	m.use().sync()
	tasks := m.allTasks()
	if len(tasks) != 1 {
		m.t.Fatalf("%d tasks: %+v", len(tasks), tasks)
	}
	return tasks[0]
}

func (m member) sent() string {
	return string(must(json.Marshal(must(m.use().Team().PreviewTasks(m.t.Context(), m.shop)))))
}

func TestTeamSharesATaskUntilItLands(t *testing.T) {
	ana, bo := pair(t)
	ana.use().sync(ana.giftBranch(ana.shop))
	task := bo.onlyTask()
	equal(t, []any{task.Title, task.Status, task.Commits[0].Subject}, []any{giftSubject, memory.TaskOpen, giftSubject})

	editor := bo.session(claude, "editor", time.Minute)
	warning := bo.fire(
		editor,
		"PostToolUse",
		fields{"tool_name": "Edit", "tool_input": fields{"file_path": filepath.Join(bo.shop, "gift.js")}},
	)
	inOrder(t, warning, "gift.js", "Ana's Claude Code", giftSubject, "not landed yet")

	check(ana.use().RenameTask(t.Context(), "gift-session", "Gift cards"))
	ana.sync()
	equal(t, bo.onlyTask().Title, "Gift cards")

	ana.squashGift(ana.shop, "main")
	ana.use().sync()
	task = bo.onlyTask()
	equal(t, []any{task.Status, *task.PR, task.Commits[0].Hash}, []any{memory.TaskLanded, 412, ana.hashOf(ana.shop, "main")})
}

func TestTeamSeesAMergeThatTheAuthorHasNotSent(t *testing.T) {
	ana, bo := pair(t)
	ana.use().sync(ana.giftBranch(ana.shop))
	equal(t, bo.onlyTask().Status, memory.TaskOpen)
	bo.git(bo.shop, "pull", "-q", ana.shop, "gift-cards")
	equal(t, bo.onlyTask().Status, memory.TaskLanded)
}

func TestTeamMakesOneTaskOfABranch(t *testing.T) {
	ana, bo := pair(t)
	ana.use().sync(ana.giftBranch(ana.shop))
	bo.git(bo.shop, "switch", "-qc", "gift-cards")
	bo.use().sync(bo.edit(bo.shop, "bo-session", time.Hour, "Show the gift card's balance in the cart", "balance.js"))
	for _, m := range []member{bo, ana} {
		task := m.onlyTask()
		equal(
			t,
			[]any{task.Title, task.Status, task.Sessions},
			[]any{giftSubject, memory.TaskOpen, []string{"gift-session", "bo-session"}},
		)
	}
}

func TestTeamTitleOwesNothingToWhatStaysHere(t *testing.T) {
	for name, takeBack := range map[string]func(member){
		"forgotten": func(m member) { check(m.Forget(t.Context(), "first")) },
		"private":   func(m member) { check(m.Team().SetPrivate(t.Context(), "first", true)) },
	} {
		t.Run(name, func(t *testing.T) {
			ana, bo := pair(t)
			first := ana.session(claude, "first", 3*time.Hour, turn("Migrate the Zanzibar accounts", "Looked."))
			planned := turn("Write the import script for accounts", "Planned.")
			planned.Plan = "# Quietly drop Timbuktu\n\n- [ ] Step one"
			second := ana.session(claude, "second", time.Hour, planned)
			first.Branch = "accounts"
			second.Branch = "accounts"
			ana.use().sync(first, second)
			equal(t, bo.onlyTask().Title, "Migrate the Zanzibar accounts")
			lacks(t, ana.sent(), "Timbuktu", "Step one")

			takeBack(ana)
			ana.sync()
			equal(t, bo.onlyTask().Title, "Write the import script for accounts")
			bo.expectNowhere("Zanzibar")
		})
	}
}

func TestTeamPreviewsADeletionAndAPrivateSession(t *testing.T) {
	ana, bo := pair(t)
	ana.use().sync(ana.session(claude, "first", 3*time.Hour, turn("Migrate the Zanzibar accounts", "Looked.")),
		ana.session(claude, "second", time.Hour, turn("Paint the login button", "Painted.")))
	one, err := ana.Team().PreviewPrivate(t.Context(), "first")
	check(err)
	equal(t, one.Tasks, []memory.ErasedTask{{Title: "Migrate the Zanzibar accounts", Asks: 1, Of: 1}})

	bo.use().sync(bo.edit(bo.shop, "bo-session", time.Hour, "Show the balance in the cart", "balance.js"))
	ana.use().sync()
	own, err := ana.Team().PreviewLeave(t.Context())
	check(err)
	all, err := ana.Team().PreviewDelete(t.Context())
	check(err)
	equal(t, []int{own.Asks, all.Asks, len(all.Tasks)}, []int{2, 3, 3})
}

func TestTeamPassesOnAFixWithoutItsError(t *testing.T) {
	ana, bo := pair(t)
	repair := demo.Turn{
		Ask:    "Fix the rounding",
		Answer: "Refunds now round once.",
		Added:  map[string]string{"refund.go": codeOf("refund.go")},
	}
	ana.write(filepath.Join(ana.shop, "refund.go"), codeOf("refund.go"))
	ana.commitFile(ana.shop, 47*time.Hour, "refund.go", "Round refunds once")
	ana.use().sync(ana.fixing("fixer", repair))
	lacks(t, ana.sent(), "TestRefundRounds", "1249", "go test")

	bo.use().sync()
	bo.expectNowhere("TestRefundRounds")
	commit := ana.hashOf(ana.shop, "main")
	fixes := bo.fixes(strings.ReplaceAll(roundingError, ":41", ":57"))
	if len(fixes) != 1 {
		t.Fatalf("got %+v", fixes)
	}
	equal(
		t,
		[]any{fixes[0].Author, fixes[0].Did, fixes[0].Files, *fixes[0].Commit},
		[]any{"Ana", repair.Answer, []string{"refund.go"}, commit},
	)
	told := bo.fail(bo.session(claude, "later", time.Minute), "go test ./...", roundingError)
	inOrder(t, told, "fixed before", "Ana's Codex", commit[:8], repair.Answer, "refund.go")

	// The turn that met the error is forgotten, and the one that fixed it stays.
	ana.use()
	check(ana.Forget(t.Context(), ana.feed()[1].ID))
	ana.sync()
	bo.use().sync()
	equal(t, []int{len(bo.feed()), len(bo.fixes(roundingError))}, []int{1, 0})
}

func TestTeamAsksAnEarlierLinkBeforeSharingTasks(t *testing.T) {
	ana, bo := pair(t)
	db := must(sql.Open("sqlite3", filepath.Join(ana.Dir(), "membridge.db")))
	must(db.Exec(`UPDATE team_projects SET tasks = ''`))
	check(db.Close())
	ana.use().sync(ana.giftBranch(ana.shop))
	equal(t, []int{len(ana.status().TaskOffers), len(bo.onlyTask().Commits)}, []int{1, 0})
	inOrder(t, ana.sent(), giftSubject)

	check(ana.Team().ShareTasks(t.Context(), ana.shop, true))
	equal(t, []int{len(ana.status().TaskOffers), len(bo.onlyTask().Commits)}, []int{0, 1})

	check(ana.use().Team().ShareTasks(t.Context(), ana.shop, false))
	equal(t, []int{len(ana.status().TaskOffers), len(bo.onlyTask().Commits)}, []int{0, 0})
	lacks(t, bo.brief(), giftSubject)
}
