package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"membridge/engine/memory"
	"membridge/engine/store"
	"membridge/engine/store/state"
)

const (
	teamProblems = "team"

	BriskPoll = 5 * time.Second
)

// PushOnly and AllHistory stand for a number of history pages.
const (
	PushOnly   = 0
	AllHistory = -1
)

// syncAll pushes and pulls every team, and keeps any failure as the one-line notice.
func (r *teamRun) syncAll(historyPages int) error {
	_ = os.WriteFile(r.env.Path(state.TeamPolledFile), nil, 0o600)
	err := r.backendErr
	var problems []memory.Problem
	for _, state := range r.allTeams() {
		if r.backendErr != nil || !r.account.SignedIn {
			break
		}
		name, skipped := state.View.Name, state.Skipped
		syncErr := r.syncTeam(state, historyPages)
		if isCutOff(syncErr) {
			syncErr = nil
		}
		err = cmp.Or(err, syncErr)
		if state.Skipped > skipped {
			r.report.Problems = append(r.report.Problems, memory.Problem{
				Code:     "team_skipped",
				Severity: "warning",
				Message: fmt.Sprintf(
					"%d of the team %s's rows could not be decrypted or were malformed, and were skipped.",
					state.Skipped-skipped,
					name,
				),
				Fix: "Update MemBridge, which then tries them again. `membridge diagnostics` names them.",
			})
		}
	}
	if errors.Is(r.ctx.Err(), context.Canceled) {
		return r.ctx.Err()
	}
	if err != nil {
		problems = []memory.Problem{Behind(err)}
	}
	r.report.Problems = append(r.report.Problems, problems...)
	return errors.Join(err, r.db.SetProblems(teamProblems, problems))
}

func (r *teamRun) syncTeam(state *teamState, historyPages int) error {
	// One page first, so that a long history does not hold up the push.
	if historyPages != PushOnly {
		if err := r.refetchIfDue(state); err != nil {
			return err
		}
		if err := r.pull(state, 1); err != nil {
			return err
		}
		if err := r.announce(state); err != nil {
			return err
		}
	}
	if state.Locked {
		return nil
	}
	if err := r.autoLink(); err != nil {
		return err
	}
	if err := r.push(state); err != nil {
		return err
	}
	if state.Backfill == 0 || historyPages == 1 || historyPages == PushOnly {
		return nil
	}
	return r.pull(state, historyPages)
}

// refetchIfDue has the history read again after a project was deleted here, to bring teammates' work back.
func (r *teamRun) refetchIfDue(state *teamState) error {
	due, err := r.db.Meta(store.RefetchKey + state.ID)
	if due == "" || state.Cursor == nil || err != nil {
		return err
	}
	state.Backfill = *state.Cursor + 1
	return r.db.WriteUnannounced(func(tx *store.Tx) error {
		if err := tx.SetMeta(store.RefetchKey+state.ID, ""); err != nil {
			return err
		}
		return tx.PutTeam(state.ID, state)
	})
}

// Look says that someone is watching a dashboard, so that the daemon polls briskly for the next minute.
func (t Client) Look() { t.memory.lookedAt.Store(time.Now().Unix()) }

// Sync pushes and pulls every team, with up to some pages of history.
func (t Client) Sync(ctx context.Context, historyPages int) (report memory.SyncReport, err error) {
	if user, err := User(t.env.Store(ctx)); user == nil {
		return report, err
	}
	err = t.withLock(ctx, func(r *teamRun) error {
		err := r.syncAll(historyPages)
		report = r.report
		return err
	})
	return report, err
}

// Behind is the problem that a failed sync leaves.
func Behind(err error) memory.Problem {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return memory.Problem{
		Code: "team_sync", Severity: "warning",
		Message: "Team sync is behind: " + cause + ". Your work is kept, and is sent once this is over.",
		Fix:     "MemBridge keeps trying while it runs. `membridge sync` tries now.",
	}
}

// PushSoon tells the team of a deletion now if it can. If not, the next sync does.
func (t Client) PushSoon(ctx context.Context) {
	if waiting, _ := t.env.Store(ctx).CountOutbox(); waiting == 0 {
		return
	}
	soon, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_, _ = t.Sync(soon, PushOnly)
}

// PollInterval is short while someone watches a dashboard or an agent is at work.
func (t Client) PollInterval(ctx context.Context) time.Duration {
	r, err := t.env.Rules()
	watched := time.Since(time.Unix(t.memory.lookedAt.Load(), 0)) < time.Minute
	if err != nil || watched || t.env.Store(ctx).IsBusy(time.Now().Add(-memory.WorkingWindow)) {
		return BriskPoll - 500*time.Millisecond // the daemon looks at its clock once a second
	}
	return time.Duration(r.IntervalSec) * time.Second
}
