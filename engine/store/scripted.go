package store

// HasOnlyIdleScripts reports whether all that is known of a project is scripted sessions that changed nothing.
func (q Queries) HasOnlyIdleScripts(project string) (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM entries WHERE project = ?1)
		AND NOT EXISTS (SELECT 1 FROM entries e WHERE project = ?1 AND NOT hidden
			AND (NOT scripted OR EXISTS (SELECT 1 FROM entry_files WHERE entry = e.pk)))
		AND NOT EXISTS (SELECT 1 FROM notes WHERE project = ?1 AND status = 'active')
		AND NOT EXISTS (SELECT 1 FROM roadmaps WHERE project = ?1)`, project)
}
