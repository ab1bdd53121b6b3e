package engine

import (
	"context"

	"membridge/engine/memory"
	"membridge/engine/notes/mirror"
	"membridge/engine/service/pipeline"
)

// SetEncryption encrypts the shared folder and new backups, and keeps the memory log and handoffs out of
// project folders; or it stops doing so. A passphrase given here goes into the keychain. With none, $MEMBRIDGE_KEY is used.
func (e *Engine) SetEncryption(ctx context.Context, on bool, passphrase string) error {
	return e.change(ctx, func() error {
		return pipeline.SetEncryption(ctx, e.Env, on, passphrase)
	})
}

// SetFolder mirrors notes through a folder, from now on at every sync. Calling it confirms the private notes
// that mirror.Preview lists. An empty path stops the mirroring, and leaves the folder as it is.
func (e *Engine) SetFolder(ctx context.Context, path string) (memory.SyncReport, error) {
	env := e.Env
	return pipeline.Change(ctx, env, func() error { return mirror.SetFolder(ctx, env, path) })
}

// Recover rebuilds a database that Salvage found damaged: from its readable rows, the snapshot and the transcripts.
func (e *Engine) Recover(ctx context.Context) (pipeline.Recovery, error) {
	return pipeline.Recover(ctx, e.Env, func() error {
		_, err := e.Sync(ctx, pipeline.Request{})
		return err
	})
}
