package shell

import (
	"strings"
	"testing"
)

func TestUnknownIsNotSuccess(t *testing.T) {
	for _, c := range []struct{ command, output, want string }{
		{"cd web && bun test", "", "passed"},
		{"bun test 2>&1 | tail -4", "error: provoked\n 12 pass\n 0 fail", "passed"},
		{"bun test 2>&1 | tail -4", " 12 pass\n 0 fail\n 1 error", "failed"},
		{"bun test 2>&1 | grep coupon", "(pass) coupon expires", "unknown"},
		{"bun run tsc 2>&1 | grep -v tests/", `error: "tsc" exited with code 1`, "failed"},
		{"bun run build | tail", "Type error: Cannot find module 'till'.", "failed"},
		{"npx tsc --noEmit 2>&1 | head -20", "", "passed"},
		{"npx eslint . | tail -3", "", "passed"},
		{"npx eslint . | grep cart.ts", "", "unknown"},
		{"npx eslint . | grep cart.ts; pytest | tail", "3 passed in 0.1s", "unknown"},
		{"npm run lint | tail -1", "a.md:13 error MD025/single-title Two titles", "failed"},
		{"pytest | head -5", strings.Repeat("test_a.py ..\n", 5), "unknown"},
		{"pytest > log 2>&1; echo done", "done", "unknown"},
		{"timeout 9 pytest | tail", "test_a.py ..", "unknown"},
		{"cargo test | tail -2", "test result: ok. 3 passed; 0 failed", "passed"},
		{"cargo test | grep ok", "test result: ok. 3 passed; 0 failed", "unknown"},
		{"cargo build &", "", "unknown"},
		{"sh -c 'cargo build' | grep Finished", "", "unknown"},
		{"vault-run seed-db 2>&1 | tail", "Usage: vault-run [OPTIONS] -- COMMAND", "unknown"},
		{"seed-db || true", "cannot reach the database", "unknown"},
		{"git log | grep error", "error pages", "passed"},
	} {
		got := "unknown"
		if failed, _ := judge(c.command, false, c.output); failed {
			got = "failed"
		} else if Proves(c.command, func() string { return c.output }) {
			got = "passed"
		}
		if got != c.want {
			t.Errorf("%s, printing %q: %s, want %s", c.command, c.output, got, c.want)
		}
	}
}

func TestADeniedCommandIsGivenNoOtherForm(t *testing.T) {
	instead, found := Misstart("pytest", "Permission to use Bash with command pytest has been denied.", "uv run pytest")
	if instead != "" || !found {
		t.Errorf("instead = %q, found = %v", instead, found)
	}
}

func TestARecipeCanBeRunOrShowsItsGap(t *testing.T) {
	for command, want := range map[string]string{
		"npx prettier --check a.md b.md":           "npx prettier --check FILE",
		"npm run lint -- docs/a.md":                "npm run lint -- FILE",
		"npm test -- --coverage":                   "npm test -- --coverage",
		"npm test -- cart.test.ts":                 "npm test",
		"uv run pytest tests/test_a.py -q":         "uv run pytest",
		"npx vitest run --config vite.e2e.ts":      "npx vitest run --config vite.e2e.ts",
		"source .venv/bin/activate && pytest":      "source .venv/bin/activate && pytest",
		"trim git status; trim proxy git log -3":   "",
		"cat a.json | python3 -m json.tool":        "",
		"mise exec -- go version; bot auth status": "",
	} {
		var got []string
		for _, recipe := range Recipes(command) {
			got = append(got, recipe.Command)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s gives %q, want %q", command, got, want)
		}
	}
}
