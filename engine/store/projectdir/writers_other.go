//go:build !linux

package projectdir

import "os"

// awaitWriters has no way to tell, on other systems, whether a file is still being written.
func awaitWriters(*os.File) {}
