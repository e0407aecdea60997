package bundle

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"
)

func buildWasm(t *testing.T, dir string) []byte {
	t.Helper()
	if testing.Short() {
		t.Skip("it compiles a game")
	}
	out := t.TempDir()
	if err := Wasm(t.Context(), Options{Dir: dir, Out: out}); err != nil {
		t.Fatal(err)
	}
	module, err := os.ReadFile(filepath.Join(out, WasmFile))
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func TestArenaFitsItsDownloadBudget(t *testing.T) {
	// The budget is 870 KB under gzip -9. Package gzip packs this file 1% less well.
	const budget = 870_000 * 101 / 100
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if _, err := w.Write(buildWasm(t, "../../../examples/arena")); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	t.Logf("%d bytes gzipped", packed.Len())
	if packed.Len() > budget {
		t.Errorf("that is over the budget of %d: go build -ldflags=-dumpdep shows what links what", budget)
	}
}

func TestServerCodeBesideTheRulesIsLeftOut(t *testing.T) {
	module := buildWasm(t, "testdata/together")
	for text, want := range map[string]bool{
		"kept by the rules": true, "kept by init": true, "http: Server closed": false, "log/slog": false,
		"no link simulator": true, "link profile": false, // it has no page that asks for one
	} {
		if bytes.Contains(module, []byte(text)) != want {
			t.Errorf("whether the module has %q is %v", text, !want)
		}
	}
}

func TestAProgramWithNoGameInReachSaysSo(t *testing.T) {
	for code, want := range map[string]string{
		"func main() {}": "calls neither app.Main nor server.New",
		"func main() { game := 1; start.Main(game) }": "game is a local variable",
	} {
		dir := writeFiles(t, map[string]string{"main.go": `package main; import start "` + enginePath + `/app"; ` + code})
		_, err := clientVersion(&mainPackage{listing: listing{Dir: dir, GoFiles: []string{"main.go"}}}, "app/browser")
		expectError(t, err, want)
	}
}

func TestOnlyTheAuthorsFunctionsKeepTheirLines(t *testing.T) {
	main := mainPackage{listing: listing{ImportPath: enginePath + "/examples/arena"}, imports: map[string]listing{"math/bits": {Standard: true}}}
	for function, want := range map[string]bool{
		"main.step":                                           true,
		"example.com/rules.(*Board).Move":                     true,
		enginePath + "/examples/arena/game.step":              true,
		enginePath + "/internal/transport/link.(*Conn).Flush": false,
		enginePath + ".Emit[go.shape.struct { a/b.Thing }]":   false,
		"math/bits.Div64":                                     false,
		"type:.eq.example.com/rules.Board":                    false,
	} {
		if main.owns(function) != want {
			t.Errorf("owns(%q) is %v", function, !want)
		}
	}
}
