package bundle

import (
	"encoding/json"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An overlay shows the go command other files than those on disk. It has their content by path, and nil for one
// that is to seem absent.
type overlay map[string][]byte

var constraint = regexp.MustCompile(`(?m)^//go:build .*$`)

// asInBrowser makes the author's packages have the same files for a native target as they have for a browser. What
// a build constraint keeps out of a page is the server's, and may hold its secrets.
func (o overlay) asInBrowser(main *mainPackage, target Target) error {
	native := build.Default
	native.GOOS, native.GOARCH = target.OS, target.Arch
	for _, p := range main.imports {
		if !main.isLocal(p) {
			continue
		}
		for _, name := range slices.Concat(p.IgnoredGoFiles, p.IgnoredOtherFiles, p.CFiles) {
			o[filepath.Join(p.Dir, name)] = nil
		}
		for _, name := range p.GoFiles {
			if matches, err := native.MatchFile(p.Dir, name); err != nil {
				return err
			} else if !matches {
				if err := o.unconstrain(filepath.Join(p.Dir, name)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// unconstrain has a file be built for every target, whatever its name and its first lines say.
func (o overlay) unconstrain(path string) (err error) {
	code, ok := o[path]
	if !ok {
		if code, err = os.ReadFile(path); err != nil {
			return err
		}
	}
	o[path] = nil
	o[strings.TrimSuffix(path, ".go")+"_client.go"] = constraint.ReplaceAll(code, nil)
	return nil
}

// write stores the files in scratch, and returns the path to give the go command.
func (o overlay) write(scratch string) (string, error) {
	replace := map[string]string{}
	for path, code := range o {
		replace[path] = ""
		if code == nil {
			continue
		}
		replace[path] = filepath.Join(scratch, strconv.Itoa(len(replace))+"-"+filepath.Base(path))
		if err := os.WriteFile(replace[path], code, 0o644); err != nil {
			return "", err
		}
	}
	return saveOverlay(scratch, replace)
}

// saveOverlay writes the list of which file stands for which, and returns its path.
func saveOverlay(scratch string, replace map[string]string) (string, error) {
	list := filepath.Join(scratch, "overlay.json")
	text, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always marshal
	return list, os.WriteFile(list, text, 0o644)
}
