package projects_test

import (
	"os"
	"path/filepath"
	"testing"

	"membridge/engine/store"
	"membridge/engine/store/projects"
	. "membridge/engine/store/storetest"
)

func TestRegisterGoesByWhatWasSeenBeforeItsTransaction(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	shop := Must(w.DB.Project(w.ShopID))
	shop.Remote = "example.com/shop"
	Check(w.DB.Write(func(tx *store.Tx) error { return tx.PutProject(shop) }))
	moved := filepath.Join(w.Home, "code", "store")
	Check(os.Rename(w.Shop, moved))
	folder := projects.Inspect(w.Home, moved)
	folder.Remote = shop.Remote
	Check(folder.LookAround(w.Home, w.DB.Queries, new(projects.Disk)))

	// A second look would find the old folder, and take this one for another clone.
	Check(os.Mkdir(w.Shop, 0o700))
	Check(w.DB.Write(func(tx *store.Tx) error {
		Equal(t, Must(projects.RegisterFolder(w.Home, tx, &folder)), w.ShopID)
		return nil
	}))
}
