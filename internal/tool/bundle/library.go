package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Native is this machine.
var Native = Target{OS: runtime.GOOS, Arch: runtime.GOARCH}

// libraryPackage is the engine's package that has the C library's calls, and its header.
const libraryPackage = "app/library"

// A Library is a game's client as a C library.
type Library struct{ Code, Header []byte }

// BuildLibrary builds the C library of the game in a folder. The C compiler is a command such as "zig cc -target
// aarch64-linux-gnu". If it is empty, it is $CC, or for this machine the one that Go would use.
func BuildLibrary(ctx context.Context, dir string, target Target, compiler string) (*Library, error) {
	compiler, err := findCompiler(ctx, dir, target, compiler)
	if err != nil {
		return nil, err
	}
	env := []string{"GOOS=" + target.OS, "GOARCH=" + target.Arch, "CGO_ENABLED=1", "CC=" + compiler}
	main, err := list(ctx, dir)
	if err != nil {
		return nil, err
	}
	files, err := clientVersion(main, libraryPackage)
	if err != nil {
		return nil, err
	}
	if err := files.asInBrowser(main, target); err != nil {
		return nil, err
	}
	code, err := compile(ctx, main, files, env)
	if err != nil {
		return nil, err
	}
	// The header is that of the game's engine, which need not be this tool's.
	source, err := Go(ctx, dir, nil, "list", "-find", "-f", "{{.Dir}}", enginePath+"/"+libraryPackage)
	if err != nil {
		return nil, err
	}
	header, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(source)), HeaderFile))
	return &Library{code, header}, err
}

// HeaderFile is the name of the library's header.
const HeaderFile = "tickwire.h"

func findCompiler(ctx context.Context, dir string, target Target, given string) (string, error) {
	compiler := cmp.Or(strings.TrimSpace(given), os.Getenv("CC"))
	if compiler == "" && target != Native {
		return "", fmt.Errorf("a library for %s/%s needs a C compiler for it: %s", target.OS, target.Arch, crossAdvice(target))
	}
	if compiler == "" {
		usual, err := Go(ctx, dir, nil, "env", "CC")
		if err != nil {
			return "", err
		}
		compiler = strings.TrimSpace(string(usual))
	}
	if _, err := exec.LookPath(compiler); err == nil && strings.Contains(compiler, " ") { // a path, as under Program Files
		return `"` + compiler + `"`, nil
	}
	program, _, _ := strings.Cut(compiler, " ")
	if quote := compiler[:1]; quote == `"` || quote == "'" {
		program, _, _ = strings.Cut(compiler[1:], quote)
	}
	if _, err := exec.LookPath(program); err != nil {
		advice := crossAdvice(target)
		if target == Native {
			advice = cmp.Or(installAdvice[target.OS], "install gcc, as with apt install gcc") + ", or name another with --cc"
		}
		return "", fmt.Errorf("the library needs a C compiler, and %s is not installed: %s", program, advice)
	}
	return compiler, nil
}

var installAdvice = map[string]string{"darwin": "run xcode-select --install", "windows": "install gcc from MinGW-w64"}

func crossAdvice(target Target) string {
	processor := cmp.Or(map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[target.Arch], target.Arch)
	switch {
	case target == Target{"windows", "amd64"}:
		return "install MinGW-w64, and give --cc x86_64-w64-mingw32-gcc"
	case target.OS == "darwin":
		return `build on a Mac, with --cc "clang -arch ` + strings.Replace(processor, "aarch", "arm", 1) + `"`
	}
	return `install Zig, and give --cc "zig cc -target ` + processor + "-" + target.OS + `-gnu"`
}

// Install puts the library at a path. It replaces the file and does not write into it, as a client that is running
// has the old one mapped.
func (l *Library) Install(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	hidden := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)) // which editors do not import
	if err := os.WriteFile(hidden+".new", l.Code, 0o777); err != nil {
		return err
	}
	if runtime.GOOS == "windows" { // which can move a loaded library, but neither replace nor delete one
		old, _ := filepath.Glob(hidden + ".old*")
		for _, name := range old {
			_ = os.Remove(name) // it stays while it is loaded
		}
		if err := os.Rename(path, fmt.Sprintf("%s.old%d", hidden, time.Now().UnixNano())); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return os.Rename(hidden+".new", path)
}
