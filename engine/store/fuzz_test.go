package store

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/text/search"
)

// FuzzQuery checks that any text becomes expressions that FTS5 accepts, and can be shown as a snippet.
func FuzzQuery(f *testing.F) {
	for _, text := range []string{`"rate limit" AND (`, "a* NEAR/2 -b ^c col:x", "导出 死锁", `“é” "`, "\x00\xff", "İ\u0301's"} {
		f.Add(text)
	}
	db, err := Open(filepath.Join(f.TempDir(), "fuzz.db"), time.Second)
	if err != nil {
		f.Fatal(err)
	}
	defer db.Close()
	s := db.With(context.Background())
	f.Fuzz(func(t *testing.T, text string) {
		query := search.Parse(text)
		if query.Snippet(text); query.IsEmpty() {
			return
		}
		for _, query := range []search.Query{query, query.Beginnings()} {
			if query.IsEmpty() {
				continue
			}
			match := strings.Join(append(query.Longest(2), query.CloseMatch()), " OR ")
			_, err := s.Search(query, Filter{}, 1)
			if _, notesErr := s.SearchNotes(match, NoteFilter{}, 1); err != nil || notesErr != nil {
				t.Fatalf("%q became %q: %v, %v", text, match, err, notesErr)
			}
		}
	})
}
