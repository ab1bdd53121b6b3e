package projects

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"membridge/engine/memory"
	"membridge/engine/system/paths"
)

// protectedFolder is one in the home folder that macOS lets a program into only with the user's consent.
type protectedFolder struct{ path, name string }

var protectedFolders = []protectedFolder{
	{"Documents", "Documents"},
	{"Desktop", "Desktop"},
	{"Downloads", "Downloads"},
	{"Library/Mobile Documents", "iCloud Drive"},
	{"Library/CloudStorage", "cloud storage"},
}

const deniedCode = "folder_denied"

// Tests replace these, since only macOS can refuse in this way.
var lstat, open = os.Lstat, os.Open

// protectorOf returns the protected folder that holds a path, with its own path made absolute.
func protectorOf(home, path string) (protectedFolder, bool) {
	for _, folder := range protectedFolders {
		folder.path = filepath.Join(home, folder.path)
		if paths.IsWithin(path, folder.path) {
			return folder, true
		}
	}
	return protectedFolder{}, false
}

func (f protectedFolder) problem() memory.Problem {
	return memory.Problem{
		Code: deniedCode, Severity: "error", Path: f.path,
		Message: "macOS does not let MemBridge into " + f.name + ", so the projects there are not kept up to date.",
		Fix: "In System Settings, open Privacy & Security, then Files and Folders, and allow it under MemBridge. " +
			"If you start MemBridge from a terminal, allow it under that terminal.",
	}
}

// isDenial tells macOS's refusal from that of a file's own permissions, which is EACCES.
func isDenial(err error) bool { return errors.Is(err, syscall.EPERM) }

// awaitConsent holds back the turns of a folder in which a marker could not be seen.
func (g *Gate) awaitConsent(ctx context.Context, s *site) {
	folder, protected := protectorOf(g.env.Home(), s.Dir)
	if !protected || s.private {
		return
	}
	var problems []memory.Problem
	if _, err := lstat(filepath.Join(s.Dir, OffMarker)); isDenial(err) {
		s.pending = true
		problems = append(problems, folder.problem())
	}
	if err := g.env.Store(ctx).SetProblems(deniedCode+" "+folder.path, problems); err != nil {
		g.env.Log("noting the consent for %s: %v", folder.name, err)
	}
}

// ExplainDenials puts one problem in place of all those that come from a protected folder's being closed to us.
func ExplainDenials(home string, problems []memory.Problem) []memory.Problem {
	explained := []memory.Problem{}
	for _, problem := range problems {
		if folder, protected := protectorOf(home, problem.Path); protected && isClosed(problem.Path) {
			problem = folder.problem()
		}
		if problem.Code != deniedCode || !slices.Contains(explained, problem) {
			explained = append(explained, problem)
		}
	}
	return explained
}

// isClosed opens only folders, since opening a pipe would wait.
func isClosed(path string) bool {
	if info, err := lstat(path); err == nil && !info.IsDir() {
		path = filepath.Dir(path)
	}
	folder, err := open(path)
	if err == nil {
		_ = folder.Close()
	}
	return isDenial(err)
}
