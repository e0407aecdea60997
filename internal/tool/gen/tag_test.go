package gen

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/testing/apirecord"
)

// FuzzTag holds that a tag on a number is either refused, or gives lanes that can hold two values.
func FuzzTag(f *testing.F) {
	for _, seed := range []string{
		"step=1/16,range=0..4096", "wire=0.01", "step=1e-320", "step=1e300", "step=0.1,wire=1/3",
		"range=-1..1,smooth=none/1s", "step=,,=", "range=+Inf..1", "step=1/4294967296", "step=3e-10",
		"range=-(1<<4)..max(2, 3)*5%4", "range=0..1<<1e9", "step=1e999999999*0", "step=1==1", `step="a"+1`, "step=1i",
	} {
		f.Add(seed)
	}
	engine, pkg := types.NewPackage(fixedPath, "fixed"), types.NewPackage("game", "game")
	named := func(name string, base types.BasicKind) types.Type {
		return types.NewNamed(types.NewTypeName(0, engine, name, nil), types.Typ[base], nil)
	}
	kinds := []types.Type{
		named("Num", types.Int64), named("Angle", types.Uint32), types.Typ[types.Float64], types.Typ[types.Int16],
	}
	src := &source{main: &packages.Package{Types: pkg}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, typ := range kinds {
			r := &reader{source: src, reporter: reporter{fset: token.NewFileSet()}}
			read := r.readField(types.NewField(0, pkg, "N", typ, false), "net:"+strconv.Quote(text),
				context{use: inEntity})
			if len(r.found) > 0 || read.Server {
				continue
			}
			lane := schema.NewLayout([]schema.Field{read.Field}).Lanes[0]
			for _, g := range lane.Grains {
				if lane.Min >= lane.Max || g.Size < 1 || g.Min >= g.Max ||
					g.Min < -schema.MaxInt || g.Max > schema.MaxInt {
					t.Errorf("%s tagged %q has the lane %+v", typ, text, lane)
				}
			}
		}
	})
}

func TestANumberInATagIsAnyConstantExpression(t *testing.T) {
	const code = `package game

import (
	"math"

	"github.com/tickwire/tickwire/fixed"
)

const Slots, Reach, Pi = 5, 8 * fixed.One, math.Pi

var Table [7]int

type Thing struct{ N int }
`
	file := filepath.Join(t.TempDir(), "game.go")
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Overlay: map[string][]byte{file: []byte(code)}}, file)
	if err != nil || len(loaded[0].Errors) > 0 {
		t.Fatal(err, loaded)
	}
	pkg := loaded[0]
	field := pkg.Types.Scope().Lookup("Thing").Type().Underlying().(*types.Struct).Field(0)
	read := func(text string) (*bounds, string) {
		r := &reader{source: &source{main: pkg}, reporter: reporter{fset: pkg.Fset}}
		b := r.parseTag(field, "net:"+strconv.Quote("snap,range=-99.."+text+",private"), fieldWords).bounds()
		return b, fmt.Sprint(r.found)
	}
	for text, want := range map[string]float64{
		"Slots-1": 4, " Slots - 1 ": 4, "2*(Slots+1)": 12, "Slots/2": 2.5, "1/16": 0.0625, "0.1*3": 0.3, "010": 10, "1e3": 1000,
		"-Reach/2": -4, "Reach+fixed.One/2": 8.5, "1<<Slots-1": 31, "0xff&^1": 254, "Slots%3": 2, "1_000": 1000, "'a'": 97,
		"math.MaxUint16": 65535, "len(Table)-1": 6, "int(Slots)": 5, "min(Slots, Reach, 6)": 5, "max(Slots,Reach)": 8,
	} {
		if got, problems := read(text); got == nil || got.hi != want {
			t.Errorf("%s is %v, not %v: %s", text, got, want, problems)
		}
	}
	for text, want := range map[string]string{
		"Slot-1": "Slots", "Slots-": "not a number", "Table": "not a numeric constant", "time.Second": "this file imports",
		"1/(Slots-5)": "divides by zero", "Pi%2": "whole numbers", "1<<-1": "from 0 to 256", "Slots>1": "not a number",
		"math.Sqrt(4)": "not a number", "1e400": "not a number",
	} {
		if got, problems := read(text); got != nil || !strings.Contains(problems, want) {
			t.Errorf("%s is %v, with the problems %s; want %q", text, got, problems, want)
		}
	}
}

func TestTheTagsAreAsRecorded(t *testing.T) {
	lines := []string{"world: " + scratchTag, "world: " + configTag, "world: " + derivedTag,
		"field: smooth=" + noneWord, "comment: " + allowMark}
	for _, word := range fieldWords {
		lines = append(lines, "field: "+word)
	}
	for _, word := range tableWords {
		lines = append(lines, "table: "+word)
	}
	for mode := range predictModes {
		lines = append(lines, "table: predict="+mode)
	}
	apirecord.Check(t, "tags.txt", lines)
}
