// Package memory holds the types that every other package shares. It does no I/O. Its JSON tags are the API's, and the
// frontend's types are generated from them.
//
// A session is one conversation in one tool. An entry is one ask with its outcome, and a turn is an entry with its side of the
// conversation. Steering is what else the user said during a turn. A checkpoint is a summary that the agent wrote.
//
// A task groups the entries of one piece of work; a roadmap's task is only planned. A note is something that stays true.
// A project is a repository or a folder, and a checkout is one of its working trees.
package memory
