package engine_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"membridge/engine/memory"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/projects"
	"membridge/engine/store/state"
)

func TestSettingsThatAreLostOrMistypedLetNothingIn(t *testing.T) {
	written := func(text string) func(*world) { return func(w *world) { w.write(w.Env.Path(state.ConfigFile), text) } }
	for cause, spoil := range map[string]func(*world){
		"is missing": func(w *world) { check(os.Remove(w.Env.Path(state.ConfigFile))) },
		"is a link to": func(w *world) {
			check(os.Remove(w.Env.Path(state.ConfigFile)))
			check(os.Symlink(filepath.Join(w.home, "dotfiles", "config.json"), w.Env.Path(state.ConfigFile)))
		},
		"line 2: exclude: stands twice":          written("{\"exclude\": [\"shop\"],\n\"exclude\": []}"),
		"Exclude: stands twice":                  written(`{"exclude": ["shop"], "Exclude": []}`),
		"exlcude: is not a setting":              written(`{"exlcude": ["shop"]}`), //nolint:misspell // the slip under test
		"excludedProjects: is not a setting":     written(`{"excludedProjects": ["shop"]}`),
		"team.exclude: is not a setting":         written(`{"team": {"exclude": ["shop"]}}`),
		"redact_extra: is not a setting":         written(`{"redact_extra": ["zebra"]}`),
		"claude-code.enable: is not a setting":   written(`{"adapters": {"claude-code": {"enable": false}}}`),
		`"$CODE/shop" would match nothing`:       written(`{"exclude": ["$CODE/shop"]}`),
		`"../code/shop" would match nothing`:     written(`{"exclude": ["../code/shop"]}`),
		`"/home/$USER/shop" would match nothing`: written(`{"exclude": ["/home/$USER/shop"]}`),
	} {
		t.Run(cause, func(t *testing.T) {
			w := newWorld(t)
			w.set("exclude", []string{w.shop})
			spoil(w)
			w.askAt(time.Now(), "Price the giraffe feed")
			_, err := w.Sync(t.Context(), pipeline.Request{})
			inOrder(t, fmt.Sprint(err), "config.json", cause)
			w.expectNowhere("giraffe")
		})
	}
}

func TestSettingsThatKeptNothingOutMayBeDeleted(t *testing.T) {
	w := newWorld(t)
	w.set("exclude", []string{w.shop})
	w.write(w.Env.Path(state.ConfigFile), "{}")
	w.sync()
	check(os.Remove(w.Env.Path(state.ConfigFile)))
	w.askAt(time.Now(), "Tidy the cart")
	w.sync()
	equal(t, w.asks(), "Tidy the cart")
}

func TestAnExclusionMayStartWithTheHomeVariable(t *testing.T) {
	for _, home := range []string{"$HOME", "${HOME}"} {
		w := newWorld(t)
		w.set("exclude", []string{home + "/code/shop"})
		w.askAt(time.Now(), "Price the zebra feed")
		w.sync()
		w.expectNowhere("zebra")
	}
}

func TestAnExclusionFollowsARenamedRepository(t *testing.T) {
	for _, pattern := range []string{"~/code/shop", "*sho*"} {
		for _, known := range []bool{true, false} {
			w := newWorld(t)
			if known {
				w.sync(w.sessionIn(w.shop, "before", turn("Open up", "Opened.")))
			}
			w.set("exclude", []string{pattern})
			w.sync(w.sessionIn(w.shop, "during", turn("Feed the zebra", "Fed.")))
			for _, name := range []string{"store", "market"} {
				renamed := filepath.Join(w.home, "code", name)
				check(os.Rename(w.shop, renamed))
				w.shop = renamed
				w.sync(w.sessionIn(renamed, name, turn("Sell the zebra", "Sold.")))
				_, _ = projects.Get(t.Context(), w.Env, renamed)
				w.sync()
				equal(t, w.asks(), "")
				w.expectNowhere("zebra")
			}
			time.Sleep(50 * time.Millisecond) // file times trail the clock
			w.set("exclude", []string{pattern})
			w.askAt(time.Now(), "Tidy the cart")
			w.sync()
			inOrder(t, w.asks(), "Tidy the cart")
		}
	}
}

