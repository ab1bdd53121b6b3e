package store

import (
	"cmp"
	"slices"

	"membridge/engine/text/lang"
)

const inNotesScope = `(n.project IS NULL OR n.project = ?)`

func (q Queries) similarNotes(n Note, scope string) ([]Note, error) {
	pks, err := likest(n, lang.Keys(n.Text), func(key string) ([]int64, error) { return q.postings(key, scope, n.ProjectID) })
	if err != nil {
		return nil, err
	}
	return q.notes(`n.pk IN (SELECT value FROM json_each(?)) ORDER BY n.pk DESC`, toJSON(pks))
}

// postings lists the newest notes in a scope that have a likeness key, newest first.
func (q Queries) postings(key, scope, project string) ([]int64, error) {
	return column[int64](q, `SELECT l.rowid FROM note_likeness l CROSS JOIN notes n ON n.pk = l.rowid
		WHERE note_likeness MATCH ? AND `+scope+` ORDER BY l.rowid DESC LIMIT ?`, key, project, likenessPostings)
}

// likest returns the few notes that share most of some keys. A rare key counts for more.
func likest(n Note, keys []string, postings func(key string) ([]int64, error)) ([]int64, error) {
	votes := map[int64]float64{}
	for _, key := range keys {
		pks, err := postings(key)
		if err != nil {
			return nil, err
		}
		for _, pk := range pks {
			votes[pk] += 1 / float64(len(pks))
		}
	}
	delete(votes, n.PK)
	ranked := make([]score, 0, len(votes))
	for pk, value := range votes {
		ranked = append(ranked, score{entry: pk, value: value})
	}
	slices.SortFunc(ranked, func(a, b score) int { return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(b.entry, a.entry)) })
	pks := []int64{}
	for _, best := range ranked[:min(len(ranked), likenessCandidates)] {
		pks = append(pks, best.entry)
	}
	return pks, nil
}
