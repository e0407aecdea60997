package bundle

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMissingCompilerGetsOneLineWithTheFix(t *testing.T) {
	t.Setenv("CC", "")
	other := Target{OS: "linux", Arch: "riscv64"}
	for _, c := range []struct {
		target         Target
		compiler, want string
	}{
		{Native, "no-such-cc -O2", "no-such-cc is not installed: "},
		{Native, `"/no such/cc" -O2`, "/no such/cc is not installed: "},
		{other, "", `give --cc "zig cc -target riscv64-linux-gnu"`},
		{other, "no-such-cc", "install Zig"},
	} {
		_, err := BuildLibrary(t.Context(), ".", c.target, c.compiler)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q for %v gives %v, want one line with %q", c.compiler, c.target, err, c.want)
		}
	}
}

func TestInstallingLeavesALoadedLibraryAsItWas(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bin", "libtickwire.so")
	loaded := filepath.Join(t.TempDir(), "loaded")
	if err := (&Library{Code: []byte("old")}).Install(path); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(path, loaded); err != nil {
		t.Fatal(err)
	}
	if err := (&Library{Code: []byte("new")}).Install(path); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{loaded: "old", path: "new"} {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
}
