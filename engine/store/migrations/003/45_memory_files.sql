-- The files of agents' own memory that have been read. `id` and `profile` are hashes of their path and of the tool's folder.
CREATE TABLE memory_files (
  id TEXT PRIMARY KEY,
  profile TEXT NOT NULL,
  stamp TEXT NOT NULL,
  note TEXT NOT NULL,
  kept_out INTEGER NOT NULL
) WITHOUT ROWID;
