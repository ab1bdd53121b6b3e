package redact

import (
	"strings"
	"unicode/utf8"
)

const (
	// A value stands at most this far from its name.
	nearBytes = 200
	nearWords = 6
	nearLines = 5

	// valueWords introduce the value that goes with a name, and typeWords stand between the two in a declaration.
	valueWords = "value default stringValue ParameterValue val body b secret-string from-literal"
	typeWords  = "string str char const text varchar type n u r b f l by with encrypted as"
	// linkWords say "is" or "to".
	linkWords = "is was to be ist lautet auf est es é è jest je är er on это adalah là"
	// asideWords open a line that may stand between a name and its value.
	asideWords = "type description sensitive required"
)

// walk is how far the search from a name has come.
type walk struct {
	name secretName
	// words counts the words of prose passed, and lines the line ends.
	words, lines int
	// linked is set just after ":", "=" or "is". sure is set when the syntax says that the next thing is the value.
	linked, sure bool
	// inList is set after a comma, where the next thing may be just another item.
	inList bool
}

// nearby hides a secret that follows its name in any syntax, or in prose. It passes over punctuation and a few words
// to the first thing that could be a value. The less the syntax says, the more that must look like a secret.
func (sc *scanner) nearby(name secretName) int {
	s := sc.s
	w := walk{name: name, sure: holdsValue(s, name)}
	i := name.end
	for i < name.end+3 && (isQuote(at(s, i)) || at(s, i) == '\\' && isQuote(at(s, i+1))) {
		i++
	}
	for i < min(len(s), name.end+nearBytes) && w.words <= nearWords {
		next, found := sc.step(&w, i)
		if next == 0 {
			return found
		}
		i = next
	}
	if i >= len(s) && w.lines > 0 && sc.open == 0 {
		sc.open = name.start + 1
	}
	return 0
}

// holdsValue recognises <password>, setPassword( and a shell's `set -x NAME`, after which comes the value itself.
func holdsValue(s string, name secretName) bool {
	text := s[name.start:name.end]
	switch at(s, name.end) {
	case '>':
		tag := strings.TrimRight(s[max(0, name.start-20):name.start], "abcdefghijklmnopqrstuvwxyz:")
		end := until(s, name.end+1, "<\n")
		return strings.HasSuffix(tag, "<") && (strings.HasPrefix(s[end:], "</") || strings.HasPrefix(s[end:], "<![CDATA["))
	case '(':
		return isQuote(at(s, name.end+1)) && !hasPrefixFold(text, "get") && name.rule == "password" &&
			(hasPrefixFold(text, "set") || hasPrefixFold(text, "with") || len(text) == len("password"))
	case ' ':
		before := strings.TrimSpace(lineBefore(s, name.start))
		command, options, _ := strings.Cut(before, " ")
		isSetter := among("set setx setenv ENV #define SetEnv", command) &&
			(options == "" || options[0] == '-' && !strings.Contains(options, " "))
		return isSetter && only(text, upper|digit|underscore) || text == "requirepass" && before == ""
	}
	return false
}

// step reads one thing at i. It returns where to go on, or 0 and the end of the secret, which is 0 if there is none.
func (sc *scanner) step(w *walk, i int) (next, found int) {
	s := sc.s
	switch c := s[i]; {
	case c == ' ' || c == '\t' || c == '\r':
		return i + 1, 0
	case c == '\n':
		return sc.nextLine(w, i+1)
	case c == '\\' && at(s, i+1) == 'n':
		return sc.nextLine(w, i+2)
	case markerLen(s[i:]) > 0,
		c == ';',
		c == '.' && !is(at(s, i+1), word),
		strings.HasPrefix(s[i:], "=="),
		strings.HasPrefix(s[i:], "!="):
		return 0, 0
	case isQuote(c) || c == '\\' && isQuote(at(s, i+1)):
		return sc.quotedValue(w, i)
	case c == '<':
		return w.tag(s, i), 0
	case c == ':' || c == '=':
		w.linked = true
	case c == ',':
		w.inList = true
		w.linked = false
	case (c == '|' || c == '>') && w.linked && w.words == 0 && endsLine(s, skip(s, i+1, dash|plus)):
		w.sure = true
	case c == '|' && w.words == 0:
		w.linked = true
	case c >= utf8.RuneSelf:
		return w.foreignWord(s, i), 0
	case is(c, alnum) || c == '$' || c == '/' || c == '%' || c == '~':
		return sc.bareValue(w, i)
	}
	return i + 1, 0
}

func endsLine(s string, i int) bool {
	i = skip(s, i, blank)
	return i >= len(s) || s[i] == '\n' || s[i] == '\r' || s[i] == '\\' && at(s, i+1) == 'n'
}

// nextLine goes on only to a line that holds the value and nothing else, or that a word such as "value" opens.
func (sc *scanner) nextLine(w *walk, i int) (next, found int) {
	s := sc.s
	w.lines++
	if w.lines > nearLines || w.words > 0 && !w.linked {
		return 0, 0
	}
	i = skip(s, i, blank)
	first := i
	if isQuote(at(s, i)) {
		first++
	}
	opener := s[first:skip(s, first, letter)]
	switch {
	case strings.HasPrefix(s[i:], "```"), among(asideWords, opener):
		return until(s, i, "\n"), 0
	case endsLine(s, i), s[i] == '<', among(valueWords, opener):
		return i, 0
	}
	v := valueAt(s, i, true)
	if end := until(s, v.end, " \t\r\n\\"); !w.linked && !w.sure || end > v.end+2 || !endsLine(s, end) || at(s, v.end) == ':' {
		return 0, 0
	}
	return 0, sc.weigh(w, v)
}

