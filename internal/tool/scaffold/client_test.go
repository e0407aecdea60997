package scaffold

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/tool/bindings"
)

func TestEachClientStaysSmall(t *testing.T) {
	for _, engine := range bindings.All {
		var lines int
		names, _ := fs.Glob(templates, "clients/"+engine.Name+"/*")
		for _, name := range names {
			if text, _ := templates.ReadFile(name); slices.Contains([]string{".lua", ".gd", ".cs"}, path.Ext(name)) {
				lines += bytes.Count(text, []byte("\n"))
			}
		}
		if lines == 0 || lines > 60 {
			t.Errorf("the client for %s has %d lines, and may have 60", engine.Name, lines)
		}
	}
}

func TestAClientThatCannotBeAddedLeavesTheGameAsItWas(t *testing.T) {
	dir := t.TempDir()
	const rules = "package game\r\n\r\n//go:generate go tool tickwire gen\r\n" // in no module
	if err := write(filepath.Join(dir, rulesFile), []byte(rules)); err != nil || !Exists(dir) {
		t.Fatalf("the game is not found: %v", err)
	}
	if err := AddClients(dir, bindings.All); err == nil {
		t.Fatal("generating did not fail")
	}
	left, _ := os.ReadDir(dir)
	if after, _ := os.ReadFile(filepath.Join(dir, rulesFile)); len(left) != 1 || string(after) != rules {
		t.Errorf("the folder holds %v, and the rules are %q", left, after)
	}
}
