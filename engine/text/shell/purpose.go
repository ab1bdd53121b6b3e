package shell

import (
	"slices"
	"strings"
)

// purposes gives, for each thing that people ask how to do, the words that they and their commands use for it.
// A command's purpose is the first that fits.
var purposes = []struct{ name, words string }{
	{"test", "test tests testing spec specs pytest jest vitest mocha rspec phpunit unittest ctest nextest gotestsum tox"},
	{"lint", "lint lints linter linters linting eslint oxlint clippy ruff flake8 pylint rubocop vet staticcheck shellcheck textlint markdownlint"},
	{"format", "format formatter formatting fmt gofmt gofumpt goimports prettier black rustfmt"},
	{"typecheck", "typecheck typechecker type types tsc mypy pyright"},
	{"build", "build building compile compiling assemble"},
	{"start", "start serve server dev launch app locally"},
	{"install", "install dependencies deps setup bootstrap tidy"},
	{"migrate", "migrate migration migrations alembic"},
	{"bench", "bench benchmark benchmarks"},
	{"generate", "generate gen codegen regenerate"},
}

// Meaning gives the words of a command or a question, with one name for all that mean the same.
func Meaning(text string) (words []string) {
	for _, word := range nameWord().FindAllString(text, -1) {
		word = strings.ToLower(word)
		for _, purpose := range purposes {
			if in(purpose.words, word) {
				word = purpose.name
			}
		}
		if len(word) > 3 {
			word = strings.TrimSuffix(word, "s")
		}
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// Purpose names what a command is for, or is "".
func Purpose(command string) string {
	words := Meaning(command)
	for _, purpose := range purposes {
		if slices.Contains(words, purpose.name) {
			return purpose.name
		}
	}
	return ""
}
