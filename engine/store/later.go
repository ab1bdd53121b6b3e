package store

import (
	"slices"

	"membridge/engine/system/git"
)

// LaterEditors returns the first turns that stand in an entry's project and edited one of its files after it, oldest first.
func (q Queries) LaterEditors(entry int64, limit int) ([]TaskTurn, error) {
	return q.turns(`e.pk IN (SELECT x.pk FROM entries f CROSS JOIN entry_files a ON a.entry = f.pk
			CROSS JOIN entry_files b ON b.path = a.path CROSS JOIN entries x ON x.pk = b.entry
		WHERE f.pk = ? AND x.project = f.project AND (x.ts, x.seq) > (f.ts, f.seq) AND NOT x.hidden AND NOT x.rewound
		GROUP BY x.pk ORDER BY x.ts, x.seq LIMIT ?) ORDER BY e.ts, e.seq`, entry, limit)
}

// AddedLines returns the hashes of the lines that an entry's edits added.
func (q Queries) AddedLines(entry int64) ([]uint32, error) {
	all, err := column[[]byte](q,
		`SELECT lines FROM entry_prints WHERE entry = (SELECT coalesce(link_of, pk) FROM entries WHERE pk = ?)`, entry)
	return git.UnpackHashes(slices.Concat(all...)), err
}
