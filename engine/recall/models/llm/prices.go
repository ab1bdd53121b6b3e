package llm

import (
	"encoding/json"
	"strings"

	"membridge/engine/memory"
)

const (
	// DefaultModel is Anthropic's cheapest.
	DefaultModel = "claude-haiku-5-5"
	// PricesDated is when the table was last compared with Anthropic's documentation.
	PricesDated = "2026-12-25"
)

// prices hold for prompts under 100,000 tokens, as all of ours are.
var prices = map[string]memory.Price{
	"claude-haiku-4-5":  {Input: 1, Output: 5},
	"claude-haiku-5-5":  {Input: 0.10, Output: 0.50},
	"claude-sonnet-4-6": {Input: 3, Output: 15},
	"claude-sonnet-5":   {Input: 2, Output: 10},
	"claude-sonnet-5-5": {Input: 2, Output: 10},
	"claude-sonnet-5-6": {Input: 2, Output: 10},
	"claude-opus-4-5":   {Input: 5, Output: 25},
	"claude-opus-4-6":   {Input: 5, Output: 25},
	"claude-opus-4-7":   {Input: 5, Output: 25},
	"claude-opus-4-8":   {Input: 5, Output: 25},
	"claude-opus-5":     {Input: 5, Output: 25},
	"claude-opus-5-5":   {Input: 4, Output: 20},
	"claude-opus-5-6":   {Input: 4, Output: 20},
	"claude-fable-5":    {Input: 10, Output: 50},
	"claude-fable-5-1":  {Input: 10, Output: 50},
	"claude-fable-5-2":  {Input: 8, Output: 40},
	"claude-mythos-5":   {Input: 10, Output: 50},
	"claude-mythos-5-1": {Input: 10, Output: 50},
	"claude-mythos-5-2": {Input: 8, Output: 40},
}

// PriceOf returns a model's price, the user's own before the table's, or nil when there is none.
func PriceOf(model string, own map[string]memory.Price) *memory.Price {
	undated := model
	if at := strings.LastIndex(model, "-20"); at >= 0 && len(model)-at == len("-20261225") {
		undated = model[:at]
	}
	for _, table := range []map[string]memory.Price{own, prices} {
		for _, id := range []string{model, undated} {
			if price, ok := table[id]; ok {
				return &price
			}
		}
	}
	return nil
}

// CostOf prices some tokens.
func CostOf(model string, own map[string]memory.Price, input, output int64) memory.Cost {
	cost := memory.Cost{Model: model, InputTokens: input, OutputTokens: output}
	if price := PriceOf(model, own); price != nil {
		cost.USD = new((float64(input)*price.Input + float64(output)*price.Output) / 1e6)
	}
	return cost
}

// InputTokens estimates a request at three bytes a token, since an estimate of money had better be high.
func (r Request) InputTokens() int64 {
	schema, _ := json.Marshal(r.Schema)
	return int64(len(r.Instructions)+len(r.Text)+len(schema)) / 3
}
