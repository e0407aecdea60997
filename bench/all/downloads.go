package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tickwire/tickwire/bench/internal/rig"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

const sizeColumn = "KB, gzipped"

func downloads(r *runner) ([]table, error) {
	root, err1 := rig.Path(r.ctx, ".")
	peers, err2 := rig.Peers(r.ctx, "swarm")
	version, err3 := r.version("swarm", "@colyseus/sdk")
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	var ms map[string]struct{ Play, Full float64 }
	if err := r.run(&ms, "start", "--runs", r.sized("5", "1")); err != nil {
		return nil, err
	}
	t := table{{"", sizeColumn, "In play after, ms"}}
	var errs []error
	add := func(label string, inPlay float64) func([]byte, error) {
		return func(file []byte, err error) {
			t.add(label, number(float64(gzipped(file))/1000, 1), number(inPlay, 0))
			errs = append(errs, err)
		}
	}
	add("Colyseus "+version+", client", ms["colyseus"].Play)(script(peers, "@colyseus/sdk"))
	add(ours+", thin client", ms["thin"].Play)(script(root, "./web/src/index.ts"))
	add(ours+", full client's script", ms["full"].Play)(script(root, "./web/src/full/index.ts"))
	add(ours+", swarm's WebAssembly", ms["full"].Full)(r.wasm(filepath.Join(root, "bench", "swarm")))
	arena, err := r.wasm(filepath.Join(root, "examples", "arena"))
	t.add(ours+", arena's WebAssembly", number(float64(gzipped(arena))/1000, 1), "")
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	return []table{t}, nil
}

// script returns all that a module exports, bundled and minified for a browser.
func script(dir, module string) ([]byte, error) {
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: dir, EntryPoints: []string{module}, Bundle: true, Platform: api.PlatformBrowser,
		Format: api.FormatESModule, Target: api.ES2022, MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	if len(result.Errors) > 0 {
		return nil, errors.New("bundling " + module + ": " + result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}

func (r *runner) wasm(game string) ([]byte, error) {
	if err := bundle.Wasm(r.ctx, bundle.Options{Dir: game, Out: r.dir}); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(r.dir, bundle.WasmFile))
}

func gzipped(file []byte) int {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid, and a buffer takes all
	_, _ = w.Write(file)
	_ = w.Close()
	return packed.Len()
}
