package gen

import (
	"go/types"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/state/schema"
)

// The words that a net tag may hold. Those that take a value end in "=".
var (
	fieldWords = []string{
		"owner", "position", "teleport", "to", "about", "about=", "step=", "wire=", "range=", "velocity=",
		"within=", "max=", "each=", "private", "to=", "server", "snap", "smooth=", "bigint", "was=",
		"rank", "rank=", "listed",
		"rotation", "carrier", "grip",
	}
	tableWords = []string{"always", "private", "server", "saved", "priority=", "reach=", "predict=", "extrapolate", "smooth=", "was="}
	// predictModes is the values of predict=.
	predictModes = map[string]schema.Mode{"owned": schema.PredictOwned, "all": schema.PredictAll}
)

const (
	scratchTag, configTag, derivedTag = "-", "config", "derived" // each a whole tag, of one of the world's fields
	noneWord                          = "none"                   // a value of smooth=
)

// examples shows each word that takes a value in use.
var examples = map[string]string{
	"step=": "step=1/16", "wire=": "wire=1/4", "range=": "range=0..100", "velocity=": "velocity=Vel",
	"max=": "max=32", "each=": "each=32", "to=": "to=Team", "about=": "about=Ships", "smooth=": "smooth=100ms",
	"priority=": "priority=2", "reach=": "reach=64", "predict=": "predict=owned", "within=": "within=1/2", "was=": "was=OldName",
	"rank=": "rank=lowest",
}

// A tag is the net tag of one field. Its methods report what they cannot parse, and return zero.
type tag struct {
	r      *reader
	field  *types.Var
	values map[string]string // by word
	faulty bool              // a mistake was reported, so what seems missing may only be misspelt
}

// netTag returns the text of the net key in a struct tag.
func netTag(raw string) string { return strings.TrimSpace(reflect.StructTag(raw).Get("net")) }

// splitTag cuts a tag at its commas, apart from those within parentheses, as in max=min(A, B).
func splitTag(text string) (items []string) {
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth <= 0:
			items, start = append(items, text[start:i]), i+1
		}
	}
	return append(items, text[start:])
}

func (r *reader) parseTag(v *types.Var, raw string, words []string) *tag {
	t := &tag{r: r, field: v, values: map[string]string{}}
	if _, ok := reflect.StructTag(raw).Lookup("net"); !ok && strings.Contains(" "+raw, " net:") {
		t.errorf("the tag is malformed; write it as `net:\"word,word=value\"`, with no space after the colon")
	}
	for _, item := range splitTag(netTag(raw)) {
		name, value, hasValue := strings.Cut(item, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		word := name
		if hasValue {
			word += "="
		}
		switch {
		case word == "":
		case t.has(word):
			t.errorf("%s is given twice; keep one", word)
		case slices.Contains(words, word) && hasValue == (value != ""):
			t.values[word] = value
		case slices.Contains(words, name+"="):
			t.errorf("%s needs a value, as in %s", name, examples[name+"="])
		case slices.Contains(words, name):
			t.errorf("%s takes no value; write it alone, with a comma before the next word", name)
		case word == scratchTag || word == configTag || word == derivedTag:
			t.errorf("net:%q is only for a field of the world itself, and stands alone; move the field there", word)
		case slices.Contains(tableWords, word):
			t.errorf("%s is for tables; put it on the world's tickwire.Table field", word)
		case slices.Contains(fieldWords, word):
			t.errorf("%s is not for tables; put it on a field of the entity", word)
		default:
			t.errorf("unknown tag %q; %s", name, suggest(name, words))
		}
	}
	return t
}

func (t *tag) errorf(format string, args ...any) {
	t.faulty = true
	t.r.errorf(t.field.Pos(), "%s: "+format, append([]any{t.field.Name()}, args...)...)
}

func (t *tag) has(word string) bool {
	_, ok := t.values[word]
	return ok
}

// atMostOne reports a tag that has several of the words.
func (t *tag) atMostOne(words ...string) {
	given := slices.DeleteFunc(words, func(word string) bool { return !t.has(word) })
	if len(given) > 1 {
		t.errorf("%s exclude each other; keep one", strings.Join(given, " and "))
	}
}

// positive returns the value of a word as a number above zero.
func (t *tag) positive(word string) float64 {
	if !t.has(word) {
		return 0
	}
	n, ok := t.number(word, t.values[word])
	if ok && n <= 0 {
		t.errorf("%s%s must be above zero, as in %s", word, t.values[word], examples[word])
		return 0
	}
	return n
}

// count returns the value of a word as a whole number above zero.
func (t *tag) count(word string) int {
	n := t.positive(word)
	if n != math.Trunc(n) || n > maxItems {
		t.errorf("%s%s must be a whole number up to %d", word, t.values[word], maxItems)
		return 0
	}
	return int(n)
}

// bounds returns the value of range=, or nil.
func (t *tag) bounds() *bounds {
	const word = "range="
	if !t.has(word) {
		return nil
	}
	from, to, ok := strings.Cut(t.values[word], "..")
	if !ok || strings.HasPrefix(to, ".") {
		t.errorf("range=%s needs two ends with two dots between, as in %s", t.values[word], examples[word])
		return nil
	}
	lo, loOK := t.number(word, from)
	hi, hiOK := t.number(word, to)
	if !loOK || !hiOK {
		return nil
	}
	if lo >= hi {
		t.errorf("range=%s must run from a lower number to a higher one", t.values[word])
		return nil
	}
	return &bounds{lo, hi}
}

// noSmoothing stands for smooth=none. Any negative time would do.
const noSmoothing = -1

// smoothing returns the value of smooth=.
func (t *tag) smoothing() schema.Smoothing {
	text, ok := t.values["smooth="]
	if !ok {
		return schema.Smoothing{}
	}
	parse := func(part string) time.Duration {
		if part == noneWord {
			return noSmoothing
		}
		d, err := time.ParseDuration(part)
		if err != nil || d <= 0 {
			t.errorf("smooth=%s needs a time above zero or none, as in smooth=100ms or smooth=none/300ms", text)
		}
		return d
	}
	local, remote, both := strings.Cut(text, "/")
	if !both {
		remote = local
	}
	return schema.Smoothing{Local: parse(local), Remote: parse(remote)}
}
