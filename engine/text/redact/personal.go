package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

type rule struct {
	kind    string
	pattern *regexp.Regexp
	// holds, when set, weeds out matches that only look right.
	holds func(match string) bool
}

// remark matches a whole sentence with one of some phrases, since masking only the phrase would leave its meaning.
func remark(phrases string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:[^.!?\s][^.!?\n]*)?\b(?:` + phrases + `)\b(?:[^.!?\n]|\.\d)*`)
}

var rules = sync.OnceValue(func() []rule {
	const whose = `(?:my|his|her|their|[a-z]+['’]s)`
	return []rule{
		{"email", regexp.MustCompile(`[\pL\pN._%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}`), isPersonalEmail},
		{"bank details", regexp.MustCompile(`\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b`), isIBAN},
		{"bank details", regexp.MustCompile(`(?i)\b(?:iban|routing number|sort code|account (?:number|no\.?)|bank account)\b[^\d\n]{0,12}\d[\d -]{4,}\d`), nil},
		{"payment card", regexp.MustCompile(`\b[2-6]\d{3}(?:[ -]?\d){9,15}\b`), isCard},
		{"government id", regexp.MustCompile(`\b(?:\d{3}-\d{2}-\d{4}|\d{3}\.\d{3}\.\d{3}-\d{2}|[A-CEGHJ-PR-TW-Z]{2} ?\d{2} ?\d{2} ?\d{2} ?[A-D])\b`), nil},
		{"government id", regexp.MustCompile(`(?i)\b(?:passport|ssn|social security|national id|tax id|driver'?s licen[cs]e|cpf|dni|nif)\b[^\d\n]{0,16}\d[\dA-Z .-]{4,}[\dA-Z]\b`), nil},
		{"phone number", regexp.MustCompile(`\B\+\d(?:[ .()-]{0,2}\d){8,14}\b|(?:\(\d{2,3}\) ?|\b\d{3}[ .-])\d{3,5}[ .-]\d{4}\b`), nil},
		{"phone number", regexp.MustCompile(`(?i)\b(?:phone|mobile|cell|tel|whatsapp|call (?:me|him|her|them))\b[^\d\n]{0,12}\d(?:[ .()-]{0,2}\d){7,13}\b`), nil},
		{"health", remark(`diagnosed with|(?:sick|medical|maternity) leave|pregnant|chemotherapy|cancer|diabetes|diabetic|depression|adhd|bipolar|hiv|in (?:therapy|rehab|hospital)|` +
			whose + ` (?:medication|therapist|surgery|illness|diagnosis|anxiety|disability)`), nil},
		{"financial", remark(`in debt|bankrupt|bankruptcy|(?:earns?|makes) [$€£]\d+k?|salary (?:is|of)|` + whose + ` (?:salary|mortgage|credit score|income|savings|net worth)`), nil},
	}
})

// FindPersonal names the kinds of personal data in a text.
func FindPersonal(text string) []string {
	kinds := []string{}
	mask(text, func(kind string) {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	})
	return kinds
}

// MaskPersonal replaces personal data with markers.
func MaskPersonal(text string) string { return mask(text, func(string) {}) }

func mask(text string, found func(kind string)) string {
	for _, r := range rules() {
		text = r.pattern.ReplaceAllStringFunc(text, func(match string) string {
			if r.holds != nil && !r.holds(match) {
				return match
			}
			found(r.kind)
			return "[redacted:" + strings.ReplaceAll(r.kind, " ", "-") + "]"
		})
	}
	return text
}

// isPersonalEmail leaves out git's ssh user and names such as logo@2x.png.
func isPersonalEmail(match string) bool {
	return !strings.HasPrefix(match, "git@") && !strings.Contains(match, "@2x.") && !strings.Contains(match, "@3x.")
}

func isCard(match string) bool {
	sum, doubled := 0, false
	for _, c := range slices.Backward([]byte(match)) {
		if c < '0' {
			continue
		}
		digit := int(c - '0')
		if doubled {
			digit = digit*2%10 + digit*2/10
		}
		sum, doubled = sum+digit, !doubled
	}
	return sum%10 == 0
}

func isIBAN(match string) bool {
	match = strings.ReplaceAll(match, " ", "")
	remainder := 0
	for _, c := range match[4:] + match[:4] {
		if c >= 'A' {
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		} else {
			remainder = (remainder*10 + int(c-'0')) % 97
		}
	}
	return remainder == 1
}
