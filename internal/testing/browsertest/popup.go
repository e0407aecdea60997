package browsertest

import (
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Opened returns the window that the page opens because of an action, such as a click, once it has an address.
func (p *Page) Opened(action func()) *Page {
	p.t.Helper()
	opened := chromedp.WaitNewTarget(p.ctx, func(info *target.Info) bool { return info.URL != "" && info.URL != "about:blank" })
	action()
	popup := &Page{t: p.t}
	select {
	case id := <-opened:
		popup.ctx, popup.cancel = chromedp.NewContext(p.ctx, chromedp.WithTargetID(id), chromedp.WithListener(popup.hear))
	case <-time.After(stepTimeout):
		p.t.Fatal("the page opened no window")
	}
	p.t.Cleanup(popup.Close)
	start(popup.ctx, p.t, popup.cancel)
	go popup.record(chromedp.Console(popup.ctx))
	popup.WaitFor(`location.href !== "about:blank"`)
	return popup
}
