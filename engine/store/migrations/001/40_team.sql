-- `doc` is a team's roster and this machine's place in its stream. It holds no key.
CREATE TABLE teams (id TEXT PRIMARY KEY, doc TEXT NOT NULL) WITHOUT ROWID;

-- Which project here a team's shared project is. Work goes out only while `state` is 'linked'.
CREATE TABLE team_projects (
  team TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
  shared TEXT NOT NULL,
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  state TEXT NOT NULL,
  since INTEGER NOT NULL,
  staged INTEGER NOT NULL,
  PRIMARY KEY (team, shared, project)
) WITHOUT ROWID;

-- The newest revision known of each item, and for the user's own (an empty author), the outbox.
-- It holds no text: what is pushed is read from the store at that moment.
CREATE TABLE team_items (
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  team TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
  author TEXT NOT NULL,
  shared TEXT NOT NULL,
  revision INTEGER NOT NULL,
  digest TEXT NOT NULL,
  state TEXT NOT NULL,
  UNIQUE (id, kind, team, author)
);
CREATE INDEX team_outbox ON team_items (team) WHERE state != 'settled';

-- However something is deleted, its deletion is queued in the same transaction.
CREATE TRIGGER shared_entry_deleted AFTER DELETE ON entries BEGIN
  UPDATE team_items SET state = 'queued' WHERE id = old.id AND kind = 'entry' AND author = '';
END;
CREATE TRIGGER shared_note_deleted AFTER DELETE ON notes BEGIN
  UPDATE team_items SET state = 'queued' WHERE id = old.id AND kind = 'note' AND author = '';
END;

CREATE TABLE private_sessions (session TEXT PRIMARY KEY) WITHOUT ROWID;
