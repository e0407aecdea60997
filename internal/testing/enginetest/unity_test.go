package enginetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

// Unity itself is not run. These compile the package with Unity's symbols, against stand-ins for what it uses.
const asInUnity = "-define:UNITY_5_3_OR_NEWER;UNITY_EDITOR"

var unityScripts = os.DirFS("testdata/unity")

func TestUnityClosesClientsBeforeAReload(t *testing.T) {
	mono := need(t, "mono", "mcs")
	client := bindings.Client{Engine: bindings.CSharp, Dir: parade.client(t, bindings.CSharp, unityScripts)}
	check(t, os.Remove(filepath.Join(client.Dir, "Names.cs")))
	check(t, os.Rename(client.Library(bundle.Native.OS, bundle.Native.Arch), filepath.Join(client.Dir, bindings.LibraryFile(bundle.Native.OS))))
	expectReport(t, program{args: []string{mono, mcs(t, client.Dir, asInUnity)}}.run(t, "", ""), "True Left", "True Left")
}

func TestCSharpTakesNamesThatClash(t *testing.T) {
	mono := need(t, "mono", "mcs")
	dir := t.TempDir()
	check(t, os.CopyFS(dir, unityScripts))
	check(t, os.Remove(filepath.Join(dir, "Reload.cs")))
	out, err := gen.Generate(gen.Options{Dir: "testdata/unity/game", Clients: []bindings.Client{{Engine: bindings.CSharp, Dir: dir}}})
	check(t, err)
	out.Files = out.Files[1:] // without the Go
	check(t, out.Write())
	expectReport(t, program{args: []string{mono, mcs(t, dir, asInUnity)}}.run(t, "", ""),
		"True 2 {1, 65, 256} Null True UnityEngine.Object", "True", "4294967295 -1 2 0 -3 3")
}

// The package builds against .NET Standard 2.1 itself, which is what Unity has, and passes .NET's analyzers.
func TestCSharpIsCleanDotnetStandard(t *testing.T) {
	dotnet, err := filepath.EvalSymlinks(need(t, "dotnet"))
	check(t, err)
	if _, err := os.Stat(filepath.Join(filepath.Dir(dotnet), "packs", "NETStandard.Library.Ref")); err != nil {
		suite.Lack(t, "the pack NETStandard.Library.Ref is not installed; version 8 of the SDK has it")
	}
	dir := filepath.Join(zoo.client(t, bindings.CSharp, unityScripts), bindings.CSharp.Folder)
	check(t, os.Rename(filepath.Join(dir, "..", "lint.editorconfig"), filepath.Join(dir, ".editorconfig")))
	dotnetBuild(t, dotnet, dir, "-p:EnableNETAnalyzers=true", "-p:AnalysisLevel=latest-recommended")
}
