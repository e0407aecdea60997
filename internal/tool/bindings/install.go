package bindings

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Install gives a client the library for a system and processor, by Go's names.
func (c Client) Install(library interface{ Install(path string) error }, system, arch string) error {
	path := c.Library(system, arch)
	if err := library.Install(path); err != nil || c.Engine != CSharp {
		return err
	}
	return describeToUnity(path+".meta", system, arch) // not sooner: Unity deletes settings that have no plugin
}

// describeToUnity tells Unity which editor and player a plugin is for, as every target's has the same name. Settings
// that are there already are the author's.
func describeToUnity(path, system, arch string) error {
	desktop, ok := unityDesktops[system]
	cpu := map[string]string{"amd64": "x86_64", "arm64": "ARM64"}[arch]
	if _, err := os.Stat(path); !ok || cpu == "" || !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	guid := sha256.Sum256([]byte("tickwire " + system + "-" + arch))
	return os.WriteFile(path, fmt.Appendf(nil, unityPlugin, guid[:16], cpu, desktop.editor, desktop.player), 0o666)
}

var unityDesktops = map[string]struct{ editor, player string }{
	"linux": {"Linux", "Linux64"}, "windows": {"Windows", "Win64"}, "darwin": {"OSX", "OSXUniversal"},
}

const unityPlugin = `fileFormatVersion: 2
guid: %[1]x
PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: %[2]s
        DefaultValueInitialized: true
        OS: %[3]s
  - first:
      Standalone: %[4]s
    second:
      enabled: 1
      settings:
        CPU: %[2]s
`
