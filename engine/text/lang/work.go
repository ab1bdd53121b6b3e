package lang

import "slices"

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

// IsContinue reports whether an ask is a bare "continue" or the like.
func IsContinue(ask string) bool {
	all := shortAskWords(ask)
	return IsFollowUp(ask) && (slices.Equal(all, []string{"go", "on"}) || slices.ContainsFunc(all, resumes))
}
