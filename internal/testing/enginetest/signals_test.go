package enginetest

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/suite"
)

// A real collector meets a thread's first call too seldom to show a fault there, so this one is a C program.
func TestACollectorsSignalsAreHandledOnTheThreadsOwnStack(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it uses Linux's timers")
	}
	need(t)
	library, err := parade.library()
	check(t, err)
	host, loaded := filepath.Join(t.TempDir(), "host"), filepath.Join(t.TempDir(), "libtickwire.so")
	check(t, library.Install(loaded))
	compile := exec.Command(suite.Program(t, "gcc", "clang"), "-Wall", "-Werror", "-o", host, "testdata/signals/main.c", "-ldl", "-lpthread")
	if out, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if got := (program{args: []string{host, loaded}}).run(t, "", ""); !slices.Equal(got, []string{"handled"}) {
		t.Errorf("the program reported %q", got)
	}
}
