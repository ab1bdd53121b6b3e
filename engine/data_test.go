package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/deliver/publish"
	"membridge/engine/memory"
	"membridge/engine/service/pipeline"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func folderText(dir string) string {
	var all strings.Builder
	for _, path := range Must(filepath.Glob(filepath.Join(dir, "*"))) {
		data, _ := os.ReadFile(path)
		all.Write(data)
	}
	return all.String()
}

func TestSharedFolderGoesBothWays(t *testing.T) {
	t.Parallel()
	dir, laptop, desk := t.TempDir(), newWorld(t), newWorld(t)
	settle := func() {
		for _, w := range []*world{laptop, desk, laptop} {
			w.Import()
		}
	}
	edit := func(w *world, id, text string) {
		Must(w.Notes().Update(t.Context(), id, memory.NoteChange{Text: &text}))
	}
	note := laptop.Remember(memory.Fact, "Invoices are numbered per country")
	Must(
		laptop.Notes().
			Add(t.Context(), memory.NoteInput{Global: true, Text: "The merger closes in spring", Visibility: memory.Confidential}),
	)
	Must(laptop.SetFolder(t.Context(), dir))
	Must(desk.SetFolder(t.Context(), dir))
	Same(t, desk.NoteTexts(), "Invoices are numbered per country")
	InOrder(t, folderText(dir), "Invoices are numbered")
	Lacks(t, folderText(dir), "merger")

	edit(desk, note.ID, "Invoices are numbered per legal entity")
	settle()
	InOrder(t, laptop.NoteTexts(), "legal entity")

	edit(laptop, note.ID, "Invoices are numbered per year")
	edit(desk, note.ID, "Invoices are numbered per customer")
	settle()
	InOrder(t, laptop.ReviewTexts()+desk.ReviewTexts(), "conflict: Invoices")
	InOrder(t, laptop.NoteTexts()+laptop.ReviewTexts()+desk.ReviewTexts(), "per year")
	InOrder(t, desk.NoteTexts()+laptop.ReviewTexts()+desk.ReviewTexts(), "per customer")

	gone := laptop.Remember(memory.Fact, "Gift cards never lapse")
	settle()
	path := Must(filepath.Glob(filepath.Join(dir, "*"+gone.ID+"*")))[0]
	whole := ReadFile(path)
	for _, damaged := range []string{whole[:len(whole)/2], strings.Replace(whole, "Gift cards never lapse", "", 1)} {
		WriteFile(path, damaged)
		Same(t, desk.Import().Problems[0].Code, "shared_folder")
		InOrder(t, desk.NoteTexts(), "Gift cards")
	}
	WriteFile(path, whole)
	Check(desk.Forget(t.Context(), gone.ID))
	settle()
	laptop.ExpectNowhere("Gift cards")
	Lacks(t, folderText(dir), "Gift cards")
}

func TestEncryptionCoversTheFolderAndKeepsLogsOutOfProjects(t *testing.T) {
	dir, other, w := t.TempDir(), newWorld(t), newWorld(t)
	w.Set("inject", "files")
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Add coupons", "Coupons work.")))
	w.Remember(memory.Fact, "Invoices are numbered per country")
	Must(w.SetFolder(t.Context(), dir))
	Check(w.SetEncryption(t.Context(), true, "a long passphrase"))
	Lacks(t, folderText(dir), "Invoices")
	Same(t, ReadFile(w.Shop, ".membridge", "memory.md"), "")
	InOrder(t, Must(publish.MemoryLog(t.Context(), w.Env, w.Shop)), "Coupons work")

	t.Setenv("MEMBRIDGE_KEY", "not the passphrase")
	Refused(t, Second(other.SetFolder(t.Context(), dir)), "passphrase")
	t.Setenv("MEMBRIDGE_KEY", "a long passphrase")
	Must(other.SetFolder(t.Context(), dir))
	Same(t, other.NoteTexts(), "Invoices are numbered per country")
}

func TestRestoreKeepsWhatWasForgottenGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Add coupons", "Coupons work."), Exchange("Price the zeppelin", "Priced.")))
	w.Remember(memory.Fact, "Invoices are numbered per country")
	var backup bytes.Buffer
	Check(pipeline.Backup(t.Context(), w.Env, &backup))
	Check(w.Forget(t.Context(), w.Entries()[0].ID))
	w.Remember(memory.Fact, "Gift cards never lapse")

	Refused(t, pipeline.Restore(t.Context(), w.Env, bytes.NewReader(backup.Bytes()[:backup.Len()-9]), pipeline.RestoreOptions{Passphrase: ""}), "Nothing was changed")
	InOrder(t, w.NoteTexts(), "Gift cards")
	Check(pipeline.Restore(t.Context(), w.Env, &backup, pipeline.RestoreOptions{Passphrase: ""}))
	Same(t, []string{w.Asks(), w.NoteTexts()}, []string{"Add coupons", "Invoices are numbered per country"})
	w.ExpectNowhere("zeppelin")
}
