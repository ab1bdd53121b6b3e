package daemon_test

import (
	"testing"

	"membridge/engine/memory"
	"membridge/engine/service/daemon"
	. "membridge/engine/store/storetest"
	"membridge/engine/team"
)

func TestATeamFailureBeforeAnyRequestIsReported(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	client := team.New(w.Env)
	Equal(t, len(Must(daemon.SyncTeams(t.Context(), w.Env, client, team.AllHistory)).Problems), 0)
	w.BreakMeta("team-account")
	report, err := daemon.SyncTeams(t.Context(), w.Env, client, team.AllHistory)
	Fails(t, err, "malformed")
	Equal(t, report.Problems, []memory.Problem{team.Behind(err)})
}

func TestATeamFailureIsReportedOnce(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	Check(w.DB.PutMeta("team-account", `{"signedIn":true}`))
	report, err := daemon.SyncTeams(t.Context(), w.Env, team.New(w.Env), team.AllHistory)
	Fails(t, err, "no team backend")
	Equal(t, report.Problems, []memory.Problem{team.Behind(err)})
}
