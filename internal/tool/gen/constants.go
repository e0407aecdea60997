package gen

import (
	"go/constant"
	"go/types"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire/fixed"
)

// An exported is one of the exported constants of the game's package, which a client need not then repeat.
type exported struct {
	name, doc string
	typ       types.Type
	// value is a bool, a string, an int64 or a float64. A number is in the units that clients use: radians for an
	// angle, and milliseconds for a duration.
	value any
}

// exportedConstants returns those that a float64 can hold. The members of enums are among them.
func exportedConstants(src *source) (all []exported) {
	for _, obj := range src.declared(src.main.Types) {
		if c, ok := obj.(*types.Const); ok && c.Exported() {
			if value := clientValue(src, c); value != nil {
				all = append(all, exported{c.Name(), src.doc(c), c.Type(), value})
			}
		}
	}
	return all
}

func clientValue(src *source, c *types.Const) any {
	switch value := c.Val(); value.Kind() {
	case constant.Bool, constant.String:
		return constant.Val(value)
	case constant.Int, constant.Float:
		n, _ := constant.Float64Val(value)
		switch base := src.basedOn(c.Type()); {
		case base == "fixed.Num":
			return n / float64(fixed.One)
		case base == "fixed.Angle":
			return n * (2 * math.Pi / (1 << 32))
		case types.TypeString(types.Unalias(c.Type()), nil) == "time.Duration":
			return n / float64(time.Millisecond)
		case value.Kind() == constant.Int && math.Abs(n) < 1<<53:
			return int64(n)
		case value.Kind() == constant.Float && !math.IsInf(n, 0):
			return n
		}
	}
	return nil
}

// text returns the value as a literal, given how a language quotes strings.
func (c exported) text(quote func(string) string) string {
	switch value := c.value.(type) {
	case string:
		return quote(value)
	case bool:
		return strconv.FormatBool(value)
	case int64:
		return strconv.FormatInt(value, 10)
	}
	return strconv.FormatFloat(c.value.(float64), 'f', -1, 64)
}

// unusable are the names that a TypeScript module cannot give a constant.
var unusable = strings.Fields(`arguments await break case catch class const continue debugger default delete do
	else enum eval export extends false finally for function if implements import in instanceof interface let new
	null package private protected public return schema static super switch this throw true try typeof undefined var
	void while with yield`)

// writeConstants declares the exported constants. The members of an enum that has been declared are there already.
func (w *tsWriter) writeConstants(src *source) {
	for _, name := range unusable {
		w.names[name] = true
	}
	var text strings.Builder
	for _, c := range exportedConstants(src) {
		if w.types.At(c.typ) == nil {
			text.WriteString(tsDoc("", c.doc) + "export const " + w.names.claim(camel(c.name)) + " = " + c.text(tsString) + ";\n")
		}
	}
	if text.Len() > 0 {
		w.WriteString("\n" + text.String())
	}
}
