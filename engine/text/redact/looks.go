package redact

import "strings"

// technicalWords are followed by a number in the names of algorithms and formats.
const technicalWords = "sha md base utf oauth argon pbkdf aes rsa hs rs es ed x v http ipv int uint float pkcs win python " +
	"iso rfc cve cwe gpt h line step pr ripemd blake curve ntlmv"

// looksLikePassword is true of a word with letters and a digit or a symbol, unless it is plainly something else.
func looksLikePassword(text string) bool {
	hasSymbol := strings.ContainsAny(strings.TrimRight(text, "!?*"), "!@#$%^&*")
	switch {
	case len(text) < 6 || len(text) > 128 || kinds(text)&letter == 0 || kinds(text)&digit == 0 && !hasSymbol:
		return false
	case strings.ContainsAny(text, " \t/\\([{:") || strings.HasPrefix(text, "Test") || isEmail(text) || hasExtension(text):
		return false
	}
	stem := skip(text, 0, letter)
	isMeasure := is(text[0], digit) && only(strings.TrimLeft(text, "0123456789.-+"), lower|dash)
	return !isMeasure && (hasSymbol || !among(technicalWords, text[:stem]))
}

// looksLikeKey is true of a long run of letters and digits that is not made of words.
func looksLikeKey(text string) bool {
	const shortest = 12
	if len(text) < shortest || kinds(text)&letter == 0 || kinds(text)&digit == 0 || !only(text, word|base64|equals|dot) {
		return false
	}
	if hasFolderName(text) && strings.Contains(text, "/") || hasExtension(text) || isPublic("", text) {
		return false
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		if is(text[i], digit) && is(text[i-1], letter) || is(text[i], letter) && is(text[i-1], digit) {
			changes++
		}
	}
	return changes >= 4 || isRandom(text)
}

// isReference recognises a commit, a ticket or a name from code, which prose about passwords is full of.
func isReference(text string) bool {
	ticket := skip(text, 0, upper)
	isTicket := ticket > 1 && at(text, ticket) == '-' && only(text[ticket+1:], digit)
	return isHash(text) || isTicket || only(text, lower|digit|underscore) && strings.Contains(text, "_") ||
		len(text) > 24 && !looksLikeKey(text)
}

// isHash is true of a git hash, whole or short.
func isHash(text string) bool {
	return (len(text) <= 12 || len(text) == 40) && strings.Trim(text, "0123456789abcdef") == ""
}

func isEmail(text string) bool { return strings.Contains(text, "@") && hasExtension(text) }

func hasExtension(text string) bool {
	last := strings.LastIndexByte(text, '.')
	return last > 0 && len(text)-last <= 6 && len(text)-last > 1 && only(text[last+1:], lower)
}
