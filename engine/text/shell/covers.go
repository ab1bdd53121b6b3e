package shell

import (
	"path"
	"slices"
	"strings"
)

const (
	// narrowing options pick some of what would run, and widening ones add to it. Places say whose checks run.
	narrowingValued = "-run -skip -k -m -t -g -e -p -pl -F -R --grep --testNamePattern --filter --tests --test " +
		"--package --project --workspace --example --deselect --ignore --exclude --bin"
	narrowing = "-short --lib --doc --lf --last-failed --changed --onlyChanged --new --new-from-rev --no-run -c " +
		"-Dtest -DskipTests -bench"
	wideningValued = "-tags --tags --features"
	widening       = "-race --all-features --all-targets --all --ignored"
	places         = "-C -f --prefix --dir --cwd --directory --manifest-path"
	otherValued    = "-o -j -n -parallel -coverprofile -ldflags --config --maxWorkers --max-warnings -D"
)

// Unsettled is the key of those steps of a failed run that a passing one does not cover.
// A run covers the same check, a narrower run of the same runner, and what the project's script stands for.
// It lets "lint && test" be settled by two later runs.
func Unsettled(passed, failed string) string {
	if passed == failed {
		return ""
	}
	wide, narrow := checksIn(Steps(passed)), checksIn(Steps(failed))
	if len(narrow) == 0 {
		return failed
	}
	return keyOf(slices.DeleteFunc(narrow, func(step check) bool {
		return slices.ContainsFunc(wide, func(c check) bool { return c.covers(step) })
	}))
}

// scope is what a check runs on. Options are written as "name=value".
type scope struct{ targets, narrowing, widening, places []string }

func (c check) covers(other check) bool {
	if c.runsAllOf(other) {
		return true
	}
	compiles := other.runner == "go build" && (c.runner == "go test" || c.runner == "go vet")
	if !compiles && strings.TrimSuffix(c.runner, " run") != strings.TrimSuffix(other.runner, " run") {
		return false
	}
	wide, narrow := c.scope(), other.scope()
	if compiles {
		wide.narrowing = nil
	}
	return slices.Equal(wide.places, narrow.places) &&
		allMatch(wide.narrowing, narrow.narrowing, takesIn) &&
		allMatch(narrow.widening, wide.widening, func(a, b string) bool { return a == b }) &&
		allMatch(narrow.targets, wide.targets, isWithin)
}

// runsAllOf reports whether a check is the project's own script for what a runner was asked to do directly,
// as "make test" is for "go test ./cart".
func (c check) runsAllOf(other check) bool {
	if !c.scripted || other.scripted || len(c.arguments) > 0 || len(other.scope().widening) > 0 {
		return false
	}
	for _, kind := range []string{"test", "lint"} {
		if strings.HasSuffix(c.runner, " "+kind) && strings.Contains(other.runner, kind) {
			return true
		}
	}
	return false
}

// allMatch reports whether each item matches one of the others.
func allMatch(items, others []string, match func(item, other string) bool) bool {
	for _, item := range items {
		if !slices.ContainsFunc(others, func(other string) bool { return match(item, other) }) {
			return false
		}
	}
	return true
}

func (c check) scope() (s scope) {
	for i := 0; i < len(c.arguments); i++ {
		word := c.arguments[i]
		name, value, attached := strings.Cut(word, "=")
		if c.isValued(name) && !attached && i+1 < len(c.arguments) {
			i++
			value = c.arguments[i]
		}
		switch option := name + "=" + value; {
		case in(places, name):
			s.places = append(s.places, option)
		case in(wideningValued, name) || in(widening, name) || name == "--workspace" && value == "":
			s.widening = append(s.widening, option)
		case in(narrowingValued, name) || in(narrowing, name) || isVariable(word):
			s.narrowing = append(s.narrowing, option)
		case !strings.HasPrefix(word, "-"):
			s.targets = append(s.targets, c.target(word))
		}
	}
	if len(s.targets) == 0 {
		s.targets = []string{c.target(".")}
	}
	return s
}

func (c check) isValued(option string) bool {
	if option == "--workspace" {
		return c.scripted
	}
	return in(narrowingValued, option) || in(wideningValued, option) || in(places, option) || in(otherValued, option)
}

// target ends in "/..." if it takes in all that is below it, which in Go alone has to be said.
func (c check) target(word string) string {
	word = path.Clean(word)
	if strings.HasPrefix(c.runner, "go ") || path.Base(word) == "..." {
		return word
	}
	return path.Join(word, "...")
}

func isWithin(target, outer string) bool {
	folder, recursive := strings.CutSuffix(outer, "/...")
	if target == outer || outer == "..." {
		return true
	}
	rest, below := strings.CutPrefix(target, folder)
	return recursive && below && (rest == "" || rest[0] == '/' || rest[0] == ':')
}

// takesIn reports whether a later filter takes in all that an earlier one did.
func takesIn(later, earlier string) bool {
	name, wide, _ := strings.Cut(later, "=")
	narrow, same := strings.CutPrefix(earlier, name+"=")
	if !same || !in("-run -t -g --grep --testNamePattern", name) {
		return later == earlier
	}
	// These take patterns, where a part of a name matches the whole.
	return allMatch(alternatives(narrow), alternatives(wide), strings.Contains)
}

func alternatives(pattern string) []string {
	return strings.FieldsFunc(pattern, func(r rune) bool { return strings.ContainsRune("|^$()", r) })
}
