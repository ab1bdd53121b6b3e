// Package notes owns what stays true: rules, decisions, dead ends, gotchas, facts and open questions.
//
// A Book is the notes as one caller, the user or an agent, may read and change them. The Gate is the one way in, whoever
// offers a note. It merges a repeat, and holds a contradiction for review.
//
// A note is in force while it is active and has not expired. It is pending while it waits for the user, and confirmed once
// the user has vouched for its words. It is affirmed whenever it is said, repeated or confirmed, and goes stale when its
// files are deleted or rewritten, or after six months. A lesson is a note that a model took from the history,
// with quotations as its evidence.
//
// Beneath it, bundle reads and writes files of notes, and mirror exchanges notes through a shared folder.
package notes
