// Package lang reads what people and agents write, with no model. It knows only English, but for a few words.
//
// It has the tokeniser (words.go), the sentence splitter (sentences.go) and the word lists (english.go, phrases.go and
// vocabulary.go). With them it judges whether an ask states any work, cuts an answer down to its outcome, words
// titles, and tells whether a note is noise, or repeats or contradicts another.
package lang
