package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/mattn/go-sqlite3"
)

// Restore replaces the database's content with that of the file at path, which Prepare has made ready.
// The change is atomic, and other processes may have the database open.
func (s *Store) Restore(path string) error {
	opened, err := Open(path, time.Second)
	if err != nil {
		return err
	}
	defer opened.Close()
	backup := opened.With(context.Background())
	s.db.writing.Lock()
	defer s.db.writing.Unlock()
	return s.raw(func(to *sqlite3.SQLiteConn) error {
		return backup.raw(func(from *sqlite3.SQLiteConn) error {
			copying, err := to.Backup("main", from, "main")
			if err != nil {
				return err
			}
			done, err := copying.Step(-1)
			if err == nil && !done {
				err = errors.New("the database is busy; try again")
			}
			return errors.Join(err, copying.Finish())
		})
	})
}

func (s *Store) raw(use func(*sqlite3.SQLiteConn) error) error {
	conn, err := s.db.pool.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driver any) error { return use(driver.(*sqlite3.SQLiteConn)) })
}

// Prepare upgrades the database at path, or creates one, and gives it this machine's guards.
// With bringBack, what it holds stays even if it has been forgotten since.
func Prepare(path string, guards Guards, bringBack bool) error {
	opened, err := Open(path, time.Second)
	if err != nil {
		return err
	}
	backup := opened.With(context.Background())
	if err = backup.CheckIntegrity(); err != nil {
		err = fmt.Errorf("the backup's database is damaged: %w", err)
	} else {
		err = backup.Write(func(tx *Tx) error { return tx.adopt(guards, bringBack) })
	}
	return errors.Join(err, opened.Close())
}

// IsDamage reports whether an error is SQLite's word that the file is damaged.
func IsDamage(err error) bool {
	var cause sqlite3.Error
	return errors.As(err, &cause) && (cause.Code == sqlite3.ErrCorrupt || cause.Code == sqlite3.ErrNotADB) ||
		errors.Is(err, errFailedCheck)
}

var errFailedCheck = errors.New("its check found")

// CheckIsOurs refuses another program's database, which Open would take for a new one.
func CheckIsOurs(path string) error {
	pool := sql.OpenDB(connector{path, path})
	defer pool.Close()
	if _, err := value[int](Queries{pool}, `SELECT count(*) FROM tombstones, checkouts WHERE 0`); err != nil {
		return errors.New("it is not a MemBridge backup")
	}
	return nil
}
