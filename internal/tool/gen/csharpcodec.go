package gen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/state/schema"
)

// A csCodecWriter writes Codecs.cs, which moves the types of Schema.cs from and to the library's numbers.
type csCodecWriter struct {
	csText
	types   *csWriter
	names   namespace
	methods map[string]string // the name of each, by all the rest of its source
	pending []func()          // each declares a method that was named
}

func writeCSharpCodecs(types *csWriter, g *game) []byte {
	w := &csCodecWriter{types: types, methods: map[string]string{}}
	w.names = csNamespace("ReadSheet", "ReadResult")
	w.WriteString(csHeader + "\nusing System.Collections.Generic;\n\n")
	w.block("namespace Tickwire", func() {
		w.doc("Moves the game's types from and to the library's numbers.")
		w.block("internal static class Codecs", func() {
			w.line("internal const string Hash = %q;", g.hashText())
			w.writeWorld(g)
			w.writeRaisers(g)
			w.writePackers(g)
			for _, write := range w.pending {
				write()
			}
		})
	})
	return []byte(w.String())
}

func (w *csCodecWriter) writeWorld(g *game) {
	names := csWorld(g)
	var tables, sheets, config, copied []string
	sheets = append(sheets, "case 0: if (count > 0) { r.ID(); "+w.reader("World", "", g.world, names)+"(r, world); } break;")
	for _, t := range g.sentTables() {
		tables = append(tables, fmt.Sprintf("case %d: return world.%s;", t.number, names[t.name]))
		sheets = append(sheets, fmt.Sprintf("case %d: world.%s.ReadSheet(r, count, %s); break;", t.number, names[t.name], w.refill(structField(t.record), 1)))
	}
	if c := g.config; c != nil {
		config = []string{ // a new one, as copies of the world share the old one's arrays
			fmt.Sprintf("world.%s = new Schema.%s();", names[c.Name], w.types.structName(c.record)),
			w.read(structField(c.record), "world."+names[c.Name], 0) + ";",
		}
		copied = []string{fmt.Sprintf("to.%[1]s = from.%[1]s;", names[c.Name])}
	}
	w.writeSwitch("ITable Table(Schema.World world, int number)", tables, "return null;")
	w.writeSwitch("void ReadSheet(Schema.World world, int number, int count, Reader r)", sheets, "break;")
	w.writeMethod("internal static void ReplaceConfig(Schema.World world, Reader r)", config)
	w.writeMethod("internal static void CopyConfig(Schema.World from, Schema.World to)", copied)
}

func (w *csCodecWriter) writeRaisers(g *game) {
	cases := func(marker string, use func(channel string) string) (lines []string) {
		list := g.sentTypes(marker)
		channels := w.types.channelNames(marker, list)
		for i, t := range list {
			lines = append(lines, fmt.Sprintf("case %d: { var value = new Schema.%s(); %s; %s }",
				t.number, w.types.structName(t.record), w.read(structField(t.record), "value", 0), use(channels[i])))
		}
		return lines
	}
	raise := func(arguments string) func(string) string {
		return func(channel string) string { return "channels." + channel + ".Raise(" + arguments + "); break;" }
	}
	w.writeSwitch("void RaiseEvent(GameEvents channels, int number, int status, Reader r)", cases("Event", raise("value, status")), "break;")
	w.writeSwitch("void RaiseMessage(GameMessages channels, int number, int from, Reader r)", cases("Message", raise("value, from")), "break;")
	w.writeSwitch("void RaiseDiscard(GameCommands channels, int number, Reader r)", cases("Command", raise("value")), "break;")
	w.writeSwitch("object ReadResult(int number, Reader r)", cases("Message", func(string) string { return "return value;" }), "return null;")
}

// writePackers declares an overload of Pack for each type that a player sends.
func (w *csCodecWriter) writePackers(g *game) {
	records := []*record{g.input}
	for _, t := range append(g.sentTypes("Command"), g.sentTypes("Message")...) {
		records = append(records, t.record)
	}
	for _, rec := range records {
		w.writeMethod("internal static Writer Pack(Writer w, Schema."+w.types.structName(rec)+" value)",
			[]string{"w.Clear();", w.write(structField(rec), "value", "", 0) + ";", "return w;"})
	}
}

func (w *csCodecWriter) writeMethod(head string, statements []string) {
	w.gap()
	w.block(head, func() {
		for _, statement := range statements {
			w.line("%s", statement)
		}
	})
}

func (w *csCodecWriter) writeSwitch(head string, cases []string, otherwise string) {
	w.gap()
	w.block("internal static "+head, func() {
		w.block("switch (number)", func() {
			for _, line := range append(cases, "default: "+otherwise) {
				w.line("%s", line)
			}
		})
	})
}

