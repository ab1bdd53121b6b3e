// Package ports finds a project's running servers, and the ports it needs that something else holds.
package ports

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"

	"membridge/engine/system/bom"
)

const (
	largestFile  = 1 << 20
	mostLines    = 8
	socketsLimit = 1500 * time.Millisecond
)

// Listener is a process that listens on a TCP port. Process is "" when it belongs to another user.
type Listener struct {
	Port    int    `json:"port"`
	Process string `json:"process"`
	PID     int    `json:"pid"`
}

// Conflict is a port that the project wants and an unrelated process holds.
type Conflict struct {
	Listener
	// WantedBy is such as "PORT in .env" or "compose service db".
	WantedBy string `json:"wantedBy"`
}

// Report holds no listener but the project's own and those in its way.
type Report struct {
	Servers   []Listener `json:"servers"`
	Conflicts []Conflict `json:"conflicts"`
}

// wanted is a port that the project's files name.
type wanted struct {
	Port int    `json:"port"`
	By   string `json:"by"`
}

// Inspect looks at a project's checkouts. Servers are sought in all; .env and compose files are read in the first.
func Inspect(ctx context.Context, checkouts []string, cacheDir string) (Report, error) {
	report := Report{Servers: []Listener{}, Conflicts: []Conflict{}}
	sockets, err := listeningSockets(ctx)
	if len(sockets) == 0 || len(checkouts) == 0 {
		return report, err
	}
	slices.SortStableFunc(sockets, func(a, b net.ConnectionStat) int { return int(a.Laddr.Port) - int(b.Laddr.Port) })
	others := map[int]int32{}
	for _, socket := range sockets {
		port := int(socket.Laddr.Port)
		dir, _ := (&process.Process{Pid: socket.Pid}).CwdWithContext(ctx)
		if !isWithin(dir, checkouts) {
			others[port] = socket.Pid
		} else if int(socket.Pid) != os.Getpid() && !report.serves(port) {
			report.Servers = append(report.Servers, listener(ctx, port, socket.Pid))
		}
	}
	// MemBridge's own dashboard may have been started from this folder.
	report.Servers = slices.DeleteFunc(report.Servers, func(l Listener) bool {
		return strings.EqualFold(strings.TrimSuffix(l.Process, ".exe"), "membridge")
	})
	if len(others) == 0 {
		return report, nil
	}
	for _, want := range slices.Concat(envPorts(checkouts[0]), composePorts(ctx, checkouts[0], cacheDir)) {
		if pid, taken := others[want.Port]; taken && !report.serves(want.Port) {
			report.Conflicts = append(report.Conflicts, Conflict{listener(ctx, want.Port, pid), want.By})
			delete(others, want.Port)
		}
	}
	return report, nil
}

// listeningSockets asks lsof on a Mac, which a dead network disk can hold up.
func listeningSockets(ctx context.Context) ([]net.ConnectionStat, error) {
	ctx, cancel := context.WithTimeout(ctx, socketsLimit)
	defer cancel()
	list := net.ConnectionsWithContext
	if runtime.GOOS == "linux" {
		list = net.ConnectionsWithoutUidsWithContext // quicker, and not implemented on a Mac
	}
	sockets, err := list(ctx, "tcp")
	return slices.DeleteFunc(sockets, func(s net.ConnectionStat) bool { return s.Status != "LISTEN" }), err
}

func (r Report) serves(port int) bool {
	return slices.ContainsFunc(r.Servers, func(l Listener) bool { return l.Port == port })
}

// Lines words the report for an agent, conflicts first.
func (r Report) Lines() []string {
	var lines []string
	for _, c := range r.Conflicts {
		lines = append(lines, fmt.Sprintf("Port %d (%s) is already held by %s.", c.Port, c.WantedBy, c.holder()))
	}
	for _, s := range r.Servers {
		lines = append(lines, fmt.Sprintf("Running from this project: %s on port %d.", s.holder(), s.Port))
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines-1], fmt.Sprintf("And %d more ports.", len(lines)-mostLines+1))
	}
	return lines
}

func (l Listener) holder() string {
	if l.Process == "" {
		return "another process"
	}
	return fmt.Sprintf("%s (pid %d)", l.Process, l.PID)
}

func listener(ctx context.Context, port int, pid int32) Listener {
	name := ""
	if pid > 0 {
		name, _ = (&process.Process{Pid: pid}).NameWithContext(ctx)
	}
	return Listener{port, plainName(name), int(pid)}
}

// plainName keeps a name that others chose from carrying markup or escape codes to an agent.
func plainName(name string) string {
	plain := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._- ", r) {
			return r
		}
		return -1
	}, name))
	return string(plain[:min(len(plain), 40)])
}

func isWithin(dir string, checkouts []string) bool {
	return dir != "" && slices.ContainsFunc(checkouts, func(checkout string) bool {
		real, _ := filepath.EvalSymlinks(checkout)
		rel, err := filepath.Rel(real, dir)
		return real != "" && err == nil && filepath.IsLocal(rel)
	})
}

// envPorts reads the numeric *PORT* keys of .env, and nothing else of it.
func envPorts(checkout string) []wanted {
	path := filepath.Join(checkout, ".env")
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var ports []wanted
	lines := bufio.NewScanner(io.LimitReader(file, largestFile))
	for lines.Buffer(nil, largestFile); lines.Scan(); {
		key, value, _ := strings.Cut(bom.Trim(lines.Text()), "=")
		key = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(key), "export "))
		value, _, _ = strings.Cut(value, "#")
		port, err := strconv.ParseUint(strings.Trim(value, " \t\r\"'"), 10, 16)
		if err == nil && port > 0 && key == plainName(key) && strings.Contains(strings.ToUpper(key), "PORT") {
			ports = append(ports, wanted{int(port), key + " in .env"})
		}
	}
	return ports
}
