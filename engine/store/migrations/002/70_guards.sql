-- A copy of these tables is kept outside the database. The count says when that copy is behind.
INSERT INTO meta VALUES ('guards', 1);
CREATE TRIGGER guard_tombstone AFTER INSERT ON tombstones BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_entry AFTER DELETE ON entries BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_pause AFTER INSERT ON pauses BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_resume AFTER UPDATE ON pauses BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_private AFTER INSERT ON private_sessions BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_checkout AFTER INSERT ON checkouts BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_merge AFTER UPDATE OF project, stamp ON checkouts
BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_block AFTER UPDATE OF block_off ON projects WHEN old.block_off != new.block_off
BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_written BEFORE INSERT ON written
WHEN NOT EXISTS (SELECT 1 FROM written WHERE checkout = new.checkout AND key = new.key)
BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
CREATE TRIGGER guard_unwritten AFTER DELETE ON written BEGIN UPDATE meta SET value = value + 1 WHERE key = 'guards'; END;
