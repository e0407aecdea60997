package gen

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

const repository = "../../.."

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // as the tool does: it halves the time to read a game
	m.Run()
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func generate(t *testing.T, options Options) *Output {
	t.Helper()
	out, err := Generate(options)
	if err != nil {
		t.Fatal(err)
	}
	if len(out.Hazards) > 0 {
		t.Error(out.Hazards)
	}
	return out
}

// newModule returns the folder of a game in a module of its own, as an author has it.
func newModule(t *testing.T, code string) string {
	t.Helper()
	engine, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "pong")
	write(t, filepath.Join(dir, "go.mod"),
		"module pong\n\ngo 1.26.0\n\nrequire "+enginePath+" v0.0.0\n\nreplace "+enginePath+" => "+engine+"\n")
	write(t, filepath.Join(dir, "pong.go"), code)
	return dir
}

const pong = `package pong

import "github.com/tickwire/tickwire"

// World is the table.
type World struct {
	Left, Right uint8
}

var Game = tickwire.Game[World, struct{}]{Schema: schema, Rate: 30}
`

func TestGeneratedFilesInTheRepositoryAreCurrent(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out type-checking every game")
	}
	t.Parallel()
	games, err := Find(repository)
	if err != nil || len(games) == 0 {
		t.Fatalf("found %d games: %v", len(games), err)
	}
	for _, options := range games {
		name, _ := filepath.Rel(repository, options.Dir)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := generate(t, options).Check(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestFindReadsTheArgumentsOfDirectives(t *testing.T) {
	root, line := t.TempDir(), strings.Join(directive, " ")
	write(t, filepath.Join(root, "a/a.go"), line+"\r\n//go:generate stringer\n//\t"+line+"\n")
	write(t, filepath.Join(root, "b/b.go"), line+" game --ts ../b.ts\n"+line+" --ts=c.ts")
	write(t, filepath.Join(root, "testdata/c.go"), line)
	found, err := Find(root)
	want := []Options{
		{Dir: filepath.Join(root, "a")},
		{Dir: filepath.Join(root, "b/game"), TS: filepath.Join(root, "b.ts")},
		{Dir: filepath.Join(root, "b"), TS: filepath.Join(root, "b/c.ts")},
	}
	if err != nil || !reflect.DeepEqual(found, want) {
		t.Errorf("found %v, %v; want %v", found, err, want)
	}
}

func TestFilesGoStaleAndAreWrittenAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out reading a game many times")
	}
	t.Parallel()
	dir := newModule(t, pong)
	write(t, filepath.Join(dir, "web/index.html"), "")
	out := generate(t, Options{Dir: dir})
	if err := out.Check(); !errors.Is(err, ErrStale) || !strings.Contains(err.Error(), tsFile+" is missing") {
		t.Errorf("before writing: %v", err)
	}

	write(t, filepath.Join(dir, goFile), "<<<<<<< a merge conflict\n")
	out = generate(t, Options{Dir: dir})
	if err := out.Check(); !errors.Is(err, ErrStale) || !strings.Contains(err.Error(), goFile+" is out of date") {
		t.Errorf("with a broken file: %v", err)
	}
	if err := errors.Join(out.Write(), out.Check()); err != nil {
		t.Errorf("after writing: %v", err)
	}

	// As a checkout on Windows may have them.
	write(t, filepath.Join(dir, "pong.go"), "\ufeff"+strings.ReplaceAll(pong, "\n", "\r\n"))
	for _, f := range out.Files {
		write(t, f.Path, strings.ReplaceAll(string(f.Content), "\n", "\r\n"))
	}
	if err := generate(t, Options{Dir: dir}).Check(); err != nil {
		t.Errorf("with CRLF and a byte order mark: %v", err)
	}
}

func TestHashesChangeWithWhatTheyCover(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out reading a game many times")
	}
	t.Parallel()
	identity := regexp.MustCompile(`Name: "pong", Hash: (\w+), Rules: (\w+)`)
	hashes := func(t *testing.T, code string) []string {
		return identity.FindStringSubmatch(string(generate(t, Options{Dir: newModule(t, code)}).Files[0].Content))[1:]
	}
	before := hashes(t, pong)
	for _, c := range []struct {
		name, from, to string
		types, rules   bool
	}{
		{"layout and comments", "Rate: 30}", "\n\tRate: 30, // a second\n}", false, false},
		{"a rule", "30", "60", false, true},
		{"a range", "uint8", "uint8 `net:\"range=0..11\"`", true, true},
		{"the order of fields", "Left, Right", "Right, Left", true, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			after := hashes(t, strings.Replace(pong, c.from, c.to, 1))
			if types, rules := after[0] != before[0], after[1] != before[1]; types != c.types || rules != c.rules {
				t.Errorf("types changed: %v, rules changed: %v; want %v, %v", types, rules, c.types, c.rules)
			}
		})
	}
}

func TestTheHashCoversConstantsThatAreStoredByName(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out reading a game many times")
	}
	t.Parallel()
	for name, c := range map[string]struct{ field, numbering string }{
		"flags":             {"Side", "1 << iota"},
		"an array's length": {"[Last]uint8", "iota"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hash := func(first, second string) string {
				code := strings.Replace(pong, "uint8", c.field, 1) +
					"\ntype Side uint8\nconst (\n" + first + " Side = " + c.numbering + "\n" + second + "\nLast\n)\n"
				return regexp.MustCompile(`Hash: \w+`).FindString(string(generate(t, Options{Dir: newModule(t, code)}).Files[0].Content))
			}
			if hash("Near", "Far") == hash("Far", "Near") {
				t.Error("swapping two constants left the hash as it was")
			}
		})
	}
}

