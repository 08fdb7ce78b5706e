// Package remote gets embeddings from Voyage, or from a server that speaks
// OpenAI's protocol. Secrets are removed from every text before it is sent.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/sys/httpapi"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// No token is shorter than a byte, so a limit in bytes keeps to the same one in tokens.
const (
	maxText   = 8_000   // OpenAI's models take 8,192 tokens, and Voyage's 32,000
	maxBatch  = 120_000 // Voyage's tokens a request
	maxTexts  = 128     // Voyage's texts a request
	slowBatch = 24_000  // about 6,000 tokens: Voyage allows 10,000 a minute without a payment method
	minPiece  = 64      // a server that finds this too large has another problem
)

// Client embeds texts with one model.
type Client struct {
	URL, Key, Model string
	// Dimensions is the length of vector to ask for, or 0 for the model's own.
	Dimensions int
	// Patient makes the client wait out a rate limit of a minute. Otherwise
	// somebody is waiting for an answer, and it tries only twice.
	Patient bool

	wait time.Duration // before the first retry; tests shorten it
}

func (c *Client) voyage() bool { return strings.HasPrefix(c.Model, "voyage") }

// Query returns the vector of a question.
func (c *Client) Query(ctx context.Context, text string) ([]float32, error) {
	vectors, err := c.embed(ctx, "query", []string{prepare(text)})
	if err != nil {
		return nil, c.failed(err)
	}
	return vectors[0], nil
}

// Documents embeds texts that are to be searched. It hands over each vector as
// its batch arrives, so a failure loses none that were paid for.
func (c *Client) Documents(ctx context.Context, texts []string, got func(i int, vector []float32)) error {
	for done, limit := 0, maxBatch; done < len(texts); {
		batch := nextBatch(texts[done:], limit)
		vectors, err := c.embed(ctx, "document", batch)
		if failure, ok := errors.AsType[*httpapi.Error](err); ok && overAllowance(failure, batch) {
			limit = slowBatch
			continue
		}
		if err != nil {
			return c.failed(err)
		}
		for _, v := range vectors {
			got(done, v)
			done++
		}
	}
	return nil
}

func (c *Client) failed(err error) error {
	return fmt.Errorf("cannot embed with %s: %w", c.Model, err)
}

// prepare redacts before it cuts, since half a secret would not be recognised.
func prepare(text string) string {
	text = secret.Redact(text)
	text = strings.ToValidUTF8(text[:min(len(text), maxText)], "")
	if strings.TrimSpace(text) == "" {
		return "(empty)" // servers refuse an empty text, and the batch with it
	}
	return text
}

func nextBatch(texts []string, limit int) []string {
	var batch []string
	for _, text := range texts[:min(len(texts), maxTexts)] {
		text = prepare(text)
		if limit -= len(text); limit < 0 {
			break
		}
		batch = append(batch, text)
	}
	return batch
}

// overAllowance reports whether a batch may be more than a rate limit will ever let through.
func overAllowance(e *httpapi.Error, batch []string) bool {
	size := 0
	for _, text := range batch {
		size += len(text)
	}
	return e.Status == http.StatusTooManyRequests && size > slowBatch
}

// tooLarge knows llama.cpp's words, which come with a 500.
func tooLarge(e *httpapi.Error) bool {
	return e.Status == http.StatusRequestEntityTooLarge || strings.Contains(e.Message, "too large to process")
}

// embed halves whatever the server finds too large: first the batch, then a single text.
func (c *Client) embed(ctx context.Context, role string, texts []string) ([][]float32, error) {
	vectors, err := c.post(ctx, role, texts)
	failure, ok := errors.AsType[*httpapi.Error](err)
	if !ok || !tooLarge(failure) || len(texts) == 1 && len(texts[0]) < minPiece {
		return vectors, err
	}
	single := len(texts) == 1
	if single {
		runes := []rune(texts[0])
		texts = []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
	}
	for half := range slices.Chunk(texts, (len(texts)+1)/2) {
		part, err := c.embed(ctx, role, half)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, part...)
	}
	if !single {
		return vectors, nil
	}
	for i := range min(len(vectors[0]), len(vectors[1])) {
		vectors[0][i] = (vectors[0][i] + vectors[1][i]) / 2
	}
	return vectors[:1], nil
}

type request struct {
	Model string   `json:"model"`
	Input []string `json:"input"`
	// Dimensions is OpenAI's name, and the other two are Voyage's.
	Dimensions      int    `json:"dimensions,omitempty"`
	InputType       string `json:"input_type,omitempty"`
	OutputDimension int    `json:"output_dimension,omitempty"`
}

type reply struct {
	Data []struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	} `json:"data"`
}

func (c *Client) post(ctx context.Context, role string, texts []string) ([][]float32, error) {
	req := request{Model: c.Model, Input: texts}
	if c.voyage() {
		req.InputType, req.OutputDimension = role, c.Dimensions
	} else {
		req.Dimensions = c.Dimensions
	}
	api := httpapi.Client{
		Key: c.Key, Timeout: 2 * time.Minute, Retries: 1, Wait: c.wait, MaxRetryAfter: 3 * time.Second,
		Final: func(e *httpapi.Error) bool { return tooLarge(e) || overAllowance(e, texts) },
	}
	if c.Patient {
		api.Retries, api.MaxRetryAfter = 7, time.Minute // the pauses add up to 63 seconds
	} else if len(texts) == 1 {
		api.Timeout = 15 * time.Second
	}
	answer, err := httpapi.Post[reply](ctx, api, c.URL+"/embeddings", req)
	if err != nil {
		return nil, err
	}
	if len(answer.Data) != len(texts) {
		return nil, fmt.Errorf("the reply has %d vectors for %d texts", len(answer.Data), len(texts))
	}
	vectors := make([][]float32, len(texts))
	for _, d := range answer.Data {
		if d.Index < 0 || d.Index >= len(texts) || vectors[d.Index] != nil {
			return nil, errors.New("the reply's vectors are not numbered one for each text")
		}
		if len(d.Embedding) == 0 || len(d.Embedding) != len(answer.Data[0].Embedding) {
			return nil, errors.New("the reply's vectors are empty or differ in length")
		}
		vectors[d.Index] = d.Embedding
	}
	return vectors, nil
}
