package enginetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

// Unity itself is not run. These compile the package with Unity's symbols, against stand-ins for what it uses.
const asInUnity = "-define:UNITY_5_3_OR_NEWER;UNITY_EDITOR"

var unityScripts = os.DirFS("testdata/unity")

func TestUnityClosesClientsBeforeAReload(t *testing.T) {
	mono := need(t, "mono", "mcs")
	dir := parade.client(t, bindings.CSharp, unityScripts)
	check(t, os.Remove(filepath.Join(dir, "Names.cs")))
	moveLibraryUp(t, dir)
	expectReport(t, program{args: []string{mono, mcs(t, dir, asInUnity)}}.run(t, "", ""), "True Left", "True Left")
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
	dotnet := need(t, "dotnet")
	inSDK(t, dotnet, "packs/NETStandard.Library.Ref") // which version 8 has, and version 10 would download
	dir := filepath.Join(zoo.client(t, bindings.CSharp, unityScripts), bindings.CSharp.Folder)
	check(t, os.Rename(filepath.Join(dir, "..", "lint.editorconfig"), filepath.Join(dir, ".editorconfig")))
	dotnetBuild(t, dotnet, dir, "-p:EnableNETAnalyzers=true", "-p:AnalysisLevel=latest-recommended")
}
