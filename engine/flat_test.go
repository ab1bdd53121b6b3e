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
)

func TestAHugeFileCrowdsNoChangeOutOfAHandoff(t *testing.T) {
	w := newWorld(t)
	write := func(mark string) {
		w.write(filepath.Join(w.shop, "a-bundle.js"), strings.Repeat(mark+"();", 600_000))
		w.write(filepath.Join(w.shop, "b-minified.js"), strings.Repeat(mark+"();", 20_000))
		w.write(filepath.Join(w.shop, "c-generated.js"), strings.Repeat(mark+"();\n", 9000))
		w.write(filepath.Join(w.shop, "cart.js"), "const total = "+mark+"\n")
	}
	write("before")
	w.git(w.shop, "add", "-A")
	w.git(w.shop, "commit", "-qm", "Build")
	write("after")
	w.sync(w.session(claude, "s1", time.Hour, stuckTurn()))
	text := must(handoff.Get(t.Context(), w.Env, handoff.Options{Project: w.shop})).Text
	inOrder(t, text, "+const total = after", "b-minified.js", "c-generated.js", "too large to show: a-bundle.js")
	if len(text) > 20<<10 {
		t.Errorf("%d bytes", len(text))
	}
}

func TestALongSessionStaysOneTask(t *testing.T) {
	w := newWorld(t)
	s := w.session(claude, "long", 200*time.Hour)
	for n := range 700 {
		s.Turns = append(s.Turns, turn(fmt.Sprint("Keep the basket through step ", n), "Kept it."))
	}
	w.sync(s)
	s.Turns = append(s.Turns, turn("Retry the webhook as well", "Retried it."))
	w.sync(s)
	tasks := w.allTasks()
	equal(t, []any{len(tasks), tasks[0].Asks, tasks[0].Goal}, []any{1, 701, "Keep the basket through step 0"})
}

// bundleOf exports some notes from another machine.
func bundleOf(t *testing.T, texts ...string) *bytes.Reader {
	other := newWorld(t)
	var ids []string
	for _, text := range texts {
		added := must(other.Notes().Add(t.Context(), memory.NoteInput{Global: true, Text: text}))
		ids = append(ids, added.ID)
	}
	data, _, err := other.Notes().Export(t.Context(), memory.ExportOptions{IDs: ids})
	check(err)
	return bytes.NewReader(data)
}

func TestAnImportHoldsNoLockWhileItJudges(t *testing.T) {
	texts := []string{"Use pnpm for installs", "Never use pnpm for installs"}
	for n := range 100 {
		texts = append(texts, fmt.Sprintf("Region r%[1]dx holds tenant t%[1]dy", n))
	}
	bundle := bundleOf(t, texts...)
	w := newWorld(t)
	count := func(status memory.NoteStatus) int {
		return len(must(w.Notes().List(t.Context(), memory.NoteQuery{Status: status, Limit: -1})))
	}

	ctx, cancel := context.WithCancel(t.Context())
	_, err := w.Notes().Import(ctx, bundle, memory.ImportOptions{Global: true, Progress: func(memory.Progress) { cancel() }})
	equal(t, []any{errors.Is(err, context.Canceled), count("all")}, []any{true, 0})

	// A note that is saved meanwhile has the import judged again, against that one too.
	addOnce := sync.OnceFunc(func() { must(w.Notes().Add(t.Context(), memory.NoteInput{Global: true, Text: texts[2]})) })
	must(bundle.Seek(0, io.SeekStart))
	result := must(
		w.Notes().Import(t.Context(), bundle, memory.ImportOptions{Global: true, Progress: func(memory.Progress) { addOnce() }}),
	)
	equal(
		t,
		[]string{result.Items[0].Outcome, result.Items[1].Outcome, result.Items[2].Outcome},
		[]string{"added", "conflict", "merged"},
	)
	equal(t, []int{count("all"), count(memory.Pending), len(w.search("r7x").Results)}, []int{102, 1, 1})
}
