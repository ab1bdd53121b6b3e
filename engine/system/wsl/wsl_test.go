//go:build !windows

package wsl

import "testing"

const mounts = `/dev/sdc / ext4 rw,relatime 0 0
C:\134Program\040Files\134Docker /Docker/host 9p rw,aname=drvfs;path=C:\Program Files\Docker;symlinkroot=/mnt/ 0 0
C:\134 /mnt/c 9p rw,noatime,aname=drvfs;path=C:\;uid=1000;gid=1000;symlinkroot=/mnt/ 0 0
C:\134 /c 9p rw,noatime,aname=drvfs;path=C:\;uid=1000;gid=1000;symlinkroot=/mnt/ 0 0
D: /win\040drives/d drvfs rw,noatime,case=off 0 0
drvfs /e 9p rw,aname=drvfs;path=E:\;uid=1000 0 0
`

func TestWindowsPathsAreTranslated(t *testing.T) {
	for path, want := range map[string]string{
		`\\wsl.localhost\Ubuntu\home\u\shop`:       "/home/u/shop",
		`\\WSL$\ubuntu\home\u\shop\`:               "/home/u/shop",
		`//wsl.localhost/Ubuntu/home/u`:            "/home/u",
		`\\?\UNC\wsl.localhost\Ubuntu\home\u`:      "/home/u",
		`\\wsl.localhost\Ubuntu`:                   "/",
		`\\wsl.localhost\Ubuntu-22.04\home\u\shop`: "",
		`//wsl$/Debian/home/u/shop`:                "",
		`\\server\Ubuntu\home\u\shop`:              "",
		`C:\Users\u\my shop`:                       "/mnt/c/Users/u/my shop",
		`\\?\C:\code`:                              "/mnt/c/code",
		`/c:/code`:                                 "/mnt/c/code",
		`C:\..\..\etc`:                             "/mnt/c/etc",
		`d:/code`:                                  "/win drives/d/code",
		`E:\code`:                                  "/e/code",
		`F:\code`:                                  "",
	} {
		if got := translate(path, "Ubuntu", drivesIn(mounts)); got != want || !isWindowsPath(path) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestOutsideWSLOnlyOurOwnPathsAreLocal(t *testing.T) {
	t.Setenv(DistroVariable, "")
	for path, want := range map[string]string{
		`/home/u/a\b`: `/home/u/a\b`, "//home/u": "//home/u", "shop": "", "": "", `\\wsl$\Ubuntu\home`: "", `\\wsl$\\home`: "",
	} {
		if got := Local(path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
