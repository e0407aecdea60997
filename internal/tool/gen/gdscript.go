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

// gdPrefix starts the name of each class and enum. Godot refuses one that has the name of any of its own classes, or
// of the project's, and a game's Player or Input often would.
const gdPrefix = "Tw"

// A gdWriter writes game.gd, which has a game's types, and client.gd, which has a node with a signal for each.
type gdWriter struct {
	types   namespace
	enums   typeutil.Map // the name of each enum met so far
	classes []*gdClass

	enumText strings.Builder
}

// A gdClass is a Go struct with one layout. Tags on the way to a struct can change how many numbers it has.
type gdClass struct {
	*record
	name string
	// posted marks a command or message, whose constructor takes its fields.
	posted bool
}

func writeGDScript(src *source, g *game) []File {
	w := &gdWriter{types: namespace{gdPrefix + "World": true, gdPrefix + "Input": true}}
	w.classes = []*gdClass{{record: g.input, name: gdPrefix + "Input"}}
	world, client := w.worldAndClient(g)
	classes := world
	for i := 0; i < len(w.classes); i++ { // writing one class may name more
		classes += w.classText(w.classes[i])
	}

	game := gdHeader + "class_name Tickwire\nextends RefCounted\n## The game's types and constants.\n" + w.enumText.String() +
		"\nconst TickwireValue := preload(\"value.gd\")\n" + w.constants(src) + classes
	return []File{{"game.gd", []byte(game)}, {"client.gd", []byte(client)}}
}

var gdHeader = "#" + strings.TrimPrefix(header, "//")

// worldAndClient returns the world's class and the client's script, which must agree on the names of tables.
func (w *gdWriter) worldAndClient(g *game) (world, client string) {
	names, signals := gdNamesBeside(gdReservedFields), gdNamesBeside(gdReservedSignals)
	own := w.members(g.world, names)
	var properties, declarations, description strings.Builder
	declare := func(stem string, signatures ...string) string {
		var list []string
		for _, signature := range signatures {
			verb, parameters, _ := strings.Cut(signature, "(")
			list = append(list, signals.claim(snake(stem)+"_"+verb))
			fmt.Fprintf(&declarations, "signal %s(%s\n", list[len(list)-1], parameters)
		}
		return "[" + strings.Join(list, ", ") + "]"
	}
	if c := g.config; c != nil {
		name := names.claim(snake(c.Name))
		fmt.Fprintf(&properties, "%s\tvar %s := %s.new()\n", gdDoc("\t", c.doc), name, w.class(c.record).name)
		fmt.Fprintf(&description, "\tschema.config = &%q\n", name)
	}
	for _, t := range g.sentTables() {
		name, class := names.claim(snake(t.name)), w.class(t.record).name
		fmt.Fprintf(&properties, "%s\t## Each %s by its ID.\n\tvar %s := {}\n", gdDoc("\t", t.doc), class, name)
		entity := "(entity: TwGame." + class + ", id: int"
		list := declare(t.name, "entered"+entity+")", "left"+entity+", removed: bool)", "corrected(id: int, distance: float)")
		fmt.Fprintf(&description, "\tschema.add_table(%d, &%q, TwGame.%s, %s)\n", t.number, name, class, list)
	}
	for _, marker := range []string{"Command", "Event", "Message"} {
		for _, t := range g.sentTypes(marker) {
			class := w.class(t.record)
			class.posted = marker != "Event"
			var signatures []string
			for _, signature := range gdSignals[marker] {
				signatures = append(signatures, fmt.Sprintf(signature, "TwGame."+class.name))
			}
			fmt.Fprintf(&description, "\tschema.add(schema.%ss, %d, TwGame.%s, %s)\n",
				strings.ToLower(marker), t.number, class.name, declare(t.name, signatures...))
		}
	}
	world = gdClassHead(gdPrefix+"World", g.world.doc) + gdDeclare(own) + properties.String() +
		gdConstructor(g.world, own, false) + gdReader(own)
	return world, gdHeader + fmt.Sprintf(gdClient, declarations.String(), g.hashText(), description.String())
}

