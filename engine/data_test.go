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
	"membridge/internal/testhome"
)

// use makes this world's home the current one, in a test that has several.
func (w *world) use() *world {
	testhome.Set(w.t, w.home)
	return w
}

func folderText(dir string) string {
	var all strings.Builder
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*"))) {
		data, _ := os.ReadFile(path)
		all.Write(data)
	}
	return all.String()
}

func TestSharedFolderGoesBothWays(t *testing.T) {
	dir, laptop, desk := t.TempDir(), newWorld(t), newWorld(t)
	settle := func() {
		for _, w := range []*world{laptop, desk, laptop} {
			w.use().sync()
		}
	}
	edit := func(w *world, id, text string) {
		must(w.use().Notes().Update(t.Context(), id, memory.NoteChange{Text: &text}))
	}
	note := laptop.use().note(memory.Fact, "Invoices are numbered per country")
	must(
		laptop.Notes().
			Add(t.Context(), memory.NoteInput{Global: true, Text: "The merger closes in spring", Visibility: memory.Confidential}),
	)
	must(laptop.SetFolder(t.Context(), dir))
	must(desk.use().SetFolder(t.Context(), dir))
	equal(t, desk.notes(), "Invoices are numbered per country")
	inOrder(t, folderText(dir), "Invoices are numbered")
	lacks(t, folderText(dir), "merger")

	edit(desk, note.ID, "Invoices are numbered per legal entity")
	settle()
	inOrder(t, laptop.notes(), "legal entity")

	edit(laptop, note.ID, "Invoices are numbered per year")
	edit(desk, note.ID, "Invoices are numbered per customer")
	settle()
	inOrder(t, laptop.review()+desk.review(), "conflict: Invoices")
	inOrder(t, laptop.notes()+laptop.review()+desk.review(), "per year")
	inOrder(t, desk.notes()+laptop.review()+desk.review(), "per customer")

	gone := laptop.use().note(memory.Fact, "Gift cards never lapse")
	settle()
	path := must(filepath.Glob(filepath.Join(dir, "*"+gone.ID+"*")))[0]
	whole := desk.read(path)
	for _, damaged := range []string{whole[:len(whole)/2], strings.Replace(whole, "Gift cards never lapse", "", 1)} {
		desk.write(path, damaged)
		equal(t, desk.use().sync().Problems[0].Code, "shared_folder")
		inOrder(t, desk.notes(), "Gift cards")
	}
	desk.write(path, whole)
	check(desk.Forget(t.Context(), gone.ID))
	settle()
	laptop.expectNowhere("Gift cards")
	lacks(t, folderText(dir), "Gift cards")
}

func TestEncryptionCoversTheFolderAndKeepsLogsOutOfProjects(t *testing.T) {
	dir, other, w := t.TempDir(), newWorld(t), newWorld(t)
	w.set("inject", "files")
	w.sync(w.session(claude, "s1", time.Hour, turn("Add coupons", "Coupons work.")))
	w.note(memory.Fact, "Invoices are numbered per country")
	must(w.SetFolder(t.Context(), dir))
	check(w.SetEncryption(t.Context(), true, "a long passphrase"))
	lacks(t, folderText(dir), "Invoices")
	equal(t, w.read(w.shop, ".membridge", "memory.md"), "")
	inOrder(t, must(publish.MemoryLog(t.Context(), w.Env, w.shop)), "Coupons work")

	t.Setenv("MEMBRIDGE_KEY", "not the passphrase")
	refused(t, second(other.use().SetFolder(t.Context(), dir)), "passphrase")
	t.Setenv("MEMBRIDGE_KEY", "a long passphrase")
	must(other.SetFolder(t.Context(), dir))
	equal(t, other.notes(), "Invoices are numbered per country")
}

func TestRestoreKeepsWhatWasForgottenGone(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "s1", time.Hour, turn("Add coupons", "Coupons work."), turn("Price the zeppelin", "Priced.")))
	w.note(memory.Fact, "Invoices are numbered per country")
	var backup bytes.Buffer
	check(pipeline.Backup(t.Context(), w.Env, &backup))
	check(w.Forget(t.Context(), w.feed()[0].ID))
	w.note(memory.Fact, "Gift cards never lapse")

	refused(t, pipeline.Restore(t.Context(), w.Env, bytes.NewReader(backup.Bytes()[:backup.Len()-9]), pipeline.RestoreOptions{Passphrase: ""}), "Nothing was changed")
	inOrder(t, w.notes(), "Gift cards")
	check(pipeline.Restore(t.Context(), w.Env, &backup, pipeline.RestoreOptions{Passphrase: ""}))
	equal(t, []string{w.asks(), w.notes()}, []string{"Add coupons", "Invoices are numbered per country"})
	w.expectNowhere("zeppelin")
}
