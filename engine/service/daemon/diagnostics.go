package daemon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"membridge/engine/memory"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

// Diagnose logs an error under a new id, and returns what may be said of it to an agent:
// the advice of an error that is the caller's own, and otherwise only the id.
func Diagnose(_ context.Context, env *state.Env, operation string, err error) string {
	id := projects.NewID()[:10]
	advice := "MemBridge failed. `membridge diagnostics` shows why."
	cause := err.Error()
	if r, rulesErr := env.Rules(); rulesErr == nil &&
		(errors.Is(err, memory.ErrInvalid) || errors.Is(err, memory.ErrNotFound)) {
		// The advice may quote the request, which has no place in a log.
		advice = r.Redactor.Clip(err.Error(), 500).String()
		cause = "the request was refused"
	}
	env.Log("%s: %s (diagnosticId %s)", operation, cause, id)
	return fmt.Sprintf("%s (diagnosticId: %s)", advice, id)
}

const diagnosticLines = 30

// Diagnostics describes the installation for a bug report. It holds counts and causes, and none of the user's words.
func Diagnostics(ctx context.Context, env *state.Env) (memory.Diagnostics, error) {
	status, err := Status(ctx, env)
	d := memory.Diagnostics{
		Version:  state.Build.Version,
		System:   runtime.GOOS + "/" + runtime.GOARCH,
		Watching: status.Daemon != 0,
		Entries:  status.Entries,
		Secrets:  env.Secrets().Where(),
		Problems: []string{},
		Log:      []string{},
	}
	for _, problem := range status.Problems {
		d.Problems = state.AppendNew(d.Problems, problem.Code)
	}
	log, _ := os.ReadFile(env.Path(state.LogFile))
	if home := env.Home(); len(home) > 1 {
		log = bytes.ReplaceAll(log, []byte(home), []byte("~"))
	}
	for line := range strings.Lines(string(log)) {
		d.Log = append(d.Log, strings.TrimSpace(line))
	}
	d.Log = d.Log[max(0, len(d.Log)-diagnosticLines):]
	return d, err
}
