package mcpserver

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTimeout is how long requests may still take once the input has ended.
const drainTimeout = 10 * time.Second

// draining answers the requests that it has read before it reports the end of
// its input. The SDK alone drops them, so a piped `add` would log nothing.
type draining struct {
	mcp.Transport
	mcp.Connection
	unanswered atomic.Int64
}

func (p *draining) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	p.Connection, err = p.Transport.Connect(ctx)
	return p, err
}

func (p *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := p.Connection.Read(ctx)
	// A subscription is answered only when it is cancelled.
	if request, ok := msg.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		p.unanswered.Add(1)
	}
	for end := time.Now().Add(drainTimeout); errors.Is(err, io.EOF) && p.unanswered.Load() > 0 && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
	return msg, err
}

func (p *draining) Write(ctx context.Context, msg jsonrpc.Message) error {
	if _, ok := msg.(*jsonrpc.Response); ok {
		defer p.unanswered.Add(-1)
	}
	return p.Connection.Write(ctx, msg)
}
