DROP TABLE sayings;

-- A lesson's evidence. `marks` lists ids that stand for the sentences quoted, and become tombstones if the user removes it.
CREATE TABLE quotations (
  note     INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
  entry    TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
  quote    TEXT NOT NULL,
  said_by  TEXT NOT NULL,
  standing INTEGER NOT NULL,
  marks    TEXT NOT NULL,
  PRIMARY KEY (note, entry)
) WITHOUT ROWID;
CREATE INDEX quotations_entry ON quotations (entry);

-- The lessons whose evidence is enough to put them in force.
CREATE VIEW supported_lessons AS
SELECT q.note FROM quotations q CROSS JOIN notes n ON n.pk = q.note CROSS JOIN entries e ON e.id = q.entry
WHERE q.said_by = 'user' OR q.said_by = 'agent' AND n.kind != 'rule'
GROUP BY q.note HAVING n.kind != 'rule' OR max(q.standing) OR count(DISTINCT e.session) > 1;

-- A lesson is judged again on what is left. With nothing left it goes, unless the user reworded it,
-- or confirmed it and did not forget the turn.
CREATE TRIGGER quotation_deleted AFTER DELETE ON quotations BEGIN
  DELETE FROM notes WHERE pk = old.note AND NOT EXISTS (SELECT 1 FROM quotations WHERE note = old.note)
    AND doc -> '$.learned.reworded' IS NULL
    AND (NOT doc ->> 'confirmed' OR EXISTS (SELECT 1 FROM tombstones WHERE id = old.entry));
  UPDATE notes SET status = 'pending', doc = json_set(doc, '$.status', 'pending')
    WHERE pk = old.note AND status = 'active' AND NOT doc ->> 'confirmed'
    AND NOT EXISTS (SELECT 1 FROM supported_lessons WHERE note = old.note);
  UPDATE notes SET revision = (SELECT value FROM meta WHERE key = 'revision') WHERE pk = old.note;
END;

CREATE TRIGGER quoted_entry_withdrawn AFTER UPDATE OF hidden, rewound ON entries WHEN new.hidden OR new.rewound BEGIN
  DELETE FROM quotations WHERE entry = new.id;
END;
