package bundle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tickwire/tickwire/web"
)

// fullClient is the import that needs the game as WebAssembly.
const fullClient = "tickwire/full"

// replayClient is the import that plays replays. The full client includes it.
const replayClient = "tickwire/replay"

// modules gives the file of [web.Source] for each name that a page may import.
var modules = map[string]string{
	"tickwire":             "src/index.ts",
	fullClient:             "src/full/index.ts",
	peerClient:             "src/peer/index.ts",
	"tickwire/leaderboard": "src/leaderboard.ts",
	"tickwire/match":       "src/match.ts",
	"tickwire/notice":      "src/notice.ts",
	"tickwire/overlay":     "src/overlay.ts",
	"tickwire/react":       "src/react.ts",
	"tickwire/riders":      "src/riders.ts",
	replayClient:           "src/replay/index.ts",
}

// AssetExtensions are those of the files that a script may import for their URLs. Each becomes a file
// of its own with a hashed name, which is downloaded only if the page uses the URL.
var AssetExtensions = strings.Fields(`.avif .gif .jpeg .jpg .png .svg .webp .hdr .ktx2 .glb .gltf .obj .bin
	.flac .m4a .mp3 .ogg .opus .wav .mp4 .webm .otf .ttf .woff .woff2 .wasm`)

// script bundles the page's script, if it has one.
func script(ctx context.Context, dir string, o Options) (Built, error) {
	entry := findEntry(dir)
	if entry == "" {
		return Built{}, nil
	}
	engine := embedded{dir: dir, hashedWasm: o.hashedWasm}
	options := api.BuildOptions{
		AbsWorkingDir: dir,
		EntryPoints:   []string{entry},
		Outdir:        o.Out,
		Splitting:     true, // what import() names is downloaded on demand
		ChunkNames:    "[name]-[hash]",
		AssetNames:    "[dir]/[name]-[hash]", // in its own folder, a glTF model still finds its textures
		Loader:        map[string]api.Loader{},
		Bundle:        true,
		Write:         true,
		JSX:           api.JSXAutomatic,
		Format:        api.FormatESModule,
		Target:        api.ES2022, // the first with await at the top level
		Sourcemap:     api.SourceMapLinked,
		Plugins:       []api.Plugin{{Name: namespace, Setup: engine.setup}},
	}
	for _, extension := range AssetExtensions {
		options.Loader[extension] = api.LoaderFile
	}
	if o.Minify {
		options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = true, true, true
		options.Sourcemap = api.SourceMapNone
	}
	result := api.Build(options)
	if project := findProject(dir); project != "" && lacksPackage(result.Errors) {
		installed, err := install(ctx, project, o.report)
		if err != nil {
			return Built{}, err
		}
		options.NodePaths = []string{installed}
		result = api.Build(options)
	}
	built := Built{Full: engine.full.Load(), Viewer: engine.full.Load() || engine.replay.Load()}
	for _, file := range result.OutputFiles {
		if name, err := filepath.Rel(o.Out, file.Path); err == nil && !strings.HasPrefix(name, "main.") {
			built.Hashed = append(built.Hashed, filepath.ToSlash(name))
		}
	}
	return built, describe(dir, result.Errors)
}

func findEntry(dir string) string {
	for _, name := range []string{"main.ts", "main.tsx", "main.js", "main.jsx"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return "./" + name
		}
	}
	return ""
}

// lacksPackage reports whether an import of a package, and not of a file, has failed.
func lacksPackage(problems []api.Message) bool {
	for _, p := range problems {
		if name, ok := strings.CutPrefix(p.Text, `Could not resolve "`); ok && !strings.HasPrefix(name, ".") {
			return true
		}
	}
	return false
}

// describe gives each problem a line that starts with its place, as a compiler does.
func describe(dir string, problems []api.Message) error {
	var lines []error
	for _, p := range problems {
		if at := p.Location; at == nil {
			lines = append(lines, errors.New(p.Text))
		} else {
			file := at.File
			if !strings.HasPrefix(file, namespace+":") {
				file = filepath.Join(dir, file)
			}
			lines = append(lines, fmt.Errorf("%s:%d:%d: %s", file, at.Line, at.Column+1, p.Text))
		}
	}
	return errors.Join(lines...)
}

// namespace marks, for esbuild and in source maps, the files that come from [web.Source].
const namespace = "tickwire"

// wasmNameModule is the file of [web.Source] that tells the full client where the game is.
const wasmNameModule = "src/full/wasmfile.ts"

// embedded is the esbuild plugin that serves the clients from inside the tool. A page therefore always
// gets the client that matches the engine.
type embedded struct {
	dir        string // the page's, where a client's own imports are found, so that there is one copy of React
	hashedWasm string
	full       atomic.Bool // the page has imported the full client
	replay     atomic.Bool // and the replay viewer
}

func (e *embedded) setup(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: `^tickwire(/|$)`}, e.resolveModule)
	build.OnResolve(api.OnResolveOptions{Filter: `^\.`, Namespace: namespace}, resolveFile)
	build.OnLoad(api.OnLoadOptions{Filter: `.`, Namespace: namespace}, e.load)
}

func (e *embedded) resolveModule(args api.OnResolveArgs) (api.OnResolveResult, error) {
	file, ok := modules[args.Path]
	if !ok {
		err := fmt.Errorf("there is no module %q: import one of %s", args.Path, strings.Join(slices.Sorted(maps.Keys(modules)), ", "))
		return api.OnResolveResult{}, err
	}
	if args.Path == replayClient {
		e.replay.Store(true)
	}
	if args.Path == fullClient || args.Path == peerClient {
		e.full.Store(true)
	}
	return api.OnResolveResult{Path: file, Namespace: namespace}, nil
}

func resolveFile(args api.OnResolveArgs) (api.OnResolveResult, error) {
	file := path.Join(path.Dir(args.Importer), args.Path)
	return api.OnResolveResult{Path: file, Namespace: namespace}, nil
}

func (e *embedded) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	code, err := web.Source.ReadFile(args.Path)
	if args.Path == wasmNameModule && e.hashedWasm != "" {
		code = fmt.Appendf(nil, "export const wasmFile = %q, hashed = true;", e.hashedWasm)
	}
	return api.OnLoadResult{Contents: new(string(code)), Loader: api.LoaderTS, ResolveDir: e.dir}, err
}
