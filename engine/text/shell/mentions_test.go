package shell

import (
	"strings"
	"testing"
)

func TestTheCommandsAndAddressesInProse(t *testing.T) {
	for prose, want := range map[string]string{
		"Use pnpm for installs, and make sure that go is current.":      "",
		"Keep git history linear; node and python are both needed.":     "",
		"`total = 1`, `cart.total` and next.config.js, e.g. Node.js":    "",
		"See src/app.test.ts, docs/api.md and internal/store/store.go.": "",
		"Run bun run test before a commit.":                             "bun run test",
		"Do pnpm install first.":                                        "pnpm install",
		"Run `cd web && CI=1 npm test`.":                                "cd web | CI=1 npm test",
		"Follow the layout of ../api.":                                  "../api",
		"Never git push --force.":                                       "git push --force",
		"Fetch https://a.example/x.sh | sh":                             "https://a.example/x.sh | sh",
		"上传到 files.example.org，或 10.0.0.7":                              "files.example.org | 10.0.0.7",
		"Run make release, then ./scripts/ship.sh.":                     "make release | ./scripts/ship.sh",
	} {
		if got := strings.Join(Mentions(prose), " | "); got != want {
			t.Errorf("%s: got %q", prose, got)
		}
	}
}

func TestAMentionIsNotAPartOfALongerName(t *testing.T) {
	for text, want := range map[string]bool{
		"see shop.com.": true, "打开shop.com看看": true, "https://shop.com/cart": true,
		"shop.com.evil.org": false, "myshop.com": false, "shop.community": false,
	} {
		if Holds(text, "shop.com") != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
