package bundle

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const manifestFile, lockFile = "package.json", "package-lock.json"

// findProject returns the nearest folder at or above dir, within its Go module, that has a
// package.json. It returns "" if there is none.
func findProject(dir string) string {
	for ; !exists(filepath.Join(dir, manifestFile)); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) || dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

// install returns a node_modules folder with a project's dependencies. It is in the user's cache,
// as the project may be read-only, and is made once for each content of the manifest and lock.
func install(ctx context.Context, project string, report func(string)) (string, error) {
	manifest, err := os.ReadFile(filepath.Join(project, manifestFile))
	if err != nil {
		return "", err
	}
	files, verb := map[string][]byte{manifestFile: manifest}, "install"
	lock, err := os.ReadFile(filepath.Join(project, lockFile))
	if err == nil {
		files[lockFile], verb = lock, "ci"
	}
	key := sha256.Sum256(append(manifest, lock...))
	dir, err := cached(fmt.Sprintf("npm-%x", key[:8]), func(dir string) error {
		npm, err := findNPM(project)
		if err != nil {
			return err
		}
		for name, data := range files {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
				return err
			}
		}
		report("Installing the page's npm packages, this once")
		_, err = run(ctx, dir, nil, npm, verb, "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund")
		return err
	})
	return filepath.Join(dir, "node_modules"), err
}

// findNPM returns the path of npm, which a project needs.
func findNPM(project string) (string, error) {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return "", fmt.Errorf("the page needs the packages in %s, and npm is not on PATH: install Node.js",
			filepath.Join(project, manifestFile))
	}
	return npm, nil
}

// cached returns a folder in the user's cache, and has fill make its content if it is new.
//
// The folder is filled under another name and then renamed. So no lock is needed: of several programs
// that race, one wins, and none ever sees half a folder.
func cached(name string, fill func(dir string) error) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root = filepath.Join(root, "tickwire")
	final := filepath.Join(root, name)
	if exists(final) {
		return final, nil
	}
	if err := os.MkdirAll(root, 0o755); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(root, "draft-")
	if err != nil {
		return "", err
	}
	err = fill(draft)
	if err == nil {
		err = os.Rename(draft, final)
		if exists(final) {
			err = nil
		}
	}
	return final, errors.Join(err, os.RemoveAll(draft))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
