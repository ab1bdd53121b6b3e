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
)

// hangGit has git wait in a repository, on a pipe that its settings include, until the result is called.
func (w *world) hangGit(dir string) (release func()) {
	pipe := filepath.Join(w.home, "pipe")
	check(syscall.Mkfifo(pipe, 0o600))
	w.git(dir, "config", "include.path", pipe)
	return func() {
		writer := must(os.OpenFile(pipe, os.O_RDWR, 0))
		check(os.Remove(pipe))
		check(writer.Close())
	}
}

func (w *world) await(what string, holds func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatal("there never was " + what)
		}
	}
}

func (w *world) briefHolds(dir, text string) func() bool {
	return func() bool { return strings.Contains(w.published(dir), text) }
}

func (w *world) slowProjects() (messages string) {
	for _, problem := range must(daemon.Status(w.t.Context(), w.Env)).Problems {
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
			w.set("commitMemory", true)
			stuck := w.repo("stuck")
			there := w.session(claude, "there", time.Hour, turn("Tidy the stuck readme", "Tidied the readme.", "README.md"))
			there.Dir = stuck
			if known {
				w.sync(there)
			}
			release := w.hangGit(stuck)
			there.Turns = append(there.Turns, turn("Add the stuck licence", "Added the licence.", "LICENSE"))
			w.save(there)
			var syncs errgroup.Group
			sync := func() error {
				_, err := w.Sync(t.Context(), pipeline.Request{})
				return err
			}
			syncs.Go(sync)
			w.await("a word on the slow project", func() bool { return strings.Contains(w.slowProjects(), "stuck in stuck") })

			// The first sync is still waiting, and holds no lock.
			w.save(w.session(codex, "here", time.Minute, turn("Add gift cards to the shop", "Added gift cards.", "gift.js")))
			syncs.Go(sync)
			w.await("a brief in the shop", w.briefHolds(w.shop, "gift cards"))
			lacks(t, w.read(stuck, ".membridge", "memory.json"), "licence")
			if known {
				newcomer := w.session(claude, "newcomer", 0)
				newcomer.Dir = stuck
				inOrder(t, w.fire(newcomer, "SessionStart", fields{"source": "startup"}), "Tidied the readme")
			}

			release()
			check(syncs.Wait())
			inOrder(t, w.read(stuck, ".membridge", "memory.json"), "Added the licence", "README.md")
			equal(t, w.slowProjects(), "")
		})
	}
}
