package store

import (
	"cmp"
	"maps"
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
	return mostVoted(votes, likenessCandidates), nil
}

// mostVoted returns the rows with most votes, and of equals the newest.
func mostVoted(votes map[int64]float64, limit int) []int64 {
	pks := slices.AppendSeq([]int64{}, maps.Keys(votes))
	slices.SortFunc(pks, func(a, b int64) int { return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(b, a)) })
	return pks[:min(len(pks), limit)]
}
