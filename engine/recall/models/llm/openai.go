package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"

	"membridge/engine/memory"
)

// maxDimensions bounds the length of an embedding.
const maxDimensions = 8192

// OpenAI is the Client for a server that speaks OpenAI's API. A local one needs no key.
type OpenAI struct{ URL, Key string }

func (o OpenAI) client() *openai.Client {
	config := openai.DefaultConfig(o.Key)
	config.BaseURL, config.HTTPClient = strings.TrimRight(o.URL, "/"), transport{}
	return openai.NewClientWithConfig(config)
}

func (o OpenAI) Complete(ctx context.Context, model string, request Request) (Answer, error) {
	schema, _ := json.Marshal(request.Schema)
	chat := openai.ChatCompletionRequest{
		Model: model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: request.Instructions},
			{Role: openai.ChatMessageRoleUser, Content: request.Text},
		},
		ResponseFormat: &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: request.Name, Schema: json.RawMessage(schema), Strict: true}},
	}
	response, err := o.limited(ctx, chat, int(request.MaxTokens))
	if err != nil {
		return Answer{}, openAIError(err)
	}
	answer := Answer{Input: int64(response.Usage.PromptTokens), Output: int64(response.Usage.CompletionTokens)}
	if len(response.Choices) == 0 {
		return answer, ErrMalformed
	}
	switch choice := response.Choices[0]; {
	case choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter:
		return answer, errRefused
	case choice.FinishReason == openai.FinishReasonLength:
		return answer, errCutOff
	default:
		// A server that ignores the schema may put words or a fence around the object.
		answer.JSON = ObjectIn(choice.Message.Content)
		return answer, nil
	}
}

// limited asks with the older name of the token limit, since local servers ignore the newer. A model that wants
// the newer says so in a refusal, which costs nothing. The client refuses for the models that it knows.
func (o OpenAI) limited(
	ctx context.Context, chat openai.ChatCompletionRequest, limit int,
) (openai.ChatCompletionResponse, error) {
	older := chat
	older.MaxTokens = limit //nolint:staticcheck // See above.
	if openai.NewReasoningValidator().Validate(older) == nil {
		response, err := o.client().CreateChatCompletion(ctx, older)
		if err == nil || !strings.Contains(err.Error(), "max_completion_tokens") {
			return response, err
		}
	}
	chat.MaxCompletionTokens = limit
	return o.client().CreateChatCompletion(ctx, chat)
}

func (o OpenAI) Models(ctx context.Context) (models []memory.Model, err error) {
	list, err := o.client().ListModels(ctx)
	if err != nil {
		return nil, openAIError(err)
	}
	for _, model := range list.Models {
		models = append(models, memory.Model{ID: model.ID, Name: model.ID})
	}
	return models, nil
}

// Embed returns a vector for each text, all of one length, and the tokens that they took.
func (o OpenAI) Embed(ctx context.Context, model string, texts []string) (vectors [][]float32, tokens int64, err error) {
	response, err := o.client().
		CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{Input: texts, Model: openai.EmbeddingModel(model)})
	if err != nil {
		return nil, 0, openAIError(err)
	}
	vectors, tokens = make([][]float32, len(texts)), int64(response.Usage.PromptTokens)
	for _, item := range response.Data {
		if 0 <= item.Index && item.Index < len(vectors) {
			vectors[item.Index] = item.Embedding
		}
	}
	for _, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) || len(vector) > maxDimensions {
			return nil, tokens, &Error{
				Message: "the server did not return an embedding for each text; check that the model is an embedding model",
			}
		}
	}
	return vectors, tokens, nil
}

func openAIError(err error) error {
	// A RequestError may wrap an APIError that has no status.
	if failed := new(openai.RequestError); errors.As(err, &failed) {
		return rejected(failed.HTTPStatusCode, string(failed.Body))
	}
	if failed := new(openai.APIError); errors.As(err, &failed) {
		return rejected(failed.HTTPStatusCode, fmt.Sprintf("%s (%s)", failed.Message, failed.Type))
	}
	return unanswered(err)
}
