package transcript

import (
	"fmt"
	"testing"
)

func TestCommits(t *testing.T) {
	for shell, want := range map[Shell]string{
		{Command: "git -C a commit -am x", Output: "[main (root-commit) abc1234] A\n"}:             "[{abc1234 A}]",
		{Command: "git commit --amend", Output: `"[detached HEAD abc1234] A\n"`, Encoded: true}:    "[{abc1234 A}]",
		{Command: "git commit -m A && git push", Output: "[x abc1234] A\nfatal: no", Failed: true}: "[{abc1234 A}]",
		{Command: "git commit -q -m \"$(cat <<'E'\nIt's \"A\"\n\nWhy.\nE\n)\""}:                    `[{ It's "A"}]`,
		{Command: "git add . && git commit -qF - <<E && git log\nAdd cards\nE"}:                    "[{ Add cards}]",
		{Command: "echo 'Add cards' | git commit -q --file=-"}:                                     "[{ Add cards}]",
		{Command: "git commit -qm A; git commit -q --message=B"}:                                   "[{ A} { B}]",
		{Command: "git commit -qm A; git status", Output: "nothing to commit"}:                     "[{ A}]",
		{Command: "git commit -m A | tail", Output: "nothing to commit"}:                           "[]",
		{Command: "git commit -m A", Failed: true}:                                                 "[]",
		{Command: "git commit -m A", Running: true}:                                                "[]",
		{Command: `git commit -qm "$message"`}:                                                     "[]",
		{Command: "git commit --dry-run -m A"}:                                                     "[]",
		{Command: "grep 'git commit -m A' log", Output: "[main abc1234] A"}:                        "[]",
	} {
		if got := fmt.Sprint(shell.commits()); got != want {
			t.Errorf("%+v made %s", shell, got)
		}
	}
}
