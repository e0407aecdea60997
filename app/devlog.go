package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
)

// withReadableStacks returns a logger that, under tickwire dev, hands stack traces to that tool. In a record
// a trace is one long line; the tool lays it out, in the terminal and on pages.
func withReadableStacks(log *slog.Logger, out io.Writer) *slog.Logger {
	if os.Getenv(devVariable) == "" {
		return log
	}
	return slog.New(devLog{cmp.Or(log, slog.Default()).Handler(), out})
}

// A devLog takes the attribute "stack" out of records, and prints it in the form that package devserver reads.
type devLog struct {
	slog.Handler
	out io.Writer
}

func (l devLog) Handle(ctx context.Context, r slog.Record) error {
	rest, heading, stack := slog.NewRecord(r.Time, r.Level, r.Message, r.PC), "On the server, "+r.Message+".", ""
	for a := range r.Attrs {
		switch a.Key {
		case "stack":
			stack = a.Value.String()
			continue
		case "panic":
			heading += "\npanic: " + a.Value.String()
		}
		rest.AddAttrs(a)
	}
	err := l.Handler.Handle(ctx, rest)
	if stack != "" {
		_, _ = fmt.Fprintf(l.out, "Stack trace %q\n", heading+"\n"+stack) // it fails only if the tool has gone
	}
	return err
}

func (l devLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return devLog{l.Handler.WithAttrs(attrs), l.out}
}

func (l devLog) WithGroup(name string) slog.Handler { return devLog{l.Handler.WithGroup(name), l.out} }
