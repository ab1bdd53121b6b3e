-- The few notes that set aside, in their own project, a note that holds everywhere.
CREATE INDEX notes_exceptions ON notes (project) WHERE doc ->> 'overrides' IS NOT NULL;

-- The id of a project that was merged into another, which filters still name.
CREATE TABLE merged_projects (id TEXT PRIMARY KEY, project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE) WITHOUT ROWID;
