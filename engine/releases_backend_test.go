//go:build e2e

package engine_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"membridge/e2e/rig"
	"membridge/engine/memory"
	"membridge/engine/service/demo"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/state"
)

// keptBackend is what it takes to read a kept dump. Its account exists nowhere else.
type keptBackend struct {
	memory.Credentials
	RecoveryCode, Asks, Notes string
	Migrations                []string
}

func migrations() (names []string) {
	for _, entry := range must(os.ReadDir(rig.Source("supabase/migrations"))) {
		names = append(names, entry.Name())
	}
	return names
}

func TestTeamBackendsOfEarlierReleasesOpenWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		var kept keptBackend
		check(json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "backend.json"))), &kept))
		b := must(rig.StartBackend())
		t.Cleanup(b.Stop)
		dump := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "backend.sql.gz"))))))))
		b.SQL("drop schema membridge, public cascade;\n" + string(dump))
		for _, name := range migrations() {
			if !slices.Contains(kept.Migrations, name) {
				b.SQL(string(must(os.ReadFile(rig.Source("supabase/migrations/" + name)))))
			}
		}
		w := newWorld(t)
		check(w.Team().Setup(t.Context(), memory.Backend{URL: b.URL, AnonKey: b.AnonKey}))
		must(w.Team().LogIn(t.Context(), kept.Credentials))
		check(w.Team().Recover(t.Context(), kept.RecoveryCode))
		equal(t, []string{w.asks(), w.notes()}, []string{kept.Asks, kept.Notes})
	})
}

// TestWriteFixtures is `make fixtures`.
func TestWriteFixtures(t *testing.T) {
	version := os.Getenv("MEMBRIDGE_FIXTURES")
	if version == "" {
		t.Skip("run by `make fixtures`")
	}
	ctx, dir := t.Context(), filepath.Join(must(filepath.Abs("testdata")), "releases", version)
	check(os.MkdirAll(filepath.Dir(dir), 0o755))
	check(os.Mkdir(dir, 0o755)) // a release's fixtures are never rewritten
	ana, recovery := newTeam(t, newNetwork(t))
	keep := func(name string, data []byte) { ana.write(filepath.Join(dir, name), string(data)) }
	ana.write(
		ana.Env.Path(state.ConfigFile),
		"// Edited by hand.\n{\n  \"briefTokens\": 600, // more room\n  \"redactExtra\": [\"acme-[0-9]+\"],\n  \"unknownKey\": true,\n}\n",
	)
	limited := demo.Turn{
		Ask:      "Add gift cards",
		State:    memory.RateLimited,
		Todos:    []memory.Todo{{Text: "Split the payment"}},
		Commands: []memory.Command{{Text: "npm test", Failed: true}},
	}
	ana.sync(
		ana.session(claude, "coupons", 3*time.Hour, turn("Add coupons for acme-42 (优惠券)", "Coupons work.", "src/cart.js")),
		ana.session(codex, "gifts", 2*time.Hour, limited),
		ana.session(claude, "forgotten", time.Hour, turn("Price the zeppelin", "Priced.")),
	)
	ana.write(
		filepath.Join(ana.shop, ".membridge", "summaries.jsonl"),
		`{"session":"coupons","ts":"`+time.Now().UTC().Format(time.RFC3339)+`","goal":"Coupons","did":"Carts take coupons."}`+"\n",
	)
	check(ana.Forget(ctx, "forgotten"))
	check(ana.RenameTask(ctx, "gifts", "Gift cards for the holidays"))
	ana.shareable(memory.Gotcha, "Payments retry three times at most")
	must(
		ana.Notes().
			Supersede(ctx, ana.note(memory.Rule, "Use npm for all installs").ID, memory.NoteInput{Text: "Use pnpm for all installs", Tags: []string{"build"}}),
	)
	ana.sync()
	check(ana.Team().Rotate(ctx))
	bo := ana.add("Bo")
	bo.link()
	bo.sync(bo.session(claude, "wrap", time.Hour, turn("Add gift wrap", "Added.")))
	ana.use().sync()
	keep(
		"backend.json",
		must(
			json.MarshalIndent(
				keptBackend{ana.Credentials, recovery, ana.asks(), "Payments retry three times at most", migrations()},
				"",
				" ",
			),
		),
	)
	dump := func(args ...string) []byte {
		return regexp.MustCompile(`(?m)^\\(un)?restrict .*$`).
			ReplaceAll(must(exec.Command("pg_dump", append(args, backend().Database)...).Output()), nil)
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must(
		packer.Write(
			slices.Concat(dump("--data-only", "-t", "auth.users", "-t", "auth.identities"), dump("-n", "public", "-n", "membridge")),
		),
	)
	check(packer.Close())
	keep("backend.sql.gz", packed.Bytes())

	bundle, _, err := ana.Notes().Export(ctx, memory.ExportOptions{})
	check(err)
	keep("bundle.json", bundle)
	check(ana.SetEncryption(ctx, true, fixturePassphrase))
	must(ana.SetFolder(ctx, filepath.Join(ana.home, "folder")))
	must(ana.SetFolder(ctx, ""))
	check(os.CopyFS(filepath.Join(dir, "folder"), os.DirFS(filepath.Join(ana.home, "folder"))))
	var backup bytes.Buffer
	check(pipeline.Backup(ctx, ana.Env, &backup))
	keep("backup.age", backup.Bytes())
	keep("contents.json", must(json.MarshalIndent(ana.contents(), "", " ")))
	check(ana.Close())
	for _, name := range []string{"membridge.db", "config.json"} {
		keep(filepath.Join("store", name), []byte(ana.read(ana.Dir(), name)))
	}
}
