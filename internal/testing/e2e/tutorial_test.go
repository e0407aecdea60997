package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

// fileBlock matches a block of code that names its file after its language.
var fileBlock = regexp.MustCompile("(?ms)^```(\\w+) (\\S+)\n(.*?)^```$")

// follow makes the edits that a document shows: whole files, and diffs with no line numbers.
func (s shell) follow(document string) {
	s.Helper()
	for _, block := range fileBlock.FindAllStringSubmatch(strings.ReplaceAll(document, "\r\n", "\n"), -1) {
		language, file, code := block[1], block[2], block[3]
		if language != "diff" {
			s.write(file, code)
			continue
		}
		var before, after string
		for line := range strings.Lines(code) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		s.edit(file, before, after)
	}
}

func TestTheTutorialMakesAGameThatPlays(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	game := fromClone(t).newGame("rink")
	game.follow(shell{TB: t, dir: checkout}.read("docs/guides/tutorial.md"))
	game.run(game.tool, "gen")
	if out := game.run("go", "test", "-vet=off", "-v", "./game"); !strings.Contains(out, "PASS: TestADashWinsARace") {
		t.Errorf("the tutorial's test did not run:\n%s", out)
	}
	game.expose()

	page := browser.Open(game.dev().url)
	page.WaitFor(myPuck + `.name === "Ann"`)
	page.WaitFor(`document.querySelector("output").value.endsWith("scores")`)
	page.KeyDown("Space")
	page.KeyDown("ArrowUp")
	page.WaitFor(myPuck + ".rest > 0")
	page.Do(`dispatchEvent(new Event("blur"))`) // with both keys still down
	page.WaitFor(myPuck + ".vel.y === 0")
	page.WaitFor(`performance.getEntriesByType("resource").some(({ name }) => /coin-\w+\.svg/.test(name))`)
	page.Close()

	game.run(suite.Program(t, filepath.Join(checkout, "node_modules", ".bin", "tsc")), "-p", "web")
}

func TestTheGuideToScoresMakesALeaderboard(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	game := fromClone(t).newGame("rink")
	for _, guide := range []string{"tutorial.md", "scores.md"} {
		game.follow(shell{TB: t, dir: checkout}.read("docs/guides/" + guide))
	}
	game.run(game.tool, "gen")
	if out := game.run("go", "test", "-vet=off", "-v", "./game"); !strings.Contains(out, "PASS: TestCoinsOutlastACrash") {
		t.Errorf("the guide's test did not run:\n%s", out)
	}
	game.expose()

	// The program of docs/reference/program.md, with which dev must still work.
	program := regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(shell{TB: t, dir: checkout}.read("docs/reference/program.md"))[1]
	game.edit("main.go", "func main() { app.Main(game.Game) }", program)
	game.edit("main.go", "import (", "import (\n\t\"context\"\n\t\"fmt\"\n\t\"net/http\"\n")
	url := game.dev("--bots", "0", "--serve=--news=rain").url
	if _, news := get(t, url+"/news"); news != "rain\n" {
		t.Errorf("the game's own route gives %q", news)
	}

	page := browser.Open(url)
	page.WaitFor(myPuck + `.name === "Ann"`)
	page.Do(`void setInterval(() => {
		const { coin } = client.latest(), { pos } = ` + myPuck + `;
		const far = Math.hypot(coin.x - pos.x, coin.y - pos.y) || 1;
		client.setInput({ move: { x: (coin.x - pos.x) / far, y: (coin.y - pos.y) / far }, dash: false });
	}, 50)`)
	const ranked = `/^Ann: [1-9]\d* \(you\)$/.test(document.querySelector("li")?.textContent)`
	page.WaitFor(ranked)
	page.Reload()
	page.WaitFor(ranked)
	page.Close()

	game.run(suite.Program(t, filepath.Join(checkout, "node_modules", ".bin", "tsc")), "-p", "web")
}
