package shell

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

const maxForm = 110

// Run is a command line that ran.
type Run struct {
	Command, Error  string
	Failed, Unknown bool
	// Edited is set if a file was edited since the run before.
	Edited bool
	// Folder says where in the project the command's own `cd`s led.
	Folder func(entered string) (dir string, inside bool)
}

// Trip is a run that failed because of how it was written. With Right, it is the later run that put that right.
type Trip struct {
	// Run is the run's position, and Habit is the hash of what was wrong.
	Run                 int
	Habit               string
	Wrong, Error, Right string
}

// trip is a failure that waits for a form that works.
type trip struct {
	form               form
	habit, wrong, said string
	// mend words a later step as the right form, or returns "" if it is no other form of the same thing.
	mend func(later form) string
}

// Trips goes through a session's runs. It also returns the habits that worked, and did not fail afterwards.
func Trips(runs []Run) (trips []Trip, worked []string) {
	var open []trip
	works := map[string]bool{}
	for i, run := range runs {
		if run.Edited {
			open = nil
		}
		forms := formsOf(run)
		if t, found := tripOf(forms, run); found {
			trips = append(trips, Trip{Run: i, Habit: PrintText(t.habit), Wrong: t.wrong, Error: t.said})
			open = append(slices.DeleteFunc(open, func(o trip) bool { return o.habit == t.habit }), t)
			delete(works, t.habit)
			continue
		}
		for _, f := range forms {
			if !run.shows(f) {
				continue
			}
			habits := f.habits()
			// A step's own failure can be silenced, but not the shell's refusal of a pattern.
			silenced := strings.Contains(run.Command, "||") || slices.Contains(f.Redirects, "/dev/null")
			if silenced {
				habits = slices.DeleteFunc(habits, func(habit string) bool { return !isPatternHabit(habit) })
			}
			for _, habit := range habits {
				works[habit] = true
			}
			open = slices.DeleteFunc(open, func(t trip) bool {
				if slices.Contains(habits, t.habit) {
					return true
				}
				if silenced && !isPatternHabit(t.habit) {
					return f.mayMend(t)
				}
				right := t.mend(f)
				if right != "" && len(right) <= maxForm && isSafe(t.form, f) {
					trips = append(trips, Trip{Run: i, Habit: PrintText(t.habit), Wrong: t.wrong, Right: right})
				}
				return right != "" || f.mayMend(t)
			})
		}
	}
	for habit := range maps.Keys(works) {
		worked = append(worked, PrintText(habit))
	}
	slices.Sort(worked)
	return trips, worked
}

// shows reports whether a run shows that one of its steps was written well. A check that found a fault did start.
func (run Run) shows(f form) bool {
	if run.Failed {
		return f.check.runner != "" && Key(run.Command) == keyOf([]check{f.check}) &&
			slices.ContainsFunc(strings.Split(run.Error, "\n"), judgesCode)
	}
	return run.Error == "" && !run.Unknown
}

// mayMend reports whether a step changed something, so that a later success says nothing of the form.
func (f form) mayMend(t trip) bool {
	if isPatternHabit(t.habit) || in("source . export", f.Program()) {
		return false
	}
	writes := in("cat echo printf", f.Program()) && slices.ContainsFunc(f.Redirects, func(file string) bool { return len(file) > 1 })
	return writes || f.Program() == "tee" || f.check.runner == "" && changes(f.Step)
}

// formsOf lists the steps of a run that were inside the project.
func formsOf(run Run) (forms []form) {
	moved, setup := "", ""
	for _, step := range Steps(run.Command) {
		f := formOf(step)
		dir, inside := run.Folder(moved)
		if inside && !strings.ContainsAny(moved, "$~") {
			f.dir, f.setup = dir, setup
			forms = append(forms, f)
		}
		switch {
		case step.Program() == "cd" && len(step.Words) == 2:
			moved = entered(moved, step.Words[1])
		case in("source . export", step.Words[0]):
			setup += spelled(step.Words) + " && "
		}
	}
	return forms
}

func tripOf(forms []form, run Run) (t trip, found bool) {
	lines := strings.Split(run.Error, "\n")
	for _, line := range lines {
		if mayRefuse(line) && !found {
			t, found = refusalIn(forms, line)
		}
	}
	if !found && run.Failed && run.Error != "" {
		t, found = startTrip(forms, lines)
	}
	return t, found && len(t.wrong) <= maxForm && t.said != ""
}

func patternTrip(f form, word string) trip {
	kind := f.patternKind(word)
	start := f.name() + " "
	if at := slices.Index(f.Words, word); kind == "option" && word[0] != '-' {
		start += f.Words[at-1] + " "
	}
	return trip{f, patternHabit(kind), start + word, "no matches found", func(later form) string {
		if later.name() != f.name() || !slices.Contains(later.Words, word) || slices.Contains(later.patterns, word) {
			return ""
		}
		if name, value, attached := strings.Cut(word, "="); attached && kind == "option" {
			return start + name + "=" + quoted(value)
		}
		return start + quoted(word)
	}}
}

