package state

import (
	"encoding/json"
	"slices"

	"membridge/engine/store"
	"membridge/engine/text/redact"
)

const verdictsKey = "redaction-patterns"

// Verdicts say of each of the user's patterns whether it may rewrite the store. One that may not still masks
// output. A pattern may spell out a secret, so it is known by its PatternID. One that is absent is yet to be judged.
type Verdicts map[string]bool

// PatternID is a pattern's key in Verdicts.
func PatternID(pattern string) string { return store.ID("pattern", pattern) }

// ReadVerdicts returns what Save last saved.
func ReadVerdicts(q store.Queries) (Verdicts, error) {
	verdicts := Verdicts{}
	saved, err := q.Meta(verdictsKey)
	if err != nil {
		return verdicts, err
	}
	if saved == "" {
		return verdicts, nil
	}
	return verdicts, json.Unmarshal([]byte(saved), &verdicts)
}

// Save replaces the stored verdicts.
func (v Verdicts) Save(tx *store.Tx) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return tx.SetMeta(verdictsKey, string(data))
}

// Holds reports whether a pattern waits for the user's confirmation.
func (v Verdicts) Holds(pattern string) bool {
	accepted, judged := v[PatternID(pattern)]
	return judged && !accepted
}

// Patterns lists the user's own.
func (r *Rules) Patterns() []string { return slices.Concat(r.Redact, r.RedactExtra) }

// AcceptedRedactor has the rules that may rewrite what is stored.
func (r *Rules) AcceptedRedactor(q store.Queries) (*redact.Redactor, error) {
	verdicts, err := ReadVerdicts(q)
	if err != nil {
		return nil, err
	}
	return r.redactorWithout(func(pattern string) bool { return !verdicts[PatternID(pattern)] })
}

// CaptureRedactor has the rules for transcripts: all but those that wait for confirmation. In doubt, it has all.
func (r *Rules) CaptureRedactor(q store.Queries) *redact.Redactor {
	verdicts, err := ReadVerdicts(q)
	if err != nil {
		return r.Redactor
	}
	redactor, err := r.redactorWithout(verdicts.Holds)
	if err != nil {
		return r.Redactor
	}
	return redactor
}

func (r *Rules) redactorWithout(unwanted func(pattern string) bool) (*redact.Redactor, error) {
	if !slices.ContainsFunc(r.Patterns(), unwanted) {
		return r.Redactor, nil
	}
	return redact.New(r.RedactDefaults, slices.DeleteFunc(r.Patterns(), unwanted))
}
