// Package suite decides how much of the test suite runs.
//
// There are three sizes. With -short, tests that start other programs or are long are left out. By default
// every check runs, and soaks are cut down so that the whole takes minutes. With CI=true soaks run in full,
// and a test that lacks a program fails where it would have skipped.
package suite

import (
	"os"
	"os/exec"
	"testing"
)

func inCI() bool { return os.Getenv("CI") == "true" }

// Full reports whether soaks run at their full length.
func Full() bool { return inCI() && !testing.Short() }

// Size returns how many seeds, ticks or seconds a soak takes: full in the full suite, and otherwise quick.
func Size[T any](quick, full T) T {
	if Full() {
		return full
	}
	return quick
}

// Soak skips a test, except in the full suite. Prefer [Size] if a shorter run checks anything.
func Soak(t testing.TB) {
	t.Helper()
	if !Full() {
		t.Skip("a soak, which runs with CI=true")
	}
}

// Long skips a test with -short, which is how the race detector runs. It is for one that keeps a single goroutine
// busy for seconds, where the detector would take minutes and could find nothing.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is long")
	}
}

// Lack skips a test because the machine lacks something, or fails it with CI=true.
func Lack(t testing.TB, what ...any) {
	t.Helper()
	if inCI() {
		t.Fatal(what...)
	}
	t.Skip(what...)
}

// Program returns the path of the first of some programs that is installed, and calls [Lack] if none is.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Lack(t, names[0]+" is not installed")
	return ""
}
