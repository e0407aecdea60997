package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path"

	"github.com/evanw/esbuild/pkg/api"
)

// html reports to the benchmark through a promise. Its script is the page's only file.
const html = `<!doctype html><link rel="icon" href="data:,">
<script>globalThis.figures = new Promise((resolve, reject) => { globalThis.report = resolve; onerror = reject })</script>
<script type="module" src="main.js"></script>`

// site serves a page with some files, gzipped, and passes every other request to a game's server.
func site(game string, files map[string][]byte) (http.Handler, error) {
	server, err := url.Parse(game)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	mux.Handle("/", proxy)
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, html) })
	for name, file := range files {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid, and a buffer takes all
		_, _ = w.Write(file)
		_ = w.Close()
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(packed.Bytes())
		})
	}
	return mux, nil
}

// script bundles and minifies one of the pages.
func script(options api.BuildOptions, page string) ([]byte, error) {
	options.EntryPoints, options.Bundle, options.Platform = []string{"./bench/start/pages/" + page}, true, api.PlatformBrowser
	options.Format, options.Target = api.FormatESModule, api.ES2022
	options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = true, true, true
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return nil, errors.New("bundling " + page + ": " + result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}
