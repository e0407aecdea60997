package bundle

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// starters are the functions, by package, that take a program's game as their first argument.
var starters = map[string]string{enginePath + "/app": "Main", enginePath + "/server": "New"}

// In a library build main never runs, so an init function registers the game. Files are initialised
// in the order of their names, and this one must follow the author's.
const (
	entryFile = "zz_tickwire.go"
	entryCode = "package main\n\nfunc init() { tickwireEntry() }\n\nfunc main() {}\n"

	// These go in the file that names the game, where its imports are in scope.
	entryImport = `; import tickwireClient "` + enginePath + `/%s"`
	entryFunc   = "\nfunc tickwireEntry() { tickwireClient.Register(%s) }\n"
)

// A sourceFile is one file of the main package.
type sourceFile struct {
	*ast.File
	name    string
	code    []byte
	lines   *token.File
	imports map[string]string // paths, by the name that this file knows them by
}

// clientVersion returns the files of a main package as a client needs them: with an entry that
// registers the game, and without anything that the game does not refer to.
//
// The linker would drop unused functions by itself, but not the packages that they import, which it
// has to initialise. One import of net/http would make the download four times the size. Cutting the
// source lets rules, hooks and main share a package, or a file, with no build tags.
func clientVersion(main *mainPackage, exports string) (overlay, error) {
	files, err := parse(main)
	if err != nil {
		return nil, err
	}
	home, game, err := findGame(files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", main.Dir, err)
	}
	entry := fmt.Sprintf(entryFunc, home.code[home.lines.Offset(game.Pos()):home.lines.Offset(game.End())])
	prune(files, home, game)
	home.code = slices.Insert(home.code, home.lines.Offset(home.Name.End()), fmt.Appendf(nil, entryImport, exports)...)
	home.code = append(home.code, entry...)

	version := overlay{filepath.Join(main.Dir, entryFile): []byte(entryCode)}
	for _, f := range files {
		version[filepath.Join(main.Dir, f.name)] = f.code
	}
	return version, nil
}

func parse(main *mainPackage) ([]*sourceFile, error) {
	var files []*sourceFile
	positions := token.NewFileSet()
	for _, name := range main.GoFiles {
		path := filepath.Join(main.Dir, name)
		code, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		tree, err := parser.ParseFile(positions, path, code, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		f := &sourceFile{tree, name, code, positions.File(tree.Pos()), map[string]string{}}
		for _, spec := range tree.Imports {
			if path := importPath(spec); spec.Name != nil {
				f.imports[spec.Name.Name] = path
			} else {
				f.imports[main.imports[path].Name] = path
			}
		}
		files = append(files, f)
	}
	return files, nil
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// findGame returns the expression that the program passes as its game, and the file that it is in.
func findGame(files []*sourceFile) (*sourceFile, ast.Expr, error) {
	for _, f := range files {
		for _, decl := range f.Decls {
			for node := range ast.Preorder(decl) {
				call, ok := node.(*ast.CallExpr)
				if !ok || len(call.Args) == 0 || !f.isStarter(call.Fun) {
					continue
				}
				if name, ok := call.Args[0].(*ast.Ident); ok && declarations(files)[name.Name] == nil {
					return nil, nil, fmt.Errorf("the game %s is a local variable, which a client's build cannot "+
						"reach: declare it outside any function", name)
				}
				return f, call.Args[0], nil
			}
		}
	}
	return nil, nil, errNoGame
}

var errNoGame = errors.New("the main package calls neither app.Main nor server.New, so its game is not known")

func (f *sourceFile) isStarter(fun ast.Expr) bool {
	selector, ok := withoutTypeArguments(fun).(*ast.SelectorExpr)
	if !ok {
		return false
	}
	pkg, ok := selector.X.(*ast.Ident)
	return ok && starters[f.imports[pkg.Name]] == selector.Sel.Name
}

func withoutTypeArguments(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return e.X
	case *ast.IndexListExpr:
		return e.X
	}
	return e
}
