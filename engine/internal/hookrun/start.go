package hookrun

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"membridge/engine/internal/brief"
	"membridge/engine/internal/core"
	"membridge/engine/internal/git"
	"membridge/engine/internal/handoff"
	"membridge/engine/internal/publish"
	"membridge/engine/internal/recall"
)

const devEnvTokens = 120

// onStart gives a new session the brief.
func (c *call) onStart(ctx context.Context) error {
	environment := make(chan []string, 1)
	go func() { environment <- handoff.DevEnvironment(ctx, c.env, c.folder.Checkout) }()
	if err := c.catchUpAtStart(ctx); err != nil {
		return err
	}
	if c.project.BlockOff {
		return nil
	}
	c.updateTasks(ctx)
	// A resumed session still has its first brief, and hears of the rest at its next prompt.
	if c.Resumed && c.loaded.Session != "" {
		return nil
	}
	if err := c.tellBrief(ctx); err != nil {
		return err
	}
	w := brief.NewWriter("MemBridge: this project's dev environment now:", "", devEnvTokens)
	for _, line := range <-environment {
		w.Add("", brief.Line(line, 200))
	}
	c.tell("brief", w.String(), nil)
	return nil
}

// tellBrief gives the brief, unless a context file has. What that lacks is news at the first prompt.
func (c *call) tellBrief(ctx context.Context) error {
	// A folder in which only probes and observers ran has nobody to brief.
	if idle, err := c.env.Store(ctx).HasOnlyIdleScripts(c.project.ID); idle || err != nil {
		return err
	}
	heard, err := c.env.Store(ctx).CurrentRevision()
	if err != nil {
		return err
	}
	reader := c.reader()
	reader.Committable = c.hasBlock(ctx)
	budget := min(c.rules.BriefTokens, maxHookText/4-devEnvTokens)
	rendered, err := recall.RenderBrief(ctx, c.env, c.rules, c.project, reader, budget)
	if err != nil {
		return err
	}
	c.remember(rendered.Told)
	if !reader.Committable {
		c.listener.Heard = heard
		c.tell("brief", rendered.Text, nil)
	}
	return nil
}

func (c *call) catchUpAtStart(ctx context.Context) error {
	if c.env.DaemonPID() != 0 {
		return nil
	}
	finished := false
	sources, err := c.env.Store(ctx).CountSources()
	if err == nil && sources <= searchableSources {
		finished, err = c.catchUp(ctx, catchUp{limit: 400 * time.Millisecond, then: c.ingestSummaries})
	} else if err == nil {
		err = c.catchUpOnOthers(ctx)
	}
	// After an upgrade, transcripts are read again in the background.
	if outdated, _ := c.env.Store(ctx).HasOutdatedSources(); outdated {
		finished = false
	}
	if last, statErr := os.Stat(c.env.Path(core.LastSyncFile)); !finished &&
		(statErr != nil || time.Since(last.ModTime()) > time.Minute) {
		c.inBackground("sync")
	}
	return err
}

// hasBlock reports whether the tool has just loaded the brief from a context file, as it does only with `inject: "files"`.
func (c *call) hasBlock(ctx context.Context) bool {
	if cmp.Or(c.project.Inject, c.rules.Inject) != "files" {
		return false
	}
	// If git is slow, the brief may come twice, which is better than never.
	deliveries, _ := publish.Deliveries(git.Until(ctx, time.Now().Add(2*git.Patience)), c.env, c.folder.Checkout)
	for _, delivery := range deliveries {
		if delivery.Tool == c.tool && delivery.Via == "file" {
			// A new worktree has yet to be given its block.
			data, _ := os.ReadFile(filepath.Join(c.folder.Checkout, delivery.File))
			return strings.Contains(string(data), brief.Title)
		}
	}
	return false
}
