package udp

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/transport/udp/protocol"
)

func TestQUICPeersWhoHaveGoneAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		local := netip.MustParseAddr("192.0.2.1")
		route := func(port int) protocol.Route {
			return protocol.Route{Remote: netip.AddrPortFrom(netip.MustParseAddr("198.51.100.1"), uint16(port)), Local: local}
		}
		c, stays := newQUICConn(nil), route(1)
		for second := range 600 {
			c.remember(stays)
			time.Sleep(time.Second) // of virtual time
			c.remember(route(2 + second))
			if got := c.routeTo(stays.Remote); got != stays {
				t.Fatalf("after %d s, the way to a peer who stays is %v", second, got)
			}
		}
		if held := len(c.peers) + len(c.earlier); held > 70 {
			t.Errorf("%d peers are held, of whom 60 wrote in the last minute", held)
		}
	})
}
