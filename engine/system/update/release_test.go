package update

import "testing"

func TestVersionsCompareBySemver(t *testing.T) {
	for _, pair := range [][2]string{{"0.10.0", "0.9.0"}, {"1.0.0", "1.0.0-rc.2"}, {"1.0.0-rc.10", "1.0.0-rc.2"}, {"1.0.1+build.5", "1.0.0"}, {"0.1.0", ""}} {
		if !Newer(pair[0], pair[1]) || Newer(pair[1], pair[0]) {
			t.Errorf("%q is not newer than %q", pair[0], pair[1])
		}
	}
	for _, other := range []string{"1.0.0", "1.0.0+other", "2", "2.0", "v2.0.0", "latest"} {
		if Newer(other, "1.0.0") {
			t.Errorf("%q counts as newer than 1.0.0", other)
		}
	}
}
