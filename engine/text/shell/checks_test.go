package shell

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// A fixed seed keeps runs alike. -rapid.seed gives another.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestKey(t *testing.T) {
	for command, want := range map[string]string{
		"cd api && CI=1 timeout 60 go test -v -count=1 ./... 2>&1 | tail -5": "go test ./...",
		`go test -run "TestA|TestB" -timeout 5m ./cart > out`:                "go test -run 'TestA|TestB' ./cart",
		"uv run --with x python -m pytest -q tests/":                         "pytest tests/",
		"npx -y tsc --noEmit; echo done":                                     "tsc --noEmit",
		"npm run test -- cart":                                               "npm test cart",
		"pnpm --filter web run lint":                                         "pnpm lint --filter web",
		"mise run fmt && mise run lint && mise test:ci":                      "mise run lint && mise run test:ci",
		"make clean build test":                                              "make build && make test",
		"./gradlew :app:testDebugUnitTest":                                   "gradle :app:testDebugUnitTest",
		"bash -lc 'bundle exec rspec spec/a_spec.rb'":                        "rspec spec/a_spec.rb",
		"out=$(cargo +nightly clippy)":                                       "cargo clippy +nightly",
		"sh scripts/run_tests.sh":                                            "./scripts/run_tests.sh",
		"python manage.py test":                                              "manage.py test",
	} {
		if got := Key(command); got != want || Key(got) != got {
			t.Errorf("Key(%q) = %q, and again %q", command, got, Key(got))
		}
	}
	for _, command := range []string{
		"", "grep -r 'go test' .", "test -f x", "git commit -m 'make test'", "npm ci", "npm run dev", "make clean",
		"cat <<E\ngo test\nE", "pytest --version", "go mod tidy", "which tsc", "ls build", "echo 'unclosed",
	} {
		if got := Key(command); got != "" {
			t.Errorf("Key(%q) = %q", command, got)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		passed, failed string
		want           bool
	}{
		{"go test ./...", "go test -run TestA ./cart/", true},
		{"go test -run 'TestA|TestB' ./cart/...", "go test ./cart -run=TestA", true},
		{"go test ./...", "go build ./cart", true},
		{"pytest", "pytest tests/a.py::test_b", true},
		{"pytest tests/a.py", "pytest tests/a.py::test_b", true},
		{"cargo test --workspace", "cargo test -p cart rounding", true},
		{"pnpm lint && pnpm test", "pnpm test cart", true},
		{"vitest run", "vitest cart", true},
		{"go test -run TestA ./...", "go test ./...", false},
		{"go test ./...", "go test -tags e2e ./...", false},
		{"go test", "go test ./cart", false},
		{"go test ./cart/...", "go test ./carts", false},
		{"go build ./...", "go test ./...", false},
		{"pytest tests/a.py", "pytest", false},
		{"make test", "make test -C web", false},
		{"make lint", "make lint && make test", false},
		{"", "", false},
	} {
		if covers(c.passed, c.failed) != c.want {
			t.Errorf("%+v", c)
		}
	}
	if got := Unsettled("make lint", "make lint && make test"); got != "make test" {
		t.Errorf("unsettled = %q", got)
	}
}

