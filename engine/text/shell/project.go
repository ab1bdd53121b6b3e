package shell

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// shipping words send work out, and wiping ones destroy something.
	shipping = "deploy publish push release upload ship promote rollout goreleaser vercel netlify wrangler flyctl " +
		"heroku kubectl helm pulumi twine aws gcloud az"
	wiping = "rm rmi rimraf remove delete del destroy drop clean cleanup purge prune wipe reset nuke uninstall " +
		"truncate flush down rollback fresh force prod production apply kill"
	packageVerbs = "install i ci add exec dlx x audit rebuild update up dedupe link pack"
)

// IsRisky reports whether a command seems to delete, deploy, publish or push. Its folder tells what its script does.
func IsRisky(folder fs.FS, command string) bool {
	if hasWord(shipping, command) || hasWord(wiping, command) {
		return true
	}
	// Many a build begins by removing its old output, so a script is judged only by what it sends out.
	body, _ := scriptOf(folder, command)
	return hasWord(shipping, body)
}

func hasWord(list, text string) bool {
	// An option such as cargo's --release only picks a kind of build.
	words := nameWord().FindAllString(strings.ReplaceAll(text, "--release", ""), -1)
	return slices.ContainsFunc(words, func(word string) bool { return in(list, strings.ToLower(word)) })
}

// IsGone reports whether the script or target that a command runs is no longer in its folder.
func IsGone(folder fs.FS, command string) bool {
	_, exists := scriptOf(folder, command)
	return !exists
}

// scriptOf looks for what a command runs. One that needs nothing of the project's, or whose file may get it from
// elsewhere, exists.
func scriptOf(folder fs.FS, command string) (body string, exists bool) {
	steps := Steps(command)
	if len(steps) == 0 || !isIn(folder, ".") {
		return "", false
	}
	last := steps[len(steps)-1]
	program, words := last.Program(), last.Words
	for i, word := range words {
		isScript := i == 1 && in(interpreters, program) && path.Ext(word) != "" || i == 0 && strings.Contains(word, "/")
		if (isScript || strings.HasPrefix(word, "./")) && !isIn(folder, strings.TrimSuffix(word, "...")) {
			return "", false
		}
	}
	arguments := words[1:]
	if len(arguments) > 0 && in("run run-script", arguments[0]) {
		arguments = arguments[1:]
	} else if program == "mise" || program == "bun" {
		return "", true
	}
	if len(arguments) == 0 || strings.HasPrefix(arguments[0], "-") {
		return "", true
	}
	name := arguments[0]
	switch {
	case in("npm pnpm yarn bun", program) && !in(packageVerbs, name):
		manifest := read(folder, "package.json")
		script := gjson.Get(manifest, "scripts."+gjson.Escape(name))
		return script.Str, script.Exists() || in(checkers, name) && strings.Contains(manifest, name)
	case program == "make":
		return target(read(folder, "GNUmakefile", "Makefile", "makefile"), name)
	case program == "just":
		return target(read(folder, "justfile", "Justfile", ".justfile"), name)
	case program == "mise":
		file := strings.ReplaceAll(name, ":", "/")
		hasFile := func(dir string) bool { return isIn(folder, dir+"/"+file) || isIn(folder, dir+"/"+file+".sh") }
		settings := read(folder, "mise.toml", ".mise.toml", ".config/mise.toml", ".mise/config.toml")
		return "", slices.ContainsFunc([]string{"mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks"}, hasFile) ||
			strings.Contains(settings, "tasks."+name+"]") || strings.Contains(settings, `"`+name+`"`) ||
			strings.Contains(settings, "\n"+name+" =") || strings.Contains(settings, "includes")
	}
	return "", true
}

// target finds a rule in a Makefile or a justfile.
func target(rules, name string) (body string, exists bool) {
	within := false
	for line := range strings.Lines(rules) {
		if line[0] == '\t' || line[0] == ' ' {
			if within {
				body += line
			}
			continue
		}
		names, _, isRule := strings.Cut(line, ":")
		within = isRule && slices.Contains(strings.Fields(strings.TrimPrefix(names, "@")), name)
		exists = exists || within || definesMore().MatchString(line)
	}
	return body, exists
}

var definesMore = linePattern(`-?include `, `import `, `[^#:=]*(?:%|\$\()[^:=]*:(?:[^=]|$)`)

func isIn(folder fs.FS, name string) bool {
	_, err := fs.Stat(folder, path.Clean(name))
	return err == nil || strings.HasPrefix(path.Clean(name), "..")
}

// read returns the first of some files that is there.
func read(folder fs.FS, names ...string) string {
	for _, name := range names {
		if info, err := fs.Stat(folder, name); err == nil && info.Mode().IsRegular() && info.Size() < 1<<20 {
			data, _ := fs.ReadFile(folder, name)
			return string(data)
		}
	}
	return ""
}
