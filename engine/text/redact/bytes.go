package redact

import "strings"

// class is a set of kinds of byte.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	dash
	underscore
	plus
	slash
	dot
	equals
	blank

	letter = lower | upper
	alnum  = letter | digit
	word   = alnum | dash | underscore
	base64 = alnum | plus | slash
)

var classes = [256]class{
	'a': lower, 'b': lower, 'c': lower, 'd': lower, 'e': lower, 'f': lower, 'g': lower, 'h': lower, 'i': lower,
	'j': lower, 'k': lower, 'l': lower, 'm': lower, 'n': lower, 'o': lower, 'p': lower, 'q': lower, 'r': lower,
	's': lower, 't': lower, 'u': lower, 'v': lower, 'w': lower, 'x': lower, 'y': lower, 'z': lower,
	'A': upper, 'B': upper, 'C': upper, 'D': upper, 'E': upper, 'F': upper, 'G': upper, 'H': upper, 'I': upper,
	'J': upper, 'K': upper, 'L': upper, 'M': upper, 'N': upper, 'O': upper, 'P': upper, 'Q': upper, 'R': upper,
	'S': upper, 'T': upper, 'U': upper, 'V': upper, 'W': upper, 'X': upper, 'Y': upper, 'Z': upper,
	'0': digit, '1': digit, '2': digit, '3': digit, '4': digit,
	'5': digit, '6': digit, '7': digit, '8': digit, '9': digit,
	'-': dash, '_': underscore, '+': plus, '/': slash, '.': dot, '=': equals, ' ': blank, '\t': blank,
}

func is(b byte, c class) bool { return classes[b]&c != 0 }

// at is s[i], or 0 outside s.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// skip returns the first position from i whose byte is not in c.
func skip(s string, i int, c class) int {
	for i < len(s) && is(s[i], c) {
		i++
	}
	return i
}

func only(s string, c class) bool { return skip(s, 0, c) == len(s) }

// kinds is the union of the classes of the bytes of s.
func kinds(s string) class {
	var all class
	for i := range len(s) {
		all |= classes[s[i]]
	}
	return all
}

// until returns the position of the first of the stop bytes from i, or the end of s.
func until(s string, i int, stop string) int {
	if n := strings.IndexAny(s[i:], stop); n >= 0 {
		return i + n
	}
	return len(s)
}

func hasSuffixFold(s, suffix string) bool {
	from := len(s) - len(suffix)
	return from >= 0 && s[from]|0x20 == suffix[0]|0x20 && strings.EqualFold(s[from:], suffix)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// lineBefore is the text that leads up to i on its line, or on the lines that continue into it.
func lineBefore(s string, i int) string {
	line := s[max(0, i-400):i]
	for end := len(line); ; {
		n := strings.LastIndexByte(line[:end], '\n')
		if n < 0 || !strings.HasSuffix(strings.TrimSuffix(line[:n], "\r"), `\`) {
			return line[n+1:]
		}
		end = n
	}
}
