-- What a model made of a task, kept with the last turn that it was shown. It goes when any of its sources does.
CREATE TABLE readings (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, doc TEXT NOT NULL);
CREATE TABLE reading_sources (
  reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  PRIMARY KEY (reading, entry)
) WITHOUT ROWID;
CREATE INDEX reading_sources_entry ON reading_sources (entry);
CREATE TRIGGER reading_source_deleted AFTER DELETE ON reading_sources BEGIN
  DELETE FROM readings WHERE entry = old.reading;
END;
CREATE TRIGGER reading_deleted AFTER DELETE ON readings BEGIN
  UPDATE tasks SET stale = 1, doc = NULL WHERE pk = (SELECT task FROM entries WHERE pk = old.entry);
  DELETE FROM label_index WHERE rowid IN (SELECT pk FROM entries WHERE task = (SELECT task FROM entries WHERE pk = old.entry));
END;
DELETE FROM modelled;
