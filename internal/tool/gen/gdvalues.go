package gen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/state/schema"
)

// This file writes the bodies of game.gd's classes. Each has a statement for each field, as GDScript takes several
// times as long to follow a description of them. The names of locals start with an underscore, to keep clear of fields.

func gdDeclare(members []*gdMember) (text string) {
	for _, m := range members {
		text += gdDoc("\t", m.doc) + "\tvar " + m.name + ": " + m.typ + " = " + m.zero + "\n"
	}
	return text
}

// gdConstructor returns what gives arrays their fixed lengths, and lets a command or message be made in one call.
func gdConstructor(rec *record, members []*gdMember, takesFields bool) string {
	c := gdCode{depth: 2}
	if slices.ContainsFunc(members, func(m *gdMember) bool { return m.Kind == schema.Array }) {
		c.line("_read_zeros(%d)", rec.width())
	}
	var parameters []string
	if takesFields {
		names := gdNames{}
		for _, m := range members {
			names[m.name] = true
		}
		for _, m := range members {
			name := names.claim("p_" + m.name)
			parameters = append(parameters, name+": "+m.typ+" = "+m.zero)
			if m.Kind == schema.Array {
				c.line("%s = %s if %[2]s else %[1]s", m.name, name)
			} else {
				c.line("%s = %s", m.name, name)
			}
		}
	}
	if c.Len() == 0 {
		return ""
	}
	return "\n\tfunc _init(" + strings.Join(parameters, ", ") + ") -> void:\n" + c.String()
}

func gdReader(members []*gdMember) string {
	c := gdCode{depth: 2}
	for _, m := range members {
		c.read(m, m.name)
	}
	c.line("return %s", c.at(0))
	return "\n\tfunc _read(_v: PackedFloat64Array, _at: int) -> int:\n" + c.String()
}

func gdWriterOf(members []*gdMember) string {
	c := gdCode{depth: 2}
	for _, m := range members {
		c.write(m, m.name)
	}
	return "\n\tfunc _write(_out: TickwireWriter) -> void:\n" + c.String()
}

// gdCode is the body of a method.
type gdCode struct {
	strings.Builder
	depth  int
	offset int // how many numbers have been read since _at was last moved
}

func (c *gdCode) line(format string, args ...any) {
	fmt.Fprintf(c, strings.Repeat("\t", c.depth)+format+"\n", args...)
}

// local returns the name of a variable of the innermost loop.
func (c *gdCode) local(name string) string { return "_" + name + strconv.Itoa(c.depth-1) }

func (c *gdCode) at(i int) string {
	if c.offset+i == 0 {
		return "_at"
	}
	return "_at + " + strconv.Itoa(c.offset+i)
}

func (c *gdCode) number(i int) string { return "_v[" + c.at(i) + "]" }

// advance moves _at past what has been read.
func (c *gdCode) advance() {
	if c.offset > 0 {
		c.line("_at += %d", c.offset)
	}
	c.offset = 0
}

func (c *gdCode) read(m *gdMember, target string) {
	switch {
	case m.record != nil:
		c.line("_at = %s._read(_v, %s)", target, c.at(0))
		c.offset = 0
	case m.item != nil:
		c.readItems(m, target)
	default:
		c.line("%s = %s", target, c.value(m))
		c.offset += m.width()
	}
}

// readItems refills an array in place, and keeps the objects in it.
func (c *gdCode) readItems(m *gdMember, items string) {
	if m.Kind == schema.Array {
		c.line("%s.resize(%d)", items, m.Len)
	} else {
		c.line("%s.resize(int(%s))", items, c.number(0))
		c.offset++
	}
	c.advance()
	index, inner := c.local("i"), c.local("item")
	c.line("for %s in %s.size():", index, items)
	c.depth++
	item := items + "[" + index + "]"
	if m.item.record != nil || m.item.item != nil {
		c.line("if not %s:", item)
		c.line("\t%s = %s", item, m.item.zero)
		c.line("var %s: %s = %s", inner, m.item.untyped(), item)
		item = inner
	}
	c.read(m.item, item)
	c.advance()
	c.depth--
	if m.Kind == schema.List {
		c.line("_at += %s", m.unused(items))
	}
}

// value returns the expression that reads anything but a struct or array.
func (c *gdCode) value(m *gdMember) string {
	switch {
	case m.wide:
		return fmt.Sprintf("int(%s) | (int(%s) << 32)", c.number(0), c.number(1))
	case m.enum != nil:
		return "int(" + c.number(0) + ") as " + m.typ
	case m.components() != nil:
		var numbers []string
		for i := range m.components() {
			numbers = append(numbers, c.number(i))
		}
		return m.typ + "(" + strings.Join(numbers, ", ") + ")"
	case m.Kind == schema.Bool:
		return c.number(0) + " != 0.0"
	case m.Kind == schema.String:
		return "_read_text(_v, " + c.at(0) + ")"
	case m.Kind == schema.Seats:
		return "_read_seats(_v, " + c.at(0) + ")"
	case m.typ == "int":
		return "int(" + c.number(0) + ")"
	}
	return c.number(0)
}

func (c *gdCode) write(m *gdMember, source string) {
	switch {
	case m.record != nil:
		c.line("%s._write(_out)", source)
	case m.item != nil:
		c.writeItems(m, source)
	case m.wide:
		c.line("_out.wide(%s)", source)
	case m.components() != nil:
		c.line("_out.%s(%s)", strings.ToLower(kindNames[m.Kind]), source)
	case m.Kind == schema.Bool:
		c.line("_out.number(float(%s))", source)
	case m.Kind == schema.String:
		c.line("_out.text(%s, %d)", source, m.Len)
	case m.Kind == schema.Seats:
		c.line("_out.seats(%s, %q)", source, m.name)
	default:
		c.line("_out.number(%s)", source)
	}
}

func (c *gdCode) writeItems(m *gdMember, items string) {
	start := fmt.Sprintf("list(%s, %d)", items, m.Len)
	switch m.Kind {
	case schema.Array:
		start = fmt.Sprintf("array(%s, %d, %q)", items, m.Len, m.name)
	case schema.Slice:
		start = fmt.Sprintf("list(%s, %[1]s.size())", items)
	}
	item := c.local("item")
	c.line("for %s: %s in _out.%s:", item, m.item.untyped(), start)
	c.depth++
	c.write(m.item, item)
	c.depth--
	if m.Kind != schema.Slice {
		c.line("_out.pad(%s)", m.unused(items))
	}
}

// untyped returns the type of an item. An array within an array has no type for its own items.
func (m *gdMember) untyped() string {
	name, _, _ := strings.Cut(m.typ, "[")
	return name
}

// unused returns the expression for how many numbers lie past an array's last item.
func (m *gdMember) unused(items string) string {
	left := fmt.Sprintf("%d - %s.size()", m.Len, items)
	if width := m.elem.width(); width != 1 {
		return fmt.Sprintf("(%s) * %d", left, width)
	}
	return left
}
