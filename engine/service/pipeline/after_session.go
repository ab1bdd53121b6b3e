package pipeline

import (
	"context"
	"time"

	"membridge/engine/agents/transcript"
	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/store/state"
)

const (
	// answerPatience is how long after its Stop hook a tool may take to write the answer down.
	answerPatience = 5 * time.Second
	transcriptPoll = 100 * time.Millisecond
)

// awaitAnswer reads a stopped session's transcript as it grows, until its last turn ends or patience does.
// It holds the ingest lock only while it reads.
func awaitAnswer(ctx context.Context, runner *Runner, request Request, report *publish.Report) error {
	var path string
	var read transcript.File
	for deadline := time.Now().Add(answerPatience); time.Now().Before(deadline); {
		last, found, err := state.LastEntry(runner.env.Store(ctx), request.AfterSession)
		if err != nil {
			return err
		}
		if !found || last.State != memory.Working {
			return nil
		}
		if path == "" {
			path, err = runner.env.Store(ctx).TranscriptOf(last)
		}
		if path == "" {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(transcriptPoll):
		}
		file, _ := transcript.Stat(path)
		if file == read {
			continue
		}
		read = file
		more, err := runner.SyncChanged(ctx, request, []string{path}, 0)
		state.AddToReport(&report.SyncReport, more.SyncReport)
		if err != nil {
			return err
		}
	}
	return nil
}
