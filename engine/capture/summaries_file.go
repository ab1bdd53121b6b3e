package capture

import (
	"context"
	"path/filepath"
	"strings"

	"membridge/engine/agents/transcript"
	"membridge/engine/agents/transcript/summary"
	"membridge/engine/store"
	"membridge/engine/store/projectdir"
	"membridge/engine/store/state"
	"membridge/engine/system/git"
)

// summariesFile is where releases up to 0.2.0 kept summaries, inside .membridge.
const summariesFile = "summaries.jsonl"

// TakeSummariesFile moves a checkout's file of summaries into the store.
// One that git tracks may have come with a clone, so it is neither read nor removed.
func TakeSummariesFile(ctx context.Context, db *store.Store, r *state.Rules, checkout string) error {
	file, exists := transcript.Stat(filepath.Join(checkout, ".membridge", summariesFile))
	if !exists {
		return nil
	}
	tracked, err := git.Tracks(ctx, checkout, ".membridge/"+summariesFile)
	if err != nil {
		return nil // the next sync asks git again
	}
	if tracked {
		return nil
	}
	data, err := projectdir.ReadOwn(checkout, summariesFile)
	if err != nil {
		return nil // a link, or the like, is not our file
	}
	err = db.WriteUnannounced(func(tx *store.Tx) error {
		for line := range strings.Lines(string(data)) {
			c, ok := summary.ParseStored(line)
			if !ok {
				continue
			}
			waiting := store.WaitingSummary{ID: summaryID(c), Checkout: checkout, Checkpoint: notAfter(c, file.ModTime.Add(state.FileClockLag))}
			if err := tx.PutWaitingSummary(r.Redactor, waiting); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return projectdir.DeleteOwn(checkout, summariesFile)
}
