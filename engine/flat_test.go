package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"membridge/engine/deliver/handoff"
	"membridge/engine/memory"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestAHugeFileCrowdsNoChangeOutOfAHandoff(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	write := func(mark string) {
		WriteFile(filepath.Join(w.Shop, "a-bundle.js"), strings.Repeat(mark+"();", 600_000))
		WriteFile(filepath.Join(w.Shop, "b-minified.js"), strings.Repeat(mark+"();", 20_000))
		WriteFile(filepath.Join(w.Shop, "c-generated.js"), strings.Repeat(mark+"();\n", 9000))
		WriteFile(filepath.Join(w.Shop, "cart.js"), "const total = "+mark+"\n")
	}
	write("before")
	w.Git(w.Shop, "add", "-A")
	w.Git(w.Shop, "commit", "-qm", "Build")
	write("after")
	w.Import(w.Session(Claude, "s1", time.Hour, StuckTurn()))
	text := Must(handoff.Get(t.Context(), w.Env, handoff.Options{Project: w.Shop})).Text
	InOrder(t, text, "+const total = after", "b-minified.js", "c-generated.js", "too large to show: a-bundle.js")
	if len(text) > 20<<10 {
		t.Errorf("%d bytes", len(text))
	}
}

func TestALongSessionStaysOneTask(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.Session(Claude, "long", 200*time.Hour)
	for n := range 700 {
		s.Turns = append(s.Turns, Exchange(fmt.Sprint("Keep the basket through step ", n), "Kept it."))
	}
	w.Import(s)
	s.Turns = append(s.Turns, Exchange("Retry the webhook as well", "Retried it."))
	w.Import(s)
	tasks := w.AllTasks()
	Same(t, []any{len(tasks), tasks[0].Asks, tasks[0].Goal}, []any{1, 701, "Keep the basket through step 0"})
}

// bundleOf exports some notes from another machine.
func bundleOf(t *testing.T, texts ...string) *bytes.Reader {
	other := newWorld(t)
	var ids []string
	for _, text := range texts {
		added := Must(other.Notes().Add(t.Context(), memory.NoteInput{Global: true, Text: text}))
		ids = append(ids, added.ID)
	}
	data, _, err := other.Notes().Export(t.Context(), memory.ExportOptions{IDs: ids})
	Check(err)
	return bytes.NewReader(data)
}

func TestAnImportHoldsNoLockWhileItJudges(t *testing.T) {
	t.Parallel()
	texts := []string{"Use pnpm for installs", "Never use pnpm for installs"}
	for n := range 100 {
		texts = append(texts, fmt.Sprintf("Region r%[1]dx holds tenant t%[1]dy", n))
	}
	bundle := bundleOf(t, texts...)
	w := newWorld(t)
	count := func(status memory.NoteStatus) int {
		return len(Must(w.Notes().List(t.Context(), memory.NoteQuery{Status: status, Limit: -1})))
	}

	ctx, cancel := context.WithCancel(t.Context())
	_, err := w.Notes().Import(ctx, bundle, memory.ImportOptions{Global: true, Progress: func(memory.Progress) { cancel() }})
	Same(t, []any{errors.Is(err, context.Canceled), count("all")}, []any{true, 0})

	// A note that is saved meanwhile has the import judged again, against that one too.
	addOnce := sync.OnceFunc(func() { Must(w.Notes().Add(t.Context(), memory.NoteInput{Global: true, Text: texts[2]})) })
	Must(bundle.Seek(0, io.SeekStart))
	result := Must(
		w.Notes().Import(t.Context(), bundle, memory.ImportOptions{Global: true, Progress: func(memory.Progress) { addOnce() }}),
	)
	Same(
		t,
		[]string{result.Items[0].Outcome, result.Items[1].Outcome, result.Items[2].Outcome},
		[]string{"added", "conflict", "merged"},
	)
	Same(t, []int{count("all"), count(memory.Pending), len(w.SearchFor("r7x").Results)}, []int{102, 1, 1})
}
