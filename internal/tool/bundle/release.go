package bundle

import (
	"bytes"
	"context"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/tickwire/tickwire/internal/tool/assets/pack"
)

// Release builds the page for players, and returns the files whose names hold a hash of their content.
// Those are all that its HTML and its script refer to. Files keep their plain names too, for code that
// makes up a URL as it runs.
func Release(ctx context.Context, o Options) (hashed []string, err error) {
	o.Minify = true
	built, err := Web(ctx, o)
	if err == nil && built.Full {
		built, err = addWasm(ctx, o)
	}
	if err == nil && built.Viewer {
		o.report("Compiling the replay viewer")
		err = Viewer(ctx, o)
	}
	if err != nil {
		return nil, err
	}
	hashed = built.Hashed
	err = fs.WalkDir(os.DirFS(o.Out), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !isHTML(name) {
			return err
		}
		linked, err := hashLinks(o.Out, name, built.Hashed)
		hashed = append(hashed, linked...)
		return err
	})
	return hashed, err
}

// addWasm builds the WebAssembly, and then the page afresh, as its script must hold the hashed name.
func addWasm(ctx context.Context, o Options) (built Built, err error) {
	if err := os.RemoveAll(o.Out); err != nil {
		return built, err
	}
	if err := os.MkdirAll(o.Out, 0o755); err != nil {
		return built, err
	}
	o.report(compilingWasm)
	if err := Wasm(ctx, o); err != nil {
		return built, err
	}
	if o.hashedWasm, err = hashedCopy(o.Out, WasmFile); err != nil {
		return built, err
	}
	built, err = Web(ctx, o)
	built.Hashed = append(built.Hashed, o.hashedWasm)
	return built, err
}

func isHTML(name string) bool { return path.Ext(name) == ".html" }

// hashedCopy copies a file of the page to a name with its hash, beside it, and returns that name.
func hashedCopy(page, name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(page, name))
	if err != nil {
		return "", err
	}
	extension := path.Ext(name)
	name = strings.TrimSuffix(name, extension) + "-" + pack.Hash(content) + extension
	return name, os.WriteFile(filepath.Join(page, name), content, 0o644)
}

// loadedBy gives, for each element that loads a file, the attributes that name it.
var loadedBy = map[string][]string{
	"script": {"src"}, "link": {"href"}, "img": {"src"},
	"audio": {"src"}, "video": {"src", "poster"}, "source": {"src"},
}

// hashLinks makes an HTML file load hashed copies of the page's files, and returns their names. Any
// other markup stays as it was written, as do links to the files in done, which have their hashes.
func hashLinks(page, name string, done []string) (hashed []string, err error) {
	text, err := os.ReadFile(filepath.Join(page, name))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	for tokens := html.NewTokenizer(bytes.NewReader(text)); tokens.Next() != html.ErrorToken; {
		written := string(tokens.Raw())
		token := tokens.Token()
		for i, attribute := range token.Attr {
			link, file := localFile(page, name, attribute.Val)
			if file == "" || slices.Contains(done, file) || !slices.Contains(loadedBy[token.Data], attribute.Key) {
				continue
			}
			if file, err = hashedCopy(page, file); err != nil {
				return nil, err
			}
			folder, _ := path.Split(link.Path)
			link.Path, hashed = folder+path.Base(file), append(hashed, file)
			token.Attr[i].Val = link.String()
			written = token.String()
		}
		out.WriteString(written)
	}
	return hashed, os.WriteFile(filepath.Join(page, name), out.Bytes(), 0o644)
}

// localFile returns the file of the page that a link in the file from leads to, or "". HTML does not
// count: its address is one that people see.
func localFile(page, from, address string) (link *url.URL, file string) {
	link, err := url.Parse(address)
	if err != nil || link.Scheme != "" || link.Host != "" {
		return nil, ""
	}
	file = strings.TrimPrefix((&url.URL{Path: "/" + from}).ResolveReference(link).Path, "/")
	if info, err := fs.Stat(os.DirFS(page), file); err != nil || info.IsDir() || isHTML(file) {
		return nil, ""
	}
	return link, file
}
