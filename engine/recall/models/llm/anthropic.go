package llm

import (
	"context"
	"errors"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"membridge/engine/memory"
)

// AnthropicURL is where Anthropic's API is.
const AnthropicURL = "https://api.anthropic.com"

// Anthropic is the Client for Anthropic's API.
type Anthropic struct{ URL, Key string }

// options go to single services: the SDK's whole client would read keys and addresses from the environment.
func (a Anthropic) options() []option.RequestOption {
	return []option.RequestOption{option.WithBaseURL(a.URL), option.WithAPIKey(a.Key), option.WithHTTPClient(transport{}), option.WithMaxRetries(0)}
}

func (a Anthropic) Complete(ctx context.Context, model string, request Request) (Answer, error) {
	service := anthropic.NewMessageService(a.options()...)
	message, err := service.New(ctx, anthropic.MessageNewParams{Model: model, MaxTokens: request.MaxTokens,
		System:       []anthropic.TextBlockParam{{Text: request.Instructions}},
		Messages:     []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(request.Text))},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: request.Schema}}})
	if err != nil {
		return Answer{}, anthropicError(err)
	}
	answer := Answer{Input: message.Usage.InputTokens, Output: message.Usage.OutputTokens}
	for _, block := range message.Content {
		if block.Type == "text" {
			answer.JSON += block.Text
		}
	}
	switch message.StopReason {
	case anthropic.StopReasonRefusal:
		return answer, errRefused
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonModelContextWindowExceeded:
		return answer, errCutOff
	}
	return answer, nil
}

func (a Anthropic) Models(ctx context.Context) (models []memory.Model, err error) {
	service := anthropic.NewModelService(a.options()...)
	page, err := service.List(ctx, anthropic.ModelListParams{Limit: anthropic.Int(1000)})
	if err != nil {
		return nil, anthropicError(err)
	}
	for _, model := range page.Data {
		models = append(models, memory.Model{ID: model.ID, Name: model.DisplayName})
	}
	return models, nil
}

func anthropicError(err error) error {
	if failed := new(anthropic.Error); errors.As(err, &failed) {
		return rejected(failed.StatusCode, failed.Message)
	}
	return unanswered(err)
}
