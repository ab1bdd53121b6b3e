-- A hidden entry proved to be machine text or a replay. A rewound one was taken back by the user.
ALTER TABLE entries ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN rewound INTEGER NOT NULL DEFAULT 0;

-- A turn that worked in several projects has a link row in each of the others, with that project's files.
-- A link shows its entry's id, and has no conversation of its own.
ALTER TABLE entries ADD COLUMN link_of INTEGER REFERENCES entries ON DELETE CASCADE;
CREATE INDEX entries_links ON entries (link_of) WHERE link_of IS NOT NULL;

-- Whether an entry may be shared is looked at again when the projects that it touches change.
CREATE TRIGGER shared_entry_linked AFTER INSERT ON entries WHEN new.link_of IS NOT NULL BEGIN
  UPDATE team_items SET state = 'queued' WHERE id = (SELECT id FROM entries WHERE pk = new.link_of) AND kind = 'entry' AND author = '';
END;
CREATE TRIGGER shared_entry_moved AFTER UPDATE OF project ON entries WHEN old.project != new.project BEGIN
  UPDATE team_items SET state = 'queued' WHERE id = old.id AND kind = 'entry' AND author = '';
END;

-- A withheld delegation touched a private project. It holds no text, and takes the ask that it served with it.
ALTER TABLE delegations ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;
ALTER TABLE delegations ADD COLUMN checkout TEXT NOT NULL DEFAULT '';

-- The tool's own name for a session. It is custom if the user chose it.
ALTER TABLE sessions ADD COLUMN tool_title TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN custom_title INTEGER NOT NULL DEFAULT 0;

-- Hashes of the transcript lines by which a title may point to a session.
CREATE TABLE leaves (hash INTEGER PRIMARY KEY, session INTEGER NOT NULL);

-- A transcript that an older reader read is read again from its start.
ALTER TABLE sources ADD COLUMN reader INTEGER NOT NULL DEFAULT 1;
DROP INDEX sources_seen;
CREATE INDEX sources_seen ON sources (tool, path, size, mtime, reader);
INSERT INTO meta SELECT 'upgraded-at', CAST(unixepoch('subsec') * 1000 AS INTEGER) WHERE EXISTS (SELECT 1 FROM sources);

-- `label` tells apart projects of one name.
ALTER TABLE projects ADD COLUMN label TEXT;
CREATE INDEX projects_name ON projects (name COLLATE NOCASE);

-- A guessed checkout joined its project by its name alone. `stamp` changes when its repository is made anew.
ALTER TABLE checkouts ADD COLUMN guessed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE checkouts ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0;

-- A folder that was a project's until an unrelated repository took its place.
CREATE TABLE former_checkouts (
  path TEXT NOT NULL,
  until INTEGER NOT NULL,
  project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
  PRIMARY KEY (path, until)
) WITHOUT ROWID;
