package host

// Notify shows a notification. The text is passed as arguments, never as script.
func Notify(title, body string) error {
	return start("osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", "--", title, body)
}

// OpenTerminal runs a command in a new Terminal window, whose login shell has the user's PATH.
func OpenTerminal(argv []string) error {
	return start("osascript", "-e", "on run argv", "-e", `tell application "Terminal"`, "-e", "activate", "-e", "do script (item 1 of argv)",
		"-e", "end tell", "-e", "end run", "--", ShellLine(argv))
}
