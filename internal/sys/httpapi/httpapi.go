// Package httpapi posts JSON to model APIs, and tries again when a failure may be temporary.
package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	maxReply   = 64 << 20
	maxFailure = 64 << 10
)

// A Client calls one service.
type Client struct {
	// Key is sent as a bearer token, or bare in the header that KeyHeader
	// names. It never appears in an error.
	Key       string
	KeyHeader string
	// Header holds any other headers.
	Header map[string]string
	// Timeout limits one attempt. Zero leaves that to the context.
	Timeout time.Duration
	// Retries is the number of attempts after the first.
	Retries int
	// Wait is the pause before the first retry, a second if zero. It doubles
	// four times at most. A Retry-After header takes its place.
	Wait time.Duration
	// MaxRetryAfter is the longest pause that a server may ask for, a minute
	// if zero. A failure that asks for more is final.
	MaxRetryAfter time.Duration
	// Final, if set, picks out failures that are not worth a retry, although their status says so.
	Final func(*Error) bool
}

// An Error is a reply with a status other than success.
type Error struct {
	Status  int
	Message string // the service's own words
}

func (e *Error) Error() string {
	return fmt.Sprintf("HTTP %d: %s", e.Status, cmp.Or(e.Message, http.StatusText(e.Status)))
}

// Post sends request as JSON and decodes the answer. It retries after a lost
// connection, a timeout, a 429 and a 5xx. A refusal is returned as an *Error.
func Post[Reply, Request any](ctx context.Context, c Client, address string, request Request) (Reply, error) {
	var reply Reply
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	answer, err := c.send(ctx, address, body)
	if err != nil {
		// A url.Error quotes the address, which may hold a password or a key.
		if located, ok := errors.AsType[*url.Error](err); ok {
			err = located.Err
		}
		return reply, err
	}
	if err := json.Unmarshal(answer, &reply); err != nil {
		return reply, fmt.Errorf("the reply is not the expected JSON: %w", err)
	}
	return reply, nil
}

func (c Client) send(ctx context.Context, address string, body []byte) ([]byte, error) {
	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	for name, value := range c.Header {
		req.Header.Set(name, value)
	}
	switch {
	case c.KeyHeader != "":
		req.Header.Set(c.KeyHeader, c.Key)
	case c.Key != "":
		req.Header.Set("Authorization", "Bearer "+c.Key)
	}

	wait := cmp.Or(c.Wait, time.Second)
	client := retryablehttp.Client{
		HTTPClient: &http.Client{
			Timeout: c.Timeout,
			// A redirect would carry the text, and perhaps the key, to an address that nobody chose.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax:     c.Retries,
		RetryWaitMin: wait,
		RetryWaitMax: 16 * wait,
		CheckRetry:   c.check,
		Backoff:      backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	resp, err := client.Do(req)
	if resp != nil {
		defer resp.Body.Close()
	}
	if err != nil {
		return nil, err
	}
	return safefile.ReadAll(resp.Body, "the reply", maxReply)
}

// check says whether to try again, and what to report if this attempt is the last.
func (c Client) check(ctx context.Context, resp *http.Response, err error) (bool, error) {
	retry, stopped := retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	if stopped != nil || err != nil || resp.StatusCode/100 == 2 {
		return retry, stopped
	}
	failure := &Error{Status: resp.StatusCode, Message: c.explanation(resp.Body)}
	final := c.Final != nil && c.Final(failure) || retryablehttp.DefaultBackoff(0, 0, 0, resp) > cmp.Or(c.MaxRetryAfter, time.Minute)
	return retry && !final, failure
}

// explanation returns the message in a failure's body, where each vendor puts it.
func (c Client) explanation(body io.Reader) string {
	// A read error is ignored: the status is reported anyway, with whatever part of the body arrived.
	data, _ := io.ReadAll(io.LimitReader(body, maxFailure))
	message := string(data)
	for _, found := range gjson.GetManyBytes(data, "error.message", "detail", "error") {
		if found.Exists() {
			message = found.String()
			break
		}
	}
	if c.Key != "" {
		message = strings.ReplaceAll(message, c.Key, "[key]")
	}
	return text.Clip(text.Line(message), 300)
}

// backoff lengthens each pause by up to a quarter at random, so that parallel callers do not all retry at once.
func backoff(least, most time.Duration, attempt int, resp *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(least, most, attempt, resp)
	return wait + rand.N(wait/4+1)
}
