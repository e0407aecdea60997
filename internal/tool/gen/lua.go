package gen

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickwire/tickwire/internal/state/schema"
)

// A luaWriter writes schema.lua: annotations for editors, and then the data that values.lua reads and writes by.
type luaWriter struct {
	strings.Builder
	names   namespace
	classes typeutil.Map // the name of each Go type met so far
	pending []func()     // each annotates a type that was named, but is not declared yet
	enums   []string     // as entries of the table of constants
}

// luaReserved are the classes that the binding declares.
var luaReserved = strings.Fields(`World Input Client Task Request Options Room Page Progress Rank Leaderboard Reason Code
	Stat Inbox Codec Writer Vec2 Vec3 Quat Join RoomCallback RoomRequest`)

func writeLua(src *source, g *game) []File {
	w := &luaWriter{names: namespace{}}
	for _, name := range luaReserved {
		w.names[name] = true
	}
	w.classes.Set(g.input.typ, "tickwire.Input")
	w.WriteString("--" + strings.TrimPrefix(header, "//"))
	w.annotate(g)

	w.WriteString("\nlocal values = require((...):match(\"^(.*)%.\") .. \".values\")\n\nreturn {\n")
	w.printf("  hash = %q,\n  world = %s,\n  input = %s,\n", g.hashText(), luaStruct("  ", g.world), luaStruct("  ", g.input))
	if c := g.config; c != nil {
		w.printf("  config = { name = %s, codec = %s },\n", luaString(snake(c.Name)), luaStruct("  ", c.record))
	}
	w.writeList("tables", g.sentTables(), snake)
	for _, marker := range []string{"Command", "Event", "Message"} {
		w.writeList(strings.ToLower(marker)+"s", g.sentTypes(marker), func(name string) string { return name })
	}
	entries := w.enums
	for _, c := range exportedConstants(src) {
		if w.classes.At(c.typ) == nil { // or it is a member of an enum
			entries = append(entries, luaDoc("    ", c.doc)+"    "+luaKey(strings.ToUpper(snake(c.name)))+" = "+c.text(luaString))
		}
	}
	w.printf("  constants = %s,\n}\n", luaTable("  ", entries))
	return []File{{"schema.lua", []byte(w.String())}}
}

func (w *luaWriter) printf(format string, args ...any) { fmt.Fprintf(&w.Builder, format, args...) }

func (w *luaWriter) writeList(name string, list []numbered, spell func(string) string) {
	var entries []string
	for _, t := range list {
		entries = append(entries, fmt.Sprintf("    [%d] = { name = %s, codec = %s }", t.number, luaString(spell(t.name)), luaStruct("    ", t.record)))
	}
	w.printf("  %s = %s,\n", name, luaTable("  ", entries))
}

// annotate declares each type, and the client's methods that take a name.
func (w *luaWriter) annotate(g *game) {
	w.writeClass("tickwire.World", g.world, "")
	for _, t := range g.sentTables() {
		w.writeField(snake(t.name), "table<number, "+w.class(t.record)+">", t.doc)
	}
	if c := g.config; c != nil {
		w.writeField(snake(c.Name), w.class(c.record), c.doc)
	}
	w.writeClass("tickwire.Input", g.input, "?")

	w.WriteString("\n---@class tickwire.Client\n")
	method := func(name, key, parameter, results string) {
		w.printf("---@field %s fun(self: tickwire.Client, name: %s, %s): %s\n", name, luaString(key), parameter, results)
	}
	handler := func(name, key, parameters string) { method(name, key, "handler: fun("+parameters+")", "fun()") }
	for _, t := range g.sentTables() {
		handler("on_enter", snake(t.name), "entity: "+w.class(t.record)+", id: number")
		handler("on_leave", snake(t.name), "entity: "+w.class(t.record)+", id: number, removed: boolean")
		handler("on_correction", snake(t.name), "id: number, distance: number")
	}
	for _, t := range g.sentTypes("Command") {
		method("command", t.name, "command?: "+w.class(t.record), "true?, string?")
		handler("on_discard", t.name, "command: "+w.class(t.record))
	}
	for _, t := range g.sentTypes("Event") {
		handler("on_event", t.name, "event: "+w.class(t.record)+", predicted: boolean")
		handler("on_confirm", t.name, "event: "+w.class(t.record))
		handler("on_cancel", t.name, "event: "+w.class(t.record))
	}
	for _, t := range g.sentTypes("Message") {
		method("send", t.name, "message?: "+w.class(t.record), "true?, string?")
		handler("on_message", t.name, "message: "+w.class(t.record)+", from: integer")
	}
	for i := 0; i < len(w.pending); i++ { // writing one type may name more
		w.pending[i]()
	}
}

