package store

import (
	"slices"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/text/lang"
	"membridge/engine/text/redact"
	"membridge/engine/text/search"
)

// LessonState is what a note's row holds of a lesson. The rest follows from its quotations.
type LessonState struct {
	Grants bool     `json:"grants,omitempty"`
	Words  []string `json:"words,omitempty"`
	// Unjudged is set while no model has said whether it is lasting, and whether it gives a permission.
	Unjudged bool `json:"unjudged,omitempty"`
	// Reworded is set once the text is the user's.
	Reworded bool `json:"reworded,omitempty"`
}

// Quotation is a piece of evidence that has been found in its turn.
type Quotation struct {
	memory.Evidence
	Standing bool
	// Marks stand for the sentences that it is from, and hold none of their words.
	Marks []string
	// Session is the pk of its turn's session, and TS that turn's time in milliseconds.
	Session, TS int64
}

// quotationsOfNote is the SQL for the quotations of the note n.
const quotationsOfNote = `iif(n.doc -> 'learned' IS NULL, NULL, (SELECT json_group_array(json_object('entry', q.entry, 'quote', q.quote,
		'by', q.said_by, 'standing', json(iif(q.standing, 'true', 'false')), 'marks', json(q.marks), 'session', e.session, 'ts', e.ts)
		ORDER BY q.standing DESC, e.ts DESC)
	FROM quotations q CROSS JOIN entries e ON e.id = q.entry WHERE q.note = n.pk))`

// notHearsay is the SQL for the opposite of memory.Note.IsHearsay.
const notHearsay = `(n.doc -> 'learned' IS NULL OR n.doc ->> 'confirmed'
	OR EXISTS (SELECT 1 FROM quotations WHERE note = n.pk AND said_by = 'user'))`

// lesson is a note's as the API shows it, or nil.
func (n Note) lesson() *memory.Lesson {
	if n.Learned == nil {
		return nil
	}
	lesson := &memory.Lesson{Evidence: []memory.Evidence{}, Grants: n.Learned.Grants, Words: append([]string{}, n.Learned.Words...)}
	sessions := map[int64]bool{}
	for _, q := range n.Quotations {
		lesson.Evidence = append(lesson.Evidence, q.Evidence)
		lesson.Standing = lesson.Standing || q.Standing
		if q.IsTyped() || n.Kind != memory.Rule {
			sessions[q.Session] = true
		}
	}
	lesson.Sessions = len(sessions)
	return lesson
}

func redactLesson(r *redact.Redactor, lesson memory.Lesson) *memory.Lesson {
	lesson.Words = convertAll(lesson.Words, r.String)
	lesson.Evidence = convertAll(lesson.Evidence, func(e memory.Evidence) memory.Evidence {
		e.Quote = r.String(e.Quote)
		return e
	})
	return &lesson
}

// AddQuotations gives a lesson more evidence. It has one quotation from each turn: the first, unless a later one weighs more.
func (tx *Tx) AddQuotations(r *redact.Redactor, note int64, quotations []Quotation) error {
	for _, q := range quotations {
		err := tx.exec(`INSERT INTO quotations VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
			SET quote = ?3, said_by = ?4, standing = ?5, marks = ?6 WHERE ?5 > standing OR ?4 = 'user' AND said_by != 'user'`,
			note, q.Entry, r.String(q.Quote), q.By, q.Standing, toJSON(q.Marks))
		if err != nil {
			return err
		}
	}
	return nil
}

// IsSupported reports whether a lesson's evidence is enough to put it in force.
func (q Queries) IsSupported(note int64) (bool, error) {
	return value[bool](q, `SELECT 1 FROM supported_lessons WHERE note = ?`, note)
}

