package spec

// Answer wraps text for a tool's model, as a value to print in JSON.
type Answer func(kind EventKind, text string) any

// StopWith answers a stop in one way, and every other event in another.
func StopWith(onStop, otherwise Answer) Answer {
	return func(kind EventKind, text string) any {
		if kind == Stop {
			return onStop(kind, text)
		}
		return otherwise(kind, text)
	}
}

// Under answers with the text as the value of one key.
func Under(key string) Answer {
	return func(_ EventKind, text string) any { return map[string]string{key: text} }
}

// Decide answers with a decision, and the text as its reason.
func Decide(decision string) Answer {
	return func(_ EventKind, text string) any { return map[string]string{"decision": decision, "reason": text} }
}

// AsContext is Claude Code's answer, which several others have taken up.
func AsContext(kind EventKind, text string) any {
	output := map[string]string{"hookEventName": string(kind), "additionalContext": text}
	return map[string]any{"hookSpecificOutput": output}
}
