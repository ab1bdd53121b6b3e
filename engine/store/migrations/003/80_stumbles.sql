-- A command that failed because of how it was run, or with `mended` the form that then worked. `habit` is a hash of what was wrong.
CREATE TABLE trips (
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  run INTEGER NOT NULL,
  habit TEXT NOT NULL,
  mended INTEGER NOT NULL,
  form TEXT NOT NULL,
  error TEXT NOT NULL,
  PRIMARY KEY (entry, run, habit)
) WITHOUT ROWID;

-- The habits that worked in an entry, between spaces.
CREATE TABLE sound_habits (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, habits TEXT NOT NULL);

CREATE TABLE told_stumbles (
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  habit TEXT NOT NULL,
  ts INTEGER NOT NULL,
  PRIMARY KEY (project, habit)
) WITHOUT ROWID;

CREATE TABLE dismissed_stumbles (
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  habit TEXT NOT NULL,
  PRIMARY KEY (project, habit)
) WITHOUT ROWID;
CREATE TRIGGER guard_stumble AFTER INSERT ON dismissed_stumbles BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;

INSERT OR IGNORE INTO unindexed SELECT entry FROM conversations WHERE instr(detail, '"commands"');
