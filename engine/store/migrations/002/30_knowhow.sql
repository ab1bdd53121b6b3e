-- The commands that an entry ran, without their pipes and one-off arguments.
CREATE TABLE runs (
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  command TEXT NOT NULL,
  dir TEXT NOT NULL,
  runs INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  PRIMARY KEY (entry, command, dir)
) WITHOUT ROWID;

-- A hash of each error line that an entry met, without its paths, line numbers, times and addresses.
CREATE TABLE error_prints (
  print INTEGER NOT NULL,
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  PRIMARY KEY (print, entry)
) WITHOUT ROWID;
CREATE INDEX error_prints_entry ON error_prints (entry);

-- What an entry's work is called: its commits' subjects, and its task's title, branch and pull request.
CREATE VIRTUAL TABLE label_index USING fts5(body, tokenize='porter unicode61 remove_diacritics 2');
CREATE TRIGGER label_entry_deleted AFTER DELETE ON entries BEGIN
  DELETE FROM label_index WHERE rowid = old.pk OR rowid IN (SELECT pk FROM entries WHERE task = old.task);
END;

-- Entries from before these tables wait here for a sync, so that the upgrade itself is quick.
CREATE TABLE unindexed (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE);
INSERT INTO unindexed SELECT pk FROM entries;