// tag passes an XML tag, or a sign such as R's "<-". Any other "<" opens a placeholder or a type.
func (w *walk) tag(s string, i int) int {
	switch {
	case strings.HasPrefix(s[i:], "<-"):
		w.linked = true
		return i + len("<-")
	case strings.HasPrefix(s[i:], "<![CDATA["):
		return i + len("<![CDATA[")
	}
	from := skip(s, i+1, slash)
	end := skip(s, from, letter)
	opens := from == i+1
	if at(s, end) != '>' || !opens && from-2 > w.name.end && w.sure || opens && !among("value string td code", s[from:end]) {
		return 0
	}
	w.linked = true
	w.sure = opens && among("value string", s[from:end])
	return end + 1
}

// foreignWord passes text in another script, where we cannot tell "is" from other words.
func (w *walk) foreignWord(s string, i int) int {
	start := i
	for at(s, i) >= utf8.RuneSelf {
		i++
	}
	if strings.Contains(s[start:i], "。") {
		return 0
	}
	w.linked = true
	w.sure = false
	w.words += (i - start + 11) / 12
	if is(at(s, start-1), letter) {
		return skip(s, i, lower)
	}
	return i
}

func (sc *scanner) quotedValue(w *walk, i int) (next, found int) {
	v := valueAt(sc.s, i, false)
	if !v.quoted {
		return 0, 0
	}
	after := until(sc.s, v.end, "\"'`") + 1
	text, name := sc.s[v.start:v.end], sc.s[w.name.start:w.name.end]
	if among(valueWords, text) && at(sc.s, skip(sc.s, after, blank)) == ':' {
		w.takeValueWord()
		return after, 0
	}
	// SQL's PASSWORD '…' and IDENTIFIED BY '…', and a constant with its text. A backtick may be Markdown's.
	isConstant := only(name, upper|digit|underscore) || among("with encrypted", wordBefore(sc.s, w.name.start)) ||
		among("identified", name)
	isAssigned := w.linked && !w.inList && w.name.rule == "password"
	if w.words == 0 && (isConstant || isAssigned) && sc.s[i] != '`' && !only(text, upper|digit|underscore) && !isSentence(text, "") {
		w.sure = w.sure || !w.inList || w.name.rule == "password" && !strings.Contains(text, " ") && secretRule(text) == ""
	}
	w.linked = w.linked || w.words == 0
	if end := sc.weigh(w, v); end > 0 || w.words == 0 {
		return 0, end
	}
	w.words++
	w.linked = false
	return after, 0
}

func (w *walk) takeValueWord() {
	w.sure = true
	w.inList = false
	w.words = 0
}

func (sc *scanner) bareValue(w *walk, i int) (next, found int) {
	s := sc.s
	end := skip(s, i, word)
	text := s[i:end]
	after := at(s, skip(s, end, blank))
	switch {
	case among(valueWords, text) && (after == ':' || after == '=' || at(s, i-1) == '-') && w.words == 0:
		w.takeValueWord()
		return end, 0
	case among(typeWords, text) && w.words == 0 && (at(s, end) == ' ' || isQuote(at(s, end)) || after == '='):
		return end, 0
	case end > i && (after == ':' || after == '=') && (w.inList || w.lines > 0 || at(s, end) == '=' && !strings.HasPrefix(s[end:], "==") && end-i < 16):
		return 0, 0 // the next name
	}
	v := valueAt(s, i, false)
	if cut := strings.IndexFunc(s[v.start:v.end], func(r rune) bool { return r == '<' || r == '|' || r >= 0x2000 }); cut >= 0 {
		v.end = v.start + cut
	}
	if end := sc.weigh(w, v); end > 0 || w.sure || v.end <= i {
		return 0, end
	}
	w.words++
	w.linked = among(linkWords, text) || w.linked && among("now set just", text) || at(s, v.end) == ':'
	return v.end, 0
}

// weigh hides a value if it is a secret, given how it was reached.
func (sc *scanner) weigh(w *walk, v value) int {
	text := sc.s[v.start:v.end]
	if isPlaceholder(text) || isPath(text) || !v.quoted && isCode(text) {
		return 0
	}
	isSecret := false
	switch {
	case w.sure:
		isSecret = !isSentence(text, w.name.rule) && (w.name.rule == "password" || len(text) >= 8)
	case w.name.rule == "password" && (w.linked || w.words == 0):
		isSecret = looksLikePassword(text) && (w.words == 0 && !w.inList || !isReference(text))
	case w.linked || w.words == 0:
		isSecret = looksLikeKey(text) && (w.words <= 1 || w.name.rule != "token" || !isHash(text))
	default:
		isSecret = looksLikePassword(text) && kinds(text)&alnum == alnum && !isReference(text) && w.name.rule == "password" &&
			w.words <= 3
	}
	if !isSecret {
		return 0
	}
	return sc.hideValue(v.start, v.end, w.name.rule)
}
