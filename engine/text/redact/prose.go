package redact

import "strings"

// pair hides the password in "log in with admin / P", where s[start:end] is the user's name or the end of it.
func (sc *scanner) pair(start, end int) int {
	s := sc.s
	sign := skip(s, end, blank)
	if s[end] == '`' {
		sign = skip(s, end+1, blank)
	}
	if at(s, start-1) == '/' || at(s, sign) != '/' && at(s, sign) != ':' {
		return 0
	}
	from := skip(s, sign+1, blank)
	isSpaced := from > sign+1
	if isSpaced != is(s[sign-1], blank) {
		return 0
	}
	v := valueAt(s[:min(len(s), from+nearBytes)], from, false)
	text, user := s[v.start:v.end], s[start:end]
	isAdmin := isSpaced && among("admin root", user) && among("with", wordBefore(s, start)) && secretRule(text) == ""
	isName := !isSpaced && only(text, lower|digit|dash|dot) && !only(text, alnum) // a branch, or an image's tag
	if !isAdmin && (isName || !looksLikePassword(text) || isReference(text) || isCode(text)) {
		return 0
	}
	line := lineBefore(s, start)
	words := 0
	for part := range strings.FieldsSeq(line[max(0, len(line)-60):]) {
		words--
		if among("log logged logging sign signed login logins signin credentials creds account user username password", strings.Trim(part, "*:,(")) {
			words = 5
		}
	}
	if words <= 0 {
		return 0
	}
	return sc.hidePassword(v)
}

// spacedWords hides a secret made of words after its name: a wallet's phrase, or a passphrase without quotes.
func (sc *scanner) spacedWords(start, end int) int {
	const walletWords, leadBytes = 12, 50
	s, name := sc.s[:min(len(sc.s), end+3*nearBytes)], sc.s[start:end]
	if hasSuffixFold(name, "password") || hasSuffixFold(name, "passphrase") || hasSuffixFold(name, "_pass") {
		sign := skip(s, end, blank)
		if hasSuffixFold(name, "phrase") && strings.HasPrefix(s[sign:], "is ") {
			sign++
		} else if at(s, sign) != ':' && at(s, sign) != '=' {
			return 0
		}
		from := skip(s, sign+1, blank)
		if last, count := wordRun(s, from, " "); count >= 4 && endsLine(s, skip(s, last, dot)) {
			return sc.hide(from, last, "password")
		}
		return 0
	}
	for from := end + 1; from < min(len(s), end+leadBytes); from++ {
		if is(s[from-1], word) {
			continue
		}
		if last, count := wordRun(s, from, " ,\r\n\t.0123456789"); count >= walletWords {
			return sc.hide(from, last, "seed-phrase")
		}
	}
	return 0
}

// wordRun counts short words in small letters, up to one of those that no sentence goes long without.
func wordRun(s string, i int, between string) (end, count int) {
	for {
		next := skip(s, i, lower)
		if next-i < 3 || next-i > 9 || is(at(s, next), word) || among("the and for with are was not but from its must should", s[i:next]) {
			return end, count
		}
		end = next
		count++
		i = len(s) - len(strings.TrimLeft(s[next:], between))
	}
}

// namesWords picks out the names after which spacedWords is worth trying.
func namesWords(name string) bool {
	switch name[len(name)-1] | 0x20 {
	case 'd':
		return hasSuffixFold(name, "seed") || hasSuffixFold(name, "password")
	case 's':
		return hasSuffixFold(name, "words") || hasSuffixFold(name, "_pass")
	}
	return hasSuffixFold(name, "phrase") || hasSuffixFold(name, "mnemonic") || hasSuffixFold(name, "wallet")
}
