package engine

import (
	"context"
	"io"

	"membridge/engine/memory"
	"membridge/engine/notes/mirror"
	"membridge/engine/service/pipeline"
)

// Data groups the ways to keep copies of the user's data: backups, a shared folder, and their encryption.
type Data struct{ engine *Engine }

// Data returns the group.
func (e *Engine) Data() Data { return Data{e} }

// Status says which shared folder is in use, and whether copies are encrypted.
func (d Data) Status(ctx context.Context) (memory.DataStatus, error) {
	return pipeline.DataStatus(ctx, d.engine.env)
}

// SetEncryption encrypts the shared folder and new backups, and keeps the memory log and handoffs out of
// project folders; or it stops doing so. A passphrase given here goes into the keychain. With none, $MEMBRIDGE_KEY is used.
func (d Data) SetEncryption(ctx context.Context, on bool, passphrase string) error {
	return d.engine.change(ctx, func() error {
		return pipeline.SetEncryption(ctx, d.engine.env, on, passphrase)
	})
}

// Backup writes the database and the settings to one archive, encrypted if encryption is on. Keychain secrets are not in it.
func (d Data) Backup(ctx context.Context, out io.Writer) error {
	return pipeline.Backup(ctx, d.engine.env, out)
}

// Restore is RestoreWith, given only a passphrase.
func (d Data) Restore(ctx context.Context, in io.Reader, passphrase string) error {
	return d.RestoreWith(ctx, in, RestoreOptions{Passphrase: passphrase})
}

// PreviewFolder lists the notes that a shared folder would be given, and those held back for their personal data.
func (d Data) PreviewFolder(ctx context.Context) ([]memory.Outgoing, error) {
	return mirror.Preview(ctx, d.engine.env)
}

// SetFolder mirrors notes through a folder, from now on at every sync. Calling it confirms the private notes
// that PreviewFolder lists. An empty path stops the mirroring, and leaves the folder as it is.
func (d Data) SetFolder(ctx context.Context, path string) (memory.SyncReport, error) {
	env := d.engine.env
	return pipeline.Change(ctx, env, func() error { return mirror.SetFolder(ctx, env, path) })
}

// BackupTo is Backup into a file. It replaces only an earlier backup.
func (d Data) BackupTo(ctx context.Context, path string) error {
	return pipeline.BackupTo(ctx, d.engine.env, path)
}

// RestoreOptions adjust a restore.
type RestoreOptions struct {
	// Passphrase defaults to this machine's.
	Passphrase string
	// BringBack keeps what the backup holds even if it has been forgotten or deleted since.
	BringBack bool
}

// RestoreWith replaces the store and the settings with a backup's, or with a nil reader, the store with the daily snapshot.
// Pauses, patterns, exclusions and encryption that are newer stay, and so does what has been forgotten.
// The store as it was is kept in the state folder, where later erasures reach it.
func (d Data) RestoreWith(ctx context.Context, in io.Reader, options RestoreOptions) error {
	return pipeline.Restore(ctx, d.engine.env, in, pipeline.RestoreOptions(options))
}

// Recovery says what a damaged database lost.
type Recovery struct {
	// These count what neither it, the snapshot nor a transcript could give back.
	LostEntries, LostNotes, LostSummaries int
	// Uncounted is set when more may be lost, since too little could be read to tell.
	Uncounted bool
	// Torn lists the tables that could not be read whole.
	Torn []string
}

// Recover rebuilds a database that Salvage found damaged: from its readable rows, the snapshot and the transcripts.
func (d Data) Recover(ctx context.Context) (Recovery, error) {
	recovery, err := pipeline.Recover(ctx, d.engine.env, func() error {
		_, err := d.engine.Sync(ctx, SyncOptions{})
		return err
	})
	return Recovery(recovery), err
}
