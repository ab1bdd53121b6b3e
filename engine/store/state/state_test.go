package state_test

import (
	"errors"
	"testing"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/present"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

func TestLocalPathStaysInsideTheProject(t *testing.T) {
	for path, want := range map[string]string{
		"src/cart.go":       "src/cart.go",
		`src\cart.go`:       "src/cart.go",
		"src/../../cart.go": "cart.go",
		"/srv/shop/cart.go": "cart.go",
		`C:\shop\cart.go`:   "cart.go",
		"~/shop/cart.go":    "cart.go",
		"..":                "_",
	} {
		Equal(t, state.LocalPath(path), want)
	}
}

func TestWorkOnACopyLeavesNoTrace(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	Check(w.DB.PutMeta("colour", "green"))
	Check(w.Env.OnCopy(t.Context(), func(copied *state.Env) error {
		Equal(t, Must(copied.Store(t.Context()).Meta("colour")), "green")
		return copied.Store(t.Context()).PutMeta("colour", "red")
	}))
	Equal(t, Must(w.DB.Meta("colour")), "green")
	Equal(t, ReadFile(w.Env.Path("dry-run", state.DatabaseFile)), "")
}

func TestANewRuleHidesTextBeforeTheStoreIsRewritten(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	entry := w.Entry(w.Put(w.Turn("s1", "Bill ACME-4417")))
	Check(w.DB.PutMeta("redaction", w.Rules().Redactor.Version()))
	w.Set("redactExtra", []string{`ACME-\d+`})
	shown := present.Entries(t.Context(), w.Env, w.Rules(), []store.Entry{entry})[0]
	Holds(t, shown.Ask, "Bill")
	Lacks(t, shown.Ask, "4417")
}

func TestASessionIsFoundByAUniquePrefix(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put(w.Turn("session-one", "First"))
	w.Put(w.Turn("session-two", "Second"))
	rows, _, err := state.FindSession(w.Env.Store(t.Context()), "session-t")
	Check(err)
	Equal(t, rows[0].ID, "session-two")
	_, _, err = state.FindSession(w.Env.Store(t.Context()), "session-")
	Fails(t, err, "more than one")
	_, _, err = state.FindSession(w.Env.Store(t.Context()), "sess")
	Equal(t, errors.Is(err, memory.ErrNotFound), true)
}
