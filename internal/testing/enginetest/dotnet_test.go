package enginetest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// dotnetEnv keeps the dotnet command off the network, and from leaving servers behind.
var dotnetEnv = []string{
	"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true", "DOTNET_NOLOGO=1",
	"DOTNET_GENERATE_ASPNET_CERTIFICATE=false", "DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=true", "NuGetAudit=false",
	"DOTNET_CLI_USE_MSBUILD_SERVER=0", "MSBUILDDISABLENODEREUSE=1", "UseSharedCompilation=false",
	"DOTNET_TC_CallCounting=0", // compiling the compiler's hot code again takes longer than it saves
}

// dotnetBuild builds the project in a folder, with no source of packages.
func dotnetBuild(t testing.TB, dotnet, dir string, args ...string) {
	t.Helper()
	const offline = "<configuration><packageSources><clear/></packageSources></configuration>"
	check(t, os.WriteFile(filepath.Join(dir, "nuget.config"), []byte(offline), 0o666))
	compile(t, dir, append([]string{dotnet, "build", "-warnaserror"}, args...)...)
}

// csc compiles all the C# in a folder for .NET, and returns the program's path. It takes a quarter of a build's time.
func csc(t testing.TB, dotnet, dir string) string {
	t.Helper()
	compiler, references := inSDK(t, dotnet, "sdk/*/Roslyn/bincore/csc.dll"), inSDK(t, dotnet, "packs/Microsoft.NETCore.App.Ref/*/ref/net*")
	args := []string{dotnet, compiler, "-define:NET", "-optimize", "-warn:9999", "-warnaserror", "-out:client.dll", "-recurse:*.cs"}
	assemblies, _ := filepath.Glob(filepath.Join(references, "*.dll")) // it fails only for a bad pattern
	for _, assembly := range assemblies {
		args = append(args, "-reference:"+assembly)
	}
	compile(t, dir, args...)

	const config = `{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s.0"}}}`
	version := strings.TrimPrefix(filepath.Base(references), "net")
	check(t, os.WriteFile(filepath.Join(dir, "client.runtimeconfig.json"), fmt.Appendf(nil, config, version), 0o666))
	moveLibraryUp(t, dir)
	return filepath.Join(dir, "client.dll")
}

// inSDK returns a path within the installation of .NET that matches a pattern.
func inSDK(t testing.TB, dotnet, pattern string) string {
	t.Helper()
	dotnet, err := filepath.EvalSymlinks(dotnet)
	check(t, err)
	found, _ := filepath.Glob(filepath.Join(filepath.Dir(dotnet), pattern)) // it fails only for a bad pattern
	if len(found) == 0 {
		suite.Lack(t, "the installation of .NET has no "+pattern)
	}
	return found[0]
}

// moveLibraryUp puts a client's library beside its program, as MSBuild and Unity do.
func moveLibraryUp(t testing.TB, dir string) {
	t.Helper()
	library := bindings.Client{Engine: bindings.CSharp, Dir: dir}.Library(bundle.Native.OS, bundle.Native.Arch)
	check(t, os.Rename(library, filepath.Join(dir, filepath.Base(library))))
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
