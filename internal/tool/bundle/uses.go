package bundle

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
)

// peerClient is the import that needs the code for peers in the game's WebAssembly too.
const peerClient = "tickwire/peer"

var peerImport = regexp.MustCompile(`\b(from|import)[\s(]*["']` + peerClient + `["']`)

// linkUse finds the method setLink, and link as the name of a property. A match that is something else
// costs only download.
var linkUse = regexp.MustCompile(`\bsetLink\b|[{,]\s*(//.*\s*)*["']?link["']?\s*[:,}]|\.link\s*=`)

// UsesPeers reports whether a script in the game's web folder imports the client for peers.
func UsesPeers(dir string) bool { return scriptsMatch(dir, peerImport) }

// usesLink reports whether a script in the game's web folder asks for a simulated link.
func usesLink(dir string) bool { return scriptsMatch(dir, linkUse) }

// scriptsMatch reads the source, so the answer is there before the page is bundled, and whichever tool bundles it.
func scriptsMatch(dir string, pattern *regexp.Regexp) (found bool) {
	files := os.DirFS(filepath.Join(dir, "web"))
	// What cannot be read is for the bundler to report.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		// A folder such as .tickwire holds the engine's own source.
		if err == nil && entry.IsDir() && name != "." && (entry.Name() == "node_modules" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if slices.Contains([]string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", ".svelte"}, path.Ext(name)) {
			code, _ := fs.ReadFile(files, name)
			found = found || pattern.Match(code)
		}
		return nil
	})
	return found
}

// entryPackage returns the engine's package that registers the game.
func entryPackage(dir string) string {
	if UsesPeers(dir) {
		return "app/browser/peer"
	}
	return "app/browser"
}
