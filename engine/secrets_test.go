package engine_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	"membridge/engine/store/projects"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestAPatternHidesAProjectsName(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.SessionIn(w.Repo("falcon"), "s1", Exchange("Tidy the cart", "Tidied.", "cart.js")))
	names := func() string {
		var shown []string
		for _, p := range Must(projects.List(w.Home, w.Env.Store(t.Context()))) {
			shown = append(shown, p.Name)
		}
		for _, found := range w.SearchFor("cart").Results {
			shown = append(shown, found.ProjectName)
		}
		return strings.Join(shown, " ")
	}
	w.Set("redactExtra", []string{"falcon"})
	w.Import(w.SessionIn(w.Repo("falcon-api"), "s2", Exchange("Serve the cart", "Served.", "api.js")))
	Lacks(t, names(), "falcon")
	InOrder(t, names(), "[redacted]-api (")
	Lacks(t, Must(projects.Get(t.Context(), w.Env, "falcon")).Name, "falcon")

	w.Set("redactExtra", []string{})
	w.Import()
	Lacks(t, names(), "redacted")
}

func TestPrivateTextIsStoredNowhere(t *testing.T) {
	t.Parallel()
	for _, defaults := range []bool{true, false} {
		t.Run(fmt.Sprint("defaults=", defaults), func(t *testing.T) {
			w := newWorld(t)
			w.Set("redactDefaults", defaults)
			long := "<PRIVATE>quokka\n\n" + strings.Repeat("The quokka is ill. ", 2000) + "</private>"
			asked := Exchange("Book leave "+long+" for March", "Booked <private>for the quokka")
			asked.Steering = []memory.Steering{{Kind: "message", Text: "Not Monday <private>quokka day</private>"}}
			w.Import(w.Session(Claude, "s1", time.Hour, asked))
			Same(t, w.Asks(), "Book leave [redacted:private] for March")
			note := w.Remember(memory.Rule, "Ship on Fridays <private>says the quokka, password=hunter22</private>")
			Same(t, note.Text, "Ship on Fridays [redacted:private]")
			w.ExpectNowhere("quokka")
		})
	}
}

func TestPrivateTextThatWasStoredEarlierIsErased(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Import(w.Session(Claude, "s1", time.Hour, Exchange("Book leave", "Booked.")))
	db := Must(sql.Open("sqlite3", filepath.Join(w.Dir(), "membridge.db")))
	Must(db.Exec(`UPDATE entries SET ask = 'Book leave <private>for the quokka';
		UPDATE meta SET value = 'older rules' WHERE key = 'redaction'`))
	Check(db.Close())
	Same(t, w.Asks(), "Book leave [redacted:private]")
	w.Import()
	w.ExpectNowhere("quokka")
}

func TestAHandoffShowsOnlySourceFilesAndNamesTheRest(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	others := []string{".dev.vars", ".htpasswd", ".vault_pass", "db_password.txt", "local_secrets.py", "values.yaml"}
	write := func(word string) {
		WriteFile(filepath.Join(w.Shop, "cart.js"), "// "+word+" cart\n")
		for _, name := range others {
			WriteFile(filepath.Join(w.Shop, name), word+"word\n")
		}
	}
	write("old")
	w.Git(w.Shop, "add", "-Af")
	w.Git(w.Shop, "commit", "-qm", "Add settings")
	write("new")
	w.Import(w.Session(Claude, "s1", time.Hour, StuckTurn()))
	text := Must(handoff.Get(t.Context(), w.Env, handoff.Options{Project: w.Shop})).Text
	InOrder(t, text, append([]string{"+// new cart", "not source code"}, others...)...)
	Lacks(t, text, "oldword", "newword")
}
