//go:build e2e

package engine_test

import (
	"testing"
	"time"

	"membridge/engine/memory"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

func TestTeamHearsOfARevert(t *testing.T) {
	t.Parallel()
	ana, bo := pair(t)
	ana.Import(ana.GiftBranch(ana.Shop))
	ana.SquashGift(ana.Shop, "main")
	ana.Import()
	Same(t, bo.onlyTask().Status, memory.TaskLanded)
	ana.GitAgo(ana.Shop, time.Hour, "revert", "--no-edit", "HEAD")
	ana.Import()
	Same(t, bo.onlyTask().Status, memory.TaskReverted)
}

func TestATeammateIsNotToldOfALaterTurnThatWasForgotten(t *testing.T) {
	t.Parallel()
	ana, bo := pair(t)
	ana.Import(ana.Session(Claude, "first", 3*time.Hour, Exchange("Migrate the accounts", "Moved them."), Exchange("Undo that for Zanzibar", "Undone.")))
	bo.Import()
	next := bo.SearchFor("migrate").Results[0].Later.Next
	Same(t, next.Ask, "Undo that for Zanzibar")
	Check(ana.Forget(t.Context(), ana.Entries()[0].ID))
	ana.Import()
	bo.Import()
	Same(t, bo.SearchFor("migrate").Results[0].Later, nil)
}
