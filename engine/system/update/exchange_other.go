//go:build !darwin

package update

import "errors"

// exchange is needed only where there are app bundles.
func exchange(string, string) error { return errors.ErrUnsupported }
