package redact

import "strings"

// scanner walks the text once, a word at a time. A word's length and the byte after it decide
// which rules are worth trying, so prose costs a table look-up per byte.
type scanner struct {
	s     string
	spans []span
	// blobEnd and hashEnd are where the last blob that was weighed, and the last published hash, end.
	blobEnd, hashEnd int
	// open is one past the start of a name whose value may follow the end of the text, or 0.
	open int
}

func scan(s string) scanner {
	sc := scanner{s: s}
	for i := 0; i < len(s); {
		if !is(s[i], word) {
			switch {
			case s[i] == '[':
				i += max(0, markerLen(s[i:])-1)
			case s[i] == '|':
				sc.piped(i)
			case s[i] == '<' && strings.HasPrefix(s[i:], "<<<"):
				sc.hereString(i)
			}
			if at(s, i) >= 0xC0 {
				if name, ok := foreignNameAt(s, i); ok {
					i = max(i, sc.nearby(name)-1)
				}
			}
			i++
			continue
		}
		start := i
		i = skip(s, i, word)
		if at(s, i) == ' ' && i-start < 5 && s[start] != '-' && is(at(s, i+1), letter) && !isShortName(s[start:i]) {
			i++
			continue
		}
		// In JSON held inside a string, `\n` is glued to the word after it.
		if at(s, start-1) == '\\' && i-start > 1 && strings.IndexByte("nrt", s[start]) >= 0 {
			start++
		}
		i = max(i, sc.word(start, i))
	}
	return sc
}

// isShortName picks out the few short words that may name a secret, or begin a phrase that does.
func isShortName(word string) bool {
	switch word {
	case "key", "Key", "KEY", "pw", "PW", "pwd", "mot", "Mot", "mdp", "kata", "Kata", "seed", "Seed", "SEED", "user":
		return true
	}
	return false
}

// word tries the rules on s[start:end]. It returns where the secret that it found ends, or 0.
func (sc *scanner) word(start, end int) int {
	s := sc.s
	if s[start] == '-' {
		if found := sc.pem(start); found > 0 {
			return found
		}
		if found := sc.flag(start, end); found > 0 {
			return found
		}
	}
	next := at(s, end)
	if end-start >= shortestKey || next == '.' || next == ':' {
		if n, rule := knownKey(s[start:]); n > 0 {
			return sc.hide(start, start+n, rule)
		}
	}
	if at(s, start-1) == '/' && end-start > 10 {
		if found := sc.pathKey(start, end); found > 0 {
			return found
		}
	}
	if end-start >= shortestBlob || next == '/' || next == '+' {
		if found := sc.blob(start); found > 0 {
			return found
		}
	}
	if found := sc.byPlace(start, end); found > 0 {
		return found
	}
	if found := sc.bySyntax(start, end); found > 0 {
		return found
	}
	if name, ok := nameAt(s, start, end); ok && s[start] != '-' || ok && name.rule == "password" {
		return sc.nearby(name)
	}
	return 0
}

// byPlace tries the rules for secrets that are known by their place, with no name of their own beside them.
func (sc *scanner) byPlace(start, end int) int {
	s := sc.s
	if namesWords(s[start:end]) {
		if found := sc.spacedWords(start, end); found > 0 {
			return found
		}
	}
	switch next, after := at(s, end), at(s, end+1); {
	case next == '(':
		return sc.call(start, end, end)
	case next == '=' && after == '(':
		return sc.call(start, end, end+1)
	case next == '=' || next == '"' || next == '\'':
		return sc.sessionCookie(start, end)
	case next == '/' || next == ':' || next == '`' || next == ' ' && after == '/':
		return sc.pair(start, end)
	case next == ' ':
		return sc.positional(start, end)
	}
	return 0
}

// bySyntax tries the rules that know exactly where a value stands.
func (sc *scanner) bySyntax(start, end int) int {
	switch next := at(sc.s, end); {
	case next == ':' && strings.HasPrefix(sc.s[end:], "://"):
		return sc.urlCredentials(end + len("://"))
	case next == ' ' && is(at(sc.s, end+1), word):
		return sc.phrase(start, end)
	case next == '.':
		return sc.webhook(start)
	case next == ':' || next == '/':
		if found := sc.login(start, end); found > 0 {
			return found
		}
	}
	return sc.assignment(start, end)
}

// login hides the password in an address that has no scheme: Go's user:password@tcp(host), Oracle's
// user/password@host, and user:password@host:port.
func (sc *scanner) login(start, end int) int {
	s := sc.s[:min(len(sc.s), end+256)]
	rest := s[end+1 : until(s, end, " \t\r\n\"'`<>")]
	sign := strings.LastIndexByte(rest, '@')
	if sign <= 0 || isPlaceholder(rest[:sign]) || strings.Contains(rest[:sign], "//") {
		return 0
	}
	host := rest[sign+1:]
	port := skip(host, 0, word|dot)
	isDatabase := strings.HasPrefix(host, "tcp(") || strings.HasPrefix(host, "unix(") || strings.HasPrefix(host, "(") ||
		strings.HasPrefix(host, "/")
	hasPort := at(host, port) == ':' && is(at(host, port+1), digit) && host[:port] != "sha256" && looksLikePassword(rest[:sign])
	if s[end] == '/' {
		isDatabase = strings.HasSuffix(s[:start], "thin:") || among("sqlplus sqlldr expdp impdp", wordBefore(s, start))
		hasPort = false
	}
	if !isDatabase && !hasPort || s[end] == ':' && among("jdbc oracle thin", s[start:end]) {
		return 0
	}
	return sc.hideValue(end+1, end+1+sign, "url-credentials")
}

func (sc *scanner) hide(start, end int, rule string) int {
	sc.spans = appendOutsideMarkers(sc.spans, sc.s, span{start, end, rule})
	return end
}

// hideValue hides a value under the name of its format if it has one, and otherwise under rule.
func (sc *scanner) hideValue(start, end int, rule string) int {
	if found := sc.pem(start); found > 0 {
		return found
	}
	if n, format := knownKey(sc.s[start:]); n > 0 {
		rule, end = format, max(end, start+n)
	}
	return sc.hide(start, end, rule)
}

// urlCredentials hides the password in scheme://user:password@host, or a token given as the user.
func (sc *scanner) urlCredentials(start int) int {
	authority := sc.s[start:until(sc.s[:min(len(sc.s), start+1024)], start, " \t\r\n\"'`<>")]
	user, rest, _ := strings.Cut(authority, ":")
	if name, _, ok := strings.Cut(user, "@"); ok && !strings.Contains(rest, "@") {
		if len(name) >= 16 && only(name, word) && kinds(name)&digit != 0 {
			return sc.hideValue(start, start+len(name), "url-credentials")
		}
		return 0
	}
	end := strings.IndexByte(rest, '@')
	port := skip(rest, 0, digit)
	if end <= 0 || strings.Contains(user, "/") || port > 0 && strings.IndexByte("/?,", rest[port]) >= 0 {
		return 0
	}
	end += strings.LastIndexByte(rest[end:until(rest, end, "/?,")], '@')
	if isPlaceholder(rest[:end]) {
		return 0
	}
	start += len(user) + 1
	return sc.hideValue(start, start+end, "url-credentials")
}

// webhook hides the path of an address that is itself a credential.
func (sc *scanner) webhook(start int) int {
	for _, prefix := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/"} {
		if strings.HasPrefix(sc.s[start:], prefix) {
			start += len(prefix)
			if end := skip(sc.s, start, word|slash); end-start >= 20 {
				return sc.hide(start, end, "webhook")
			}
			break
		}
	}
	return 0
}

// phrase handles secrets that follow a word and a space: "Bearer x", "the password is x".
func (sc *scanner) phrase(start, end int) int {
	name, rule := sc.s[start:end], "password"
	from := end + 1
	switch {
	case len(name) == 6 && hasSuffixFold(name, "bearer"):
		rule = "authorization"
	case hasSuffixFold(name, "password") || hasSuffixFold(name, "passphrase") || hasSuffixFold(name, "_access_key"):
		if strings.HasPrefix(sc.s[from:], "is ") || strings.HasPrefix(sc.s[from:], "to ") {
			from += len("is ")
		}
	default:
		return 0
	}
	v := valueAt(sc.s, from, false)
	text := sc.s[v.start:v.end]
	if len(text) < 6 || kinds(text)&digit == 0 || isPlaceholder(text) || isCode(text) || isPath(text) {
		return 0
	}
	return sc.hideValue(v.start, v.end, rule)
}

const (
	pemBegin = "-----BEGIN "
	pemEnd   = "-----END "
	// longestPEM bounds the search for a block's last line.
	longestPEM = 64 << 10
)

// pem hides a PEM block. One with no last line is hidden for as long as its lines look like base64.
func (sc *scanner) pem(start int) int {
	s := sc.s[:min(len(sc.s), start+longestPEM)]
	if !strings.HasPrefix(s[start:], pemBegin) {
		return 0
	}
	labelEnd := skip(s, start+len(pemBegin), upper|digit|blank)
	if !strings.HasPrefix(s[labelEnd:], "-----") {
		return 0
	}
	rule := "pem"
	if strings.Contains(s[start:labelEnd], "PRIVATE") {
		rule = "private-key"
	}
	body := labelEnd + len("-----")
	inside, _, _ := strings.Cut(s[body:], pemBegin)
	if n := strings.Index(inside, pemEnd); n >= 0 {
		return sc.hide(start, skip(s, skip(s, body+n+len(pemEnd), upper|digit|blank), dash), rule)
	}
	end := body
	for i := body; i < len(s); {
		switch {
		case strings.IndexByte(" \t\r\n", s[i]) >= 0:
			i++
		case s[i] == '\\' && (at(s, i+1) == 'n' || at(s, i+1) == 'r'):
			i += 2
		case strings.HasPrefix(s[i:], "Proc-Type:") || strings.HasPrefix(s[i:], "DEK-Info:"):
			i = until(s, i, "\n\\")
		default:
			lineEnd := skip(s, i, base64|equals)
			lastPiece := end > body && lineEnd > i && at(s, lineEnd) != ' ' && kinds(s[i:lineEnd])&^lower != 0 &&
				!only(s[i+1:lineEnd], lower)
			if lineEnd-i >= 16 || lastPiece {
				i, end = lineEnd, lineEnd
			} else {
				i = len(s)
			}
		}
	}
	if end == body {
		return 0
	}
	return sc.hide(start, end, rule)
}
