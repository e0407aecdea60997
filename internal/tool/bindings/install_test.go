package bindings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type emptyLibrary struct{}

func (emptyLibrary) Install(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o666)
}

func TestUnityIsToldOnceWhatAPluginIsFor(t *testing.T) {
	client := Client{CSharp, t.TempDir()}
	meta := client.Library("darwin", "arm64") + ".meta"
	install := func() string {
		if err := client.Install(emptyLibrary{}, "darwin", "arm64"); err != nil {
			t.Fatal(err)
		}
		settings, err := os.ReadFile(meta)
		if err != nil {
			t.Fatal(err)
		}
		return string(settings)
	}
	settings := install()
	for _, want := range []string{"CPU: ARM64\n", "OS: OSX\n", "Standalone: OSXUniversal\n"} {
		if !strings.Contains(settings, want) {
			t.Errorf("the settings lack %q:\n%s", want, settings)
		}
	}
	if err := os.WriteFile(meta, []byte("the author's"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := install(); got != "the author's" {
		t.Errorf("the author's settings became:\n%s", got)
	}
}
