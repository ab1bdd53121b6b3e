//go:build e2e

package team

import (
	"strings"
	"testing"

	"membridge/e2e/rig"
)

func TestATeammatesFixReachesMyAgent(t *testing.T) {
	ana, bo, _ := pair(t)
	for _, u := range []user{ana, bo} {
		u.Write("price.js", "exports.cents = (price) => price * 100;\n")
		u.Write("price.test.js", "require('node:test')('a price is whole cents', "+
			"() => require('node:assert').strictEqual(require('./price').cents(19.99), 1999));\n")
		u.Commit()
	}
	const check = "node price.test.js"
	ana.Ask(rig.Codex, "Make the price test pass", rig.Codex.Shell(check),
		rig.Codex.Create("price.js", "exports.cents = (price) => Math.round(price * 100);"),
		rig.Codex.Shell(check), rig.Say("Prices are now rounded to the cent."))
	ana.Git("commit", "-qam", "Round prices")
	ana.Membridge("sync")
	bo.Membridge("sync")
	bo.Membridge("setup-hooks", "--yes")

	run := bo.Try(
		rig.Claude,
		"See how things stand",
		[]rig.Turn{rig.Claude.Shell(check), rig.Say("It fails.")},
		"--allowedTools=Bash(node:*)",
	)
	_, told, _ := strings.Cut(run.Last(), "this error was fixed before")
	told = told[:min(len(told), 400)]
	for _, want := range []string{"Ana's Codex", "rounded to the cent", "price.js", ana.Git("rev-parse", "--short=8", "HEAD")} {
		if !strings.Contains(told, want) {
			t.Errorf("Bo's model was not told %q (%v): %s", want, run.Err, told)
		}
	}
}
