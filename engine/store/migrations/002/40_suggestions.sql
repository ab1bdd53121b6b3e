-- An entry holds words of the user's that may be worth a note. `note` is the id that the note would have; no words are kept.
CREATE TABLE sayings (
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  note TEXT NOT NULL,
  lasting INTEGER NOT NULL,
  PRIMARY KEY (entry, note)
) WITHOUT ROWID;

-- A suggestion goes with its entry. One that the user has decided on goes only if the entry was forgotten.
CREATE TRIGGER quoted_entry_deleted AFTER DELETE ON entries BEGIN
  DELETE FROM notes WHERE summary_of = old.id AND (status = 'pending' OR EXISTS (SELECT 1 FROM tombstones WHERE id = old.id));
END;
