package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"membridge/engine/memory"
)

// History is a repository's sessions and code, laid out under a scratch home, with the truth to score against.
type History struct {
	Home `json:"-"`
	// Source is the commit of the transcripts branch that was laid out.
	Source  string
	Shifted bool
	// Clone is the code's folder.
	Clone    string
	Sessions []Session
	// Commits are those, on any branch, whose trailer names one of Sessions.
	Commits []Commit

	entries []memory.Entry
}

// Session is one transcript.
type Session struct {
	ID, Tool, Path string
}

// Commit is a commit with the sessions that its trailers name.
type Commit struct {
	Hash, Subject string
	Sessions      []string
	// Landed is set if the default branch holds it.
	Landed bool
}

// openHistory lays source out in home, unless an earlier run did. A shifted layout ages, so it is always made anew.
func openHistory(source string, home Home, shift bool) (*History, error) {
	tip, err := transcriptsTip(source)
	if err != nil {
		return nil, err
	}
	record := filepath.Join(home.Dir, ownMark)
	kept := &History{Home: home}
	data, _ := os.ReadFile(record)
	// A run that was killed may have left the clone without its history.
	_, err = os.Stat(filepath.Join(home.Dir, asideFolder))
	intact := err != nil
	if intact && json.Unmarshal(data, kept) == nil && kept.Source == tip && !kept.Shifted && !shift &&
		strings.HasPrefix(kept.Clone, home.Dir) {
		return kept, nil
	}
	history := &History{Home: home, Source: tip, Shifted: shift, Clone: filepath.Join(home.Dir, "code", "project")}
	if err := history.layOut(source); err != nil {
		return nil, err
	}
	if data, err = json.Marshal(history); err != nil {
		return nil, err
	}
	return history, writeFile(record, data)
}

// Entries returns all that the product stored.
func (h *History) Entries() ([]memory.Entry, error) {
	if h.entries != nil {
		return h.entries, nil
	}
	var feed memory.Feed
	err := h.Run(&feed, "feed", "--all")
	h.entries = feed.Entries
	return h.entries, err
}

// Tasks returns all that the product derived.
func (h *History) Tasks() ([]memory.Task, error) {
	var list memory.Tasks
	err := h.Run(&list, "tasks", "--all")
	return list.Tasks, err
}

// Summaries returns every session, with its title and commits.
func (h *History) Summaries() ([]memory.SessionSummary, error) {
	var list memory.Sessions
	err := h.Run(&list, "sessions", "--all")
	return list.Sessions, err
}

// readCommits fills in Commits, given the sessions of each checkpoint.
func (h *History) readCommits(checkpoints map[string][]string) error {
	landed, err := git(h.Clone, "rev-list", "HEAD")
	if err != nil {
		return err
	}
	log, err := git(h.Clone, "log", "--all", "-z", "--format=%H%n%s%n%b")
	if err != nil {
		return err
	}
	for record := range strings.SplitSeq(log, "\x00") {
		lines := strings.Split(record, "\n")
		var sessions []string
		// A squashed commit has its parts' trailers in the middle of its message.
		for _, line := range lines {
			if id, ok := strings.CutPrefix(strings.TrimSpace(line), "Entire-Checkpoint:"); ok {
				sessions = append(sessions, checkpoints[strings.TrimSpace(id)]...)
			}
		}
		if len(sessions) == 0 {
			continue
		}
		slices.Sort(sessions)
		h.Commits = append(h.Commits, Commit{
			Hash: lines[0], Subject: lines[1], Sessions: slices.Compact(sessions),
			Landed: strings.Contains(landed, lines[0]),
		})
	}
	return nil
}
