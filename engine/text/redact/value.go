package redact

import "strings"

const longestValue = 8 << 10

// value is where the value of an assignment or a flag lies, without its quotes.
type value struct {
	start, end int
	quoted     bool
}

func isQuote(b byte) bool { return b == '"' || b == '\'' || b == '`' }

// valueAt finds the value that starts at i. In a shell or a .env file, punctuation is part of it.
func valueAt(s string, i int, shell bool) value {
	s = s[:min(len(s), i+longestValue)]
	open := i
	if at(s, i) == '\\' && isQuote(at(s, i+1)) {
		open++
	}
	if isQuote(at(s, open)) {
		quote := s[i : open+1]
		for j := open + 1; j < len(s) && s[j] != '\n'; j++ {
			if strings.HasPrefix(s[j:], quote) {
				if is(at(s, open+1), blank) || at(s, open+1) == ')' || at(s, open+1) == ',' {
					break // the quote closed a string, as in "token: " + token
				}
				return value{open + 1, j, true}
			}
			if s[j] == '\\' {
				j++
			}
		}
		i = open + 1
	}
	stop := " \t\r\n\"'`\\,;&"
	if shell {
		stop = " \t\r\n\"'`\\"
	}
	end := until(s, i, stop)
	// Outside a shell, "," ";" and "&" end a value only where they separate it from something.
	for !shell && end > i && strings.IndexByte(",;&", at(s, end)) >= 0 && is(at(s, end+1), alnum) {
		next := until(s, end+1, stop)
		if strings.ContainsAny(s[end:next], "=:") {
			break
		}
		end = next
	}
	if strings.HasSuffix(s[i:end], "...") {
		return value{i, end, false}
	}
	trailing := ".,;:"
	if !strings.ContainsAny(s[i:end], "([{") {
		trailing = ".,;:)]}"
	}
	return value{i, i + len(strings.TrimRight(s[i:end], trailing)), false}
}

// isPlaceholder recognises what stands in for a secret: a variable, a template, a type or a hint.
func isPlaceholder(text string) bool {
	if strings.Trim(text, "xX*.…-_•#?|>=+{}[]()!") == "" || markerLen(text) > 0 && len(strings.TrimRight(text[markerLen(text):], `)]}.,;…\nr`)) == 0 {
		return true
	}
	for _, prefix := range [...]string{"${", "$(", "{{", "#{", "%(", "your", "my_", "my-", "example", "placeholder", "replace", "insert", "env(", "env:", "op://"} {
		if hasPrefixFold(text, prefix) && (!is(prefix[0], letter) || kinds(text)&digit == 0) {
			return true
		}
	}
	first, last := text[0], text[len(text)-1]
	if first == '$' && only(text[1:], word|dot) && (kinds(text)&digit == 0 || kinds(text)&lower == 0) ||
		first == '<' && only(strings.TrimSuffix(text[1:], ">"), word|blank) || first == '{' && last == '}' && isCode(text[1:len(text)-1]+"()") ||
		first == '%' && (last == '%' || len(text) == 2 || len(text) == 3 && strings.IndexByte("#+", text[1]) >= 0 || strings.Contains(text, "(%")) || strings.HasSuffix(text, "xxxx") || strings.HasSuffix(text, "XXXX") ||
		hasSuffixFold(text, "_here") || hasSuffixFold(text, "-here") || len(text) < 16 && (strings.HasSuffix(text, "...") || strings.HasSuffix(text, ellipsis)) {
		return true
	}
	for _, keyword := range [...]string{"true", "false", "null", "nil", "none", "undefined", "string", "str", "text", "number", "int", "bool", "boolean", "bytes", "any", "required", "optional", "redacted", "[redacted]", "todo", "changeme", "include", "omit", "same-origin", "await", "new", "yes", "no", "read", "write"} {
		if strings.EqualFold(text, keyword) {
			return true
		}
	}
	return false
}

// isCode recognises a call, an index, a member or a generic type: getToken(), env["X"], config.token.
func isCode(text string) bool {
	text = strings.TrimLeft(text, "&*!@:([{")
	end := skip(text, 0, alnum|underscore|dot)
	name := text[:end]
	if name == "" || is(name[0], digit) {
		return false
	}
	if end == len(text) || text[end:] == "!" {
		for part := range strings.SplitSeq(name, ".") {
			if part == "" || !only(strings.TrimRight(part, "0123456789"), letter|underscore) {
				return false
			}
		}
		return strings.Contains(name, ".") && (kinds(name)&digit == 0 || strings.Contains(name, "env."))
	}
	rest := text[end:]
	return strings.IndexByte("([<", rest[0]) >= 0 && (len(rest) == 1 || kinds(text)&digit == 0 || strings.IndexByte(")]>", text[len(text)-1]) >= 0) ||
		strings.HasPrefix(rest, "?.") || strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "->")
}

func isPath(text string) bool {
	return strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") || strings.HasPrefix(text, "~/") ||
		strings.HasPrefix(text, "/") && hasFolderName(text) || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}

// isProse recognises the word after a flag that is being talked about: "pass --token to the command".
func isProse(text string) bool {
	for w := range strings.FieldsSeq("a an and are argument as at but by can does flag flags for from has if in instead is it not of on option options or parameter should so that the then to value was when which will with works") {
		if text == w {
			return true
		}
	}
	return false
}
