package state

import (
	"slices"

	"membridge/engine/memory"
)

// NewReport starts a report whose lists are empty, not null.
func NewReport() memory.SyncReport {
	return memory.SyncReport{Files: []memory.FileChange{}, Problems: []memory.Problem{}}
}

// AddToReport adds one step's report to another. A file is named once, however often a long import rewrote it.
func AddToReport(report *memory.SyncReport, step memory.SyncReport) {
	report.Transcripts += step.Transcripts
	report.NewEntries += step.NewEntries
	report.Skipped += step.Skipped
	report.Sent += step.Sent
	report.Received += step.Received
	for _, change := range step.Files {
		if !slices.ContainsFunc(report.Files, func(c memory.FileChange) bool { return c.Path == change.Path }) {
			report.Files = append(report.Files, change)
		}
	}
	for _, problem := range step.Problems {
		if !slices.Contains(report.Problems, problem) {
			report.Problems = append(report.Problems, problem)
		}
	}
}
