-- Set on a link that tells its project only which files changed there.
ALTER TABLE entries ADD COLUMN files_only INTEGER NOT NULL DEFAULT 0;

UPDATE entries SET files_only = 1, status = 'done', limit_resets = '', did = '', summary = NULL, summary_source = NULL, regroup = 1,
  ask = 'Changed ' || coalesce((SELECT group_concat(path, ', ') FROM (SELECT DISTINCT path FROM entry_files WHERE entry = entries.pk LIMIT 3)), 'no file')
    || ' from another project'
  WHERE link_of IS NOT NULL;
UPDATE checkpoints SET session = (SELECT e.session FROM entries l JOIN entries e ON e.pk = l.link_of WHERE l.session = checkpoints.session)
  WHERE session IN (SELECT session FROM entries GROUP BY session HAVING min(files_only));
DELETE FROM runs WHERE entry IN (SELECT pk FROM entries WHERE files_only);
DELETE FROM error_prints WHERE entry IN (SELECT pk FROM entries WHERE files_only);
INSERT OR IGNORE INTO unindexed SELECT pk FROM entries WHERE files_only;

-- Imported chats are in no task.
UPDATE tasks SET stale = 1, doc = NULL WHERE pk IN (SELECT task FROM entries WHERE files_only OR tool IN ('chatgpt', 'claude-ai'));
UPDATE entries SET task = NULL WHERE tool IN ('chatgpt', 'claude-ai');
