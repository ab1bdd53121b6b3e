// Package recall answers questions from the store: the feed, sessions, tasks, search, why, how and fix. recall/brief writes the brief.
//
// The brief is a project's tasks and notes as text for an agent, within a budget of tokens at four bytes each. A reader is the
// agent that it is for, and where that agent stands. A fix is what was done between a check failing and passing. Only
// recall/models calls a model.
//
// Search uses SQLite's FTS5, with indexes of what was said and done, of the user's own words and of what work is called. A
// question's content words are OR-ed. Turns that hold all its words in order go first; the rest go by their session's BM25, plus
// weighted shares of their own in each index. Months, years and the parts of a camelCase name are indexed as words. With no
// match, words are tried as beginnings, then as close spellings.
package recall
