package gen

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/tool/bindings"
)

func TestNamesBecomeSnakeCase(t *testing.T) {
	for name, want := range map[string]string{
		"Pos": "pos", "ID": "id", "IDs": "ids", "HPMax": "hp_max", "MaxHP": "max_hp", "TargetIDs": "target_ids",
		"AskURLTwice": "ask_url_twice", "I64": "i64", "Top3Score": "top3_score", "Old_Name": "old_name", "GroßeZahl": "große_zahl",
	} {
		if got := snake(name); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}

func TestADirectiveNamesClientsAsPeopleTypeThem(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	line := "//go:generate go tool tickwire gen --love=../love/ --godot \"../My Game\"\t--csharp " + elsewhere + "\r\n"
	if err := os.WriteFile(filepath.Join(dir, "game.go"), []byte(line), 0o666); err != nil {
		t.Fatal(err)
	}
	want := []bindings.Client{
		{Engine: bindings.Love, Dir: filepath.Join(dir, "../love")},
		{Engine: bindings.Godot, Dir: filepath.Join(dir, "../My Game")},
		{Engine: bindings.CSharp, Dir: elsewhere},
	}
	if got, err := Clients(dir); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}