func TestAnExclusionHoldsUnderAnotherHome(t *testing.T) {
	old := newWorld(t)
	old.set("exclude", []string{old.shop, filepath.Join(old.home, "diary")})
	var backup bytes.Buffer
	check(pipeline.Backup(t.Context(), old.Env, &backup))

	w := newWorld(t)
	diary := filepath.Join(w.home, "diary")
	w.write(filepath.Join(diary, "today.md"), "")
	check(pipeline.Restore(t.Context(), w.Env, &backup, pipeline.RestoreOptions{Passphrase: ""}))
	w.sync(w.sessionIn(w.shop, "a", turn("Sell the zebra", "Sold.")), w.sessionIn(diary, "b", turn("Feed the zebra", "Fed.")),
		w.sessionIn(w.repo("api"), "c", turn("Tidy the cart", "Tidied.")))
	equal(t, w.asks(), "Tidy the cart")
}

func TestAnExcludedProjectsNotesAreNotOffered(t *testing.T) {
	ctx := t.Context()
	w := newWorld(t)
	added := must(w.Notes().Add(ctx, memory.NoteInput{Project: w.shop, Text: "A zebra eats twice a day", Visibility: memory.Shareable}))
	equal(t, len(must(w.Notes().PreviewExport(ctx, memory.ExportOptions{}))), 1)
	w.write(w.Env.Path(state.ConfigFile), `{"exclude": ["shop"]}`)
	equal(t, len(must(w.Notes().PreviewExport(ctx, memory.ExportOptions{}))), 0)
	equal(t, len(must(w.Notes().List(ctx, memory.NoteQuery{}))), 0)
	_, err := w.Notes().PreviewExport(ctx, memory.ExportOptions{IDs: []string{added.ID}})
	inOrder(t, fmt.Sprint(err), "excluded")
	w.set("exclude", []string{})
	equal(t, len(must(w.Notes().PreviewExport(ctx, memory.ExportOptions{}))), 1)
}

func TestACommandThatWorksInAMarkedFolderKeepsItsTurnOut(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.repo("secret"), ".membridge-off"), "")
	w.repo("api")
	run := func(id, ask, command string) {
		ran := turn(ask, "Done.")
		ran.Commands = []memory.Command{{Text: command}}
		w.save(w.session("claude-code", "claude-"+id, time.Second, ran))
		w.save(w.session(codex, "codex-"+id, time.Second, ran))
	}
	for i, command := range []string{
		"cd ../secret && sed -i s/a/b/ README.md && git commit -am Fix",
		"cd .. && cd secret; make",
		"(cd docs && make); cd ../secret",
		`bash -lc 'pushd "$HOME/code/secret" && make'`,
		"git -C ~/code/secret commit -am Fix",
		"git --git-dir=../secret/.git log",
		"sed -i s/a/b/ ../secret/README.md",
		"echo hello > ../secret/new.txt",
	} {
		run(fmt.Sprint(i), "Feed the zebra: "+command, command)
	}
	run("open", "Tidy the cart", "cd ../api && grep secret README.md > /tmp/found.txt")
	w.sync()
	equal(t, w.asks(), "Tidy the cart | Tidy the cart")
}

func TestASlowClockOpensNoPause(t *testing.T) {
	slow := func(w *world, ask string) {
		time.Sleep(30 * time.Millisecond) // file times trail the clock
		w.askAt(time.Now().Add(-10*time.Minute), ask)
	}
	for _, pause := range []func(*world, func()){
		(*world).duringPause,
		func(w *world, work func()) {
			check(pipeline.PauseAll(t.Context(), w.Env, true))
			work()
			check(pipeline.PauseAll(t.Context(), w.Env, false))
		},
	} {
		w := newWorld(t)
		w.sync()
		slow(w, "Open the shop")
		pause(w, func() {
			slow(w, "Price the zebra feed")
			slow(w, "Sell the zebra")
		})
		slow(w, "Tidy the cart")
		w.sync()
		w.reimport()
		equal(t, w.asks(), "Tidy the cart | Open the shop")
		w.expectNowhere("zebra")
	}
}
