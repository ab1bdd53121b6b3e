package hooks_test

import (
	"testing"

	. "membridge/internal/enginetest"
)

// world adds this package's own helpers to the scratch machine.
type world struct{ *Machine }

func newWorld(t testing.TB) *world { return &world{NewMachine(t)} }
