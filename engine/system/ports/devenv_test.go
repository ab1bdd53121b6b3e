//go:build unix

package ports

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// TestMain doubles as a server that listens until its input closes.
func TestMain(m *testing.M) {
	if os.Getenv("DEVENV_SERVE") == "" {
		os.Exit(m.Run())
	}
	socket, _ := net.Listen("tcp", "127.0.0.1:0")
	fmt.Println(socket.Addr().(*net.TCPAddr).Port)
	_, _ = bufio.NewReader(os.Stdin).ReadByte()
	socket.Close()
}

func serve(t *testing.T, dir string) Listener {
	self, _ := os.Executable()
	cmd := exec.Command(self)
	cmd.Dir, cmd.Env = dir, []string{"DEVENV_SERVE=1"}
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Close(); _ = cmd.Wait() })
	l := Listener{Process: filepath.Base(self), PID: cmd.Process.Pid}
	if _, err := fmt.Fscan(out, &l.Port); err != nil {
		t.Fatal(err)
	}
	return l
}

func write(t *testing.T, dir, name, text string) {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestServersAndConflicts(t *testing.T) {
	project, worktree, bin, cache := t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()
	ours, inEnv, inCompose, unrelated := serve(t, worktree), serve(t, bin), serve(t, bin), serve(t, bin)
	write(
		t,
		project,
		".env",
		fmt.Sprintf(
			"\ufeffexport API_PORT=\"%d\" # api\r\nPORT=%d\r\nPIN=%d\r\n#PORT=%[3]d\r\n",
			inEnv.Port,
			ours.Port,
			unrelated.Port,
		),
	)
	write(t, project, "compose.yaml", "")
	write(
		t,
		bin,
		"docker",
		fmt.Sprintf(
			"#!/bin/sh\necho >>calls\nprintf 'services:\\n  db:\\n    ports:\\n      - mode: ingress\\n        target: %d\\n        published: \"%d\"\\n'\n",
			unrelated.Port,
			inCompose.Port,
		),
	)
	t.Setenv("MEMBRIDGE_NO_DOCKER", "")
	// The app looks first, with no Docker on its PATH.
	path := os.Getenv("PATH")
	t.Setenv("PATH", t.TempDir())
	composePorts(t.Context(), project, cache)
	t.Setenv("PATH", bin+":"+path)
	inspect := func() Report {
		report, err := Inspect(t.Context(), []string{project, worktree}, cache)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	want := Report{[]Listener{ours}, []Conflict{{inEnv, "API_PORT in .env"}, {inCompose, "compose service db"}}}
	for range 2 {
		if got := inspect(); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if calls, _ := os.ReadFile(filepath.Join(project, "calls")); len(calls) != 1 {
		t.Errorf("compose ran %d times", len(calls))
	}
	t.Setenv("MEMBRIDGE_NO_DOCKER", "1")
	if lines := inspect().Lines(); len(lines) != 2 || !strings.Contains(lines[0], "(API_PORT in .env) is already held by") {
		t.Error(lines)
	}
}

func TestComposeVersionOne(t *testing.T) {
	got := publishedPorts(
		"services:\n  web:\n    environment:\n      published: '1'\n    ports:\n    - 127.0.0.1:8080:80/tcp\n    - 53:53/udp\n    - 3000/tcp\n    - published: 81-82\n",
	)
	if fmt.Sprint(got) != "[{8080 compose service web} {81 compose service web} {82 compose service web}]" {
		t.Error(got)
	}
}

func BenchmarkInspect(b *testing.B) {
	for b.Loop() {
		_, _ = Inspect(b.Context(), []string{"."}, "")
	}
}
