package scaffold

import (
	"bytes"
	"os"
	"path/filepath"
)

// viteFiles gives the template of each file that Vite adds to a new game.
var viteFiles = map[string]string{
	"web/package.json":   "vite/manifest.json",
	"web/vite.config.ts": "vite/config.ts.txt",
	"web/.npmrc":         "vite/npmrc",
}

// addVite makes Vite the bundler of a new game's page. Its packages are installed when it is first built.
func addVite(dir string) error {
	for file, template := range viteFiles {
		text, err := templates.ReadFile(template)
		if err != nil {
			return err
		}
		if err := write(filepath.Join(dir, file), text); err != nil {
			return err
		}
	}
	note, err := templates.ReadFile("vite/README.md")
	if err != nil {
		return err
	}
	if err := rewrite(filepath.Join(dir, "README.md"), func(text []byte) []byte { return append(text, note...) }); err != nil {
		return err
	}
	return rewrite(filepath.Join(dir, "web", "index.html"), func(text []byte) []byte {
		return bytes.Replace(text, []byte("./main.js"), []byte("./main.ts"), 1) // Vite starts from the source
	})
}

func rewrite(path string, edit func([]byte) []byte) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return write(path, edit(text))
}
