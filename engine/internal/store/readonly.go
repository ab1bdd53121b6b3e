package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"
)

// IsReadOnlyFolder reports whether this process may not write in a folder. A sandbox shows that only to one who tries.
func IsReadOnlyFolder(dir string) bool {
	file, err := os.CreateTemp(dir, "probe-")
	if err == nil {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}
	return IsReadOnly(err)
}

// IsReadOnly reports whether an error is the refusal of a write.
func IsReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// IsReadOnlyDatabase reports whether an error means that the database can be read here, but not written.
func IsReadOnlyDatabase(err error) bool {
	var failure sqlite3.Error
	return errors.As(err, &failure) && failure.Code == sqlite3.ErrReadonly
}

// UnlessReadOnly is for a write that only brings the store up to date, without which a reader can still be answered.
func UnlessReadOnly(err error) error {
	if IsReadOnlyDatabase(err) {
		return nil
	}
	return err
}

// WasRefused reports whether a write has failed because the database is read-only.
func (s *Store) WasRefused() bool { return s.db.refused.Load() }

// pastRecovery repeats a read that began while a writer was building the WAL's index.
// SQLite waits for that by itself only in a connection that could build the index too.
func pastRecovery(read func() error) error {
	for tries := 0; ; tries++ {
		var failure sqlite3.Error
		err := read()
		if !errors.As(err, &failure) || failure.ExtendedCode != errReadonlyRecovery || tries == 200 {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

var errReadonlyRecovery = sqlite3.ErrReadonly.Extend(1)

// unsharedOptions are what SQLite needs to read a database whose WAL index is missing and cannot be made, or "".
// Every process leaves that index behind, so the database is then a copy that nobody has open.
func unsharedOptions(path string) string {
	if _, err := os.Stat(path + "-shm"); err == nil || !IsReadOnlyFolder(filepath.Dir(path)) {
		return ""
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		return "&mode=ro&vfs=unix-none&_locking_mode=EXCLUSIVE" // the index is built in memory
	}
	return "&mode=ro&immutable=1"
}
