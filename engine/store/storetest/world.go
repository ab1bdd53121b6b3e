// Package storetest makes a scratch machine for the tests of the engine's packages.
package storetest

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
	"membridge/engine/text/redact"
)

// World is a home folder, an open state folder, and a repository called shop that is a project.
type World struct {
	Env                *state.Env
	DB                 *store.Store
	Home, Shop, ShopID string
	t                  *testing.T
	turns              int
}

// NewWorld makes a world that ends with the test.
func NewWorld(t *testing.T) *World {
	t.Helper()
	w := &World{t: t, Home: NewHome(t)}
	w.Env = Must(state.Open(state.Options{Home: w.Home}, state.WritePatience))
	t.Cleanup(func() { _ = w.Env.Close() })
	w.DB = w.Env.Store(t.Context())
	w.Shop, w.ShopID = w.AddProject("shop")
	return w
}

// AddProject makes a repository with one commit, and registers it.
func (w *World) AddProject(name string) (dir, id string) {
	w.t.Helper()
	dir = NewRepo(w.t, w.Home, name)
	folder := projects.Inspect(w.Home, dir)
	Check(w.DB.Write(func(tx *store.Tx) (err error) {
		id, err = projects.RegisterFolder(w.Home, tx, &folder)
		return err
	}))
	return dir, id
}

// Git runs git in a folder, and returns what it printed.
func (w *World) Git(dir string, args ...string) string {
	w.t.Helper()
	return Git(w.t, dir, args...)
}

// Rules are the current settings.
func (w *World) Rules() *state.Rules { return Must(w.Env.Rules()) }

// Set changes a setting.
func (w *World) Set(key string, value any) {
	w.Rules()
	Must(w.Env.UpdateSettings(w.t.Context(), map[string]json.RawMessage{key: Must(json.Marshal(value))}))
}

// Text readies text for the store.
func (w *World) Text(text string) redact.Text { return w.Rules().Redactor.Clip(text, store.MaxAsk) }

// Turn describes a finished turn in the shop, about an hour old and later than the one before.
func (w *World) Turn(session, ask string) store.Turn {
	w.turns++
	at := time.Now().Add(time.Duration(w.turns)*time.Second - time.Hour)
	return store.Turn{
		ID: store.ID(session, ask), Session: session, Tool: "claude-code", Source: session,
		Project: w.ShopID, Checkout: w.Shop, Branch: w.Text("main"),
		Seq: w.turns, TS: at, ActiveAt: at, Status: memory.Done,
		Ask: w.Text(ask), Did: w.Text("Made the change."), DidSource: memory.Harvested,
	}
}

// Put stores a turn, and returns its id.
func (w *World) Put(turn store.Turn) string {
	Check(w.DB.Write(func(tx *store.Tx) error {
		_, err := tx.PutTurn(turn)
		return err
	}))
	return turn.ID
}

// Entry returns a stored entry, which must exist.
func (w *World) Entry(id string) store.Entry {
	w.t.Helper()
	entry, found, err := w.DB.Entry(id)
	if !found {
		w.t.Fatalf("no entry %s: %v", id, err)
	}
	return entry
}

// Asks lists the stored asks, newest first.
func (w *World) Asks() string {
	entries, _, err := w.DB.Feed(store.Filter{}, "", -1)
	Check(err)
	var asks []string
	for _, entry := range entries {
		asks = append(asks, entry.Ask)
	}
	return strings.Join(asks, " | ")
}

// BreakTable makes every use of a table fail, until it is mended.
func (w *World) BreakTable(table string) (mend func()) {
	w.exec(fmt.Sprintf(`ALTER TABLE %[1]s RENAME TO %[1]s_away`, table))
	return func() { w.exec(fmt.Sprintf(`ALTER TABLE %[1]s_away RENAME TO %[1]s`, table)) }
}

// BreakMeta makes reading one bookkeeping value fail, until it is mended. The others can still be
// read and written, so that nothing but the check under test stands in the way.
func (w *World) BreakMeta(key string) (mend func()) {
	w.exec(fmt.Sprintf(`INSERT OR IGNORE INTO meta VALUES ('%[1]s', '');
		ALTER TABLE meta RENAME TO meta_away;
		CREATE VIEW meta AS SELECT key, CASE key WHEN '%[1]s' THEN json('{' || value) ELSE value END AS value FROM meta_away;
		CREATE TRIGGER meta_insert INSTEAD OF INSERT ON meta BEGIN
			INSERT OR REPLACE INTO meta_away VALUES (new.key, new.value); END;
		CREATE TRIGGER meta_update INSTEAD OF UPDATE ON meta BEGIN
			UPDATE meta_away SET value = new.value WHERE key = old.key; END`, key))
	Check(w.DB.WakeReaders())
	return func() { w.exec(`DROP VIEW meta; ALTER TABLE meta_away RENAME TO meta`) }
}

// exec runs statements through a second connection.
func (w *World) exec(statements string) {
	db := Must(sql.Open("sqlite3", w.Env.Path(state.DatabaseFile)))
	defer db.Close()
	Must(db.Exec(statements))
}

// WriteFile writes a file, and makes its folders.
func WriteFile(path, content string) {
	Check(os.MkdirAll(filepath.Dir(path), 0o755))
	Check(os.WriteFile(path, []byte(content), 0o644))
}

// ReadFile returns a file's text, or "" if there is none.
func ReadFile(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return string(data)
}

// Must fails the test, by panicking, if there is an error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check is Must for a call that returns only an error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Equal fails unless the two are deeply equal.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// Fails fails unless there is an error that says this.
func Fails(t *testing.T, err error, saying string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), saying) {
		t.Errorf("got the error %v, want one with %q", err, saying)
	}
}

// Holds fails unless the text has the part.
func Holds(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is missing from:\n%s", part, text)
	}
}

// Lacks fails if the text has any of the parts.
func Lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.2000s", part, text)
		}
	}
}
