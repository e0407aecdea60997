package e2e

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

// snapshot copies the working tree into a shell's folder, and returns a version for it. The same
// files get the same version, so the second installation finds its packages in the build cache.
func (s shell) snapshot() (version string) {
	sum := sha256.New()
	must(s, fs.WalkDir(os.DirFS(checkout), ".", func(name string, entry fs.DirEntry, err error) error {
		skip := slices.Contains([]string{".git", "node_modules", "dist", "bin"}, entry.Name())
		if err == nil && skip && entry.IsDir() {
			return fs.SkipDir
		} else if err != nil || skip || !entry.Type().IsRegular() {
			return err
		}
		text := shell{TB: s.TB, dir: checkout}.read(name)
		fmt.Fprintf(sum, "%s %d\n%s", name, len(text), text)
		s.write(name, text)
		return nil
	}))
	return fmt.Sprintf("v0.0.1-test.x%x", sum.Sum(nil)[:6])
}

func fileURL(path string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/") }

// offline returns a shell that takes modules from a proxy's folder, and then from the module cache.
//
// It installs into the real module cache, because the build cache knows a package by its folder: in
// another, every dependency would be compiled again. What that adds is removed when the test ends.
func offline(t *testing.T, proxy string) shell {
	// Installing reads the go.mod of every module in the graph, which building these tests did not fetch.
	shell{TB: t, dir: checkout}.run("go", "mod", "graph")
	s := shell{TB: t, dir: t.TempDir()}
	cache := s.run("go", "env", "GOMODCACHE")
	bin := t.TempDir()
	s.tool = filepath.Join(bin, "tickwire")
	return s.with("GOPROXY="+fileURL(proxy)+","+fileURL(filepath.Join(cache, "cache", "download")),
		"GOSUMDB=off", "GOBIN="+bin, "GIT_ALLOW_PROTOCOL=file")
}

func (s shell) install(version string) {
	cache := s.run("go", "env", "GOMODCACHE")
	forget := func() {
		downloads := filepath.Join(cache, "cache", "download", enginePath, "@v")
		added, _ := filepath.Glob(filepath.Join(downloads, version+".*"))
		for _, path := range append(added, filepath.Join(downloads, "list"), filepath.Join(cache, enginePath+"@"+version)) {
			_ = filepath.WalkDir(path, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o755) })
			must(s, os.RemoveAll(path))
		}
	}
	forget() // or what an interrupted run left would stand in for the download
	s.Cleanup(forget)
	s.run("go", "install", "-ldflags=-w", enginePath+"/cmd/tickwire@"+version)
}

// The two installations share a place in the module cache, so they are not parallel.
func TestInstalledFromAModuleProxy(t *testing.T) {
	tree, proxy := shell{TB: t, dir: t.TempDir()}, shell{TB: t, dir: t.TempDir()}
	version := tree.snapshot()
	var archive bytes.Buffer
	must(t, zip.CreateFromDir(&archive, module.Version{Path: enginePath, Version: version}, tree.dir))
	versions := proxy.in(enginePath + "/@v")
	versions.write("list", version+"\n")
	versions.write(version+".info", `{"Version": "`+version+`"}`)
	versions.write(version+".mod", tree.read("go.mod"))
	versions.write(version+".zip", archive.String())

	s := offline(t, proxy.dir)
	s.install(version)
	firstTenMinutes(t, s, s.newGameOf(version))
	t.Run("OtherEngines", func(t *testing.T) { withOtherEngines(t, s) })

	// The tool copies the engine out of the module cache, to build an example in it.
	if cache, err := os.UserCacheDir(); err == nil {
		t.Cleanup(func() { must(t, os.RemoveAll(filepath.Join(cache, "tickwire", "engine-"+version))) })
	}
	demo := s.serve(s.tool, "demo", "shoal", "--addr", "127.0.0.1:0", "--bots", "0")
	at := "/"
	for _, link := range []string{"/source/examples/shoal.html", "/source/examples/shoal/game/world.go.html"} {
		if _, body := get(t, demo.url+at); !strings.Contains(body, `href="`+link+`"`) {
			t.Fatalf("%s does not link to %s", at, link)
		}
		at = link
	}
	if _, body := get(t, demo.url+at); !strings.Contains(body, "type World struct") {
		t.Errorf("%s shows:\n%s", at, body)
	}
}

