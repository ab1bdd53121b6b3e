//go:build unix

package host

import (
	"encoding/xml"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAPanicUnderLaunchdIsDeathBySignal(t *testing.T) {
	if os.Getenv("AUTOSTART_PANIC") != "" {
		panic("as asked")
	}
	var plist struct {
		Env struct {
			Names  []string `xml:"key"`
			Values []string `xml:"string"`
		} `xml:"dict>dict"`
	}
	if err := xml.Unmarshal([]byte(LoginItem{Env: []string{"AUTOSTART_PANIC=1"}}.launchAgent()), &plist); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("/bin/sh", "-c", `ulimit -c 0; exec "$0" -test.run "$1"`, os.Args[0], t.Name())
	for i, value := range plist.Env.Values {
		cmd.Env = append(cmd.Env, plist.Env.Names[i]+"="+value)
	}
	if err := cmd.Run(); err == nil || !strings.HasPrefix(err.Error(), "signal: abort") {
		t.Errorf("it ended with %v", err)
	}
}
