-- A task is derived from entries and git. While it is `stale`, the columns after that wait to be derived again.
CREATE TABLE tasks (
  pk INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  stale INTEGER NOT NULL DEFAULT 1,
  latest INTEGER,
  branch TEXT NOT NULL DEFAULT '',
  active_at INTEGER NOT NULL DEFAULT 0,
  working_until INTEGER NOT NULL DEFAULT 0,
  -- What git says: 'landed', 'open' or 'closed'.
  git TEXT NOT NULL DEFAULT 'closed',
  doc TEXT
);
CREATE INDEX tasks_recent ON tasks (active_at);
CREATE INDEX tasks_project ON tasks (project, active_at);
CREATE INDEX tasks_open ON tasks (project, active_at) WHERE git = 'open';
CREATE INDEX tasks_stale ON tasks (project) WHERE stale;

-- `regroup` is set while an entry's task is in doubt. The user's name for a task, and its dismissal, are kept on entries.
ALTER TABLE entries ADD COLUMN task INTEGER;
ALTER TABLE entries ADD COLUMN regroup INTEGER NOT NULL DEFAULT 1;
ALTER TABLE entries ADD COLUMN task_name TEXT;
ALTER TABLE entries ADD COLUMN task_dismissed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX entries_task ON entries (task, ts, seq, session, rewound) WHERE task IS NOT NULL;
CREATE INDEX entries_regroup ON entries (project) WHERE regroup;

CREATE TRIGGER task_entry_deleted AFTER DELETE ON entries WHEN old.task IS NOT NULL BEGIN
  UPDATE tasks SET stale = 1, doc = NULL, branch = '' WHERE pk = old.task;
END;
CREATE TRIGGER task_entry_changed AFTER UPDATE OF project, session, branch, ts, hidden, rewound ON entries
  WHEN (old.project, old.session, old.branch, old.ts, old.hidden, old.rewound)
    IS NOT (new.project, new.session, new.branch, new.ts, new.hidden, new.rewound) BEGIN
  UPDATE entries SET regroup = 1 WHERE pk = new.pk;
  UPDATE tasks SET stale = 1 WHERE pk = old.task;
END;

-- A session that carries on another session or a task.
CREATE TABLE carries (session TEXT NOT NULL PRIMARY KEY, parent TEXT NOT NULL) WITHOUT ROWID;

-- Hashes by which a turn's work is recognised: of its added lines, of the commits that it made, and of its plan.
-- `origin` is '' or a delegation's id.
CREATE TABLE entry_prints (
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  origin TEXT NOT NULL,
  lines BLOB NOT NULL,
  made TEXT NOT NULL,
  plan INTEGER NOT NULL,
  PRIMARY KEY (entry, origin)
);
ALTER TABLE delegations ADD COLUMN lines BLOB NOT NULL DEFAULT x'';
ALTER TABLE delegations ADD COLUMN made TEXT NOT NULL DEFAULT 'null';

-- The same for commits, so that each one's diff is read once.
CREATE TABLE commit_prints (
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  hash TEXT NOT NULL,
  lines BLOB NOT NULL,
  files BLOB NOT NULL,
  PRIMARY KEY (project, hash)
);

-- What git said of an entry's edits when it was last asked.
CREATE TABLE entry_git (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, doc TEXT NOT NULL);
CREATE TABLE entry_commits (
  hash TEXT NOT NULL,
  entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  PRIMARY KEY (hash, entry)
) WITHOUT ROWID;
CREATE INDEX entry_commits_entry ON entry_commits (entry);

CREATE TABLE repos (project TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE, doc TEXT NOT NULL) WITHOUT ROWID;
