package httpapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

type answer struct {
	status       int
	body, header string
}

type greeting struct{ Text string }

func TestPost(t *testing.T) {
	ok := answer{200, `{"text":"hello"}`, ""}
	for name, c := range map[string]struct {
		answers []answer
		calls   int32
		err     string
	}{
		"success":           {[]answer{ok}, 1, ""},
		"passing failures":  {[]answer{{429, "", "Retry-After: 0"}, {529, "", ""}, ok}, 3, ""},
		"retries run out":   {[]answer{{503, `{"error":"busy"}`, ""}}, 3, "HTTP 503: busy"},
		"voyage refusal":    {[]answer{{401, `{"detail":"bad key k-123"}`, ""}}, 1, "HTTP 401: bad key [key]"},
		"openai refusal":    {[]answer{{400, `{"error":{"message":"no\u001b\nmodel"}}`, ""}}, 1, "HTTP 400: no model"},
		"final by content":  {[]answer{{500, "too large", ""}}, 1, "HTTP 500: too large"},
		"too long a wait":   {[]answer{{429, "", "Retry-After: 3600"}}, 1, "HTTP 429: Too Many Requests"},
		"redirect":          {[]answer{{307, "", "Location: /elsewhere"}}, 1, "HTTP 307"},
		"reply is not JSON": {[]answer{{200, "<html>", ""}}, 1, "not the expected JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			var calls atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if string(body) != `{"Text":"hi"}` || r.Header.Get("Authorization") != "Bearer k-123" {
					t.Errorf("got %s with %v", body, r.Header)
				}
				a := c.answers[min(int(calls.Add(1)), len(c.answers))-1]
				if name, value, found := strings.Cut(a.header, ": "); found {
					w.Header().Set(name, value)
				}
				w.WriteHeader(a.status)
				fmt.Fprint(w, a.body)
			}))
			defer server.Close()
			client := Client{Key: "k-123", Retries: 2, Wait: time.Millisecond,
				Final: func(e *Error) bool { return e.Message == "too large" }}

			reply, err := Post[greeting](t.Context(), client, server.URL, greeting{"hi"})
			if c.err == "" && (err != nil || reply.Text != "hello") || c.err != "" && !strings.Contains(fmt.Sprint(err), c.err) {
				t.Errorf("got %v, %v; want error %q", reply, err, c.err)
			}
			if calls.Load() != c.calls {
				t.Errorf("%d calls, want %d", calls.Load(), c.calls)
			}
		})
	}
}

func TestWaitEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") != "k" || r.Header.Get("Authorization") != "" {
			t.Errorf("got headers %v", r.Header)
		}
		w.WriteHeader(http.StatusServiceUnavailable)
		time.AfterFunc(10*time.Millisecond, cancel)
	}))
	defer server.Close()
	client := Client{Key: "k", KeyHeader: "x-api-key", Retries: 1, Wait: time.Hour}
	_, err := Post[greeting](ctx, client, server.URL+"?key=hidden", greeting{})
	if !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %v", err)
	}
}
