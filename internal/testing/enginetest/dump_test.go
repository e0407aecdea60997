package enginetest

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// A dump is values by their paths. A program reports one as a line for each, such as
//
//	world.animals.65537.tricks.0.skill 2.5
//
// A path has the names of fields, the IDs of entities, and the places of items from 0. Its case and its underscores
// do not count. A set of seats is a list of them in order. A value is true, false, a number, or for a string "x" and
// its bytes in hexadecimal.
//
// Here a value is a string if it must match exactly, and otherwise an [inexact].
type dump map[string]any

// An inexact is a number that a host may have in another form.
type inexact struct{ value, share float64 }

const (
	rounding64 = 1e-15
	rounding32 = 1e-7
)

var plain = strings.NewReplacer("_", "")

func parseDump(lines []string) map[string]string {
	values := map[string]string{}
	for _, line := range lines {
		path, value, _ := strings.Cut(line, " ")
		values[plain.Replace(strings.ToLower(path))] = strings.ToLower(value)
	}
	return values
}

func (d dump) add(path string, v reflect.Value) { d.addTagged(strings.ToLower(path), v, "") }

func (d dump) addTagged(path string, v reflect.Value, tag string) {
	v = reflect.Indirect(v)
	switch value := v.Interface().(type) {
	case fixed.Num:
		d[path] = inexact{value.Float(), 0}
		return
	case fixed.Angle:
		d[path] = inexact{float64(value) / (1 << 32) * 2 * math.Pi, rounding64}
		return
	case tickwire.Seats:
		var seats []tickwire.Seat
		for seat := tickwire.Seat(1); seat <= 256; seat++ {
			if value.Has(seat) {
				seats = append(seats, seat)
			}
		}
		d.addTagged(path, reflect.ValueOf(seats), "")
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Interface:
		d.addTagged(path, v.Elem(), tag)
	case kind == reflect.Struct:
		d.addStruct(path, v, tag)
	case kind == reflect.Array || kind == reflect.Slice:
		for i := range v.Len() {
			d.addTagged(path+"."+strconv.Itoa(i), v.Index(i), tag)
		}
	case kind == reflect.String:
		d[path] = "x" + hex.EncodeToString([]byte(v.String()))
	case kind == reflect.Float32:
		d[path] = inexact{v.Float(), rounding32}
	case kind == reflect.Float64:
		d[path] = inexact{v.Float(), 0}
	case v.CanInt():
		d.addInteger(path, strconv.FormatInt(v.Int(), 10), tag)
	case v.CanUint():
		d.addInteger(path, strconv.FormatUint(v.Uint(), 10), tag)
	default:
		d[path] = fmt.Sprint(v.Bool())
	}
}

// addInteger lets a host have the nearest float, unless the field is tagged bigint.
func (d dump) addInteger(path, text, tag string) {
	d[path] = text
	if nearest, _ := strconv.ParseFloat(text, 64); !strings.Contains(tag, "bigint") {
		d[path] = inexact{nearest, 0}
	}
}

func (d dump) addStruct(path string, v reflect.Value, tag string) {
	addressable := reflect.New(v.Type())
	addressable.Elem().Set(v)
	if items := addressable.MethodByName("Items"); items.IsValid() { // a List
		d.addTagged(path, items.Call(nil)[0], tag)
		return
	}
	if all := addressable.MethodByName("All"); all.IsValid() { // a Table
		for key, item := range all.Call(nil)[0].Seq2() {
			d.addTagged(fmt.Sprintf("%s.%d", path, key.Uint()), item, tag)
		}
		return
	}
	for field, value := range v.Fields() {
		own := field.Tag.Get("net")
		if field.IsExported() && own != "-" && !slices.Contains(strings.Split(own, ","), "server") {
			d.addTagged(path+"."+strings.ToLower(field.Name), value, own)
		}
	}
}

var component = regexp.MustCompile(`\.[xyzw]$`)

// compare fails the test unless a program reported the same values, and no others.
func (d dump) compare(t *testing.T, got map[string]string, vectorError float64) {
	t.Helper()
	var faults []string
	for _, path := range slices.Sorted(maps.Keys(d)) {
		text, found := got[path]
		delete(got, path)
		same := d[path] == text
		if want, ok := d[path].(inexact); ok {
			if component.MatchString(path) {
				want.share = max(want.share, vectorError)
			}
			n, err := strconv.ParseFloat(text, 64)
			same = err == nil && math.Abs(n-want.value) <= want.share*math.Abs(want.value)
		}
		if !found || !same {
			faults = append(faults, fmt.Sprintf("%s is %q, and in Go %v", path, text, d[path]))
		}
	}
	for path, text := range got {
		faults = append(faults, fmt.Sprintf("%s is %q, and Go does not have it", path, text))
	}
	if len(faults) > 0 {
		t.Fatalf("%d of %d values differ:\n%s", len(faults), len(d), strings.Join(faults[:min(len(faults), 20)], "\n"))
	}
}
