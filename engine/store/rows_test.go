package store

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// rewrites reads each stored document of a kind, passes it through its domain type, and expects the same bytes back.
// The first line of each file sets every field. The files are users' data: add lines, and change none.
func rewrites[Row any](t *testing.T, kind string, through func(Row) Row) {
	t.Helper()
	data, err := os.ReadFile("testdata/rows/" + kind + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for _, stored := range strings.Fields(string(data)) {
		var row Row
		if err := json.Unmarshal([]byte(stored), &row); err != nil {
			t.Fatalf("a stored %s: %v", kind, err)
		}
		if written := toJSON(through(row)); written != stored {
			t.Errorf("a %s is written as\n%s\nand was stored as\n%s", kind, written, stored)
		}
	}
}

func TestStoredDocumentsKeepTheirBytes(t *testing.T) {
	t.Parallel()
	rewrites(t, "note", func(r noteRow) noteRow { return newNoteRow(Note{Note: r.note(), NoteState: r.NoteState}) })
	rewrites(t, "task", func(r taskRow) taskRow { return newTaskRow(r.task()) })
	rewrites(t, "conversation", func(r conversationRow) conversationRow { return newConversationRow(r.conversation()) })
	rewrites(t, "checkpoint", func(r checkpointRow) checkpointRow { return newCheckpointRow(r.checkpoint()) })
	rewrites(t, "roadmap", func(r roadmapRow) roadmapRow { return newRoadmapRow(r.roadmap()) })
	rewrites(t, "problem", func(r problemRow) problemRow { return newProblemRow(r.problem()) })
	rewrites(t, "git", func(r EntryGit) EntryGit { return r })
}
