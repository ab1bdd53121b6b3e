package engine_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/recall"
	"membridge/engine/service/demo"
)

const roundingError = "--- FAIL: TestRefundRounds (0.02s)\n    refund_test.go:41: expected 1250 cents, got 1249\nFAIL"

func ran(commands ...string) demo.Turn {
	t := turn("Check the shop", "All is well.")
	for _, command := range commands {
		t.Commands = append(t.Commands, memory.Command{Text: command})
	}
	return t
}

func (w *world) how(question string) string {
	var commands []string
	for _, k := range must(recall.How(w.t.Context(), w.Env, w.shop, question)).Commands {
		commands = append(commands, k.Command+" @"+k.Dir)
	}
	return strings.Join(commands, "; ")
}

func (w *world) fixes(output string) []memory.Fix {
	return must(recall.Fix(w.t.Context(), w.Env, w.shop, output)).Fixes
}

// fixing is a session that meets the rounding error, and then ends with the turn given.
func (w *world) fixing(id string, then demo.Turn) demo.Session {
	failure := turn("Run the tests", "One fails.")
	failure.Commands = []memory.Command{{Text: "go test ./refund -run TestRefundRounds", Failed: true, Error: roundingError}}
	then.Commands = append(then.Commands, memory.Command{Text: "go test ./... 2>&1 | tail -5"})
	return w.session(codex, id, 48*time.Hour, failure, then)
}

func (w *world) fail(s demo.Session, command, output string) string {
	return w.fire(s, "PostToolUseFailure", fields{"tool_name": "Bash", "tool_input": fields{"command": command}, "error": output})
}

func TestHowGivesWhatAgentsRan(t *testing.T) {
	w := newWorld(t)
	w.write(
		filepath.Join(w.shop, "package.json"),
		`{"scripts":{"lint":"eslint .","test:integration":"vitest","go":"vercel deploy"}}`,
	)
	w.write(filepath.Join(w.shop, "api", "go.mod"), "module api\n")
	for i := range 3 {
		w.sync(w.session(claude, fmt.Sprint("s", i), time.Hour, ran(
			"npm run lint 2>&1 | tail -20", fmt.Sprintf("cd api && go test ./... -run TestNumber%d -v", i), "npm run test:integration",
			"git push", "rm -rf dist", "npm run go", "npm run removed", "./scripts/gone.sh", "npx prisma migrate reset", "ls -la")))
	}
	equal(t, w.how(""), "npm run lint @.; go test ./... @api; npm run test:integration @.")
	equal(t, w.how("How do I run the integration tests?"), "npm run test:integration @.")
	equal(t, w.how("which linter"), "npm run lint @.")
	equal(t, w.how("how do I reset the migrations"), "npx prisma migrate reset @.")
	equal(t, w.how("how do I bake bread"), "")
	inOrder(t, w.brief(), "Works here: `npm run lint`, `go test ./...` in api\n")

	w.write(filepath.Join(w.shop, "AGENTS.md"), "Always `npm run lint`.\n")
	w.sync()
	inOrder(t, w.brief(), "Works here: `go test ./...` in api\n")
	for i := range 3 {
		check(w.Forget(t.Context(), fmt.Sprint("s", i)))
	}
	equal(t, w.how(""), "")
	w.expectNowhere("go test")
}

func TestFixGivesWhatMadeAnErrorGo(t *testing.T) {
	w := newWorld(t)
	w.sync(w.fixing("flaky", turn("Try again", "It passed this time.")))
	equal(t, len(w.fixes(roundingError)), 0)

	repair := turn("Fix it", "Refunds now round once, at the end.", "refund/round.go")
	repair.Commands = []memory.Command{{Text: "go mod tidy && ls"}}
	w.sync(w.fixing("fixer", repair))
	elsewhere := "=== RUN x\r\n--- FAIL: TestRefundRounds (1.70s)\r\n    /ci/refund_test.go:57: expected 1250 cents, got 1249\r\n"
	for _, text := range []string{elsewhere, "TestRefundRounds", "1250 cents"} {
		found := w.fixes(text)
		equal(t, len(found), 1)
		equal(t, []any{found[0].Session, found[0].Did, found[0].Files, found[0].Commands},
			[]any{"fixer", repair.Answer, []string{"refund/round.go"}, []string{"go mod tidy"}})
	}
	equal(t, len(w.fixes("FAIL\nexit status 1")), 0)
	check(w.Forget(t.Context(), "fixer"))
	equal(t, len(w.fixes(elsewhere)), 0)
}

