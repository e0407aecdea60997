package bundle

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// viteReport is the file in which vite/plugin.ts says what a build holds, as a [Built].
const viteReport = ".tickwire.json"

// otherLocks are those of package managers other than npm, whose projects npm should not touch.
var otherLocks = map[string]string{"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}

var wasmImport = regexp.MustCompile(`\b(from|import)[\s(]*["'](` + fullClient + `|` + peerClient + `)["']`)

// UsesVite reports whether Vite bundles the game's page: its web folder has a config that imports the plugin.
func UsesVite(dir string) bool {
	return slices.ContainsFunc([]string{"ts", "mts", "js", "mjs"}, func(extension string) bool {
		config, _ := os.ReadFile(filepath.Join(dir, "web", "vite.config."+extension)) // most games have none
		return bytes.Contains(config, []byte(ClientsFolder+"/vite"))
	})
}

// UsesWasm reports whether a script in the game's web folder imports a client that needs [WasmFile]. It is for
// a page that is served without being bundled.
func UsesWasm(dir string) bool { return scriptsMatch(dir, wasmImport) }

// PrepareVite writes the clients and installs the packages that the page lacks. It returns the command that
// runs the page's own Vite, in the web folder.
func PrepareVite(ctx context.Context, o Options) (command []string, err error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, errors.New("the page is built with Vite, and node is not on PATH: install Node.js")
	}
	web := filepath.Join(o.Dir, "web")
	if err := errors.Join(CopyClients(o.Dir), installMissing(ctx, web, o.report)); err != nil {
		return nil, err
	}
	vite := findPackage(web, "vite")
	if vite == "" {
		return nil, fmt.Errorf("the page is built with Vite, which is not installed: run npm install --save-dev vite in %s", web)
	}
	return []string{node, filepath.Join(vite, "bin", "vite.js")}, nil
}

// installMissing runs npm install in the page's project, if it names a package that is not there.
func installMissing(ctx context.Context, web string, report func(string)) error {
	project := findProject(web)
	if project == "" {
		return nil
	}
	path := filepath.Join(project, manifestFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var manifest struct{ Dependencies, DevDependencies map[string]string }
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &manifest); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(manifest.Dependencies)), maps.Keys(manifest.DevDependencies))
	if !slices.ContainsFunc(names, func(name string) bool { return findPackage(project, name) == "" }) {
		return nil
	}
	for lock, manager := range otherLocks {
		if exists(filepath.Join(project, lock)) {
			return fmt.Errorf("the page's packages are not installed: run %s install in %s", manager, project)
		}
	}
	npm, err := findNPM(project)
	if err != nil {
		return err
	}
	report("Installing the page's npm packages")
	_, err = run(ctx, project, nil, npm, "install", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund")
	return err
}

// findPackage returns the folder in which Node finds a package from dir, or "".
func findPackage(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if folder := filepath.Join(dir, "node_modules", name); exists(filepath.Join(folder, manifestFile)) {
			return folder
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// buildWithVite is [Web] for a page that [UsesVite].
func buildWithVite(ctx context.Context, o Options) (built Built, err error) {
	vite, err := PrepareVite(ctx, o)
	if err != nil {
		return built, err
	}
	env := []string{"VITE_TICKWIRE_WASM=" + o.hashedWasm}
	args := append(vite[1:], "build", "--outDir", o.Out, "--emptyOutDir=false", "--logLevel", "warn")
	if _, err := run(ctx, filepath.Join(o.Dir, "web"), env, vite[0], args...); err != nil {
		return built, err
	}
	path := filepath.Join(o.Out, viteReport)
	text, err := os.ReadFile(path)
	if err != nil {
		return built, errors.New("the page's Vite config imports Tickwire's plugin, and does not use it: add tickwire() to its plugins")
	}
	return built, errors.Join(json.Unmarshal(text, &built), os.Remove(path))
}
