package redact

import "strings"

// commandEnds are the bytes that end a shell command, or the code span that holds it.
const commandEnds = "|;&<>#)`\r\n"

// argument finds the next of a command's arguments that is no option. It is empty at the command's end.
func argument(s string, i int) (v value, next int) {
	for {
		i = skip(s, i, blank)
		if i >= len(s) || strings.IndexByte(commandEnds, s[i]) >= 0 {
			return value{i, i, false}, i
		}
		v = valueAt(s, i, true)
		if !v.quoted {
			v.end = until(s[:v.end], v.start, "|;")
		}
		next = until(s, v.end, " \t"+commandEnds)
		if s[i] != '-' {
			return v, next
		}
		i = next
	}
}

// hidePassword hides a value whose place says that it is a password, unless it only stands for one.
func (sc *scanner) hidePassword(v value) int {
	text := strings.TrimSuffix(sc.s[v.start:v.end], `\n`)
	if isPlaceholder(text) || isPath(text) || only(text, upper|underscore) {
		return 0
	}
	return sc.hideValue(v.start, v.end, "password")
}

// piped hides what echo or printf sends through the pipe at i to a command that reads a secret.
func (sc *scanner) piped(i int) {
	s := sc.s
	line := lineBefore(s, i)
	sender := max(strings.LastIndex(line, "echo "), strings.LastIndex(line, "printf "))
	if sender < 0 || !readsSecret(s[i+1:until(s[:min(len(s), i+nearBytes)], i+1, commandEnds)]) {
		return
	}
	from := skip(s, i-len(line)+sender, letter)
	var last value
	for v, next := argument(s[:i], from); v.end > v.start; v, next = argument(s[:i], next) {
		last, from = v, next
	}
	if skip(s, from, blank) == i {
		sc.hidePassword(last)
	}
}

// hereString hides the text after the <<< at i, if its command reads a secret.
func (sc *scanner) hereString(i int) {
	line := lineBefore(sc.s, i)
	if readsSecret(line[strings.LastIndexAny(line, commandEnds)+1:]) {
		v, _ := argument(sc.s, i+len("<<<"))
		sc.hidePassword(v)
	}
}

func readsSecret(command string) bool {
	program, previous := "", ""
	for part := range strings.FieldsSeq(command) {
		isOption := part[0] == '-'
		switch {
		case program == "sudo" && (part == "--stdin" || isOption && strings.Contains(part, "S")),
			among("--password-stdin --with-token --with-api-key --passphrase-fd", part),
			among("secret secrets", previous) && among("put set create", part),
			part == "stdin" && strings.HasPrefix(previous, "-pass"),
			(program == "" || program == "sudo") && among("passwd chpasswd smbpasswd htpasswd vncpasswd kinit cryptsetup su", part):
			return true
		case !isOption && (program == "" || program == "sudo" && previous != "-u" || part == "sudo"):
			program = part
		}
		previous = part
	}
	return false
}

// positional hides the password that a command takes by its place among the arguments.
func (sc *scanner) positional(start, end int) int {
	s := sc.s
	place := 0
	switch s[start:end] {
	case "htpasswd", "mosquitto_passwd":
		return sc.passwordFile(end)
	case "add_user", "change_password", "authenticate_user":
		if strings.Contains(lineBefore(s, start), "rabbitmqctl") {
			place = 2
		}
	case "wpa_passphrase":
		place = 2
	case "user":
		if wordBefore(s, start) == "net" {
			place = 2
		}
	case "passwd", "password":
		if wordBefore(s, start) == "openssl" || strings.Contains(lineBefore(s, start), "mysqladmin ") {
			place = 1
		}
	}
	if place == 0 {
		return 0
	}
	var v value
	for range place {
		v, end = argument(s, end)
	}
	if text := s[v.start:v.end]; text == "" || text[0] == '/' || isProse(text) {
		return 0
	}
	return sc.hidePassword(v)
}

// passwordFile reads `htpasswd -b FILE USER PASSWORD`, in which -n stands in for the file.
func (sc *scanner) passwordFile(from int) int {
	s := sc.s[:min(len(sc.s), from+2*nearBytes)]
	var last value
	count := 0
	for v, next := argument(s, from); v.end > v.start; v, next = argument(s, next) {
		if count == 0 && only(s[v.start:v.end], digit) {
			continue // the cost, after -C
		}
		options := s[from:v.start]
		if count == 0 && !strings.Contains(options, "b") {
			break
		}
		if count == 0 && strings.Contains(options, "n") {
			count++
		}
		if count++; count == 3 {
			last = v
			break
		}
	}
	return max(from, sc.hidePassword(last))
}

