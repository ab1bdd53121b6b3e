package redact

// Matches lists the parts of s that the rules would hide.
func (r *Redactor) Matches(s string) []string {
	var parts []string
	for _, found := range r.spans(s) {
		parts = append(parts, s[found.start:found.end])
	}
	return parts
}
