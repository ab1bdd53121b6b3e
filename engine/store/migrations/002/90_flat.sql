-- A sync after one tool call looks only at the projects that changed.
CREATE INDEX projects_changed ON projects (revision);
CREATE INDEX checkouts_project ON checkouts (project);

CREATE INDEX notes_unconfirmed ON notes (pk) WHERE NOT doc ->> 'confirmed';
CREATE INDEX notes_unsketched ON notes (pk) WHERE doc ->> 'unsketched';

-- Who else changed a file is asked for every search hit.
CREATE INDEX entry_files_path ON entry_files (path);

-- A session's start asks for its branch's task, the tools in use, and whether an upgrade is under way.
CREATE INDEX tasks_branch ON tasks (project, branch, active_at);
CREATE INDEX sessions_used ON sessions (project, ts, tool, author) WHERE author = '';
CREATE INDEX sources_reader ON sources (reader);
