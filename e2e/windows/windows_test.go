//go:build e2e && windows

package windows

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/windows/registry"
)

const (
	ask    = "Accept gift cards at the café"
	answer = "Checkout accepts gift cards."
	brief  = "code/shop/CLAUDE.md"
)

func TestCaptureAndSearch(t *testing.T) {
	m := newMachine(t)
	m.run("config", "set", "inject", "files")
	m.work("s1", ask+" with password=hunter2hunter2", answer)
	m.run("sync")
	feed := m.run("feed", "--json")
	m.holds(feed, ask, answer, `"src/pay.js"`)
	m.lacks(feed, "hunter2")
	m.holds(m.run("search", "café"), "gift cards")
	m.holds(m.read(brief), "gift cards")

	m.shop = strings.ToUpper(m.shop)
	m.work("s2", "Round the totals", "Rounded them.")
	m.run("sync")
	if ids := gjson.Get(m.run("feed", "--json"), "entries.#.projectId").Array(); len(ids) != 2 || ids[0].Str != ids[1].Str {
		t.Errorf("a folder in another case gave the projects %v", ids)
	}
}

func TestHooks(t *testing.T) {
	m := newMachine(t)
	transcript := m.work("s1", ask, answer)
	m.run("sync")
	m.run("setup-hooks", "--yes", "claude-code", "codex", "gemini", "cursor")
	program := filepath.ToSlash(m.home) + "/.membridge/bin/membridge-hook.exe"
	m.holds(m.read(".codex/hooks.json"), "& '"+program+"' codex")
	m.holds(m.read(".gemini/settings.json"), "& '"+program+"' gemini")

	claude := gjson.Get(m.read(".claude/settings.json"), "hooks.Stop.0.hooks.0.command").Str
	stop := fields{"hook_event_name": "Stop", "session_id": "s1", "cwd": m.shop, "transcript_path": transcript}
	m.holds(m.hook(claude, stop), "membridge.exe' summary add <<'EOF'")
	m.run("summary", "add", "session: s1\ndid: The café takes gift cards.")
	m.run("sync")
	m.holds(m.run("feed", "--json"), "The café takes gift cards.")

	m.run("send", "s1", "Mind the rounding")
	prompt := fields{"hook_event_name": "UserPromptSubmit", "session_id": "s1", "cwd": m.shop, "prompt": "Go on"}
	m.holds(m.hook(claude, prompt), "Mind the rounding")

	root := "/" + strings.ToLower(m.shop[:1]) + filepath.ToSlash(m.shop[1:])
	start := fields{"hook_event_name": "sessionStart", "conversation_id": "c1", "workspace_roots": []string{root}}
	m.holds(m.hook(`"`+program+`" cursor`, start), "additional_context", "gift cards")
}

func TestMCP(t *testing.T) {
	m := newMachine(t)
	m.work("s1", ask, answer)
	m.run("sync")
	m.run("setup-mcp", "--yes", "claude-code")
	entry := gjson.Get(m.read(".claude.json"), "mcpServers.membridge")
	server := exec.Command(entry.Get("command").Str, entry.Get("args.0").Str)
	server.Dir = m.shop
	in, out := must(server.StdinPipe()), bufio.NewReader(must(server.StdoutPipe()))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	call := func(method, params string) string {
		fmt.Fprintf(in, `{"jsonrpc": "2.0", "id": %q, "method": %[1]q, "params": %s}`+"\r\n", method, params)
		return must(out.ReadString('\n'))
	}
	call("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`)
	fmt.Fprintln(in, `{"jsonrpc": "2.0", "method": "notifications/initialized"}`)
	m.holds(call("tools/call", `{"name": "get_recent_activity", "arguments": {}}`), "café")
	in.Close()
	if err := server.Wait(); err != nil {
		t.Error(err)
	}
}

func TestDaemon(t *testing.T) {
	m := newMachine(t)
	m.run("config", "set", "inject", "files")
	m.work("s1", ask, answer)
	m.run("start")
	m.await(brief, "gift cards")
	m.work("s2", "Round the totals once", "Rounded them.")
	m.await(brief, "Round the totals")

	m.await(".membridge/dashboard.json", "}")
	port := gjson.Get(m.read(".membridge/dashboard.json"), "port").Int()
	response := must(http.Get(fmt.Sprintf("http://127.0.0.1:%d/", port)))
	defer response.Body.Close()
	m.holds(string(must(io.ReadAll(response.Body))), "MemBridge")
	m.holds(m.run("stop"), "Stopped")
	m.holds(m.run("stop"), "not running")
}

func TestUninstall(t *testing.T) {
	m := newMachine(t)
	const settings = "{\r\n  \"model\": \"opus\"\r\n}\r\n"
	m.write(".claude/settings.json", settings)
	m.write(".codex/config.toml", "")
	m.work("s1", ask, answer)
	m.run("sync")
	m.run("setup", "--yes")
	m.run("enable-autostart")
	m.run("start")
	m.holds(runKey(), "José María", "daemon")

	m.run("uninstall", "--yes", "--purge")
	if got := m.read(".claude/settings.json"); got != settings || runKey() != "" {
		t.Errorf("the settings are %q, and the Run key %q", got, runKey())
	}
	m.lacks(m.read(".codex/config.toml"), "membridge")
	for _, name := range []string{".membridge", ".codex/hooks.json", "code/shop/.membridge", "code/shop/.claude"} {
		if _, err := os.Stat(filepath.Join(m.home, name)); err == nil {
			left, _ := os.ReadDir(filepath.Join(m.home, name))
			t.Errorf("%s is still there, with %v", name, left)
		}
	}
}

func runKey() string {
	key := must(registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, registry.QUERY_VALUE))
	defer key.Close()
	value, _, _ := key.GetStringValue("MemBridge")
	return value
}
