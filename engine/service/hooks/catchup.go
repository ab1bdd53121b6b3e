package hooks

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/gofrs/flock"

	"membridge/engine/agents/transcript"
	"membridge/engine/capture"
	"membridge/engine/capture/tasks"
	"membridge/engine/deliver/handoff"
	"membridge/engine/store/state"
	"membridge/engine/system/proc"
	"membridge/engine/team"
)

const (
	// liveFor is how long after its last hook a session's transcript is worth a look.
	liveFor = 12 * time.Hour
	// searchableSources is the most transcripts that a session start can look over in its time.
	searchableSources = 3000
)

// catchUp reads transcripts into the store within a time limit, and reports whether it got through them.
func (c *call) catchUp(ctx context.Context, want catchUp) (finished bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, want.limit)
	defer cancel()
	lock := flock.New(c.env.Path(state.IngestLockFile))
	defer lock.Close()
	locked, _ := lock.TryLock()
	if !locked && want.wait {
		locked, _ = lock.TryLockContext(ctx, 5*time.Millisecond)
	}
	if !locked {
		return false, nil
	}
	_, err = capture.Run(ctx, c.env, capture.Request{Rules: c.rules, Only: want.paths})
	if err == nil && want.then != nil && ctx.Err() == nil {
		err = want.then(ctx)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return false, nil
	}
	return true, err
}

// catchUpOnOthers reads what this project's other live sessions have written, unless the daemon does.
func (c *call) catchUpOnOthers(ctx context.Context) error {
	listeners, err := c.env.Store(ctx).RecentListeners(c.project.ID, time.Now().Add(-liveFor))
	var paths []string
	for _, l := range listeners {
		if l.Session != c.SessionID && l.Transcript != "" {
			paths = append(paths, l.Transcript)
		}
	}
	if len(paths) == 0 || err != nil || c.env.DaemonPID() != 0 {
		return err
	}
	_, err = c.catchUp(ctx, catchUp{paths: paths, limit: 100 * time.Millisecond})
	return err
}

// inBackground runs a command of ours that outlives the hook, so that the agent need not wait for it.
func (c *call) inBackground(args ...string) {
	if c.env.Options.CLI == "" {
		return
	}
	cmd := exec.Command(c.env.Options.CLI, append(args, "--dir", c.env.Dir)...)
	cmd.Args[0] = "membridge"
	cmd.Dir = c.env.Dir
	proc.Detach(cmd)
	if err := cmd.Start(); err != nil {
		c.env.Log("hook %s: %v", c.tool, err)
		return
	}
	go func() { _ = cmd.Wait() }()
}

// pollWithoutDaemon has a hook start a sync, so that its session hears of teammates' work at the next prompt.
func (c *call) pollWithoutDaemon(ctx context.Context) {
	path := c.env.Path(state.TeamPolledFile)
	polled, ever := transcript.Stat(path)
	if !ever || time.Since(polled.ModTime).Abs() <= 3*team.BriskPoll {
		return
	}
	if user, _ := team.User(c.env.Store(ctx)); user != nil && c.env.DaemonPID() == 0 {
		_ = os.WriteFile(path, nil, 0o600)
		c.inBackground("sync")
	}
}

// catchUp says what a hook wants read.
type catchUp struct {
	// paths names transcripts. With none, it looks everywhere.
	paths []string
	limit time.Duration
	// wait says whether to wait for another process that is reading.
	wait bool
	// then runs afterwards, under the same lock and limit.
	then func(context.Context) error
}

// ingestSummaries also takes in what an earlier release left here, since with hooks alone no full sync need ever run.
func (c *call) ingestSummaries(ctx context.Context) error {
	return errors.Join(
		capture.TakeSummariesFile(ctx, c.env.Store(ctx), c.rules, c.folder.Checkout),
		handoff.StripUnasked(ctx, c.env.Store(ctx), c.folder.Checkout),
		capture.Summaries(ctx, c.env, c.rules))
}

// updateTasks derives what it can in a moment, and reports whether that was all. A sync does the rest.
func (c *call) updateTasks(ctx context.Context) bool {
	soon, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	return tasks.Update(soon, c.env.Store(soon), c.project.ID) == nil
}

// followGitWithoutDaemon starts a sync once git has moved, so that statuses follow it and no hook waits for that.
func (c *call) followGitWithoutDaemon(ctx context.Context) {
	path := c.env.Path(state.GitAskedFile)
	if asked, ever := transcript.Stat(path); c.env.Options.CLI == "" || ever && time.Since(asked.ModTime).Abs() < 2*time.Second {
		return
	}
	if c.env.DaemonPID() != 0 {
		return
	}
	if behind, _ := tasks.IsBehind(ctx, c.env, c.rules, c.project); behind {
		_ = os.WriteFile(path, nil, 0o600)
		c.inBackground("sync", "--project", c.project.ID)
	}
}
