-- Whether tasks and fixes go to the team too: 'yes', 'no', or '' for a link from before they could.
ALTER TABLE team_projects ADD COLUMN tasks TEXT NOT NULL DEFAULT '';
CREATE TRIGGER guard_link AFTER UPDATE ON team_projects WHEN (old.state, old.tasks) != (new.state, new.tasks)
BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;

-- Set while the server's copy of an entry may hold its task's title.
ALTER TABLE team_items ADD COLUMN titled INTEGER NOT NULL DEFAULT 0;
CREATE INDEX team_titled ON team_items (id) WHERE titled;

-- The first release passed over the tasks and fixes in teammates' entries, so history is read once more.
UPDATE team_items SET revision = revision - 1 WHERE author != '' AND kind = 'entry' AND revision > 0;
UPDATE teams SET doc = json_set(doc, '$.reread', json('true'));

-- A title may repeat any turn of its task, and a fix the errors of the turns before it, so both are made again without it.
CREATE TRIGGER titled_entry_deleted AFTER DELETE ON entries
  WHEN old.author = '' AND EXISTS (SELECT 1 FROM team_projects WHERE project = old.project AND tasks = 'yes') BEGIN
  UPDATE team_items SET state = 'queued' WHERE kind = 'entry' AND author = ''
    AND id IN (SELECT id FROM entries WHERE session = old.session AND ts >= old.ts ORDER BY ts, seq LIMIT 5);
  UPDATE team_items SET state = 'queued' WHERE titled AND (SELECT task FROM entries WHERE id = team_items.id) = old.task;
END;
CREATE TRIGGER shared_entry_regrouped AFTER UPDATE OF task ON entries WHEN old.task IS NOT new.task BEGIN
  UPDATE team_items SET state = 'queued' WHERE id = new.id AND kind = 'entry' AND author = '';
END;
CREATE TRIGGER shared_entry_followed AFTER INSERT ON entry_git BEGIN
  UPDATE team_items SET state = 'queued' WHERE id = (SELECT id FROM entries WHERE pk = new.entry) AND kind = 'entry' AND author = '';
END;
