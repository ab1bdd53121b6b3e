package team

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/notes"
	"membridge/engine/store"
	. "membridge/engine/store/storetest"
	"membridge/engine/team/protocol"
)

const (
	teamID   = "team-1"
	sharedID = "shared-1"
)

// member is Me, in a team with Ana and Ben, with the shop linked and a stand-in for the backend.
type member struct {
	*World
	t     *testing.T
	run   *teamRun
	state *teamState
	keys  protocol.Keyring

	lock     sync.Mutex
	requests int
	pushed   []protocol.Item
	// answer, if set, replies in place of an empty success.
	answer func(http.ResponseWriter)
}

func newMember(t *testing.T) *member {
	m := &member{World: NewWorld(t), t: t, keys: protocol.NewKeyring(teamID)}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.run = Must(New(m.Env).newRun(t.Context()))
	m.run.account = account{
		Backend:  backendRow{URL: server.URL, AnonKey: "anon"},
		User:     userRow{ID: "me", Name: "Me"},
		SignedIn: true,
	}
	m.run.backend, m.run.backendErr = m.run.account.backend()
	Check(m.run.saveAccount())
	m.state = &teamState{ID: teamID, keys: &m.keys, View: protocol.View{
		Name:     "Shopkeepers",
		Members:  []protocol.Member{{ID: "me", Name: "Me"}, {ID: "ana", Name: "Ana"}, {ID: "ben", Name: "Ben"}},
		Projects: map[string]protocol.Project{sharedID: {Name: "shop"}},
	}}
	Check(m.run.saveTeam(m.state))
	Check(m.run.link(m.state, m.link()))
	return m
}

func (m *member) link() store.Link {
	return store.Link{Team: teamID, Shared: sharedID, Project: m.ShopID, State: store.Linked, Since: time.Now().Add(-defaultSince)}
}

func (m *member) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.lock.Lock()
	defer m.lock.Unlock()
	var args struct {
		Items []protocol.Item `json:"p_items"`
	}
	Check(json.NewDecoder(r.Body).Decode(&args))
	m.requests++
	m.pushed = append(m.pushed, args.Items...)
	if m.answer != nil {
		m.answer(w)
		return
	}
	fmt.Fprint(w, "{}")
}

func (m *member) answerWith(answer func(http.ResponseWriter)) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.answer = answer
}

// seen returns the number of requests and the items that the backend got since it was last asked.
func (m *member) seen() (int, []protocol.Item) {
	m.lock.Lock()
	defer m.lock.Unlock()
	requests, items := m.requests, m.pushed
	m.requests, m.pushed = 0, nil
	return requests, items
}

func (m *member) push() []protocol.Item {
	Check(m.run.push(m.state))
	_, items := m.seen()
	return items
}

// pushWords pushes, and gives each item as its ask, its text, or "gone".
func (m *member) pushWords() string {
	var words []string
	for _, item := range m.push() {
		var body struct {
			Ask, Text string
			Gone      bool
		}
		Check(json.Unmarshal(m.open(item), &body))
		Equal(m.t, item.Gone, body.Gone)
		if body.Gone {
			body.Text = "gone"
		}
		words = append(words, body.Ask+body.Text)
	}
	return strings.Join(words, " | ")
}

func (m *member) open(item protocol.Item) []byte {
	plain, _, err := m.keys.Open(item.Place(), item.Body)
	Check(err)
	return plain
}

// pushEntry stores a turn, and returns what the team gets of it.
func (m *member) pushEntry(turn store.Turn) (shared memory.SharedEntry) {
	m.Put(turn)
	for _, item := range m.push() {
		if item.Kind == protocol.Entry {
			Check(json.Unmarshal(m.open(item), &shared))
		}
	}
	return shared
}

func (m *member) addNote(text string, visibility memory.Visibility) string {
	input := memory.NoteInput{Project: m.Shop, Text: text, Visibility: visibility}
	return Must(notes.AsUser(m.Env).Add(m.t.Context(), input)).ID
}

func (m *member) forget(id string) {
	entry := m.Entry(id)
	Check(m.DB.Write(func(tx *store.Tx) error { return tx.ForgetEntry(entry) }))
}

// row seals a body as a member's row of the stream.
func (m *member) row(kind, author, id string, revision int64, body any) protocol.Item {
	item := protocol.Item{Kind: kind, ID: id, Project: sharedID, Author: author, At: time.Now().UnixMilli()}
	item.Body = m.keys.Seal(item.Place(), revision, body)
	return item
}

func (m *member) receive(items ...protocol.Item) {
	Check(m.run.receive(m.state, protocol.Page{Items: items, Now: time.Now().UnixMilli()}))
}
