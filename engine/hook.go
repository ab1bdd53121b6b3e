package engine

import (
	"context"
	"io"

	"membridge/engine/service/hooks"
	"membridge/engine/store/state"
)

// Hook answers one event from an agent with what the hook should print: usually nothing.
// It never fails and never takes long. Whatever goes wrong is a line in the log.
func Hook(ctx context.Context, options Options, tool string, input io.Reader) []byte {
	return hooks.Run(ctx, state.Options(options), tool, input)
}

// Send queues a message for a session, which gets it at its next hook. The sender defaults to the user.
func (e *Engine) Send(ctx context.Context, session, sender, text string) error {
	return hooks.Send(ctx, e.env, session, sender, text)
}
