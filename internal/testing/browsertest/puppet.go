package browsertest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"
)

// A Puppet is a page in any browser. Each has a remote protocol of its own, so a puppet uses none: the page is
// in a frame, and the script around that asks the test what to run there.
type Puppet struct {
	t       testing.TB
	name    string
	orders  chan string
	results chan result
}

type result struct{ Value, Error string }

// puppeteer is the page around the frame. Each of its requests brings a result, and is answered with the next order.
const puppeteer = `<!doctype html><iframe src="/"></iframe><script type="module">
	await new Promise((loaded) => addEventListener("load", loaded));
	for (let result = {}; ; ) {
		const order = await (await fetch("/puppet", { method: "POST", body: JSON.stringify(result) })).text();
		result = await (async () => ({ value: String(await frames[0].eval(order)) }))().catch((e) => ({ error: String(e) }));
	}
</script>`

// StartPuppet has a browser open the page of a game's server. It does not wait for the browser.
func StartPuppet(t testing.TB, name string, open func(t testing.TB, url string), game string) *Puppet {
	t.Helper()
	target, err := url.Parse(game)
	if err != nil {
		t.Fatal(err)
	}
	p := &Puppet{t, name, make(chan string), make(chan result, 1)}
	mux := http.NewServeMux()
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	mux.Handle("/", proxy)
	mux.HandleFunc("GET /puppet", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, puppeteer) })
	mux.HandleFunc("POST /puppet", p.serve)
	front := httptest.NewServer(mux)
	t.Cleanup(front.Close)
	open(t, front.URL+"/puppet")
	return p
}

func (p *Puppet) serve(w http.ResponseWriter, r *http.Request) {
	var last *result
	if body, _ := io.ReadAll(r.Body); string(body) != "{}" && json.Unmarshal(body, &last) == nil {
		p.results <- *last
	}
	select {
	case order := <-p.orders:
		_, _ = io.WriteString(w, order)
	case <-p.t.Context().Done():
		<-r.Context().Done() // an answer would only bring the next request
	}
}

func (p *Puppet) run(js string, deadline <-chan time.Time) (r result, ok bool) {
	select {
	case p.orders <- js:
	case <-deadline:
		return r, false
	}
	select {
	case r = <-p.results:
		return r, true
	case <-deadline:
		return r, false
	}
}

// Eval returns the value of some JavaScript as a string. It awaits a promise.
func (p *Puppet) Eval(js string) string {
	p.t.Helper()
	r, ok := p.run(js, time.After(stepTimeout))
	if !ok {
		p.t.Fatalf("%s: %s got no answer", p.name, js)
	} else if r.Error != "" {
		p.t.Fatalf("%s: %s: %s", p.name, js, r.Error)
	}
	return r.Value
}

// Expect checks what [Puppet.Eval] returns.
func (p *Puppet) Expect(js, want string) {
	p.t.Helper()
	if got := p.Eval(js); got != want {
		p.t.Errorf("%s: %s is %q, want %q", p.name, js, got, want)
	}
}

// WaitFor waits until a JavaScript expression is truthy. One that throws counts as false.
func (p *Puppet) WaitFor(condition string) {
	p.t.Helper()
	var last result
	for deadline := time.After(2 * stepTimeout); last.Value != "true"; time.Sleep(pollInterval) { // the browser may be starting
		r, ok := p.run("!!("+condition+")", deadline)
		if !ok {
			p.t.Fatalf("%s: gave up waiting for %s (last error: %s)", p.name, condition, last.Error)
		}
		last = r
	}
}
