package lang

import (
	"slices"
	"strings"
	"unicode"
)

func shortAskWords(ask string) []string {
	if len(ask) > 80 {
		return nil
	}
	return Words(ask)
}

// IsFollowUp reports whether an ask only makes sense after the one before it.
func IsFollowUp(ask string) bool {
	all := shortAskWords(ask)
	return len(all) > 0 && !slices.ContainsFunc(all, func(w string) bool { return !followsUp(w) })
}

// IsTerse reports whether an ask is as short as "continue" is in any language, and is no command.
func IsTerse(ask string) bool {
	const mostWords, mostLetters = 2, 20
	letters := 0
	for _, r := range ask {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			letters += 2
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters > 0 && letters <= mostLetters && len(strings.Fields(ask)) <= mostWords && !strings.HasPrefix(ask, "/")
}

// IsContinue reports whether an ask is a bare "continue" or the like.
func IsContinue(ask string) bool {
	all := shortAskWords(ask)
	return IsFollowUp(ask) && (slices.Equal(all, []string{"go", "on"}) || slices.ContainsFunc(all, resumes))
}
