-- Turns that are not stored, because their transcript names no folder on this machine. `session` is a hash.
CREATE TABLE unplaced (
  id TEXT PRIMARY KEY,
  transcript TEXT NOT NULL,
  tool TEXT NOT NULL,
  session TEXT NOT NULL,
  folder TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX unplaced_transcript ON unplaced (transcript);

-- Earlier releases passed over such turns, so the transcripts that may hold some are read again.
UPDATE sources SET reader = 1 WHERE instr(CAST(cursor AS TEXT), '"dir":"/') = 0;
