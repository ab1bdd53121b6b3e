package store

import (
	"database/sql"

	"membridge/engine/memory"
	"membridge/engine/text/lang"
)

// Spoken is what the user typed in one turn: the ask, and the steering.
type Spoken struct {
	PK, Revision int64
	Project      string
	Messages     []string
}

// Saying marks an entry as holding words that would make the note of this id.
type Saying struct {
	Note    string
	Lasting bool
}

// Candidate is a note that has not been offered, with the latest entry that says it.
type Candidate struct{ Note, Entry string }

const ownWords = `e.author = '' AND +e.link_of IS NULL AND NOT e.hidden AND NOT e.rewound AND NOT e.scripted`

// EachSpoken visits the user's own turns that changed after a revision. Some tools' are left out.
func (q Queries) EachSpoken(after int64, without []string, visit func(Spoken)) error {
	_, err := collect(q, func(rows *sql.Rows, _ *struct{}) error {
		var spoken Spoken
		var ask string
		var steering []memory.Steering
		if err := rows.Scan(&spoken.PK, &spoken.Revision, &spoken.Project, &ask, fromJSON{&steering}); err != nil {
			return err
		}
		spoken.Messages = Messages(ask, steering)
		visit(spoken)
		return nil
	}, `SELECT e.pk, e.revision, e.project, iif(length(e.ask) > ?, '', e.ask),
		(SELECT detail -> 'steering' FROM conversations WHERE entry = e.pk)
		FROM projects p CROSS JOIN entries e ON e.project = p.id AND e.revision > ?
		WHERE `+ownWords+` AND e.tool NOT IN (SELECT value FROM json_each(?))`, lang.MaxMessage, after, toJSON(without))
	return err
}

// Messages lists a turn's typed texts. An answer is left out, since it is often an option that the agent worded.
func Messages(ask string, steering []memory.Steering) []string {
	messages := []string{ask}
	for _, said := range steering {
		if said.Kind != "answer" {
			messages = append(messages, said.Text)
		}
	}
	return messages
}

// AddSaying marks an entry, if that is still stored.
func (tx *Tx) AddSaying(entry int64, said Saying) error {
	return tx.exec(`INSERT INTO sayings SELECT pk, ?2, ?3 FROM entries WHERE pk = ?1
		ON CONFLICT DO UPDATE SET lasting = max(lasting, ?3)`, entry, said.Note, said.Lasting)
}

// DropSaying unmarks an entry that no longer holds the words.
func (tx *Tx) DropSaying(c Candidate) error {
	return tx.exec(`DELETE FROM sayings WHERE note = ? AND entry = (SELECT pk FROM entries WHERE id = ?)`, c.Note, c.Entry)
}

// Candidates lists what was said to last, or said in several sessions: the most repeated first, then the latest.
// An empty project means all.
func (q Queries) Candidates(project string, repeats int) ([]Candidate, error) {
	return collect(q, func(rows *sql.Rows, c *Candidate) error { return rows.Scan(&c.Note, &c.Entry) },
		`SELECT note, id FROM (
			SELECT y.note, e.id, max(e.ts) AS latest, count(DISTINCT e.session) AS sessions, total(y.lasting) AS lasting
			FROM sayings y CROSS JOIN entries e ON e.pk = y.entry
			WHERE ?1 IN ('', e.project) AND `+ownWords+` AND `+notPaused+`
			AND y.note NOT IN (SELECT id FROM notes) AND y.note NOT IN (SELECT id FROM tombstones) GROUP BY y.note)
		WHERE lasting OR sessions >= ?2 ORDER BY sessions DESC, latest DESC`, project, repeats)
}

// PassOver makes sure that a candidate is not looked at again.
func (tx *Tx) PassOver(c Candidate) error {
	return tx.exec(`INSERT OR IGNORE INTO tombstones VALUES (?, '', 0)`, c.Note)
}

// CountOnOffer counts the suggestions from the user's words that wait for review.
func (q Queries) CountOnOffer() (int, error) {
	return value[int](q, `SELECT count(*) FROM notes
		WHERE summary_of IS NOT NULL AND status = 'pending' AND doc ->> '$.source.quoted'`)
}

// SessionsSaying counts the sessions in which a note's words were said.
func (q Queries) SessionsSaying(note string) (int, error) {
	return value[int](q, `SELECT count(DISTINCT e.session) FROM sayings y CROSS JOIN entries e ON e.pk = y.entry
		WHERE y.note = ?`, note)
}

// SpokenTurn returns the turn with this id, if it is stored.
func (q Queries) SpokenTurn(id string) (memory.Turn, bool, error) {
	found, err := q.turns(`e.id = ?`, id)
	if len(found) == 0 {
		return memory.Turn{}, false, err
	}
	return found[0].Turn, true, err
}
