package gen

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
)

// csText is C# source, indented as it is written.
type csText struct {
	strings.Builder
	depth  int
	spaced bool // the next line has an empty one before it
}

func (t *csText) line(format string, args ...any) {
	if t.spaced {
		t.WriteString("\n")
		t.spaced = false
	}
	t.WriteString(strings.Repeat("    ", t.depth) + fmt.Sprintf(format, args...) + "\n")
}

// gap leaves an empty line, unless it would be the first or the last of a block.
func (t *csText) gap() { t.spaced = !strings.HasSuffix(t.String(), "{\n") }

func (t *csText) block(head string, body func()) {
	t.line("%s", head)
	t.line("{")
	t.depth++
	body()
	t.depth--
	t.spaced = false
	t.line("}")
}

// csComment escapes XML, and removes what ends a line in C# and not in Go.
var csComment = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u0085", " ", "\u2028", " ", "\u2029", " ")

func (t *csText) doc(text string) {
	text = csComment.Replace(strings.TrimSpace(text))
	if text == "" {
		return
	}
	for line := range strings.Lines("<summary>" + text + "</summary>") {
		t.line("%s", strings.TrimSpace("/// "+line))
	}
}

func csConstantType(value any) string {
	switch value := value.(type) {
	case bool:
		return "bool"
	case string:
		return "string"
	case int64:
		if value >= math.MinInt32 && value <= math.MaxInt32 {
			return "int"
		}
		return "long"
	}
	return "double"
}

func csConstant(c exported) string {
	if n, ok := c.value.(float64); ok { // with all its digits, a large one would be an integer that overflows
		return strconv.FormatFloat(n, 'g', -1, 64)
	}
	return c.text(csString)
}

// csString quotes a string. Go's own quoting has escapes that mean something else in C#.
func csString(s string) string {
	var text strings.Builder
	for _, r := range s {
		if strconv.IsPrint(r) && r != '"' && r != '\\' {
			text.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	return `"` + text.String() + `"`
}