var gdSignals = map[string][]string{
	"Command": {"discarded(given: %s)"},
	"Event":   {"happened(event: %s, predicted: bool)", "confirmed(event: %s)", "cancelled(event: %s)"},
	"Message": {"received(message: %s, from: int)"},
}

const gdClient = `class_name TickwireClient
extends "questions.gd"
## A player of this game. It has signals for each table, command, event and message.

%s
const TwGame := preload("game.gd")

## The world to draw. It is always the same object, and is empty until [signal world_ready].
var world: TwGame.TwWorld:
	get:
		return _world
## What the player does, which is read at each update. What is out of range is clamped.
var input: TwGame.TwInput:
	get:
		return _controls
	set(value):
		_controls = value if value else TwGame.TwInput.new()


## Returns a copy of the newest world that is certain, or null if there is none.
func latest() -> TwGame.TwWorld:
	return _latest()


func _describe() -> TwSchema:
	var schema := TwSchema.new()
	schema.types_hash = %q
	schema.world = TwGame.TwWorld
	schema.input = TwGame.TwInput
%s	return schema
`

func (w *gdWriter) class(rec *record) *gdClass {
	for _, c := range w.classes {
		if types.Identical(c.typ, rec.typ) && slices.EqualFunc(c.sent(), rec.sent(), sameLayout) {
			return c
		}
	}
	c := &gdClass{record: rec, name: w.types.claim(gdPrefix + upperFirst(rec.name))}
	w.classes = append(w.classes, c)
	return c
}

func sameLayout(a, b *field) bool {
	switch {
	case a.Name != b.Name || a.Kind != b.Kind || a.Len != b.Len || a.wide != b.wide || (a.enum == nil) != (b.enum == nil):
		return false
	case a.record != nil:
		return slices.EqualFunc(a.record.sent(), b.record.sent(), sameLayout)
	}
	return a.elem == nil || sameLayout(a.elem, b.elem)
}

func (w *gdWriter) classText(c *gdClass) string {
	members := w.members(c.record, gdNamesBeside(gdReservedFields))
	if len(members) == 0 {
		return gdClassHead(c.name, c.doc) + "\tpass\n"
	}
	return gdClassHead(c.name, c.doc) + gdDeclare(members) + gdConstructor(c.record, members, c.posted) +
		gdReader(members) + gdWriterOf(members)
}

func gdClassHead(name, doc string) string {
	return "\n\n" + gdDoc("", doc) + "class " + name + " extends TickwireValue:\n"
}

// A gdMember is a field, or the item of one, as GDScript has it.
type gdMember struct {
	*field
	name, typ, zero string
	item            *gdMember // of an Array, List or Slice
}

func (w *gdWriter) members(rec *record, names gdNames) (members []*gdMember) {
	for _, f := range rec.sent() {
		members = append(members, w.member(f, names.claim(snake(f.Name))))
	}
	return members
}

func (w *gdWriter) member(f *field, name string) *gdMember {
	m := &gdMember{field: f, name: name, typ: gdTypes[f.Kind].name, zero: gdTypes[f.Kind].zero}
	switch {
	case f.enum != nil:
		m.typ = w.enum(f)
		m.zero = "0 as " + m.typ
	case f.record != nil:
		m.typ = w.class(f.record).name
		m.zero = m.typ + ".new()"
	case f.elem != nil:
		m.item = w.member(f.elem, name)
		m.typ, m.zero = "Array["+m.item.untyped()+"]", "[]"
	}
	return m
}

