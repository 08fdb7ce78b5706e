// Package hint lets an error carry advice on what to do next, apart from its message.
package hint

import (
	"errors"
	"strings"
)

// Error is an error with advice. Its Error method gives the message alone, so
// that wrapping it never buries the advice in the middle of a sentence.
type Error struct {
	Err   error
	Hints []string
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// New makes an error from a message and advice.
func New(message string, hints ...string) error { return Add(errors.New(message), hints...) }

// Add attaches advice to an error. A nil error stays nil.
func Add(err error, hints ...string) error {
	if err == nil {
		return nil
	}
	return &Error{err, hints}
}

// Of collects the advice of err and of every error that it wraps, innermost first.
func Of(err error) []string {
	var hints []string
	switch e := err.(type) { //nolint:errorlint // this walks the chain itself, as errors.As stops at the first match
	case *Error:
		hints = append(Of(e.Err), e.Hints...)
	case interface{ Unwrap() error }:
		hints = Of(e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range e.Unwrap() {
			hints = append(hints, Of(inner)...)
		}
	}
	return hints
}

// Format writes a message with each hint on a line below it. No other code spells out a hint's line.
func Format(message string, hints ...string) string {
	lines := make([]string, 0, len(hints)+1)
	if message != "" {
		lines = append(lines, message)
	}
	for _, h := range hints {
		lines = append(lines, "hint: "+h)
	}
	return strings.Join(lines, "\n")
}

// Explain is an error as a user reads it: its message, then its hints.
func Explain(err error) string { return Format(err.Error(), Of(err)...) }
