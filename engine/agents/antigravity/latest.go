package antigravity

import (
	"slices"
	"strings"

	"membridge/engine/agents/transcript"
)

// latestFiles lists the files that the agent's last step read or changed, from the end of its log.
// The hook that follows a tool call cannot speak to the model, and the one that can is not told of the call.
func latestFiles(log string) (files []string, edited bool) {
	for _, line := range slices.Backward(strings.Split(transcript.Tail(log), "\n")) {
		step, whole := transcript.NewRecord(strings.TrimSpace(line))
		if kind := step.Get("type").Str; !whole || kind != "PLANNER_RESPONSE" && kind != "USER_INPUT" {
			continue
		}
		var read []string
		step.Records("tool_calls", func(use transcript.Record) {
			args, _ := transcript.NewRecord(use.Raw("args"))
			if file := argument(args, "TargetFile"); file != "" {
				files = append(files, file)
			} else if file := argument(args, "AbsolutePath"); file != "" {
				read = append(read, file)
			}
		})
		if len(files) == 0 {
			return read, false
		}
		return files, true
	}
	return nil, false
}
