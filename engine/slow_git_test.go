//go:build unix

package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"membridge/engine/service/daemon"
	"membridge/engine/service/pipeline"
	. "membridge/engine/store/storetest"
	. "membridge/internal/enginetest"
)

// hangGit has git wait in a repository, on a pipe that its settings include, until the result is called.
func (w *world) hangGit(dir string) (release func()) {
	pipe := filepath.Join(w.Home, "pipe")
	Check(syscall.Mkfifo(pipe, 0o600))
	w.Git(dir, "config", "include.path", pipe)
	return func() {
		writer := Must(os.OpenFile(pipe, os.O_RDWR, 0))
		Check(os.Remove(pipe))
		Check(writer.Close())
	}
}

func (w *world) await(what string, holds func() bool) {
	w.T.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.T.Fatal("there never was " + what)
		}
	}
}

func (w *world) briefHolds(dir, text string) func() bool {
	return func() bool { return strings.Contains(w.Published(dir), text) }
}

func (w *world) slowProjects() (messages string) {
	for _, problem := range Must(daemon.Status(w.T.Context(), w.Env)).Problems {
		if problem.Code == "git_slow" {
			messages += problem.Message
		}
	}
	return messages
}

func TestAHungGitHoldsUpNoOtherProject(t *testing.T) {
	for name, known := range map[string]bool{"a known project": true, "a new one": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Set("commitMemory", true)
			stuck := w.Repo("stuck")
			there := w.Session(Claude, "there", time.Hour, Exchange("Tidy the stuck readme", "Tidied the readme.", "README.md"))
			there.Dir = stuck
			if known {
				w.Import(there)
			}
			release := w.hangGit(stuck)
			there.Turns = append(there.Turns, Exchange("Add the stuck licence", "Added the licence.", "LICENSE"))
			w.SaveSession(there)
			var syncs errgroup.Group
			sync := func() error {
				_, err := w.Sync(t.Context(), pipeline.Request{})
				return err
			}
			syncs.Go(sync)
			w.await("a word on the slow project", func() bool { return strings.Contains(w.slowProjects(), "stuck in stuck") })

			// The first sync is still waiting, and holds no lock.
			w.SaveSession(w.Session(Codex, "here", time.Minute, Exchange("Add gift cards to the shop", "Added gift cards.", "gift.js")))
			syncs.Go(sync)
			w.await("a brief in the shop", w.briefHolds(w.Shop, "gift cards"))
			Lacks(t, ReadFile(stuck, ".membridge", "memory.json"), "licence")
			if known {
				newcomer := w.Session(Claude, "newcomer", 0)
				newcomer.Dir = stuck
				InOrder(t, w.Fire(newcomer, "SessionStart", Fields{"source": "startup"}), "Landed:", "(Claude Code")
			}

			release()
			Check(syncs.Wait())
			InOrder(t, ReadFile(stuck, ".membridge", "memory.json"), "Added the licence", "README.md")
			Same(t, w.slowProjects(), "")
		})
	}
}
