package state

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"membridge/engine/memory"
)

// UserError is a message for the user that errors.Is can still classify.
type UserError struct {
	Kind    error
	Message string
	// Format is the message without the values in it, and so may be logged.
	Format string
}

func (e UserError) Error() string { return e.Message }

func (e UserError) Unwrap() error { return e.Kind }

func NotFound(format string, args ...any) error {
	return UserError{memory.ErrNotFound, fmt.Sprintf(format, args...), format}
}

func Invalid(format string, args ...any) error {
	return UserError{memory.ErrInvalid, fmt.Sprintf(format, args...), format}
}

func ProblemError(p memory.Problem) error { return errors.New(p.Message + " " + p.Fix) }

// OneOf tidies a choice as people type it, and refuses one that is not allowed. No choice is fine.
func OneOf[T ~string](field string, value *T, allowed ...T) error {
	*value = T(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(string(*value)))))
	if *value == "" || slices.Contains(allowed, *value) {
		return nil
	}
	return &memory.FieldError{
		Field:   field,
		Message: fmt.Sprintf("%.40q is not one of: %s", *value, strings.Trim(fmt.Sprint(allowed), "[]")),
	}
}