var gdTypes = map[schema.Kind]struct{ name, zero string }{
	schema.Bool: {"bool", "false"}, schema.String: {"String", `""`}, schema.Seats: {"Array[int]", "[]"},
	schema.Int: {"int", "0"}, schema.ID: {"int", "0"}, schema.Seat: {"int", "0"},
	schema.Fixed: {"float", "0.0"}, schema.Float: {"float", "0.0"}, schema.Angle: {"float", "0.0"},
	schema.Vec2: {"Vector2", "Vector2.ZERO"}, schema.Vec3: {"Vector3", "Vector3.ZERO"},
	schema.Quat: {"Quaternion", "Quaternion.IDENTITY"},
}

// enum returns the name of a field's enum, and declares it on first use.
func (w *gdWriter) enum(f *field) string {
	if name, ok := w.enums.At(f.typ).(string); ok {
		return name
	}
	name, keys := w.types.claim(gdPrefix+upperFirst(f.enum.obj.Name())), gdNamesBeside(gdReservedConstants)
	w.enums.Set(f.typ, name)
	fmt.Fprintf(&w.enumText, "\n%senum %s {\n", gdDoc("", f.enum.doc), name)
	for _, m := range f.enum.members {
		fmt.Fprintf(&w.enumText, "%s\t%s = %d,\n", gdDoc("\t", m.doc), keys.claim(strings.ToUpper(snake(m.name))), m.value)
	}
	w.enumText.WriteString("}\n")
	return name
}

func (w *gdWriter) constants(src *source) (text string) {
	names := gdNamesBeside(gdReservedConstants)
	for _, c := range exportedConstants(src) {
		if w.enums.At(c.typ) != nil {
			continue
		}
		value := c.text(gdString)
		if n, ok := c.value.(float64); ok && !strings.Contains(value, ".") { // or a division by it would round
			value = strconv.FormatFloat(n, 'f', 1, 64)
		}
		text += gdDoc("", c.doc) + "const " + names.claim(strings.ToUpper(snake(c.name))) + " := " + value + "\n"
	}
	return text
}

// gdNames are the names that are taken in one scope.
type gdNames map[string]bool

func gdNamesBeside(reserved string) gdNames {
	names := gdNames{}
	for name := range strings.FieldsSeq(reserved) {
		names[name] = true
	}
	return names
}

// claim takes a name, with underscores after it if that is what makes it free.
func (names gdNames) claim(name string) string {
	for names[name] {
		name += "_"
	}
	names[name] = true
	return name
}

const (
	// GDScript's keywords and types, the members of Object and RefCounted, and the names that value.gd uses.
	gdReservedFields = `and as assert await break breakpoint class class_name const continue elif else enum extends false
		for func if in is match namespace not null or pass preload return self signal static super trait true var void
		when while yield bool float int
		script script_changed property_list_changed call callv connect disconnect free get new notification reference set
		tr unreference
		_init _get _set _notification _to_string _read _read_seats _read_text _read_zeros _write _v _at _out`

	// Those of Node and of session.gd that a table's could be.
	gdReservedSignals = `tree_entered entity_entered entity_left lobby_entered`

	// GDScript's own, the classes whose names are all capitals, and the constants of Object.
	gdReservedConstants = `INF NAN PI TAU AABB CCDIK3D FABRIK3D IP JSON JSONRPC OS RID UPNP XRVRS
		CONNECT_APPEND_SOURCE_OBJECT CONNECT_DEFERRED CONNECT_ONE_SHOT CONNECT_PERSIST CONNECT_REFERENCE_COUNTED
		NOTIFICATION_EXTENSION_RELOADED NOTIFICATION_POSTINITIALIZE NOTIFICATION_PREDELETE`
)

// gdString quotes a string. Go's own quoting has escapes that GDScript lacks.
func gdString(s string) string {
	var text strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			text.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			text.WriteRune(r)
		default:
			fmt.Fprintf(&text, `\U%06x`, r)
		}
	}
	return `"` + text.String() + `"`
}

func gdDoc(indent, doc string) (text string) {
	for line := range strings.Lines(doc) {
		text += strings.TrimRight(indent+"## "+line, " \n") + "\n"
	}
	return text
}
