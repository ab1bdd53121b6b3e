// Package text groups the packages that work on text, and know nothing of the store or of any one agent.
//
//   - plain makes someone else's text safe and short enough to show.
//   - redact replaces secrets with markers, and finds personal data.
//   - lang reads prose: words, sentences, asks, answers and notes.
//   - shell reads command lines and their output.
//   - search turns text into queries of the index, and matches into snippets.
//   - sketch samples a file's lines, to tell later whether it was rewritten.
//
// An ask is what the user typed to begin a turn, and an outcome is the few sentences kept of the answer.
// A claim is a note reduced to what can be compared. A step is one program's run within a command line.
// A check is a command that tests, builds, lints or type-checks, and a fingerprint is an error line without
// what varies between two sightings of it.
package text
