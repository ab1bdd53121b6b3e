-- What the user said in an entry: its ask and its steering.
CREATE VIRTUAL TABLE ask_index USING fts5(body, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2');
CREATE TRIGGER ask_entry_deleted AFTER DELETE ON entries BEGIN DELETE FROM ask_index WHERE rowid = old.pk; END;

-- Words are now indexed in Unicode's compatibility form. Notes are indexed again by the upgrade itself.
UPDATE tasks SET stale = 1;
INSERT OR IGNORE INTO unindexed SELECT pk FROM entries;
