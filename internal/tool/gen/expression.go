package gen

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/fixed"
)

// maxShift is far past any number that a tag can use, and keeps a shift from taking all memory.
const maxShift = 256

// number returns the value of a constant expression. It is Go's, with two differences that suit a measure:
// a quotient is exact, so 1/16 is not zero; and a fixed.Num or fixed.Angle counts as its value, not as its bits.
func (t *tag) number(word, text string) (float64, bool) {
	text = strings.TrimSpace(text)
	var value constant.Value
	expr, err := parser.ParseExpr(text)
	if err != nil {
		err = notANumber(text)
	} else {
		value, err = t.evaluate(expr)
	}
	if err == nil {
		if n, _ := constant.Float64Val(value); value.Kind() != constant.Unknown && !math.IsInf(n, 0) {
			return n, true
		}
		err = notANumber(text)
	}
	t.errorf("in %s%s, %v", word, t.values[word], err)
	return 0, false
}

func notANumber(text string) error {
	return fmt.Errorf("%q is not a number; write a decimal, a fraction or an expression of constants", text)
}

func (t *tag) evaluate(expr ast.Expr) (constant.Value, error) {
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return t.evaluate(e.X)
	case *ast.BasicLit:
		if strings.Trim(e.Value, "0123456789") == "" {
			return constant.MakeFromLiteral(e.Value+".0", token.FLOAT, 0), nil // so that 010 is ten
		}
	case *ast.UnaryExpr:
		if e.Op == token.ADD || e.Op == token.SUB {
			x, err := t.evaluate(e.X)
			if err != nil {
				return nil, err
			}
			return constant.UnaryOp(e.Op, x, 0), nil
		}
	case *ast.BinaryExpr:
		x, errX := t.evaluate(e.X)
		y, errY := t.evaluate(e.Y)
		if err := cmp.Or(errX, errY); err != nil {
			return nil, err
		}
		return operate(e, x, y)
	case *ast.CallExpr:
		if op, ok := extremes[types.ExprString(e.Fun)]; ok && len(e.Args) > 0 {
			return t.extreme(op, e.Args)
		}
	}
	return t.operand(expr)
}

// extremes gives the comparison that each function's result wins.
var extremes = map[string]token.Token{"min": token.LSS, "max": token.GTR}

func (t *tag) extreme(op token.Token, args []ast.Expr) (best constant.Value, err error) {
	for _, arg := range args {
		x, err := t.evaluate(arg)
		if err != nil {
			return nil, err
		}
		if best == nil || constant.Compare(x, op, best) {
			best = x
		}
	}
	return best, nil
}

func operate(e *ast.BinaryExpr, x, y constant.Value) (constant.Value, error) {
	if (e.Op == token.QUO || e.Op == token.REM) && constant.Sign(y) == 0 {
		return nil, errors.New("it divides by zero; write a fraction such as 1/16")
	}
	switch e.Op {
	case token.ADD, token.SUB, token.MUL, token.QUO:
		return constant.BinaryOp(x, e.Op, y), nil
	case token.REM, token.AND, token.OR, token.XOR, token.AND_NOT, token.SHL, token.SHR:
	default:
		return nil, notANumber(types.ExprString(e))
	}
	x, y = constant.ToInt(x), constant.ToInt(y)
	if x.Kind() != constant.Int || y.Kind() != constant.Int {
		return nil, fmt.Errorf("%s takes whole numbers; round them, or use another operator", e.Op)
	}
	if e.Op != token.SHL && e.Op != token.SHR {
		return constant.BinaryOp(x, e.Op, y), nil
	}
	bits, exact := constant.Uint64Val(y)
	if !exact || bits > maxShift {
		return nil, fmt.Errorf("the shift is by %s; keep it from 0 to %d", y, maxShift)
	}
	return constant.Shift(x, e.Op, uint(bits)), nil
}

// operand has Go itself evaluate a literal, a name, a conversion or a len, as if beside the field.
func (t *tag) operand(expr ast.Expr) (constant.Value, error) {
	pkg, text := t.field.Pkg(), types.ExprString(expr)
	result, err := types.Eval(t.r.reporter.fset, pkg, t.field.Pos(), text)
	if err == nil && isNumeric(result.Value) {
		if base := t.r.basedOn(result.Type); base == "fixed.Num" || base == "fixed.Angle" {
			return constant.BinaryOp(result.Value, token.QUO, constant.MakeInt64(int64(fixed.One))), nil // both count in 2^-32
		}
		return constant.ToFloat(result.Value), nil
	}
	switch expr.(type) {
	case *ast.Ident:
		names := slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool {
			c, ok := pkg.Scope().Lookup(name).(*types.Const)
			return !ok || !isNumeric(c.Val())
		})
		return nil, fmt.Errorf("%s is not a numeric constant of this package; %s", text, suggest(text, names))
	case *ast.SelectorExpr:
		return nil, fmt.Errorf("%s is not a numeric constant of a package that this file imports; declare a constant for it", text)
	}
	return nil, notANumber(text)
}

func isNumeric(value constant.Value) bool {
	return value != nil && constant.ToFloat(value).Kind() == constant.Float
}
