//go:build e2e && linux

package soak

import (
	"encoding/json"
)

// forgetAsPreviewed checks that a preview erases nothing and counts what then goes.
func (m *model) forgetAsPreviewed(*folder) {
	doomed := pick(m, m.items, func(i *item) bool { return i.fate == stored && i.id != "" && !m.isHidden(i.folder) })
	if doomed == nil {
		return
	}
	m.tell("preview and forget %s", doomed.word)
	var preview struct{ Asks, Notes int }
	m.must(json.Unmarshal([]byte(m.Membridge("forget", "--dry-run", "--json", doomed.id)), &preview))
	m.expectListed()
	before := len(m.list())
	m.Membridge("forget", doomed.id)
	doomed.fate = erased
	if gone := before - len(m.list()); gone != preview.Asks+preview.Notes {
		m.T.Fatalf("the preview said %+v, and %d went", preview, gone)
	}
}
