// Package service holds the packages that run the rest of the engine in order.
//
//   - pipeline lists the steps of a sync, a change, an erasure and a restore.
//   - hooks answers an agent's hook, and daemon watches transcripts. Both read through pipeline.
//   - setup connects the agents, and updates and uninstalls MemBridge.
//   - demo generates transcripts and repositories.
//
// A pass is one run through a list of steps, under the ingest lock, which admits one process at a time.
// A full pass looks at every transcript and project, and a narrow one only at those that changed.
// A catch-up is a pass that a hook makes within a time limit. A sync is a full pass, and the further passes
// that a slow git calls for. To publish is to rewrite the files that are made from the store.
//
// An erasure deletes from the store and from the copies of it that MemBridge keeps. A listener is a session whose
// hooks have called, and the store records what each was told, so that nothing is said twice.
package service
