//go:build e2e && linux

package soak

import (
	"database/sql"
	"os"
	"path/filepath"
)

// mishap is something that goes wrong with the database, or that is done to put it right.
func (m *model) mishap(*folder) {
	[]func(){m.leaveScratch, m.tearIndex, m.restoreAndUndo}[m.random.IntN(3)]()
}

// leaveScratch leaves what a killed backup does.
func (m *model) leaveScratch() {
	m.tell("kill a backup")
	dir, err := os.MkdirTemp(m.Path("~/.membridge"), "scratch-")
	m.must(err)
	db, err := sql.Open("sqlite3", m.Path("~/.membridge/membridge.db"))
	m.must(err)
	defer db.Close()
	_, err = db.Exec(`VACUUM INTO ?`, filepath.Join(dir, "membridge.db"))
	m.must(err)
}

// tearIndex zeroes a page that holds no row, so that recovery must lose nothing.
func (m *model) tearIndex() {
	m.tell("zero a page, and recover")
	path := m.Path("~/.membridge/membridge.db")
	db, err := sql.Open("sqlite3", path)
	m.must(err)
	var page int
	m.must(db.QueryRow(`SELECT rootpage FROM sqlite_schema WHERE name = 'entries_feed'`).Scan(&page))
	m.must(db.Close())
	data, err := os.ReadFile(path)
	m.must(err)
	clear(data[(page-1)*4096 : page*4096])
	m.must(os.WriteFile(path, data, 0o600))
	m.Membridge("restore", "--yes")
}

// restoreAndUndo must end with all that was stored before it.
func (m *model) restoreAndUndo() {
	if len(m.backups) == 0 {
		return
	}
	before := backup{fates: map[*item]fate{}, reshapes: m.reshapes}
	for _, i := range m.items {
		before.fates[i] = i.fate
	}
	n := m.random.IntN(len(m.backups))
	m.tell("restore number %d, and undo that", n)
	m.Membridge("restore", "--yes", m.backups[n].path)
	m.goBackTo(m.backups[n], false)
	m.Membridge("restore", "--yes", m.Path("~/.membridge/membridge.db.before-restore.bak"))
	m.goBackTo(before, false)
}