// removalMarks are the ids by which a lesson is known again: by its wording, by what was said, and by where.
func removalMarks(project string, n Note) []string {
	marks := []string{ID("lesson", project, lang.Essence(n.Text))}
	for _, q := range n.Quotations {
		marks = append(marks, ID("quotation", project, strings.Join(lang.Index.Words(q.Quote), " ")))
		marks = append(marks, q.Marks...)
	}
	return marks
}

func removedID(note string) string { return ID("removed", note) }

// markRemoved records whether the user has removed a lesson. Tombstones outlast a restore.
func (tx *Tx) markRemoved(n Note, removed bool) error {
	marks := toJSON(append(removalMarks(n.ProjectID, n), removedID(n.ID)))
	if removed {
		return tx.exec(`INSERT OR IGNORE INTO tombstones SELECT value, '', 0 FROM json_each(?)`, marks)
	}
	return tx.exec(`DELETE FROM tombstones WHERE id IN (SELECT value FROM json_each(?))
		AND EXISTS (SELECT 1 FROM tombstones WHERE id = ?)`, marks, removedID(n.ID))
}

// isRemoved is true of a note that was turned down, or retired with nothing in its place.
func (n Note) isRemoved() bool {
	return n.Status == memory.Rejected || n.Status == memory.Superseded && n.SupersededBy == ""
}

// WasRemoved reports whether the user removed a lesson like this one, from its project or one that was merged into it.
func (q Queries) WasRemoved(n Note) (bool, error) {
	projects, err := column[string](q, `SELECT ?1 UNION SELECT id FROM merged_projects WHERE project = ?1`, n.ProjectID)
	if err != nil {
		return true, err
	}
	var marks []string
	for _, project := range projects {
		marks = append(marks, removalMarks(project, n)...)
	}
	return value[bool](q, `SELECT 1 FROM tombstones WHERE id IN (SELECT value FROM json_each(?))`, toJSON(marks))
}

// removeLessonsAgain deletes the lessons that some tombstones say were removed since this database had them.
func (tx *Tx) removeLessonsAgain(rows string) error {
	ids, err := column[string](tx.Queries, `SELECT value ->> 0 FROM json_each(?) EXCEPT SELECT id FROM tombstones`, rows)
	if err != nil {
		return err
	}
	lessons, err := column[string](tx.Queries, `SELECT id FROM notes WHERE doc -> 'learned' IS NOT NULL`)
	if err != nil {
		return err
	}
	lessons = slices.DeleteFunc(lessons, func(id string) bool { return !slices.Contains(ids, removedID(id)) })
	return tx.exec(`DELETE FROM notes WHERE id IN (SELECT value FROM json_each(?))`, toJSON(lessons))
}

// quotable is true of the user's own turns in a project.
const quotable = `+e.project = ? AND e.author = '' AND +e.link_of IS NULL AND NOT e.hidden AND NOT e.rewound AND e.tool` + notChat

// QuotableTurns returns up to two of the user's turns in a project whose id begins so.
func (q Queries) QuotableTurns(project, prefix string) ([]TaskTurn, error) {
	return q.turns(quotable+` AND e.id >= ? AND e.id < ? || char(1114111) LIMIT 2`, project, prefix, prefix)
}

// QuotableTurnsOf returns a session's, newest first.
func (q Queries) QuotableTurnsOf(s Session) ([]TaskTurn, error) {
	return q.turns(quotable+` AND e.session = ? ORDER BY e.ts DESC LIMIT ?`, s.Project, s.PK, sessionWindow)
}

// QuotableTurnsWith returns the newest that hold all of a text's words.
func (q Queries) QuotableTurnsWith(project, text string) ([]TaskTurn, error) {
	match := `"` + strings.Join(search.Words(text), `" "`) + `"`
	return q.turns(`e.pk IN (SELECT e.pk FROM entry_index CROSS JOIN entries e ON e.pk = entry_index.rowid
		WHERE `+quotable+` AND entry_index MATCH ? ORDER BY entry_index.rowid DESC LIMIT ?)`, project, match, sessionWindow)
}
