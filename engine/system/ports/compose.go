package ports

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"membridge/engine/system/proc"
	"membridge/internal/atomicfile"
)

const composeLimit = 1500 * time.Millisecond

// cachedPorts is all that is kept of compose's output, which can hold secrets.
type cachedPorts struct {
	Stamp string   `json:"stamp"`
	Ports []wanted `json:"ports"`
}

// composePorts lists the host ports of the checkout's compose services. A failure is cached too,
// so a slow Docker holds up one session rather than each.
func composePorts(ctx context.Context, checkout, cacheDir string) []wanted {
	stamp := fileTimes(checkout, "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
	if stamp == "" || os.Getenv("MEMBRIDGE_NO_DOCKER") == "1" {
		return nil
	}
	// The app may lack a PATH that the hooks have, so finding no Docker is never cached.
	commands := composeCommands()
	if len(commands) == 0 {
		return nil
	}
	stamp += fileTimes(
		checkout,
		".env",
		"compose.override.yaml",
		"compose.override.yml",
		"docker-compose.override.yaml",
		"docker-compose.override.yml",
	)
	path := filepath.Join(cacheDir, fmt.Sprintf("compose-%.8x.json", sha256.Sum256([]byte(checkout))))
	var cached cachedPorts
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &cached) == nil && cached.Stamp == stamp {
		return cached.Ports
	}
	cached = cachedPorts{stamp, publishedPorts(composeConfig(ctx, checkout, commands))}
	if data, err := json.Marshal(cached); err == nil && ctx.Err() == nil && os.MkdirAll(cacheDir, 0o700) == nil {
		_ = atomicfile.Write(path, data, 0o600)
	}
	return cached.Ports
}

func fileTimes(dir string, names ...string) string {
	stamp := ""
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			stamp += fmt.Sprintln(name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// composeCommands lists the installed ways to ask for a compose file in its normal form.
func composeCommands() [][]string {
	all := [][]string{{"docker", "compose", "config"}, {"docker-compose", "config"}}
	return slices.DeleteFunc(all, func(command []string) bool {
		_, err := exec.LookPath(command[0])
		return err != nil
	})
}

func composeConfig(ctx context.Context, checkout string, commands [][]string) string {
	ctx, cancel := context.WithTimeout(ctx, composeLimit)
	defer cancel()
	for _, command := range commands {
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		proc.Hide(cmd)
		// A compose file can include others from git or a registry; we use no network.
		cmd.Env = append(os.Environ(), "COMPOSE_EXPERIMENTAL_GIT_REMOTE=false", "COMPOSE_EXPERIMENTAL_OCI_REMOTE=false")
		cmd.Dir, cmd.WaitDelay = checkout, 50*time.Millisecond
		if out, err := cmd.Output(); err == nil {
			return string(out)
		}
	}
	return ""
}

// publishedPorts reads compose's normalised YAML. What cannot be read names no port.
func publishedPorts(config string) []wanted {
	var file struct {
		Services map[string]struct{ Ports []any }
	}
	_ = yaml.Unmarshal([]byte(config), &file)
	var ports []wanted
	for _, service := range slices.Sorted(maps.Keys(file.Services)) {
		for _, mapping := range file.Services[service].Ports {
			low, high, _ := strings.Cut(hostPorts(mapping), "-")
			first, _ := strconv.ParseUint(low, 10, 16)
			last, _ := strconv.ParseUint(high, 10, 16)
			for port := first; first > 0 && port <= max(first, last); port++ {
				ports = append(ports, wanted{int(port), "compose service " + plainName(service)})
			}
		}
	}
	return ports
}

// hostPorts is the host's port or range in a mapping, in the long form or in version 1's "8080:80/tcp".
func hostPorts(mapping any) string {
	if long, ok := mapping.(map[string]any); ok {
		return fmt.Sprint(long["published"])
	}
	short := fmt.Sprint(mapping)
	parts := strings.Split(short, ":")
	if len(parts) < 2 || strings.HasSuffix(short, "/udp") {
		return ""
	}
	return parts[len(parts)-2]
}