// method returns the name of a method, and declares it unless the same one has been. One Go type may need several, as
// a range tag further out makes its integers of 64 bits one number each.
func (w *csCodecWriter) method(name, parameters string, statements []string) string {
	source := parameters + strings.Join(statements, "")
	if w.methods[source] == "" {
		name = w.names.claim(name)
		w.methods[source] = name
		w.pending = append(w.pending, func() { w.writeMethod("private static void "+name+"("+parameters+")", statements) })
	}
	return w.methods[source]
}

func (w *csCodecWriter) reader(name, passing string, rec *record, names map[string]string) string {
	var statements []string
	for _, f := range rec.sent() {
		statements = append(statements, w.read(f, "value."+names[f.Name], 0)+";")
	}
	return w.method("Read"+name, "Reader r, "+passing+"Schema."+name+" value", statements)
}

// read returns the expression that refills a variable. Its depth is that of the lambdas around it.
func (w *csCodecWriter) read(f *field, target string, depth int) string {
	r, typ := csLocal("r", depth), w.types.typeOf(f, "Schema.")
	var value string
	switch {
	case f.record != nil:
		name := w.types.structName(f.record)
		return fmt.Sprintf("%s(%s, ref %s)", w.reader(name, "ref ", f.record, csMembers(name, fieldNames(f.record))), r, target)
	case f.Kind == schema.Array:
		value = fmt.Sprintf("%s.Array(%s, %d, %s)", r, target, f.Len, w.refill(f.elem, depth+1))
	case f.Kind == schema.List:
		value = fmt.Sprintf("%s.List(%s, %d, %s)", r, target, f.width(), w.refill(f.elem, depth+1))
	case f.Kind == schema.Slice:
		value = fmt.Sprintf("%s.Slice(%s, %s)", r, target, w.refill(f.elem, depth+1))
	case f.Kind == schema.String:
		value = fmt.Sprintf("%s.Text(%s, %d)", r, target, f.Len)
	case f.Kind == schema.ID:
		value = r + ".ID()"
	case csCall(f) == "Number" && typ != "double":
		value = "(" + typ + ")" + r + ".Number()"
	default:
		value = r + "." + csCall(f) + "()"
	}
	return target + " = " + value
}

// refill returns a lambda that reads an item. It captures nothing, so C# makes it only once.
func (w *csCodecWriter) refill(f *field, depth int) string {
	item := csLocal("item", depth)
	return fmt.Sprintf("(Reader %s, ref %s %s) => %s", csLocal("r", depth), w.types.typeOf(f, "Schema."), item, w.read(f, item, depth))
}

// write returns the expression that writes a value. An error gives its path.
func (w *csCodecWriter) write(f *field, value, path string, depth int) string {
	out := csLocal("w", depth)
	items := func() string {
		item := csLocal("item", depth+1)
		return fmt.Sprintf("(%s, %s) => %s", csLocal("w", depth+1), item, w.write(f.elem, item, path, depth+1))
	}
	switch {
	case f.record != nil:
		return fmt.Sprintf("%s(%s, %s)", w.writer(f.record), out, value)
	case f.Kind == schema.Array:
		return fmt.Sprintf("%s.Array(%s, %d, %s, %s)", out, value, f.Len, csString(path), items())
	case f.Kind == schema.List:
		return fmt.Sprintf("%s.List(%s, %d, %s)", out, value, f.Len, items())
	case f.Kind == schema.Slice:
		return fmt.Sprintf("%s.Slice(%s, %s)", out, value, items())
	case f.Kind == schema.String:
		return fmt.Sprintf("%s.Text(%s, %d)", out, value, f.Len)
	case f.enum != nil:
		value = "(int)" + value
	}
	return fmt.Sprintf("%s.%s(%s)", out, csCall(f), value)
}

func (w *csCodecWriter) writer(rec *record) string {
	name := w.types.structName(rec)
	names := csMembers(name, fieldNames(rec))
	var statements []string
	for _, f := range rec.sent() {
		statements = append(statements, w.write(f, "value."+names[f.Name], name+"."+names[f.Name], 0)+";")
	}
	return w.method("Write"+name, "Writer w, Schema."+name+" value", statements)
}

// csCall returns the method of the binding's Reader and Writer for a field that has none within it.
func csCall(f *field) string {
	switch {
	case f.wide && f.Unsigned:
		return "UInt64"
	case f.wide:
		return "Int64"
	case f.Kind == schema.Bool || f.Kind == schema.Seats || f.components() != nil:
		return kindNames[f.Kind]
	}
	return "Number"
}

func csLocal(name string, depth int) string {
	if depth == 0 {
		return name
	}
	return name + strconv.Itoa(depth)
}

func structField(rec *record) *field {
	return &field{Field: schema.Field{Kind: schema.Struct}, record: rec}
}
