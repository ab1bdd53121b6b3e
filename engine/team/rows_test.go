package team

import (
	"encoding/json"
	"strings"
	"testing"

	. "membridge/engine/store/storetest"
)

func TestTheStoredAccountAndTeamKeepTheirBytes(t *testing.T) {
	t.Parallel()
	for stored, row := range map[string]any{
		`{"backend":{"url":"u","anonKey":"k","webUrl":"w"},"user":{"id":"i","email":"e","name":"n","unconfirmed":true},
		"signedIn":true,"current":"c","lost":[{"reason":"r","team":"t","id":"i"}]}`: &account{},
		`{"author":"a","tool":"t","projectId":"i","projectName":"n","folder":"f","branch":"b","until":"2026-01-01T00:00:00Z"}`: &presenceRow{},
		`{"name":"t","members":[{"id":"i","name":"n","email":"e","role":"r","joinedAt":"2026-01-01T00:00:00Z"}],
		"projects":{"p":{"name":"n","remote":"r","rootCommit":"c"}},"devices":null,"settings":null}`: &new(teamState).View,
	} {
		Check(json.Unmarshal([]byte(stored), row))
		Equal(t, string(Must(json.Marshal(row))), strings.Join(strings.Fields(stored), ""))
	}
}
