package engine

import (
	"context"
	"encoding/json"
	"io"

	"membridge/engine/memory"
	"membridge/engine/service/pipeline"
	"membridge/engine/store/config"
	"membridge/engine/text/redact"
)

// UpdateSettings saves values by dot-path, all or none, keeping the file's comments and unknown keys.
func (e *Engine) UpdateSettings(ctx context.Context, changes map[string]json.RawMessage) (memory.Settings, error) {
	settings, err := e.Env.UpdateSettings(ctx, changes)
	if err != nil {
		return settings, err
	}
	if changes["exclude"] != nil {
		err = pipeline.ApplyExclusions(ctx, e.Env)
	}
	return settings, err
}

// Settings returns config.json with its defaults filled in. A broken file gives an error with its line.
func (e *Engine) Settings(context.Context) (memory.Settings, error) {
	r, err := e.Env.Rules()
	if err != nil {
		return memory.Settings{}, err
	}
	return r.Settings, nil
}

// Setting returns one value, by a dot-path such as "distill.minEdits".
func (e *Engine) Setting(ctx context.Context, key string) (json.RawMessage, error) {
	settings, err := e.Settings(ctx)
	if err != nil {
		return nil, err
	}
	return config.Get(settings, key)
}

// TryRedaction shows what some rules would make of a text, without saving them.
func (e *Engine) TryRedaction(_ context.Context, text string, defaults bool, patterns []string) (string, error) {
	redactor, err := redact.New(defaults, patterns)
	if err != nil {
		return "", &memory.FieldError{Field: "redact", Message: err.Error()}
	}
	return redactor.String(text), nil
}

// PreviewPattern says what a redaction pattern would do to the stored text. Its examples show what the pattern hides.
func (e *Engine) PreviewPattern(ctx context.Context, pattern string) (memory.PatternEffect, error) {
	r, err := e.Env.Rules()
	if err != nil {
		return memory.PatternEffect{}, err
	}
	return pipeline.PreviewPattern(e.Env.Store(ctx), r, pattern)
}

// Redact copies src to dst under a store's rules. It creates no store.
func Redact(options Options, dst io.Writer, src io.Reader) error {
	r, _, err := options.LoadRules()
	if err != nil {
		return err
	}
	return r.Redactor.Stream(dst, src)
}
