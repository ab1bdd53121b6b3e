package projects_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	. "membridge/engine/store/storetest"
)

func TestWorkInADeniedFolderWaitsForConsent(t *testing.T) {
	w := NewWorld(t)
	diary := filepath.Join(w.Home, "Documents", "diary")
	WriteFile(filepath.Join(diary, "README.md"), "")
	const ask = `{"type":"user","uuid":"%s","sessionId":"%[1]s","cwd":%q,"timestamp":"2026-01-01T10:00:00Z",` +
		`"message":{"role":"user","content":"Tidy the %[1]s"}}` + "\n"
	for name, dir := range map[string]string{"diary": diary, "shop": w.Shop} {
		WriteFile(filepath.Join(w.Home, ".claude", "projects", "p", name+".jsonl"), fmt.Sprintf(ask, name, dir))
	}
	sync := func() string {
		Must(pipeline.Sync(t.Context(), w.Env, pipeline.Request{}))
		return fmt.Sprint(Must(w.DB.Problems()))
	}
	allow := projects.Deny()
	defer allow()
	Holds(t, sync(), "does not let MemBridge into Documents")
	Equal(t, w.Asks(), "Tidy the shop")
	allow()
	Lacks(t, sync(), "folder_denied")
	Holds(t, w.Asks(), "Tidy the diary")
}

func TestADenialIsOneProblem(t *testing.T) {
	w := NewWorld(t)
	problems := []memory.Problem{
		{Code: "project_missing", Path: filepath.Join(w.Home, "Desktop", "a")},
		{Code: "inject_git", Path: filepath.Join(w.Home, "Desktop", "b")},
		{Code: "git_slow", Path: w.Shop},
	}
	Equal(t, projects.ExplainDenials(w.Home, problems), problems)
	defer projects.Deny()()
	explained := projects.ExplainDenials(w.Home, problems)
	Equal(t, explained[1:], problems[2:])
	Holds(t, explained[0].Fix, "Files and Folders")
}
