package inject

import (
	"context"
	"errors"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"

	"membridge/engine/internal/agents"
	"membridge/engine/internal/git"
)

// file is a context file as it was found, and what is planned for it.
type file struct {
	// name is the real file, after links.
	name, text string
	exists     bool
	// generated is set when we made the file and nobody else has written in it.
	generated bool
	// usersText is the text without our block.
	usersText string
	// unusable says why the file must be left alone.
	unusable error
	visibility
	// body is the block that the file is to hold.
	body string
}

// visibility is how git sees a path, leaving our own exclusions aside.
type visibility struct {
	tracked, ignored bool
	// unignored is set when a "!" pattern names the path, which no exclusion can override.
	unignored bool
}

func readFile(f *folder, name string) *file {
	real, err := f.resolve(name)
	if err != nil {
		return &file{name: name, exists: true, usersText: "?", unusable: err}
	}
	text, info, err := f.read(real)
	found := &file{name: real, text: text, exists: info != nil, usersText: "?", unusable: err}
	if err == nil {
		found.usersText, found.unusable = briefMarkers().put(text, "")
		found.generated = isGenerated(text)
		if found.generated {
			found.usersText = ""
		}
	}
	return found
}

func briefMarkers() markers { return markersNamed("membridge") }

func isGenerated(text string) bool {
	rest, err := briefMarkers().put(text, "")
	onlyHeader := slices.ContainsFunc(agents.All(), func(tool agents.Tool) bool { return tool.RuleHeader == rest })
	return err == nil && (isBlank(rest) || onlyHeader) && hasNotice(briefMarkers().body(text))
}

// headerOf is what a file that we generate must begin with.
func headerOf(name string) string {
	for _, tool := range agents.All() {
		if tool.RuleFile == name {
			return tool.RuleHeader
		}
	}
	return ""
}

// knownFiles are the targets and every file that bears on what a tool reads.
func knownFiles(targets []string) []string {
	names := slices.Concat(targets, toolsFiles())
	slices.Sort(names)
	return slices.Compact(names)
}

var toolsFiles = sync.OnceValue(func() (names []string) {
	for _, tool := range agents.All() {
		names = append(names, slices.Concat(tool.Context...)...)
		if tool.RuleFile != "" {
			names = append(names, tool.RuleFile)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
})

// askGit finds how git sees each name, with two calls.
func (r *run) askGit(ctx context.Context, names []string) (map[string]visibility, error) {
	seen := map[string]visibility{}
	if !r.inGit {
		return seen, nil
	}
	args := []string{"ls-files", "-z", "--"}
	for _, name := range names {
		args = append(args, ":(literal,icase)"+name)
	}
	for _, name := range knownFiles(nil) {
		args = append(args, ":(glob)*/**/"+name)
	}
	out, err := git.Run(ctx, r.checkout, args...)
	if err != nil {
		return nil, err
	}
	tracked := git.Fields(strings.ToLower(out))
	for _, name := range git.Fields(out) {
		if !slices.Contains(names, name) {
			r.nested = append(r.nested, path.Base(name))
		}
	}
	out, err = git.RunInput(
		ctx,
		r.checkout,
		"./"+strings.Join(names, "\x00./")+"\x00",
		"check-ignore",
		"-z",
		"-v",
		"-n",
		"--no-index",
		"--stdin",
	)
	// Status 1 only means that nothing is ignored.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return nil, err
	}
	ours := r.exclusions()
	for fields := strings.Split(out, "\x00"); len(fields) >= 4; fields = fields[4:] {
		source, pattern, name := fields[0], fields[2], path.Clean(fields[3])
		v := visibility{tracked: slices.Contains(tracked, strings.ToLower(name)), unignored: strings.HasPrefix(pattern, "!")}
		byUs := strings.HasSuffix(source, excludeFile) && slices.Contains(ours, pattern)
		v.ignored = pattern != "" && !v.unignored && !v.tracked && !byUs && r.canHide()
		seen[name] = v
	}
	return seen, nil
}
