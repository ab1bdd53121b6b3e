//go:build e2e

package agents

import (
	"strings"
	"testing"

	"membridge/e2e/rig"
)

func TestCodexSavesASummaryAndSearchesInItsSandbox(t *testing.T) {
	// The sandbox may write under /tmp, where a home folder would hide that ours is read-only to it.
	t.Setenv("TMPDIR", "/var/tmp")
	t.Setenv("GOTMPDIR", "/var/tmp")
	w := rig.New(t, nil)
	w.Membridge("log", "--intent", "Migrate the pangolin tables", "--summary", "They are in the new schema.")
	cli := "'" + rig.Source("build/bin/membridge") + "'"
	run := w.Ask(rig.Codex, "Add logout",
		rig.Codex.Shell(cli+" search pangolin"),
		rig.Codex.Shell(cli+" summary add <<'EOF'\ngoal: Let people sign out\ndid: Users can't stay signed in by accident.\nEOF"),
		rig.Say("Done."))
	wantSome(t, "the request", run.Last(), "Migrate the pangolin tables", "Accepted. The state folder is read-only")

	w.Membridge("sync")
	if feed := w.Feed(); feed[0].DidSource != "distilled" || feed[0].Did != "Users can't stay signed in by accident." {
		t.Errorf("the feed is %+v", feed)
	}
	if strings.Contains(w.Git("status", "--porcelain", "--ignored", "-uall"), "summaries") {
		t.Error("the working tree holds summaries")
	}
}
