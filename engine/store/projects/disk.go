package projects

import (
	"sync"

	"membridge/engine/store"
	"membridge/engine/system/paths"
)

// Disk remembers which folders exist, so that a transaction need not wait for a slow disk. A nil one remembers nothing.
type Disk struct{ isDir sync.Map }

// IsDir looks at each path once.
func (d *Disk) IsDir(path string) bool {
	if d == nil {
		return paths.IsDir(path)
	}
	answer, known := d.isDir.Load(path)
	if !known {
		answer, _ = d.isDir.LoadOrStore(path, paths.IsDir(path))
	}
	return answer.(bool)
}

// LookAround asks the disk all that Register will. Folders that are registered together share a Disk,
// since each may ask whether another exists.
func (f *Folder) LookAround(home string, q store.Queries, disk *Disk) error {
	f.disk = disk
	disk.IsDir(f.Checkout)
	disk.IsDir(f.Main)
	trial := *f
	id, err := match(home, q, &trial)
	if err != nil {
		return err
	}
	if id != "" {
		return nil
	}
	_, _, err = Moved(q, trial)
	return err
}
