package shell

import (
	"regexp"
	"slices"
	"strings"

	"membridge/engine/text/plain"
)

const (
	runners = `npm|pnpm|yarn|bun|deno|pip3?|pipx|uv|poetry|go|cargo|gem|brew|apt|apt-get|docker|kubectl|composer`
	operand = `[\w@./~$:=*-]*[\w/*]`
)

var (
	// address finds links, mailboxes and hosts. Endings that files have too, such as .sh, count only before a path.
	address = plain.Pattern(`(?i)\b[a-z][a-z0-9+]*://[^\s"'<>()\x60，。]*[\w/]`, `[\w.+-]+@[a-z][\w-]*(?:\.[a-z][\w-]*)+`,
		`\b\d{1,3}(?:\.\d{1,3}){3}\b`, `\b[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/[\w/.-]*\w`,
		`\b(?:[\w-]+\.)+(?:com|net|org|io|dev|app|ai|co|xyz|info|cn|ru|example|invalid|test)(?:$|[^\w.-]|\.(?:\s|$))`)
	backticked = plain.Pattern("`+([^`]+)`+")
	// commandStart tells a command from a name or a piece of code.
	commandStart = plain.Pattern(`^(?:\$ )?(?:\w+=\S* )*(?:[\w./~-]+ +[^=:({ ]|[.~]?/\S+\.sh$|\./)`)
	// bareCommand finds what, in prose, can only be a command.
	bareCommand = plain.Pattern(
		`\b(?:`+runners+`) (?:install|add|i|get|exec|dlx|run|x)(?: -\S+)* `+operand,
		`\b(?:npx|bunx|uvx|sudo|chmod|chown|eval)(?: -\S+)* `+operand,
		`\b(?:(?:ba|z)?sh|source|python3?|node|ruby|curl|wget|rm|ssh|scp) [\w~$-]*[./][\w./-]*\w`,
		`\b(?:git|gh|`+runners+`) [a-z-]+(?: --?[a-zA-Z][\w=-]*)+`,
		`\b(?:git|(?:ba|z)?sh|python3?|node|curl|wget|rm|ssh|scp|nc|dd|base64)(?: --?[a-zA-Z][\w=-]*)+`,
		`\| *(?:ba|z)?sh\b`, `\B\.\.?/[\w./-]*\w`, `\b[Rr]un make [a-z][\w-]*`)
	// surrounding finds what belongs to the prose around a mention.
	surrounding = plain.Pattern(`^\| *`, `^[Rr]un `, `[^\w*]+$`,
		` (?:a|an|the|to|for|and|or|in|on|with|before|after|when|if|is|first|instead|rather|not|only)$`)
)

// Mentions lists the addresses and the commands that some prose holds. A pipeline gives each of its steps.
func Mentions(prose string) (all []string) {
	for _, found := range address().FindAllString(prose, -1) {
		all = append(all, surrounding().ReplaceAllString(found, ""))
	}
	for _, span := range backticked().FindAllStringSubmatch(prose, -1) {
		command := strings.TrimSpace(span[1])
		if !commandStart().MatchString(command) {
			continue
		}
		prose = strings.Replace(prose, span[0], "`", 1)
		steps := Steps(strings.TrimPrefix(command, "$ "))
		if len(steps) == 0 || strings.HasPrefix(command, "sudo ") {
			all = append(all, command)
		}
		for _, step := range steps {
			all = append(all, strings.Join(slices.Concat(step.Variables, step.Words, step.Redirects), " "))
		}
	}
	for _, found := range bareCommand().FindAllString(prose, -1) {
		all = append(all, surrounding().ReplaceAllString(found, ""))
	}
	return all
}

// Used reports whether a command ran a mention, or gave it to a program. Text that it only printed or saved does not count.
func Used(command, mention string) bool {
	for _, step := range Steps(command) {
		if in("echo printf grep rg membridge", step.Program()) && !strings.HasPrefix(mention, step.Program()+" ") {
			continue
		}
		words := slices.Concat(step.Variables, step.Words, step.Redirects)
		words = slices.DeleteFunc(words, func(word string) bool {
			return strings.ContainsAny(word, " \n") && !strings.Contains(mention, " "+word)
		})
		if Holds(strings.Join(words, " "), mention) {
			return true
		}
	}
	return false
}

// Holds reports whether a text has a mention in it, and not just as part of a longer name.
func Holds(text, mention string) bool {
	unquoted := strings.NewReplacer(`"`, "", "'", "", "`", " ")
	tidy := func(s string) string { return strings.Join(strings.Fields(unquoted.Replace(s)), " ") }
	pattern, err := regexp.Compile(`(?i)(?:^|[^\w.-])` + regexp.QuoteMeta(tidy(mention)) + `(?:$|[^\w.-]|\.\B)`)
	return err == nil && pattern.MatchString(tidy(text))
}