// name returns the annotations' name for a Go type. On first use, it queues write to declare it.
func (w *luaWriter) name(t types.Type, goName string, write func(name string)) string {
	name, ok := w.classes.At(t).(string)
	if !ok {
		name = "tickwire." + w.names.claim(upperFirst(goName))
		w.classes.Set(t, name)
		w.pending = append(w.pending, func() { write(name) })
	}
	return name
}

func (w *luaWriter) class(rec *record) string {
	return w.name(rec.typ, rec.name, func(name string) { w.writeClass(name, rec, "") })
}

func (w *luaWriter) writeClass(name string, rec *record, optional string) {
	w.printf("\n%s---@class %s\n", luaDoc("", rec.doc), name)
	for _, f := range rec.sent() {
		w.writeField(snake(f.Name), w.typeOf(f)+optional, f.doc)
	}
}

func (w *luaWriter) writeField(name, typ, doc string) {
	w.WriteString(luaDoc("", doc) + "---@field " + luaKey(name) + " " + typ + "\n")
}

func (w *luaWriter) writeEnum(name string, e *enum) {
	w.printf("\n%s---@alias %s\n", luaDoc("", e.doc), name)
	var members []string
	for _, m := range e.members {
		key := strings.ToUpper(snake(m.name))
		w.printf("---| %d # %s\n", m.value, key)
		members = append(members, luaDoc("      ", m.doc)+fmt.Sprintf("      %s = %d", luaKey(key), m.value))
	}
	w.enums = append(w.enums, "    "+luaKey(strings.TrimPrefix(name, "tickwire."))+" = "+luaTable("    ", members))
}

func (w *luaWriter) typeOf(f *field) string {
	switch {
	case f.enum != nil:
		return w.name(f.typ, f.enum.obj.Name(), func(name string) { w.writeEnum(name, f.enum) })
	case f.record != nil:
		return w.class(f.record)
	case f.elem != nil:
		return w.typeOf(f.elem) + "[]"
	case f.components() != nil:
		return "tickwire." + kindNames[f.Kind]
	case f.bigint:
		return "ffi.cdata*"
	}
	if name, ok := luaTypes[f.Kind]; ok {
		return name
	}
	return "number"
}

var luaTypes = map[schema.Kind]string{
	schema.Bool: "boolean", schema.String: "string", schema.Int: "integer", schema.Seat: "integer", schema.Seats: "integer[]",
}

func luaStruct(indent string, rec *record) string {
	var fields []string
	for _, f := range rec.sent() {
		fields = append(fields, indent+"  { "+luaString(snake(f.Name))+", "+luaCodec(indent+"  ", f)+" }")
	}
	return "values.struct(" + luaTable(indent, fields) + ")"
}

func luaCodec(indent string, f *field) string {
	switch kind := strings.ToLower(kindNames[f.Kind]); {
	case f.wide:
		return fmt.Sprintf("values.wide(%t, %t)", f.Unsigned, f.bigint)
	case f.record != nil:
		return luaStruct(indent, f.record)
	case f.Kind == schema.Slice:
		return "values.slice(" + luaCodec(indent, f.elem) + ")"
	case f.elem != nil:
		return fmt.Sprintf("values.%s(%d, %s)", kind, f.Len, luaCodec(indent, f.elem))
	case f.Kind == schema.String:
		return "values.string(" + strconv.Itoa(f.Len) + ")"
	case f.bigint:
		return "values.bigint"
	case f.Kind == schema.Bool:
		return "values.boolean"
	case f.Kind == schema.Seats || f.components() != nil:
		return "values." + kind
	}
	return "values.number"
}

// luaTable returns a table of entries, which have their indents.
func luaTable(indent string, entries []string) string {
	if len(entries) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(entries, ",\n") + ",\n" + indent + "}"
}

// luaWords are Lua's keywords, and those that an annotation gives a meaning to.
var luaWords = strings.Fields(`and break do else elseif end false for function goto if in local nil not or repeat return then
	true until while private protected public package`)

// luaKey returns a name as the key of a table's entry.
func luaKey(name string) string {
	if slices.Contains(luaWords, name) {
		return "[" + luaString(name) + "]"
	}
	return name
}

// luaString quotes a string. Go's own quoting has escapes that Lua lacks.
func luaString(s string) string {
	var text strings.Builder
	for _, b := range []byte(s) {
		if b < ' ' || b == '"' || b == '\\' {
			fmt.Fprintf(&text, `\%03d`, b)
		} else {
			text.WriteByte(b)
		}
	}
	return `"` + text.String() + `"`
}

func luaDoc(indent, doc string) (text string) {
	for line := range strings.Lines(doc) {
		text += strings.TrimRight(indent+"--- "+line, " \n") + "\n"
	}
	return text
}
