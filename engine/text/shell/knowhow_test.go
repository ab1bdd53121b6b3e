package shell

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"
)

func TestAFingerprintIgnoresWhatVaries(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sighting := func() string {
		n := func(limit int) int { return 1 + random.IntN(limit) }
		return fmt.Sprintf("/home/u%d/shop/cart.go:%d:%d: undefined: roundCents\n"+
			"2026-01-%02d 10:%02d:07 dial tcp 10.0.0.%d:%d: ledger is locked after %dms at 0x%x\n",
			n(99), n(900), n(80), n(28), n(59), n(250), n(60000), n(999), random.Uint32())
	}
	want := Fingerprint(sighting())
	for range 200 {
		if text := sighting(); len(want) != 2 || !slices.Equal(Fingerprint(text), want) {
			t.Fatalf("%q gives %q, not %q", text, Fingerprint(text), want)
		}
	}
	for _, generic := range []string{"exit status 1", "FAIL", "Error: command failed", "Permission denied"} {
		if got := Fingerprint(generic); got != nil {
			t.Errorf("%q gives %q", generic, got)
		}
	}
}

func TestAScriptIsLookedUpInItsFolder(t *testing.T) {
	folder := fstest.MapFS{
		"Makefile":           {Data: []byte("CC := gcc\r\ntest vet: deps\r\n\trm -rf out\r\nsite:\r\n\tgit push pages\r\n")},
		"mise.toml":          {Data: []byte("[tasks.\"test:ci\"]\n[tasks.fmt]\n")},
		"mise-tasks/lint/go": {},
	}
	for command, want := range map[string][2]bool{
		"make vet": {}, "make site": {false, true}, "make lint": {true}, "mise run test:ci": {}, "mise run fmt": {},
		"mise run lint:go": {}, "mise run dup": {true}, "pnpm test": {true}, "pnpm install": {}, "python tools/seed.py": {true},
		"cargo build --release": {}, "docker compose down": {false, true}, "go test ./old/...": {true}, "go vet ./...": {},
	} {
		if got := [2]bool{IsGone(folder, command), IsRisky(folder, command)}; got != want {
			t.Errorf("%s: gone and risky are %v, want %v", command, got, want)
		}
	}
}