func TestAHookTellsAKnownFixOnce(t *testing.T) {
	w := newWorld(t)
	w.sync(
		w.fixing(
			"fixer",
			turn("Fix it", "Refunds now round once. "+strings.Repeat("Größere Beträge bleiben genau. ", 20), "refund/round.go"),
		),
	)
	me := w.session(claude, "me", 0)
	equal(t, w.fail(me, "go test ./...", "--- FAIL: TestLogin (0.00s)\n    login_test.go:9: no cookie was set\nFAIL"), "")
	equal(t, w.fail(me, "go test ./...", "Exit code 1\nFAIL"), "")
	said := w.fail(me, "go test ./...", roundingError)
	inOrder(t, said, "fixed before (Codex", "Refunds now round once.", "refund/round.go")
	equal(t, memory.EstimateTokens(said) <= 80, true)
	equal(t, w.fail(me, "go test ./...", roundingError), "")
	equal(t, w.fail(w.session(claude, "fixer", 0), "go test ./...", roundingError), "")

	w.write(filepath.Join(w.shop, ".membridge-off"), "")
	equal(t, w.fail(w.session(claude, "paused", 0), "go test ./...", roundingError), "")
}

func TestAPromptRecallsByExactNames(t *testing.T) {
	w := newWorld(t)
	w.sync(w.fixing("fixer", turn("Fix it", "Refunds now round once.", "refund/round.go")),
		w.session(codex, "remover", 50*time.Hour, turn("Tidy up", "Removed legacyTaxRate, since nothing may use it.", "tax.go")))
	inOrder(t, w.prompt(w.session(claude, "a", 0), "TestRefundRounds"), "related earlier work", "Refunds now round once.")
	inOrder(t, w.prompt(w.session(claude, "b", 0), "add legacyTaxRate back"), "since nothing may use it")
	equal(t, w.prompt(w.session(claude, "c", 0), "add modernTaxRate"), "")
}

func TestAHitIsAnAnswer(t *testing.T) {
	w := newWorld(t)
	coupons := w.session(
		claude,
		"coupons",
		3*time.Hour,
		turn(
			"Reject old vouchers at checkout",
			"Added checkCouponExpiry. "+strings.Repeat("It has many details. ", 900),
			"coupon.js",
			"cart.js",
		),
		turn("Now tidy the footer", "Tidied it."),
	)
	coupons.Branch = "winter-sale"
	w.sync(coupons,
		w.session(codex, "later", time.Hour, turn("Speed up the cart", "Cached its total.", "cart.js")),
		w.session(codex, "clock", time.Hour, turn("Why did the clock drift?", "The host uses leap second smearing, over a day or so.")),
		w.session(codex, "limit", time.Hour, turn("A thirty second deadline", "Set a thirty second deadline, a second time.")))

	hit := w.search("coupon expiry").Results[0]
	equal(t, []any{hit.Ask, hit.Changed, hit.Task.Title != ""}, []any{"Reject old vouchers at checkout", []string{"cart.js"}, true})
	equal(t, *w.search("winter sale").Results[0].Session, "coupons")
	equal(t, *w.search("leap second smearing").Results[0].Session, "clock")
	onBranch := must(w.Search(t.Context(), memory.SearchQuery{Text: "cart", Branch: "winter-sale"})).Results
	equal(t, []any{len(onBranch), *onBranch[0].Session}, []any{1, "coupons"})

	alone := must(recall.Turn(t.Context(), w.Env, (*hit.Entry)[:8])).Turns
	text := recall.DescribeTurn(w.Env, alone[0])
	inOrder(t, text, "Reject old vouchers", "coupon.js", "Added checkCouponExpiry.")
	equal(t, []any{len(alone), memory.EstimateTokens(text) <= 500}, []any{1, true})
}

func TestTheHookIsSilentWhenTheSameTestsFailForAnotherReason(t *testing.T) {
	w := newWorld(t)
	const names = "--- FAIL: TestRefundRounds (0.02s)\n--- FAIL: TestRefundSplits (0.02s)\n"
	fixer := w.fixing("fixer", turn("Fix the rounding", "Refunds now round once.", "refund.go"))
	fixer.Turns[0].Commands[0].Error = names + "    refund_test.go:41: expected 1250 cents, got 1249"
	w.sync(fixer)
	later := w.session(claude, "later", time.Minute)
	equal(t, w.fail(later, "go test ./...", names+"    db.go:9: cannot reach the ledger database"), "")
	inOrder(t, w.fail(later, "go test ./...", fixer.Turns[0].Commands[0].Error), "round once")
}
