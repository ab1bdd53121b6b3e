-- Times are Unix milliseconds. An empty author is this machine's user.

CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
INSERT INTO meta VALUES ('revision', 0);

CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  path TEXT,
  remote TEXT NOT NULL DEFAULT '',
  root_commit TEXT NOT NULL DEFAULT '',
  registered INTEGER NOT NULL DEFAULT 0,
  block_off INTEGER NOT NULL DEFAULT 0,
  inject TEXT NOT NULL DEFAULT '',
  targets TEXT NOT NULL DEFAULT '[]',
  revision INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- Every folder that is or was a checkout of a project. `published` hashes what its
-- files were last made from, and `due` is when time alone will change its brief.
CREATE TABLE checkouts (
  path TEXT PRIMARY KEY,
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  published TEXT NOT NULL DEFAULT '',
  due INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- An empty project pauses them all. `until` is null while the pause lasts.
CREATE TABLE pauses (project TEXT NOT NULL, cause TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER);

CREATE TABLE sources (
  path TEXT PRIMARY KEY,
  tool TEXT NOT NULL,
  size INTEGER NOT NULL,
  mtime INTEGER NOT NULL,
  skipped INTEGER NOT NULL,
  error TEXT NOT NULL,
  cursor BLOB NOT NULL
);
CREATE INDEX sources_seen ON sources (tool, path, size, mtime);

-- The columns from `latest` on are derived from the session's entries.
CREATE TABLE sessions (
  pk INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL,
  tool TEXT NOT NULL,
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  author TEXT NOT NULL,
  dismissed_at INTEGER NOT NULL DEFAULT 0,
  latest INTEGER,
  lead INTEGER,
  outcome INTEGER,
  ts INTEGER NOT NULL DEFAULT 0,
  asks INTEGER NOT NULL DEFAULT 0,
  checkout TEXT NOT NULL DEFAULT '',
  stopped INTEGER NOT NULL DEFAULT 0,
  continues_at INTEGER,
  UNIQUE (id, tool, project, author)
);
CREATE INDEX sessions_feed ON sessions (ts);
CREATE INDEX sessions_project ON sessions (project, ts);
CREATE INDEX sessions_tool ON sessions (tool, ts);
CREATE INDEX sessions_author ON sessions (author, ts);
CREATE INDEX sessions_stopped ON sessions (checkout, ts) WHERE stopped;
CREATE INDEX sessions_continuing ON sessions (checkout, continues_at) WHERE continues_at IS NOT NULL;

-- `status` is 'working' while the turn is open. `summary`, when set, stands in for `did`.
CREATE TABLE entries (
  pk INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  project TEXT NOT NULL,
  tool TEXT NOT NULL,
  author TEXT NOT NULL,
  seq INTEGER NOT NULL,
  ts INTEGER NOT NULL,
  active_at INTEGER NOT NULL,
  status TEXT NOT NULL,
  scripted INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  source TEXT NOT NULL,
  claim INTEGER NOT NULL,
  digest INTEGER NOT NULL,
  checkout TEXT NOT NULL,
  branch TEXT NOT NULL,
  limit_resets TEXT NOT NULL,
  did_source TEXT NOT NULL,
  did TEXT NOT NULL,
  summary_source TEXT,
  summary TEXT,
  ask TEXT NOT NULL
);
CREATE INDEX entries_feed ON entries (ts, seq, id);
CREATE INDEX entries_project ON entries (project, ts, seq, id);
CREATE INDEX entries_tool ON entries (tool, ts, seq, id);
CREATE INDEX entries_author ON entries (author, ts, seq, id);
CREATE INDEX entries_session ON entries (session, ts, seq);
CREATE INDEX entries_changed ON entries (project, revision);
CREATE INDEX entries_active ON entries (project, active_at);

-- `origin` is '' for the agent's own edit, 'inferred' for git's word, or a delegation's id.
CREATE TABLE entry_files (
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  path TEXT NOT NULL,
  origin TEXT NOT NULL,
  PRIMARY KEY (entry, path, origin)
) WITHOUT ROWID;

CREATE TABLE conversations (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, detail TEXT NOT NULL);

-- A subagent's work. It may be read before the ask that it belongs to.
CREATE TABLE delegations (
  id TEXT PRIMARY KEY,
  session TEXT NOT NULL,
  tool TEXT NOT NULL,
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  ts INTEGER NOT NULL,
  active_at INTEGER NOT NULL,
  entry INTEGER,
  files TEXT NOT NULL,
  detail TEXT NOT NULL
);
CREATE INDEX delegations_session ON delegations (session, tool);

-- Ids that may never be written again. `session` is a hash, as the ids are.
CREATE TABLE tombstones (id TEXT PRIMARY KEY, session TEXT NOT NULL, ts INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX tombstones_session ON tombstones (session, ts);

-- What MemBridge wrote outside its own folder, so that removal finds it all.
CREATE TABLE written (checkout TEXT NOT NULL, key TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (checkout, key));

CREATE TABLE problems (scope TEXT PRIMARY KEY, list TEXT NOT NULL) WITHOUT ROWID;

CREATE VIRTUAL TABLE entry_index USING fts5(body, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE session_index USING fts5(body, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2');
INSERT INTO entry_index (entry_index, rank) VALUES ('hashsize', 8388608);
INSERT INTO session_index (session_index, rank) VALUES ('hashsize', 8388608);
INSERT INTO entry_index (entry_index, rank) VALUES ('automerge', 8);
INSERT INTO session_index (session_index, rank) VALUES ('automerge', 8);

CREATE TRIGGER entry_deleted AFTER DELETE ON entries BEGIN DELETE FROM entry_index WHERE rowid = old.pk; END;
CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN DELETE FROM session_index WHERE rowid = old.pk; END;

CREATE TABLE checkpoints (
  id TEXT PRIMARY KEY,
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  ts INTEGER NOT NULL,
  did TEXT NOT NULL,
  detail TEXT NOT NULL
);
CREATE INDEX checkpoints_session ON checkpoints (session, ts);