func TestAScriptCoversTheRunnersOfItsKind(t *testing.T) {
	for _, c := range []struct {
		passed, failed string
		want           bool
	}{
		{"make test", "go test -run TestA ./cart", true},
		{"npm test", "vitest run cart", true},
		{"mise run lint", "golangci-lint run", true},
		{"make lint", "go test ./cart", false},
		{"make test", "eslint src", false},
		{"make build", "go test ./cart", false},
		// The script may have run only a part, or may lack the option.
		{"npm test cart", "vitest run", false},
		{"make test", "go test -race ./cart", false},
		{"make test", "go test -tags e2e ./cart", false},
		// Nobody knows what a script runs.
		{"make test", "npm test", false},
		{"go test ./...", "make test", false},
		{"go test ./...", "pytest", false},
	} {
		if covers(c.passed, c.failed) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func judge(command string, badStatus bool, output string) (bool, string) {
	return Judge(command, badStatus, func() string { return output })
}

func TestAPipeHidesNoFailure(t *testing.T) {
	for _, c := range []struct{ command, output, lead string }{
		{"go test -v", "=== RUN   TestA\n    a_test.go:3: fine\n--- PASS: TestA (0s)\n=== RUN   TestB\n" +
			"    b_test.go:9: got 1\n--- FAIL: TestB (0s)\nFAIL\nok  \tb\t1s",
			"--- FAIL: TestB (0s)\nb_test.go:9: got 1"},
		{"go build", "# shop\n./a.go:3:2: undefined: x", "./a.go:3:2: undefined: x"},
		{"cargo test", "test a::b ... FAILED\n  left: 1\ntest result: FAILED. 0 passed",
			"test a::b ... FAILED\nleft: 1"},
		{"pytest", "E   assert 1 == 2\nFAILED a.py::b\n=== 1 failed, 2 passed in 0.1s ===",
			"FAILED a.py::b\nE assert 1"},
		{"npm test", "\x1b[31m FAIL \x1b[0m a.test.ts > b\nError: provoked\nAssertionError: no\n Tests  1 failed",
			"FAIL a.test.ts > b\nAss"},
		{"node --test", "not ok 1 - sums\n  ---\n  error: 'got 1'\n# fail 1", "not ok 1 - sums\nerror: 'got 1'"},
		{"tsc", "a.ts(1,2): error TS2304: No x.", "a.ts(1,2): error TS2304"},
		{"eslint .", "  1:2  error  No x  no-undef\n✖ 1 problem (1 error, 0 warnings)", "1:2 error No x"},
		{"mise run lint", "[lint:go] a.go:1:2: unused (unused)\n[lint:go] 1 issues:", "a.go:1:2: unused"},
		{"mvn test", "[ERROR]   CartTest.sum:9 expected 1\n[INFO] BUILD FAILURE", "[ERROR] CartTest.sum:9"},
		{"./gradlew test", "CartTest > sum FAILED\nBUILD FAILED in 2s", "CartTest > sum FAILED"},
		{"dotnet test", "  Failed Cart.Sum [2 ms]\nFailed!  - Failed: 1", "Failed Cart.Sum"},
		{"rspec", "2 examples, 1 failure\nrspec ./a_spec.rb:3 # sums", "rspec ./a_spec.rb:3"},
		{"pytest", "sh: 1: pytest: not found", "sh: 1: pytest"},
		{"make", "a.c:1:2: error: no x\nmake: *** [all] Error 1", "a.c:1:2: error: no x\nmake:"},
	} {
		failed, lines := judge(c.command+" 2>&1 | tail", false, c.output)
		if !failed || !strings.HasPrefix(lines, c.lead) {
			t.Errorf("%s: %v, %q", c.command, failed, lines)
		}
	}
}

func TestErrorsInAPassingRunFailNothing(t *testing.T) {
	for command, output := range map[string]string{
		"go test":  "Error: no such card\nx.go:1:2: provoked\nPASS\nok  \tshop\t1s",
		"pytest":   "=== 1 failed in 0.1s ===\nValueError: provoked\n=== 3 passed, 1 xfailed in 1s ===",
		"npm test": "  console.error\n    Error: FAILED to fetch\nTests: 3 passed, 3 total",
		"eslint .": "✖ 2 problems (0 errors, 2 warnings)",
		"rspec":    "10 examples, 0 failures",
	} {
		if failed, lines := judge(command, false, output); failed || lines != "" {
			t.Errorf("%s: %v, %q", command, failed, lines)
		}
	}
	if failed, _ := judge("go test | grep FAIL", true, "Exit code 1"); failed {
		t.Error("grep's status was taken for the check's")
	}
}

func TestOtherCommands(t *testing.T) {
	Judge("cat test.log", false, func() string {
		t.Error("the output was read")
		return ""
	})
	_, lines := judge("git push", true, "Exit code 1\nTo origin\nerror: failed to push")
	if lines != "error: failed to push" {
		t.Errorf("lines = %q", lines)
	}
	key := strings.Repeat("QUJD", 16) + "\nQQ==\n-----END PRIVATE KEY-----"
	if _, lines := judge("cat key; false", true, key); lines != "" {
		t.Errorf("lines = %q", lines)
	}
}

func TestAnyCommandAndOutput(t *testing.T) {
	text := func(t *rapid.T, pieces ...string) string {
		piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom(pieces), rapid.String())
		return strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), " ")
	}
	rapid.Check(t, func(t *rapid.T) {
		command := text(t, "go test", "make", "npx", "yarn workspace", "-run", "-C", "&&", "|",
			"''", "$(", ")", "<<E\n")
		if key := Key(command); covers(key, key) != (key != "") || Unsettled("", key) == "" && key != "" {
			t.Fatalf("key = %q", key)
		}
		_, lines := judge(command, true, text(t, "\n--- FAIL: T", "\n", "\x1b[1m", "\r", "\xff", "\nerror: "))
		if len(lines) > maxErrorBytes || !utf8.ValidString(lines) || strings.Contains(lines, "\x1b") {
			t.Fatalf("lines = %q", lines)
		}
	})
}

func covers(passed, failed string) bool { return failed != "" && Unsettled(passed, failed) == "" }
