package store_test

import (
	"context"
	"errors"
	"testing"

	"membridge/engine/store"
	"membridge/engine/store/state"
	. "membridge/engine/store/storetest"
)

func TestACancelledContextEndsAReadAndNotAWrite(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	db := w.Env.Store(ctx)
	_, err := db.Projects()
	Equal(t, errors.Is(err, context.Canceled), true)
	Equal(t, db.MetaIs("colour", ""), false)
	Check(db.Write(func(tx *store.Tx) error { return tx.SetMeta("colour", "green") }))
	Equal(t, Must(w.DB.Meta("colour")), "green")
}

func TestAFailedTombstoneCheckStopsTheTurn(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	turn := w.Turn("s1", "Work")
	mend := w.BreakTable("tombstones")
	Check(w.DB.Write(func(tx *store.Tx) error {
		_, err := tx.PutTurn(turn)
		Fails(t, err, "tombstones")
		return nil
	}))
	mend()
	Equal(t, w.Asks(), "")
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	turn := w.Turn("s1", "Work")
	before := Must(w.DB.CurrentRevision())
	err := w.DB.Write(func(tx *store.Tx) error {
		Must(tx.PutTurn(turn))
		return errors.New("second thoughts")
	})
	Fails(t, err, "second thoughts")
	Equal(t, w.Asks(), "")
	Equal(t, Must(w.DB.CurrentRevision()), before)
}

func TestOnlyAnAnnouncedWriteAdvancesTheRevision(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	before := Must(w.DB.CurrentRevision())
	Check(w.DB.PutMeta("colour", "green"))
	Equal(t, Must(w.DB.CurrentRevision()), before)
	Check(w.DB.WakeReaders())
	Equal(t, Must(w.DB.CurrentRevision()), before+1)
}

func TestAForgottenSessionLeavesNoBytesAndTakesNoMoreTurns(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put(w.Turn("s1", "Feed the zebrafish"))
	session := Must(w.DB.Sessions("s1"))[0]
	Check(w.DB.Write(func(tx *store.Tx) error { return tx.ForgetSession(session) }))
	Equal(t, w.DB.NeedsScrub(), true)
	Check(w.DB.Scrub())
	Equal(t, w.DB.NeedsScrub(), false)
	w.Put(w.Turn("s1", "And then"))
	Equal(t, w.Asks(), "")
	Check(w.Env.Close())
	Lacks(t, ReadFile(w.Env.Path(state.DatabaseFile)), "zebrafish")
}