func TestExportedConstantsReachTypeScriptInAPagesUnits(t *testing.T) {
	t.Parallel()
	code := strings.NewReplacer("uint8", "Side", "import ", "import \"time\"\nimport \""+fixedPath+"\"\nimport ").Replace(pong)
	dir := newModule(t, code+`
type Side uint8
const (
	Near Side = iota
	Far
)
type Health fixed.Num
const (
	// Speed is in metres a second.
	Speed = -3 * fixed.One / 2
	HPMax = Health(100 * fixed.One)
	Bend = fixed.HalfTurn
	Pause = 1500 * time.Microsecond
	Title, Hard, Share = "a\n\"b\"", true, 0.25
	Default, Schema = 1, 2
	Mask, secret = 1<<64 - 1, 3
)
`)
	ts := string(generate(t, Options{Dir: dir, TS: tsFile}).Files[1].Content)
	want := `
/** Speed is in metres a second. */
export const speed = -1.5;
export const hpMax = 100;
export const bend = 3.141592653589793;
export const pause = 1.5;
export const title = "a\n\"b\"";
export const hard = true;
export const share = 0.25;
export const default2 = 1;
export const schema2 = 2;

`
	if !strings.Contains(ts, "\n"+want) {
		t.Errorf("the constants are not just %s in:\n%s", want, ts)
	}
}

func TestAPackageThatCannotBeReadIsExplained(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out reading a game many times")
	}
	t.Parallel()
	for want, dir := range map[string]string{
		"is not a folder":            "testdata/absent",
		"is not in a Go module":      t.TempDir(),
		"has no Go files":            "testdata",
		"declares no game":           newModule(t, "package pong\n"),
		"pong.go:3:1: expected decl": newModule(t, "package pong\n\n}\n"),
		"pong.go:7:14: undefined: x": newModule(t, strings.Replace(pong, "uint8", "x", 1)),
		"belongs to the generated":   newModule(t, pong+"var schema *tickwire.Schema[World, struct{}]\n"),
	} {
		if _, err := Generate(Options{Dir: dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}

func TestAwkwardTypesCompileAndSurviveSaving(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out reading a game many times")
	}
	t.Parallel()
	temp := t.TempDir()
	out := generate(t, Options{Dir: "testdata/awkward/game", TS: filepath.Join(temp, tsFile)})
	code := out.Files[0]
	if formatted, err := format.Source(code.Content); err != nil || !bytes.Equal(formatted, code.Content) {
		t.Errorf("gofmt changes the output: %v", err)
	}

	// An overlay keeps the generated file out of the source tree.
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {code.Path: filepath.Join(temp, goFile)}})
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(temp, goFile), string(code.Content))
	write(t, filepath.Join(temp, "overlay.json"), string(overlay))
	run := exec.Command("go", "run", "-overlay", filepath.Join(temp, "overlay.json"), "./testdata/awkward/game")
	printed, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, printed, code.Content)
	}
	for _, want := range []string{
		"name awkward",
		"restored true true",
		"Fine.Pos.X -50..50 step 0.000976562 wire 0.00390625",
		"Coarse.Pos.X -50..50 step 0.25 wire 0.25",
		"Drawn.Pos.X -50..50 step 0.000976562 wire 0.25",
		"Drawn.Pos.X within 2",
		"Drawn.Heat -536870912..536870912 step 0.5 wire 0.5",
		"Kept.A -2147483648..2147483648 step 2.32831e-10 wire 0",
		"Pair.B -3..3 step 1 wire 1",
		"Loose.Day 0..6 step 1 wire 1",
		"hp -8..4 step 1.52588e-05 wire 1.52588e-05",
		"Third -2147483647.5..2147483647.5 step 0.333333 wire 0.333333",
		"Flags 0..255 step 1 wire 1",
	} {
		if !slices.Contains(strings.Split(string(printed), "\n"), want) {
			t.Errorf("no line is %q in:\n%s", want, printed)
		}
	}

	ts := string(out.Files[1].Content)
	for _, want := range []string{
		"map: Map2;", "own: Body;", "fine: Body2;", "bodies: Map<number, Body2>;", "ids: number[];",
	} {
		if !strings.Contains(ts, want) {
			t.Errorf("the TypeScript lacks %q", want)
		}
	}
	if strings.Contains(ts, "kept") || strings.Contains(ts, "*/ in the middle") {
		t.Errorf("the TypeScript has a server field, or a comment that ends early:\n%s", ts)
	}
}

func TestNamesBecomeCamelCase(t *testing.T) {
	for name, want := range map[string]string{
		"Pos": "pos", "ID": "id", "IDs": "ids", "HPMax": "hpMax", "OwnerID": "ownerID", "X": "x",
		"U16": "u16", "hp": "hp", "Über": "über", "": "",
	} {
		if got := camel(name); got != want {
			t.Errorf("camel(%q) = %q, want %q", name, got, want)
		}
	}
}
