// Package capture owns the way into the store for transcripts, summaries, chat exports and work logged by hand.
//
// A turn is one ask with all that the agent did about it, as a tool's adapter reads it. It is redacted here, admitted to a
// project, and stored as an entry. A source is a transcript with the position up to which it has been read.
//
// An entry and the position that produced it commit together, so a process may be killed at any moment. The position is the
// start of the last turn, which is read again as it grows. An entry's id hashes the tool with the ask's own id, or with the
// session and the ask's number. Asks therefore keep the numbers that the first release gave them. An ask that a fork copied
// belongs to the session that made it, and a forgotten id is never stored again.
package capture
