//go:build e2e

package agents

import (
	"testing"

	"membridge/e2e/rig"
)

// What a tool reads without MemBridge, it must read with it, though it was not installed at the last sync.
func TestTheUsersInstructionsReachEveryToolsFirstRun(t *testing.T) {
	for file, readers := range map[string][]rig.Agent{
		"CLAUDE.md": {rig.Claude, rig.Opencode, rig.Copilot},
		"AGENTS.md": {rig.Claude, rig.Codex, rig.Opencode, rig.Copilot},
		"GEMINI.md": {rig.Gemini, rig.Copilot},
	} {
		for _, agent := range readers {
			t.Run(file+"/"+string(agent), func(t *testing.T) {
				t.Parallel()
				w := rig.New(t, map[string]string{file: sharedRules})
				w.Append("earlier", w.Turn("earlier", "Add logout", claudeDid))
				w.Membridge("sync")
				wantSome(t, "the brief", w.Read(".git/membridge/brief.md"), claudeDid)
				w.Install(agent)
				wantCount(t, "the first request", w.Ask(agent, "What is left?", rig.Say("Nothing.")).Last(), sharedRules, 1)
			})
		}
	}
}

func TestCodexGetsTheBriefBesideACommittedClaudeFile(t *testing.T) {
	t.Parallel()
	w := rig.New(t, map[string]string{"CLAUDE.md": claudeRules})
	w.Ask(rig.Codex, "Add login", rig.Codex.Create("login.js", "login"), rig.Say(codexDid))
	w.Membridge("sync")
	wantCount(t, "Codex's request", w.Ask(rig.Codex, "What is left?", followPointer(rig.Codex), rig.Say("Nothing.")).Last(), codexDid, 1)
}
