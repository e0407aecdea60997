package enginetest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// dotnetEnv keeps the dotnet command off the network, and from leaving servers behind.
var dotnetEnv = []string{
	"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true", "DOTNET_NOLOGO=1",
	"DOTNET_GENERATE_ASPNET_CERTIFICATE=false", "DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=true", "NuGetAudit=false",
	"DOTNET_CLI_USE_MSBUILD_SERVER=0", "MSBUILDDISABLENODEREUSE=1", "UseSharedCompilation=false",
}

// dotnetBuild builds the project in a folder, with no source of packages.
func dotnetBuild(t testing.TB, dotnet, dir string, args ...string) {
	t.Helper()
	const offline = "<configuration><packageSources><clear/></packageSources></configuration>"
	check(t, os.WriteFile(filepath.Join(dir, "nuget.config"), []byte(offline), 0o666))
	compile(t, dir, append([]string{dotnet, "build", "-warnaserror"}, args...)...)
}

// mcs compiles all the C# in a folder for Mono, and returns the program's path.
func mcs(t testing.TB, dir string, args ...string) string {
	t.Helper()
	compile(t, dir, append([]string{"mcs", "-optimize", "-warnaserror", "-out:client.exe", "-recurse:*.cs"}, args...)...)
	return filepath.Join(dir, "client.exe")
}

func compile(t testing.TB, dir string, args ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	defer cancel()
	cmd := bundle.Command(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(cmd.Environ(), dotnetEnv...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, out)
	}
}
