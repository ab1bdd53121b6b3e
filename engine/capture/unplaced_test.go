//go:build !windows

package capture_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"membridge/engine/store"
	"membridge/engine/store/projects"
	. "membridge/engine/store/storetest"
	"membridge/engine/system/wsl"
)

// saveIn writes a session of two turns, the first of which edits some files. It returns the transcript's path.
func saveIn(w *World, session, dir string, files ...string) string {
	var text strings.Builder
	add := func(role, rest string) {
		fmt.Fprintf(&text, `{"type":%[1]q,"uuid":"%[2]s-%[3]d","sessionId":%[2]q,"cwd":%[4]s,"message":{"role":%[1]q,%[5]s}}`+"\n",
			role, session, text.Len(), Must(json.Marshal(dir)), rest)
	}
	add("user", `"content":"Round the totals"`)
	for i, file := range files {
		add("assistant", fmt.Sprintf(`"content":[{"type":"tool_use","id":"c%d","name":"Edit","input":{"file_path":%q}}]`, i, file))
		add("user", fmt.Sprintf(`"content":[{"type":"tool_result","tool_use_id":"c%d","content":"ok"}]`, i))
	}
	add("assistant", `"stop_reason":"end_turn","content":[{"type":"text","text":"Rounded."}]`)
	add("user", `"content":"Add gift cards"`)
	path := filepath.Join(w.Home, ".claude", "projects", "p", session+".jsonl")
	WriteFile(path, text.String())
	return path
}

func onWindows(share, path string) string { return share + strings.ReplaceAll(path, "/", `\`) }

func TestAFolderSpelledForWindowsJoinsItsProject(t *testing.T) {
	w := NewWorld(t)
	t.Setenv(wsl.DistroVariable, "Ubuntu")
	shop := onWindows(`\\wsl.localhost\Ubuntu`, w.Shop)
	saveIn(w, "s1", shop, shop+`\src\cart.ts`, `src\tax.ts`, onWindows(`\\wsl$\Ubuntu`, w.Shop)+`\a.ts`, onWindows(`\\wsl$\Debian`, w.Shop)+`\b.ts`)
	report := Must(run(t, w))
	Equal(t, len(report.Problems), 0)
	entries, _, err := w.DB.Feed(store.Filter{Project: w.ShopID}, "", -1)
	Check(err)
	Equal(t, len(entries), 2)
	Equal(t, entries[1].Files, []string{"a.ts", "src/cart.ts", "src/tax.ts"})
	found, _, err := projects.Find(t.Context(), w.Env, shop)
	Check(err)
	Equal(t, found.ID, w.ShopID)
}

func TestAnExclusionHoldsHoweverItsFolderIsSpelled(t *testing.T) {
	w := NewWorld(t)
	t.Setenv(wsl.DistroVariable, "Ubuntu")
	w.Set("exclude", []string{w.Shop})
	saveIn(w, "s1", onWindows(`\\wsl$\Ubuntu`, w.Shop))
	Equal(t, len(Must(run(t, w)).Problems), 0)
	Equal(t, w.Asks(), "")
}

func TestSessionsThatCannotBePlacedAreReportedUntilTheyCan(t *testing.T) {
	w := NewWorld(t)
	t.Setenv(wsl.DistroVariable, "Ubuntu")
	debian := onWindows(`\\wsl.localhost\Debian`, w.Shop)
	saveIn(w, "s1", debian)
	relative := saveIn(w, "s2", "")
	report := Must(run(t, w))
	Equal(t, w.Asks(), "")
	Equal(t, len(report.Problems), 1)
	Holds(t, report.Problems[0].Message, "2 sessions of Claude Code")
	Holds(t, report.Problems[0].Message, debian)
	Equal(t, len(Must(run(t, w)).Problems), 0)
	Equal(t, Must(w.DB.Problems()), report.Problems)

	t.Setenv(wsl.DistroVariable, "Debian")
	Equal(t, Must(run(t, w)).NewEntries, 2)
	Holds(t, Must(w.DB.Problems())[0].Message, "1 session of Claude Code")

	Check(os.Remove(relative))
	Must(run(t, w))
	Equal(t, len(Must(w.DB.Problems())), 0)
}

func TestASessionThatIsStoredIsNotReportedAsMissing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	saveIn(w, "s1", w.Shop)
	Must(run(t, w))
	path := filepath.Join(w.Home, ".claude", "projects", "p", "s1.jsonl")
	WriteFile(path, strings.ReplaceAll(ReadFile(path), w.Shop, strings.Repeat("x", len(w.Shop)))+"\n")
	Equal(t, len(Must(run(t, w)).Problems), 0)
	Equal(t, w.Asks(), "Add gift cards | Round the totals")
}
