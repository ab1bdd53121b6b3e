package store

// idleScript is true of the entry e when its session is scripted, changed nothing and hit no limit.
const idleScript = `(e.scripted AND NOT EXISTS (SELECT 1 FROM entries o WHERE o.session = e.session
	AND (NOT o.scripted OR o.status = 'rate_limited' OR EXISTS (SELECT 1 FROM entry_files WHERE entry = o.pk))))`

// CountIdleScripts counts the sessions that Filter.FoldScripts would leave out.
func (q Queries) CountIdleScripts(filter Filter) (int, error) {
	filter.FoldScripts = false
	where, args := filter.entriesWhere()
	return value[int](q, `SELECT count(DISTINCT e.session) FROM entries e WHERE `+where+` AND `+idleScript, args...)
}

// HasOnlyIdleScripts reports whether all that is known of a project is scripted sessions that changed nothing.
func (q Queries) HasOnlyIdleScripts(project string) (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM entries WHERE project = ?1)
		AND NOT EXISTS (SELECT 1 FROM entries e WHERE project = ?1 AND NOT hidden
			AND (NOT scripted OR EXISTS (SELECT 1 FROM entry_files WHERE entry = e.pk)))
		AND NOT EXISTS (SELECT 1 FROM notes WHERE project = ?1 AND status = 'active')
		AND NOT EXISTS (SELECT 1 FROM roadmaps WHERE project = ?1)`, project)
}
