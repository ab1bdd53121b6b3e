package plain

import (
	"regexp"
	"strings"
	"sync"
)

// Pattern compiles an expression on first use, since most hooks need none. Several are alternatives.
func Pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}
