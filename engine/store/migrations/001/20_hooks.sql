-- A session in which our hooks run. It has heard of everything up to the revision `heard`.
CREATE TABLE listeners (
  session TEXT NOT NULL,
  tool TEXT NOT NULL,
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  transcript TEXT NOT NULL,
  heard INTEGER NOT NULL,
  prompted INTEGER NOT NULL,
  asked_at_edits INTEGER NOT NULL,
  seen_at INTEGER NOT NULL,
  PRIMARY KEY (session, tool)
) WITHOUT ROWID;
CREATE INDEX listeners_recent ON listeners (project, seen_at);

-- Hashes of things that a session is told only once.
CREATE TABLE told (key TEXT PRIMARY KEY, ts INTEGER NOT NULL) WITHOUT ROWID;

-- Edits that hooks saw, ahead of their transcripts.
CREATE TABLE touches (
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  path TEXT NOT NULL,
  session TEXT NOT NULL,
  tool TEXT NOT NULL,
  checkout TEXT NOT NULL,
  branch TEXT NOT NULL,
  ts INTEGER NOT NULL,
  PRIMARY KEY (project, path, session)
) WITHOUT ROWID;

CREATE TABLE injections (
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  session TEXT NOT NULL,
  tool TEXT NOT NULL,
  ts INTEGER NOT NULL,
  kind TEXT NOT NULL,
  tokens INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX injections_project ON injections (project, ts);

-- Messages that wait for a session's next hook.
CREATE TABLE messages (session TEXT NOT NULL, sender TEXT NOT NULL, ts INTEGER NOT NULL, text TEXT NOT NULL);
