package update

import "golang.org/x/sys/unix"

// exchange swaps two paths in one step, even if they are folders.
func exchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }
