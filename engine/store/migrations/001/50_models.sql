-- `sources` lists the entries and notes that the model was shown, so that forgetting one takes the plan too.
CREATE TABLE roadmaps (project TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE, ts INTEGER NOT NULL, sources TEXT NOT NULL, doc TEXT NOT NULL);

-- `usd` is null when the price is not known.
CREATE TABLE spending (ts INTEGER NOT NULL, model TEXT NOT NULL, input INTEGER NOT NULL, output INTEGER NOT NULL, usd REAL);

-- A model has done a job for the session that ended with this entry.
CREATE TABLE modelled (entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE, job TEXT NOT NULL, PRIMARY KEY (entry, job)) WITHOUT ROWID;

-- An item is 2 × an entry's pk, or 2 × a note's pk + 1. Ranking reads every vector, so they lie 64 to a row:
-- a pk's block is 2 × (pk / 64) + the item's last bit, and its slot pk % 64. An empty slot is zeros.
CREATE TABLE embedded (item INTEGER PRIMARY KEY);
CREATE TABLE vectors (block INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TRIGGER vector_deleted AFTER DELETE ON embedded BEGIN
  UPDATE vectors SET data = CAST(substr(data, 1, old.item / 2 % 64 * length(data) / 64) || zeroblob(length(data) / 64)
    || substr(data, (old.item / 2 % 64 + 1) * length(data) / 64 + 1) AS BLOB) WHERE block = old.item / 128 * 2 + old.item % 2;
END;
CREATE TRIGGER entry_vector_deleted AFTER DELETE ON entries BEGIN DELETE FROM embedded WHERE item = 2 * old.pk; END;
CREATE TRIGGER note_vector_deleted AFTER DELETE ON notes BEGIN DELETE FROM embedded WHERE item = 2 * old.pk + 1; END;
CREATE TRIGGER entry_reworded AFTER UPDATE OF ask, did, summary ON entries WHEN (old.ask, old.did, old.summary) IS NOT (new.ask, new.did, new.summary)
  BEGIN DELETE FROM embedded WHERE item = 2 * old.pk; END;
CREATE TRIGGER note_changed AFTER UPDATE OF doc ON notes BEGIN DELETE FROM embedded WHERE item = 2 * old.pk + 1; END;
