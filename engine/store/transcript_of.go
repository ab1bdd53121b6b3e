package store

// TranscriptOf returns the path of the file that an entry was read from, or "" if that is gone.
func (q Queries) TranscriptOf(e Entry) (string, error) {
	source, err := value[string](q, `SELECT source FROM entries WHERE pk = ?`, e.PK)
	if err != nil {
		return "", err
	}
	paths, err := column[string](q, `SELECT path FROM sources WHERE tool = ?`, e.Tool)
	for _, path := range paths {
		if ID(path) == source {
			return path, nil
		}
	}
	return "", err
}