func TestInstalledFromGit(t *testing.T) {
	suite.Program(t, "git")
	repo, home := shell{TB: t, dir: t.TempDir()}, shell{TB: t, dir: t.TempDir()}
	version := repo.snapshot()
	home.write("gitconfig", fmt.Sprintf("[url %q]\ninsteadOf = https://%s\n[user]\nname = test\nemail = test@example.com\n",
		fileURL(repo.dir), enginePath))
	config := []string{"GIT_CONFIG_GLOBAL=" + filepath.Join(home.dir, "gitconfig"), "GIT_CONFIG_NOSYSTEM=1"}
	for _, args := range []string{"init -q", "add -A", "commit -qm engine", "tag " + version} {
		repo.with(config...).run("git", strings.Fields(args)...)
	}

	s := offline(t, t.TempDir()).with(config...)
	// The go command keeps a clone for each URL, which this one must not leave to stand for the real one.
	clone := filepath.Join(s.run("go", "env", "GOMODCACHE"), "cache", "vcs",
		fmt.Sprintf("%x", sha256.Sum256([]byte("git3:https://"+enginePath))))
	t.Cleanup(func() {
		for _, suffix := range []string{"", ".info", ".lock"} {
			must(t, os.RemoveAll(clone+suffix))
		}
	})
	s.with("GOPRIVATE=" + enginePath).install(version)
	// A game must not need GOPRIVATE to be set still. From here on it makes no difference where the engine came
	// from, so one starter will do.
	firstTenMinutes(t, s, s.newGameOf(version, "--vite").withOfflineNPM())
}

// newGameOf makes a game, which must depend on a version of the engine.
func (s shell) newGameOf(version string, flags ...string) shell {
	game := s.newGame("Mon Jeu é", flags...)
	if mod := game.read("go.mod"); !strings.Contains(mod, enginePath+" "+version) || strings.Contains(mod, "replace") {
		s.Errorf("go.mod does not name the version %s:\n%s", version, mod)
	}
	return game
}

// firstTenMinutes does what the README says with a new game, and then plays the result where there is no Go.
func firstTenMinutes(t *testing.T, s, game shell) {
	browser := browsertest.Start(t)
	game.expose()

	dev := game.dev()
	page := browser.Open(dev.url)
	skate(page)
	page.Navigate("about:blank")
	dev.stop()

	game.run("go", "test", "-vet=off", "./...")
	game.with("CGO_ENABLED=").run(game.tool, "build") // being static must be the tool's own doing
	program := filepath.Join(t.TempDir(), "shipped")
	must(t, os.Rename(filepath.Join(game.dir, "bin", "mon-jeu-e"), program))
	must(t, os.RemoveAll(game.dir))
	if runtime.GOOS == "linux" {
		file, err := elf.Open(program)
		must(t, err)
		if file.Section(".interp") != nil {
			t.Error("the program is not static")
		}
		must(t, file.Close())
	}

	shipped := s.with("PATH=").serve(program, "serve", "--addr", "127.0.0.1:0", "--bots", "1")
	page.Navigate(shipped.url)
	skate(page)
	page.Reload()
	page.WaitFor("client.resumed")
	const downloaded = `performance.getEntriesByType("resource")
		.filter((file) => file.transferSize > 0 && !file.name.includes("/tickwire/")).map((file) => file.name)`
	if again := browsertest.Eval[[]string](page, downloaded); len(again) > 0 {
		t.Errorf("a second visit asked for %v", again)
	}
	if response, _ := get(t, shipped.url+"/replay.wasm"); response.StatusCode != http.StatusOK {
		t.Errorf("the replay viewer answers %d", response.StatusCode)
	}
	page.Close()
}
