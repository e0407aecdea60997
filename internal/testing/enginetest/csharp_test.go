package enginetest

import (
	"context"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/serve/leaderboard"
	paraderules "github.com/tickwire/tickwire/internal/testing/games/parade/game"
	"github.com/tickwire/tickwire/internal/tool/bindings"
)

var collectFor = flag.Duration("collect", 2*time.Second, "how long C# calls the library beside forced collections")

// csharpScenarios returns a folder with the scenarios for parade or the zoo.
func csharpScenarios(t testing.TB, g *game) string {
	dir := g.client(t, bindings.CSharp, scenarios(bindings.CSharp))
	check(t, os.RemoveAll(filepath.Join(dir, map[*game]string{parade: "zoo", zoo: "parade"}[g])))
	return dir
}

func inDotnet(t testing.TB, g *game) program {
	dotnet := need(t, "dotnet")
	return program{args: []string{dotnet, csc(t, dotnet, csharpScenarios(t, g))}}
}

func inMono(t testing.TB, g *game) program {
	mono := need(t, "mono", "mcs")
	return program{args: []string{mono, mcs(t, csharpScenarios(t, g))}}
}

func TestDotnet(t *testing.T)                { checkCSharp(t, inDotnet(t, parade)) }
func TestMono(t *testing.T)                  { checkCSharp(t, inMono(t, parade)) }
func TestDotnetReadsEveryField(t *testing.T) { checkFields(t, inDotnet(t, zoo), 0) }
func TestMonoReadsEveryField(t *testing.T)   { checkFields(t, inMono(t, zoo), 0) }
func BenchmarkReadInDotnet(b *testing.B)     { benchRead(b, inDotnet(b, parade)) }
func BenchmarkReadInMono(b *testing.B)       { benchRead(b, inMono(b, parade)) }

// checkCSharp runs every scenario of parade from one build.
func checkCSharp(t *testing.T, p program) {
	for name, scenario := range map[string]func(*testing.T, program){
		"Play": checkPlay, "Collect": checkCollections, "Peers": checkCSharpPeers, "Requests": checkCSharpRequests, "Misuse": checkCSharpMisuse,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, p)
		})
	}
}

// checkCollections has threads call the library while another forces collections. The long run is
//
//	go test -v -run 'TestDotnet$/Collect' -timeout 20m ./internal/testing/enginetest -collect 10m
func checkCollections(t *testing.T, p program) {
	var s site
	serve(t, &s, paraderules.Game, threeMarchers())
	ctx, cancel := context.WithTimeout(t.Context(), *collectFor+patience)
	defer cancel()
	p.env = []string{"SECONDS=" + strconv.Itoa(int(collectFor.Seconds()))}
	cmd, out := p.command(ctx, t, "collect", s.url)
	if err := cmd.Run(); err != nil || !strings.HasPrefix(out.String(), "> connected=true crowd=3") {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Log(out)
}

func checkCSharpPeers(t *testing.T, p program) {
	expectReport(t, p.run(t, "peers", ""),
		"seats=1,2 members=2 title=Парад",
		"paused by=2 agreed=true",
		"dropped seat=2 Left",
		"loaded seat=2")
}

func checkCSharpRequests(t *testing.T, p program) {
	mux := http.NewServeMux()
	mux.Handle("/", serve(t, new(site), paraderules.Game, paradeOptions{}))
	mux.HandleFunc(leaderboard.Path, func(w http.ResponseWriter, _ *http.Request) { // parade has none
		_, _ = io.WriteString(w, `{"total": 9, "top": [{"place": 1, "value": 2.5, "row": {"name": "Зоя"}}], "around": [{"place": 7, "me": true}]}`)
	})
	web := httptest.NewServer(mux)
	defer web.Close()
	expectReport(t, p.run(t, "requests", web.URL),
		"quick Server seats=2, listed seats=3 next=",
		"total=9 best=Зоя,2.5 me=true,7",
		"refused NotFound",
		"left the queue missing=1")
}

func checkCSharpMisuse(t *testing.T, p program) {
	var s site
	serve(t, &s, paraderules.Game, threeMarchers())
	expectReport(t, p.run(t, "misuse", s.url),
		`the option follow cannot be "-1": give a whole number that is neither negative nor too large`,
		"the option room cannot hold a zero character",
		"early=false: the player is not in a room",
		"entered=3 thrown=3",
		"left=1 kept=100 Left latest=false",
		"late=false: the client is closed")
}

func threeMarchers() paradeOptions {
	return paradeOptions{Config: func(tickwire.RoomInfo) (any, error) { return &paraderules.Config{Crowd: 3}, nil }}
}

func TestDotnetStarter(t *testing.T) {
	dotnet := need(t, "dotnet")
	dir := starter.client(t, bindings.CSharp, starterOf(bindings.CSharp))
	dotnetBuild(t, dotnet, dir, "-o", "bin", "-p:AnalysisLevel=latest-recommended")
	checkStarter(t, program{args: []string{dotnet, filepath.Join(dir, "bin", "Client.dll")}})
}
