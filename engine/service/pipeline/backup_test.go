package pipeline_test

import (
	"bytes"
	"strings"
	"testing"

	"membridge/engine/service/pipeline"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

func TestNoBackupIsWrittenWhenEncryptionIsUnknown(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	Check(pipeline.SetEncryption(t.Context(), w.Env, true, "correct horse"))
	w.BreakMeta(state.EncryptionKey)
	var out bytes.Buffer
	Fails(t, pipeline.Backup(t.Context(), w.Env, &out), "malformed")
	Equal(t, out.Len(), 0)
}

func TestNoBackupIsWrittenWithoutItsPassphrase(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	Check(w.DB.PutMeta(state.EncryptionKey, "on"))
	var out bytes.Buffer
	Fails(t, pipeline.Backup(t.Context(), w.Env, &out), "passphrase")
	Equal(t, out.Len(), 0)
}

func TestRestoreKeepsWhatWasForgottenOut(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put(w.Turn("s1", "Kept"))
	regretted := w.Put(w.Turn("s2", "Regretted"))
	var backup bytes.Buffer
	Check(pipeline.Backup(t.Context(), w.Env, &backup))
	Check(pipeline.Forget(t.Context(), w.Env, regretted))
	w.Put(w.Turn("s3", "Later"))
	Fails(t, pipeline.Restore(t.Context(), w.Env, strings.NewReader("no backup"), pipeline.RestoreOptions{}), "Nothing was changed")
	Equal(t, w.Asks(), "Later | Kept")
	Check(pipeline.Restore(t.Context(), w.Env, &backup, pipeline.RestoreOptions{}))
	Equal(t, w.Asks(), "Kept")
}
