package bundle

import (
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickwire/tickwire/web"
)

// ClientsFolder is where in a game's web folder the clients are copied to, for an editor and for Vite.
const ClientsFolder = ".tickwire"

//go:embed vite/plugin.ts
var vitePlugin []byte

// CopyClients brings [ClientsFolder] up to date, if the game in dir asks for one: its tsconfig.json
// names it, or it uses Vite. Files that are right are left alone, so that nothing reloads.
func CopyClients(dir string) error {
	config, _ := os.ReadFile(filepath.Join(dir, "web", "tsconfig.json")) // a game need not have one
	vite := UsesVite(dir)
	if !vite && !bytes.Contains(config, []byte(ClientsFolder+"/")) {
		return nil
	}
	files := map[string][]byte{"assets.d.ts": assetTypes()}
	if vite {
		files = map[string][]byte{"assets.d.ts": []byte("/// <reference types=\"vite/client\" />\n"), "vite.ts": vitePlugin}
	}
	err := fs.WalkDir(web.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = web.Source.ReadFile(name)
		}
		return err
	})
	if err != nil {
		return err
	}
	for name, code := range files {
		path := filepath.Join(dir, "web", ClientsFolder, name)
		if old, _ := os.ReadFile(path); bytes.Equal(old, code) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, code, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// assetTypes declares what a script gets by importing a file that is not code.
func assetTypes() (text []byte) {
	for _, extension := range AssetExtensions {
		text = fmt.Appendf(text, "declare module \"*%s\" { const url: string; export default url; }\n", extension)
	}
	return append(text, "declare module \"*.css\";\n"...)
}
