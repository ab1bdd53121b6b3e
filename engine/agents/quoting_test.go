//go:build unix

package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine/agents/transcript/summary"
)

func TestQuotedPathsSurviveTheShell(t *testing.T) {
	for _, path := range []string{"/a/b", "/My Apps/b", "/o'neil/$HOME/`x`/é"} {
		if out, _ := exec.Command("sh", "-c", "printf %s "+quote(path)).Output(); string(out) != path {
			t.Errorf("%q became %q", path, out)
		}
	}
}

func TestHookCommandsSuitEachToolsShell(t *testing.T) {
	for _, c := range [][4]string{
		{"windows", "codex", "C:/José M/hook.exe", "& 'C:/José M/hook.exe' codex"},
		{"windows", "gemini", "C:/ann/hook.exe", "C:/ann/hook.exe gemini"},
		{"windows", "claude-code", "C:/José M/hook.exe", `"C:/José M/hook.exe" claude-code`},
		{"darwin", "codex", "/José M/hook", "'/José M/hook' codex"},
	} {
		if got := hookCommand(listed(c[1]), c[2], c[0]); got != c[3] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestPowerShellRunsTheHookAndTheSummary(t *testing.T) {
	if _, err := exec.LookPath("pwsh"); err != nil {
		t.Skip("no PowerShell here")
	}
	program := filepath.Join(scratchHome(t), "José O'Neil’s $HOME", "membridge")
	put(program, "#!/bin/sh\nprintf '%s|' \"$@\"\ncat\n")
	if err := os.Chmod(program, 0o755); err != nil {
		t.Fatal(err)
	}
	run := func(line, input string) string {
		cmd := exec.Command("pwsh", "-NoProfile", "-NonInteractive", "-Command", line)
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		return string(out)
	}
	if got := run(hookCommand(listed("codex"), program, "windows"), "{}"); got != "codex|{}" {
		t.Errorf("the hook got %q", got)
	}
	_, line, _ := strings.Cut(summary.Request(callInPowerShell(program)+summaryArgs, "s1", true), "\n")
	args := strings.Split(run(line, ""), "|")
	if saved, err := summary.Parse(args[2]); len(args) != 4 || saved.Session != "s1" || err != nil {
		t.Errorf("the summary got %q: %v", args, err)
	}
}
