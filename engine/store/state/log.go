package state

import (
	"fmt"
	"os"
	"strings"
	"time"

	"membridge/engine/system/host"
	"membridge/engine/text/redact"
)

const maxLogBytes = 1 << 20

// LogTo appends one line to a log, keeping one older file. Callers log causes, never the user's words.
func LogTo(path, format string, args ...any) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(path, path+".1")
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	defaults, _ := redact.New(true, nil)
	line := defaults.Clip(strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "), 1000)
	fmt.Fprintln(file, time.Now().UTC().Format(time.RFC3339), line)
}

func (env *Env) Log(format string, args ...any) { LogTo(env.Path(LogFile), format, args...) }

func (env *Env) Notify(title, body string) {
	notify := env.Options.Notify
	if notify == nil {
		notify = host.Notify
	}
	if err := notify(title, body); err != nil {
		env.Log("cannot show a notification: %v", err)
	}
}
