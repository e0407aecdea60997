package devserver

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/modfile"
)

// frameLines matches one call in a stack trace of Go's: its function and arguments, then its file and line.
var frameLines = regexp.MustCompile(`(?m)^(.+?)(?:\([^()\n]*\))?\n\t(.+:\d+).*\n?`)

// goroutineLine starts the calls of a trace.
var goroutineLine = regexp.MustCompile(`(?m)^goroutine \d+ .*:$`)

type frame struct{ function, place string }

// readable returns a report that ends in a stack trace with a line for each call. It keeps the calls from the
// panic to where the engine called the module in the folder root, with their files as seen from dir.
func readable(report, root, dir string) string {
	report = strings.Map(printable, report) // a panic may quote a player, and a page may send anything
	start := goroutineLine.FindStringIndex(report)
	if start == nil {
		return strings.TrimSpace(report)
	}
	var frames []frame
	for _, match := range frameLines.FindAllStringSubmatch(report[start[1]:], -1) {
		frames = append(frames, frame{match[1], match[2]})
		if match[1] == "panic" { // what lies above it is the engine catching it
			frames = nil
		}
	}
	inModule := func(f frame) bool { return strings.HasPrefix(f.place, filepath.ToSlash(root)+"/") }
	for i, f := range slices.Backward(frames) {
		if inModule(f) {
			frames = frames[:i+1]
			break
		}
	}
	var text strings.Builder
	text.WriteString(strings.TrimSpace(report[:start[0]]))
	for _, f := range frames {
		name, _, _ := strings.Cut(f.function, "[") // type arguments have slashes of their own
		folder, _ := path.Split(name)
		fmt.Fprintf(&text, "\n    at %s (%s)", f.function[len(folder):], strings.TrimPrefix(f.place, filepath.ToSlash(dir)+"/"))
	}
	return text.String()
}

// printable drops what a terminal would take for a command.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

// reportPanic shows a report with a stack trace in the terminal and on pages. Any goroutine may call it.
func (s *session) reportPanic(report string) {
	root := s.watcher.root
	// WebAssembly is built with -trimpath, which names a file by its module's path.
	if goMod, err := os.ReadFile(filepath.Join(root, "go.mod")); err == nil {
		report = strings.ReplaceAll(report, "\n\t"+modfile.ModulePath(goMod)+"/", "\n\t"+filepath.ToSlash(root)+"/")
	}
	text := readable(report, root, s.Dir)
	if s.front.showPanic(text) { // or else each page that predicts would repeat it
		fmt.Fprintln(s.Err, text)
	}
}