// call hides a quoted password that ends a login's arguments, or a key that opens a constructor's.
func (sc *scanner) call(start, end, open int) int {
	s, name := sc.s[:min(len(sc.s), open+2*nearBytes)], sc.s[start:end]
	if first := skip(s, open+1, blank); isQuote(at(s, first)) || at(s, first) == '\\' {
		v := valueAt(s, first, false)
		takesKey := wordBefore(s, start) == "new" || endsInAny(name, "wallet key signer account client api fernet")
		if takesKey && v.quoted && isBareKey(s[v.start:v.end]) && !endsInAny(name, "id hash publickey") {
			return sc.hideValue(v.start, v.end, "key")
		}
	}
	isLogin := endsInAny(name, "login logon signin sign_in authenticate basicauth basic_auth digestauth credential andpassword") ||
		name == "auth" && open > end
	if !isLogin && !endsInAny(name, "auth credentials connect connection password user") {
		return 0
	}
	for i, place := open, 1; place <= 4; place++ {
		v := valueAt(s, skip(s, i+1, blank), false)
		if !v.quoted {
			v.end = v.start
		}
		i = until(s, v.end, ",()\n")
		text := s[v.start:v.end]
		if place > 1 && v.quoted && (looksLikePassword(text) && !isReference(text) || isLogin && at(s, i) == ')') {
			return sc.hidePassword(v)
		}
		if at(s, i) != ',' {
			break
		}
	}
	return 0
}

func endsInAny(name, endings string) bool {
	for ending := range strings.SplitSeq(endings, " ") {
		if hasSuffixFold(name, ending) {
			return true
		}
	}
	return false
}

// isBareKey is true of a key that is not shaped like a commit, a UUID or an account's public address.
func isBareKey(text string) bool {
	isUUID := len(text) == 36 && strings.Count(text, "-") == 4
	isAddress := len(text) == 42 && strings.HasPrefix(text, "0x")
	return len(text) >= 20 && !isUUID && !isAddress && !isHash(text) && looksLikeKey(text) &&
		!strings.Contains(text, ".") && (isRandom(text) || only(text, alnum))
}

// pathKey hides a key in a URL's path: a bot's, a webhook's, or one that follows its name or an API's version.
func (sc *scanner) pathKey(start, end int) int {
	s := sc.s
	if strings.HasPrefix(s[start:], "bot") {
		if n, rule := knownKey(s[start+len("bot"):]); n > 0 {
			return sc.hide(start+len("bot"), start+len("bot")+n, rule)
		}
	}
	if !isBareKey(s[start:end]) || isFileName(s, end) {
		return 0
	}
	address := s[max(0, start-300) : start-1]
	address = address[strings.LastIndexAny(address, " \t\r\n\"'`(")+1:]
	folder := address[strings.LastIndexByte(address, '/')+1:]
	isVersion := len(folder) == 2 && folder[0] == 'v' && is(folder[1], digit)
	isNamed := secretRule(folder) != "" || endsInAny(folder, "key reset invite") || strings.Contains(address, "hook")
	if !strings.Contains(address, "://") || !isVersion && !isNamed {
		return 0
	}
	return sc.hideValue(start, end, "url-key")
}

// sessionCookie hides the value of a cookie that stands outside a Cookie header.
func (sc *scanner) sessionCookie(start, end int) int {
	s, name := sc.s, sc.s[start:end]
	if !endsInAny(name, "sid sessionid session sess") {
		return 0
	}
	from := end + 1
	if s[end] != '=' {
		if !strings.Contains(lineBefore(s, start), "ookie") {
			return 0
		}
		from = skip(s, min(len(s), until(s, end, ":,\n")+1), blank)
	}
	v := valueAt(s, from, false)
	text := s[v.start:v.end]
	if !isBareKey(text[:skip(text, 0, word)]) && !strings.HasPrefix(text, "s%3A") {
		return 0
	}
	return sc.hideValue(v.start, v.end, "cookie")
}
