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
)

func TestAPatternHidesAProjectsName(t *testing.T) {
	w := newWorld(t)
	w.sync(w.sessionIn(w.repo("falcon"), "s1", turn("Tidy the cart", "Tidied.", "cart.js")))
	names := func() string {
		var shown []string
		for _, p := range must(projects.List(w.Env.Store(t.Context()))) {
			shown = append(shown, p.Name)
		}
		for _, found := range w.search("cart").Results {
			shown = append(shown, found.ProjectName)
		}
		return strings.Join(shown, " ")
	}
	w.set("redactExtra", []string{"falcon"})
	w.sync(w.sessionIn(w.repo("falcon-api"), "s2", turn("Serve the cart", "Served.", "api.js")))
	lacks(t, names(), "falcon")
	inOrder(t, names(), "[redacted]-api (")
	lacks(t, must(projects.Get(t.Context(), w.Env, "falcon")).Name, "falcon")

	w.set("redactExtra", []string{})
	w.sync()
	lacks(t, names(), "redacted")
}

func TestPrivateTextIsStoredNowhere(t *testing.T) {
	for _, defaults := range []bool{true, false} {
		t.Run(fmt.Sprint("defaults=", defaults), func(t *testing.T) {
			w := newWorld(t)
			w.set("redactDefaults", defaults)
			long := "<PRIVATE>quokka\n\n" + strings.Repeat("The quokka is ill. ", 2000) + "</private>"
			asked := turn("Book leave "+long+" for March", "Booked <private>for the quokka")
			asked.Steering = []memory.Steering{{Kind: "message", Text: "Not Monday <private>quokka day</private>"}}
			w.sync(w.session(claude, "s1", time.Hour, asked))
			equal(t, w.asks(), "Book leave [redacted:private] for March")
			note := w.note(memory.Rule, "Ship on Fridays <private>says the quokka, password=hunter22</private>")
			equal(t, note.Text, "Ship on Fridays [redacted:private]")
			w.expectNowhere("quokka")
		})
	}
}

func TestPrivateTextThatWasStoredEarlierIsErased(t *testing.T) {
	w := newWorld(t)
	w.sync(w.session(claude, "s1", time.Hour, turn("Book leave", "Booked.")))
	db := must(sql.Open("sqlite3", filepath.Join(w.Dir(), "membridge.db")))
	must(db.Exec(`UPDATE entries SET ask = 'Book leave <private>for the quokka';
		UPDATE meta SET value = 'older rules' WHERE key = 'redaction'`))
	check(db.Close())
	equal(t, w.asks(), "Book leave [redacted:private]")
	w.sync()
	w.expectNowhere("quokka")
}

func TestAHandoffShowsOnlySourceFilesAndNamesTheRest(t *testing.T) {
	w := newWorld(t)
	others := []string{".dev.vars", ".htpasswd", ".vault_pass", "db_password.txt", "local_secrets.py", "values.yaml"}
	write := func(word string) {
		w.write(filepath.Join(w.shop, "cart.js"), "// "+word+" cart\n")
		for _, name := range others {
			w.write(filepath.Join(w.shop, name), word+"word\n")
		}
	}
	write("old")
	w.git(w.shop, "add", "-Af")
	w.git(w.shop, "commit", "-qm", "Add settings")
	write("new")
	w.sync(w.session(claude, "s1", time.Hour, stuckTurn()))
	text := must(handoff.Get(t.Context(), w.Env, handoff.Options{Project: w.shop})).Text
	inOrder(t, text, append([]string{"+// new cart", "not source code"}, others...)...)
	lacks(t, text, "oldword", "newword")
}
