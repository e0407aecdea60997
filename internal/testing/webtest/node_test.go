package webtest

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

// root is the repository's.
var root = filepath.Join("..", "..", "..")

// bundle returns a file of the web folder, with all that it imports, as one module.
func bundle(t *testing.T, file string, options api.BuildOptions) []byte {
	t.Helper()
	options.EntryPoints = []string{filepath.Join(root, "web", file)}
	options.Bundle, options.Format, options.Target = true, api.FormatESModule, api.ES2022
	result := api.Build(options)
	if len(result.Errors) > 0 {
		t.Fatal(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	return result.OutputFiles[0].Contents
}

// runNode runs the tests in a file of web/test, which can read the fixture as JSON.
func runNode(t *testing.T, file string, fixture any) {
	t.Helper()
	node, dir := suite.Program(t, "node"), t.TempDir()
	script := bundle(t, "test/"+file, api.BuildOptions{Platform: api.PlatformNode})
	check(t, os.WriteFile(filepath.Join(dir, "test.mjs"), script, 0o600))
	data, err := json.Marshal(fixture)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "fixture.json"), data, 0o600))

	const timeout = 3 * time.Minute
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	command := exec.CommandContext(ctx, node, "--experimental-websocket", "--test-reporter=spec", "test.mjs")
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil || !regexp.MustCompile(`pass [1-9]`).Match(output) {
		t.Fatalf("%s: %v\n%s", file, err, output)
	}
	t.Logf("%s", output)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestThinClientFitsItsBudget(t *testing.T) {
	t.Parallel()
	fits(t, "src/index.ts", 19_500)
}

// This is all of the engine that a predicting page needs for its first playable frame. The test of the handover
// shows that it needs no WebAssembly.
func TestFullClientsScriptFitsItsBudget(t *testing.T) {
	t.Parallel()
	fits(t, "src/full/index.ts", 40_000)
}

func fits(t *testing.T, file string, budget int) {
	t.Helper()
	minify := api.BuildOptions{MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true}
	script := bundle(t, file, minify)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := w.Write(script)
	check(t, err)
	check(t, w.Close())
	t.Logf("%d bytes minified, %d gzipped", len(script), zipped.Len())
	if zipped.Len() > budget {
		t.Errorf("%s is over its budget of %d bytes", file, budget)
	}
}

func TestAssumptionsAboutBrowsers(t *testing.T) {
	t.Parallel()
	runNode(t, "platform.test.ts", nil)
}
