// Package wsl reads the paths that a program on Windows gives to folders which WSL can reach.
package wsl

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

// DistroVariable is where WSL puts the name of the distribution that a program runs in.
const DistroVariable = "WSL_DISTRO_NAME"

// Local is an absolute path as this machine spells it. It is "" for a relative path, and for a Windows path that
// leads somewhere else: to another distribution, a network share or a drive that is not mounted.
func Local(path string) string {
	if runtime.GOOS != "windows" && isWindowsPath(path) {
		return translate(path, os.Getenv(DistroVariable), mountedDrives())
	}
	if !filepath.IsAbs(path) {
		return ""
	}
	return path
}

// Join takes a path from a folder unless it is absolute, in the spelling of either system. Local reads the result.
func Join(dir, path string) string {
	switch {
	case filepath.IsAbs(path) || isWindowsPath(path):
		return path
	case isWindowsPath(dir):
		return dir + `\` + path
	}
	return filepath.Join(dir, path)
}

func isWindowsPath(path string) bool {
	if strings.HasPrefix(path, `\\`) {
		return true
	}
	if rest, ok := strings.CutPrefix(path, "//"); ok {
		host, _, _ := strings.Cut(rest, "/")
		return isWSLHost(host)
	}
	// An address such as file:///c:/code leaves a slash before the drive.
	path = strings.TrimPrefix(path, "/")
	return len(path) >= 3 && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
}

func isWSLHost(host string) bool {
	return strings.EqualFold(host, "wsl.localhost") || strings.EqualFold(host, "wsl$")
}

func translate(path, distro string, drives map[string]string) string {
	path = strings.ReplaceAll(path, `\`, "/")
	// Windows has a longer form of each kind of path.
	path = strings.TrimPrefix(path, "//?/")
	if share, ok := strings.CutPrefix(path, "UNC/"); ok {
		path = "//" + share
	}
	if share, ok := strings.CutPrefix(path, "//"); ok {
		host, rest, _ := strings.Cut(share, "/")
		name, rest, _ := strings.Cut(rest, "/")
		if !isWSLHost(host) || distro == "" || !strings.EqualFold(name, distro) {
			return ""
		}
		return filepath.Join("/", rest)
	}
	drive, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	mount := drives[strings.ToUpper(drive)]
	if mount == "" {
		return ""
	}
	return filepath.Join(mount, filepath.Join("/", rest))
}

var mountedDrives = sync.OnceValue(func() map[string]string {
	mounts, _ := os.ReadFile("/proc/self/mounts") // a system without it has no such drives
	return drivesIn(string(mounts))
})

// drivesIn says where each whole drive, such as "C:", is first mounted. WSL names the drive as the source or as an option.
func drivesIn(mounts string) map[string]string {
	wholeDrive := regexp.MustCompile(`(?:^|;path=)([A-Za-z]:)(?:\\134|\\)?[ ;,]`)
	drives := map[string]string{}
	for line := range strings.Lines(mounts) {
		fields := strings.Fields(line)
		named := wholeDrive.FindStringSubmatch(line)
		if named == nil || len(fields) < 2 {
			continue
		}
		if drive := strings.ToUpper(named[1]); drives[drive] == "" {
			drives[drive] = strings.ReplaceAll(fields[1], `\040`, " ")
		}
	}
	return drives
}
