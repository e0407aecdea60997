package devserver

import (
	"strings"
	"sync"
)

// keptOutput is how many bytes of the end of a program's standard error pages are shown: a stack trace or two.
const keptOutput = 8 << 10

// A tail keeps the end of what a program prints.
type tail struct {
	mu   sync.Mutex
	last []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, p...)
	t.last = t.last[max(0, len(t.last)-keptOutput):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.last))
}
