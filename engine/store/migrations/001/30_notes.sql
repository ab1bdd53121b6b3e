-- `doc` is the whole note as JSON; the other columns are for finding it. A null project means everywhere.
CREATE TABLE notes (
  pk INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  project TEXT REFERENCES projects ON DELETE CASCADE,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  stale TEXT NOT NULL,
  affirmed_at INTEGER NOT NULL,
  expires_at INTEGER,
  revision INTEGER NOT NULL,
  summary_of TEXT,
  doc TEXT NOT NULL
);
CREATE INDEX notes_kind ON notes (project, status, kind);
CREATE INDEX notes_changed ON notes (revision);
CREATE INDEX notes_summary ON notes (summary_of) WHERE summary_of IS NOT NULL;

CREATE TABLE note_files (path TEXT NOT NULL, note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE, PRIMARY KEY (path, note)) WITHOUT ROWID;
CREATE INDEX note_files_note ON note_files (note);

-- `likeness` holds hashed words, by which a new note finds the few that it may repeat or contradict.
CREATE VIRTUAL TABLE note_index USING fts5(body, kind, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE note_likeness USING fts5(likeness, content='', contentless_delete=1, detail=none, tokenize='ascii');
CREATE TRIGGER note_deleted AFTER DELETE ON notes BEGIN
  DELETE FROM note_index WHERE rowid = old.pk;
  DELETE FROM note_likeness WHERE rowid = old.pk;
  INSERT OR IGNORE INTO tombstones VALUES (old.id, '', 0);
END;

CREATE TABLE audit (ts INTEGER NOT NULL, action TEXT NOT NULL, note TEXT NOT NULL, actor TEXT NOT NULL);

-- Hashes of each mirrored note, here and in the shared folder, when the two were last reconciled.
CREATE TABLE mirrored (id TEXT PRIMARY KEY, here TEXT NOT NULL, there TEXT NOT NULL) WITHOUT ROWID;
