package bundle

import (
	"go/ast"
	"go/token"
)

// A declaration is a piece of a file that is kept or pruned as a whole.
type declaration struct {
	file *sourceFile
	node ast.Node
	doc  *ast.CommentGroup // which may hold directives
}

// declarations lists what each top-level name brings with it. A type brings its methods.
func declarations(files []*sourceFile) map[string][]declaration {
	byName := map[string][]declaration{}
	for _, f := range files {
		add := func(name *ast.Ident, node ast.Node, doc *ast.CommentGroup) {
			byName[name.Name] = append(byName[name.Name], declaration{f, node, doc})
		}
		for _, decl := range f.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				add(owner(decl), decl, decl.Doc)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					names, doc := declared(spec)
					for _, name := range names {
						// Constants depend on their place in a group. Others in a group stand alone.
						if decl.Lparen.IsValid() && decl.Tok != token.CONST {
							add(name, spec, doc)
						} else {
							add(name, decl, decl.Doc)
						}
					}
				}
			}
		}
	}
	return byName
}

// owner returns the name of a function, or of a method's type.
func owner(fn *ast.FuncDecl) *ast.Ident {
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		for node := range ast.Preorder(fn.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name
			}
		}
	}
	return fn.Name
}

func declared(spec ast.Spec) ([]*ast.Ident, *ast.CommentGroup) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		return spec.Names, spec.Doc
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}, spec.Doc
	}
	return nil, nil
}

// A reach is all that some code refers to. It goes by names alone, with no type checking, which is
// quick and can only keep too much.
type reach struct {
	declarations map[string][]declaration
	kept         map[ast.Node]bool
	qualifiers   map[*sourceFile]map[string]bool // the names before a dot, of which some are imports
}

func (r *reach) keep(name string) {
	if name == "main" || name == "_" {
		return
	}
	for _, d := range r.declarations[name] {
		if !r.kept[d.node] {
			r.kept[d.node] = true
			r.follow(d.file, d.node)
		}
	}
}

func (r *reach) follow(f *sourceFile, code ast.Node) {
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			r.keep(node.Name)
		case *ast.SelectorExpr:
			// The parser's Obj is too rough for most uses, but does tell a local variable from an import.
			if name, ok := node.X.(*ast.Ident); ok && name.Obj == nil {
				r.qualifiers[f][name.Name] = true
			}
			r.follow(f, node.X)
			return false
		}
		return true
	})
}

// prune blanks out all that neither the game nor an init function refers to.
func prune(files []*sourceFile, home *sourceFile, game ast.Expr) {
	r := reach{declarations(files), map[ast.Node]bool{}, map[*sourceFile]map[string]bool{}}
	for _, f := range files {
		r.qualifiers[f] = map[string]bool{}
	}
	r.follow(home, game)
	r.keep("init")
	for _, named := range r.declarations {
		for _, d := range named {
			if r.kept[d.node] {
				continue
			}
			d.file.blank(d.node)
			if d.doc != nil {
				d.file.blank(d.doc)
			}
		}
	}
	for _, f := range files {
		f.pruneImports(r.qualifiers[f])
	}
}

func (f *sourceFile) pruneImports(qualifiers map[string]bool) {
	needed := map[string]bool{}
	for name, path := range f.imports {
		needed[path] = needed[path] || qualifiers[name]
	}
	for _, decl := range f.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.IMPORT {
			continue
		}
		for _, spec := range group.Specs {
			spec := spec.(*ast.ImportSpec)
			// Of imports with no qualifier to look for, keep those that compiling may depend on.
			unqualified := spec.Name != nil && (spec.Name.Name == "." || spec.Name.Name == "_" && importPath(spec) == "embed")
			switch {
			case unqualified || needed[importPath(spec)]:
			case group.Lparen.IsValid():
				f.blank(spec)
			default:
				f.blank(group)
			}
		}
	}
}

// blank overwrites code with spaces. The rest keeps its line numbers, for errors and stack traces.
func (f *sourceFile) blank(node ast.Node) {
	for i := f.lines.Offset(node.Pos()); i < f.lines.Offset(node.End()); i++ {
		if f.code[i] != '\n' {
			f.code[i] = ' '
		}
	}
}
