package store

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
	"strings"
)

// A session's score is its own BM25, plus this much of its best passage's and of its best label's.
const (
	passageWeight = 0.7
	labelWeight   = 2
)

// Hit is a session that matched, as its best entry and that entry's text.
type Hit struct {
	Entry
	Passage string
	// Score compares the hits of one search.
	Score float64
}

// score is how well a session, or one of its entries, matched in one index.
type score struct {
	session, entry int64
	value          float64
}

func (q Queries) scores(query string, args ...any) ([]score, error) {
	return collect(q, func(rows *sql.Rows, s *score) error { return rows.Scan(&s.session, &s.entry, &s.value) }, query, args...)
}

// Search ranks sessions, best first. It has one FTS5 expression for whole sessions, and one for their parts.
func (q Queries) Search(whole, match string, filter Filter, limit int) ([]Hit, error) {
	shortlist := max(2*limit, 40)
	sessions, err := q.sessionScores(whole, filter, shortlist)
	if err != nil {
		return nil, err
	}
	where, args := filter.whereEntry()
	labels, err := q.scores(`SELECT e.session, e.pk, -bm25(label_index) AS score FROM label_index
		CROSS JOIN entries e ON e.pk = label_index.rowid WHERE label_index MATCH ? AND `+where+` ORDER BY score DESC LIMIT ?`,
		slices.Concat([]any{match}, args, []any{shortlist})...)
	if err != nil {
		return nil, err
	}
	// Scoring every passage is too slow for common words, so a full shortlist limits them to its sessions.
	if len(sessions) == shortlist {
		var pks []int64
		for _, s := range slices.Concat(sessions, labels) {
			pks = append(pks, s.session)
		}
		where += ` AND +entry_index.rowid IN (SELECT pk FROM entries WHERE session IN (SELECT value FROM json_each(?)))`
		args = append(args, toJSON(pks))
	}
	passages, err := q.scores(`SELECT e.session, e.pk, -bm25(entry_index) FROM entry_index
		CROSS JOIN entries e ON e.pk = entry_index.rowid WHERE entry_index MATCH ? AND `+where, append([]any{match}, args...)...)
	if err != nil {
		return nil, err
	}
	return q.bestOfEachSession(combine(sessions, passages, labels), limit)
}

// whereEntry writes the filter for the entry e, with its branch.
func (f Filter) whereEntry() (string, []any) {
	where, args := f.where("e")
	if f.Branch != "" {
		where += ` AND e.branch = ?`
		args = append(args, f.Branch)
	}
	return where + ` AND NOT e.hidden`, args
}

func (q Queries) sessionScores(match string, filter Filter, limit int) ([]score, error) {
	where, args := Filter{Project: filter.Project, Tool: filter.Tool, Authors: filter.Authors, Chats: filter.Chats}.where("s")
	// Dates and branches belong to entries: a session may begin before them, or go on after.
	ofEntries, more := Filter{Since: filter.Since, Until: filter.Until, Branch: filter.Branch, Chats: true}.whereEntry()
	if len(more) > 0 {
		where += ` AND EXISTS (SELECT 1 FROM entries e WHERE e.session = s.pk AND ` + ofEntries + `)`
	}
	return q.scores(`SELECT s.pk, 0, -bm25(session_index) AS score FROM session_index
		CROSS JOIN sessions s ON s.pk = session_index.rowid
		WHERE session_index MATCH ? AND `+where+` ORDER BY score DESC, s.ts DESC LIMIT ?`,
		slices.Concat([]any{match}, args, more, []any{limit})...)
}

// combine gives each entry that matched its whole score, best first.
func combine(sessions, passages, labels []score) []score {
	own := map[int64]float64{}
	for _, s := range sessions {
		own[s.session] = s.value
	}
	entries := map[int64]score{}
	add := func(matches []score, weight float64) {
		for _, m := range matches {
			sofar := cmp.Or(entries[m.entry].value, own[m.session])
			entries[m.entry] = score{m.session, m.entry, sofar + weight*m.value}
		}
	}
	add(passages, passageWeight)
	add(labels, labelWeight)
	return slices.SortedFunc(maps.Values(entries), func(a, b score) int {
		return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(b.entry, a.entry))
	})
}

func (q Queries) bestOfEachSession(ranked []score, limit int) ([]Hit, error) {
	hits, listed := []Hit{}, map[int64]bool{}
	for _, p := range ranked {
		if listed[p.session] || len(hits) == limit {
			continue
		}
		listed[p.session] = true
		found, err := q.hits(`e.pk = +?`, p.entry) // without the +, SQLite compiles this again for each value
		if err != nil {
			return nil, err
		}
		for _, hit := range found {
			if slices.ContainsFunc(hits, func(h Hit) bool { return h.ID == hit.ID }) {
				continue // another project's link to it
			}
			hit.Score = p.value
			hits = append(hits, hit)
		}
	}
	return hits, nil
}

func (q Queries) hits(where string, args ...any) ([]Hit, error) {
	return collect(q, func(rows *sql.Rows, h *Hit) error {
		var row conversationRow
		var title, labels string
		err := h.scan(rows, fromJSON{&row}, &title, &labels)
		h.Passage = Passage(h.Entry.Entry, row.conversation().searchable(), strings.Join(h.Files, "\n")+"\n"+title+"\n"+labels)
		return err
	}, `SELECT `+entryColumns+`, `+conversationOfEntry+`, `+titleOfEntry+`,
		coalesce((SELECT body FROM label_index WHERE rowid = e.pk), '') FROM `+entryTables+` WHERE NOT e.hidden AND `+where, args...)
}

// EachText passes the searchable text of the newest entries to visit.
func (q Queries) EachText(filter Filter, limit int, visit func(string)) error {
	where, args := filter.where("e")
	_, err := collect(q, func(rows *sql.Rows, _ *struct{}) error {
		var text string
		var row conversationRow
		err := rows.Scan(&text, fromJSON{&row})
		visit(text + "\n" + row.conversation().searchable())
		return err
	}, `SELECT ask || ' ' || coalesce(summary, did) || ' ' || coalesce((SELECT group_concat(path, ' ') FROM entry_files WHERE entry = e.pk), ''),
		(SELECT detail FROM conversations WHERE entry = e.pk) FROM entries e WHERE `+where+` ORDER BY ts DESC LIMIT ?`, append(args, limit)...)
	return err
}
