package bundle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// stopTimeout is how long a command has between being asked to stop and being killed.
const stopTimeout = 5 * time.Second

// Command returns a command that is asked to stop when ctx ends, and killed if it does not. On Linux
// it is also stopped if this program is killed.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr, cmd.WaitDelay = tiedToParent(), stopTimeout
	if runtime.GOOS != "windows" { // which has no signal to send
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	}
	return cmd
}

// FindGo returns the path of the go command.
func FindGo() (string, error) {
	program, err := exec.LookPath("go")
	if err != nil {
		return "", errors.New("go is not on PATH: install it from go.dev/dl")
	}
	return program, nil
}

// Go runs the go command in a folder, with more environment variables, and returns its output.
func Go(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	program, err := FindGo()
	if err != nil {
		return nil, err
	}
	// The go command leaves its scratch files behind when it is interrupted.
	scratch, err := os.MkdirTemp("", "tickwire-go-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // at worst the system clears it
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		env = append(env, rareGC...)
	}
	return run(ctx, dir, append(env, "GOTMPDIR="+scratch), program, args...)
}

// rareGC has the compiler and the linker collect garbage only once they hold a lot. For a game's
// package they then hardly do, which shortens every rebuild.
var rareGC = []string{"GOGC=off", "GOMEMLIMIT=768MiB"}

func run(ctx context.Context, dir string, env []string, program string, args ...string) ([]byte, error) {
	var complaints bytes.Buffer
	cmd := Command(ctx, program, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	cmd.Env = append(cmd.Environ(), env...)
	stopAsGroup(cmd)
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%s %s failed (%w):\n%s",
			filepath.Base(program), filepath.Base(args[0]), err, bytes.TrimSpace(complaints.Bytes()))
	}
	return out, nil
}

func programSuffix() string {
	if runtime.GOOS == "windows" {
		return ".exe"
	}
	return ""
}