func programTrip(f form) trip {
	f = f.anywhere()
	return trip{f, programHabit(f.first()), f.String(), "command not found", func(later form) string {
		renamed := strings.HasPrefix(path.Base(later.core[0]), path.Base(f.core[0])) || endsWith(later.core, f.core[1:])
		if later.doesJobOf(f) || renamed && f.first() == f.core[0] && !isCommon(later.Program()) {
			return differing(later.anywhere(), f)
		}
		return ""
	}}
}

func optionTrip(f form, name, said string) trip {
	return trip{f, f.optionHabit(name), f.anywhere().String() + " " + name, gist(said), func(later form) string {
		if later.name() != f.name() || later.inquires() {
			return ""
		}
		return strings.TrimSpace(later.anywhere().String() + " " + spelled(later.added(f)))
	}}
}

// startTrip blames a failure on how the command's one piece of work was started, unless its error says otherwise.
func startTrip(forms []form, lines []string) (t trip, found bool) {
	text := strings.Join(lines, "\n")
	if slices.ContainsFunc(lines, judgesCode) || passing().MatchString(text) || barred().MatchString(text) {
		return t, false
	}
	forms = slices.DeleteFunc(slices.Clone(forms), func(f form) bool { return !isProjectStep(f.Step) })
	if slices.ContainsFunc(forms, func(f form) bool { return f.check.runner != "" && strings.Contains(text, f.name()) }) {
		forms = slices.DeleteFunc(forms, func(f form) bool { return !strings.Contains(text, f.name()) })
	}
	if len(forms) != 1 {
		return t, false
	}
	f := forms[0]
	if said := untagged().FindString(text); said != "" {
		return targetTrip(f, said), len(f.check.scope().widening) == 0
	}
	at := slices.IndexFunc(lines, func(line string) bool {
		return absent().MatchString(line) || unstarted().MatchString(line) && !failedRun().MatchString(line)
	})
	// A script may fail for any reason, and running a part of it is no cure.
	if at < 0 && (f.check.scripted && len(f.lead) == 0 || failedRun().MatchString(lines[0])) {
		return t, false
	}
	isAbsent := f.check.scripted && absent().MatchString(text)
	return trip{f, f.startHabit(), f.String(), gist(lines[max(at, 0)]), func(later form) string {
		if later.doesJobOf(f) || isAbsent && later.check.runner != "" && Purpose(later.name()) == Purpose(f.name()) {
			return differing(later, f)
		}
		return ""
	}}, true
}

func targetTrip(f form, said string) trip {
	target := strings.TrimSuffix(f.check.scope().targets[0], "/...")
	shown := " " + quoted("./"+target)
	return trip{f, f.targetHabit(target), f.name() + shown, said, func(later form) string {
		scope := later.check.scope()
		if later.name() != f.name() || len(scope.widening) == 0 || strings.TrimSuffix(scope.targets[0], "/...") != target {
			return ""
		}
		return f.name() + " " + strings.ReplaceAll(spelled(scope.widening)+" ", "= ", " ") + shown[1:]
	}}
}

func differing(right, wrong form) string {
	if extra := len(right.core) - len(wrong.core); right.check.runner == "" && endsWith(right.core, wrong.core) {
		right.lead, right.core = slices.Concat(right.lead, right.core[:extra]), wrong.core
	}
	if right.String() == wrong.String() {
		return ""
	}
	return right.String()
}

// overriding words force, elevate or switch a check off.
const overriding = "sudo doas su runas pkexec root admin privileged chmod chown force yes hard no skip skips ignore " +
	"exclude deselect disable bypass allow trust insecure unsafe unauthorized dangerously break legacy husky " +
	"short pass nocheck snapshot snapshots fix write redacted"

// overrides finds a setting that is switched off, a letter that often stands for such a word, and text that the shell would run.
var overrides = plain.Pattern(`=(?:0|false|off) `, ` -[A-Za-z]{0,2}[fnyukD][A-Za-z]{0,2} `, `\$\(|[\x60\n]`)

// isSafe reports whether a form may be recommended. It goes by what the form does, and by all that it added.
func isSafe(wrong, right form) bool {
	judged := slices.Concat([]string{right.setup, right.name()}, right.lead, right.added(wrong))
	text := strings.Join(judged, " ") + " "
	return !overrides().MatchString(text) && !hasWord(overriding, text) && !hasWord(wiping, text) && !hasWord(shipping, text)
}

// StillHolds reports whether a trip's forms are worth telling in a folder: their scripts are there, and send nothing out.
func (t Trip) StillHolds(folder fs.FS) bool {
	body, exists := scriptOfForm(folder, t.Right)
	_, wrongExists := scriptOfForm(folder, t.Wrong)
	return exists && !hasWord(shipping, body) && (wrongExists || absent().MatchString(t.Error))
}

func scriptOfForm(folder fs.FS, text string) (body string, exists bool) {
	steps := Steps(text)
	if len(steps) == 0 {
		return "", false
	}
	if words := steps[0].Words; len(words) == 2 && words[0] == "cd" {
		below, err := fs.Sub(folder, words[1])
		if err != nil {
			return "", false
		}
		folder = below
	}
	last := steps[len(steps)-1]
	// An example's path may go while the habit stays, and a program outside the project is not its script.
	if isCommon(last.Program()) || path.IsAbs(last.Words[0]) {
		return "", true
	}
	return scriptOf(folder, spelled(last.Words))
}
