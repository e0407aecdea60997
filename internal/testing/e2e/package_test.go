package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

const outsidePage = `import { join as joinThin } from "tickwire";
import { Code, join, type Reason } from "tickwire/full";
import { schema } from "./schema.gen.ts";

const query = new URLSearchParams(location.search);
const url = query.get("url") ?? "";
const hash = query.get("hash");
try {
  const client = await (hash ? joinThin({ ...schema, hash }, { url }) : join(schema, { url, wasm: url + "/game.wasm" }));
  // @ts-expect-error: the package's types know the game's input
  const wrong: Parameters<typeof client.setInput>[0] = { jump: true };
  onkeydown = () => client.setInput({ move: { x: 0, y: -1 } });
  Object.assign(globalThis, { client, wrong });
} catch (error) {
  const reason = error as Reason;
  Object.assign(globalThis, { refusal: reason.message, stale: reason.code === Code.Mismatch });
}
`

// outsideSite packs the TypeScript package, installs it in a project that knows nothing of the tool, and returns its build.
func outsideSite(t *testing.T, schema string) string {
	npm, tools := suite.Program(t, "npm"), filepath.Join(checkout, "node_modules", ".bin")
	vite, tsc := suite.Program(t, filepath.Join(tools, "vite")), suite.Program(t, filepath.Join(tools, "tsc"))
	project := shell{TB: t, dir: t.TempDir()}.with("npm_config_offline=true", "npm_config_update_notifier=false")
	engine := project
	engine.dir = t.TempDir()
	engine.snapshot()
	// In place of npm ci.
	must(t, os.Symlink(filepath.Dir(tools), filepath.Join(engine.dir, "node_modules")))
	tarball := engine.in("web").run(npm, "pack", "--silent", "--pack-destination", project.dir)

	project.write("package.json", `{"type": "module"}`)
	project.write("index.html", `<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.ts"></script>`)
	project.write("main.ts", outsidePage)
	project.write("schema.gen.ts", schema)
	project.run(npm, "install", "--no-audit", "--no-fund", "./"+tarball)
	project.run(tsc, "--noEmit", "--strict", "--target", "es2023", "--module", "nodenext", "--allowImportingTsExtensions", "main.ts")
	project.run("node", "--input-type=module", "-e", `import { join } from "tickwire"; import "tickwire/full"`)
	project.run(vite, "build")
	return filepath.Join(project.dir, "dist")
}

func TestAPageBuiltFromTheNPMPackagePlaysFromAnotherOrigin(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	game := fromClone(t).newGame("headless")
	files := http.FileServer(http.Dir(outsideSite(t, game.read("web/schema.gen.ts"))))
	var visits atomic.Int32
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("hash") {
			visits.Add(1)
		}
		files.ServeHTTP(w, r)
	})
	listed, other := httptest.NewServer(site), httptest.NewServer(site)
	t.Cleanup(listed.Close)
	t.Cleanup(other.Close)
	must(t, os.Remove(filepath.Join(game.dir, "web", "index.html")))
	query := "/?url=" + game.dev("--origins", listed.URL).url

	page := browser.Open(listed.URL + query)
	skate(page)

	t.Log("a page of another schema reloads, once")
	page.Do(`setTimeout(() => location.assign("` + query + `&hash=0123456789abcdef"))`)
	page.WaitFor(`stale && performance.getEntriesByType("navigation")[0].type === "reload"`)
	page.Do("new Promise((done) => setTimeout(done, 300))") // another reload would cut this short
	if n := visits.Load(); n != 2 {
		t.Errorf("the stale page was loaded %d times", n)
	}

	t.Log("an origin that is not listed is told the fix")
	page.Navigate(other.URL + query + "&hash=0123456789abcdef")
	page.WaitFor(`refusal.includes("--origins ` + other.URL + `")`)
	page.Close()
}
