package udp

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/transport/udp/protocol"
)

const (
	// quicQueue is how many packets may wait for quic-go. One that finds the queue full is dropped.
	quicQueue = 2048
	// A generation of peers ends when it has this many or is this old. Each peer's next packet puts it in the new
	// one, so those who have gone are forgotten after two.
	maxPeers      = 1 << 14
	generationAge = 30 * time.Second
)

type quicPacket struct {
	from protocol.Route
	size int
	data [readSize]byte
}

var quicPackets = sync.Pool{New: func() any { return new(quicPacket) }}

// A quicConn is QUIC's share of a listener's socket. It has no SyscallConn method, because quic-go
// would use it to read the socket for itself.
type quicConn struct {
	listener *Listener
	wanted   atomic.Bool
	queue    chan *quicPacket
	closed   chan struct{}
	shut     func()

	readDeadline, writeDeadline deadline

	mu             sync.Mutex
	peers, earlier map[netip.AddrPort]quicPeer // this generation, and the one before
	since          time.Time                   // when this one began
}

// A quicPeer is what is remembered of an address that has sent QUIC.
type quicPeer struct {
	addr  *net.UDPAddr // made once, rather than for each packet
	local netip.Addr   // the one it wrote to, for which net.PacketConn has no place
}

func newQUICConn(l *Listener) *quicConn {
	c := &quicConn{
		listener: l,
		queue:    make(chan *quicPacket, quicQueue),
		closed:   make(chan struct{}),
		peers:    map[netip.AddrPort]quicPeer{},
	}
	c.shut = sync.OnceFunc(func() { close(c.closed) })
	return c
}

func (c *quicConn) deliver(from protocol.Route, packet []byte) {
	counters := &c.listener.counters
	if !c.wanted.Load() || isClosed(c.closed) {
		counters.drops[protocol.Unknown].Add(1)
		return
	}
	if len(packet) >= readSize {
		counters.drops[protocol.Malformed].Add(1)
		return
	}
	p := quicPackets.Get().(*quicPacket)
	p.from, p.size = from, copy(p.data[:], packet)
	select {
	case c.queue <- p:
	default:
		quicPackets.Put(p)
		counters.queueFull.Add(1)
	}
}

func (c *quicConn) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		if err := c.check(&c.readDeadline); err != nil {
			return 0, nil, err
		}
		var p *quicPacket
		select {
		case p = <-c.queue: // packets come in batches, and this is much cheaper than waiting
		default:
			select {
			case p = <-c.queue:
			case <-c.closed:
				continue
			case <-c.readDeadline.passed():
				continue
			}
		}
		n, from := copy(b, p.data[:p.size]), c.remember(p.from)
		quicPackets.Put(p)
		return n, from, nil
	}
}

// remember notes a route, and returns its remote half.
func (c *quicConn) remember(r protocol.Route) *net.UDPAddr {
	c.mu.Lock()
	defer c.mu.Unlock()
	peer, known := c.peers[r.Remote]
	if !known || peer.local != r.Local {
		if len(c.peers) >= maxPeers || time.Since(c.since) > generationAge {
			c.earlier, c.peers, c.since = c.peers, map[netip.AddrPort]quicPeer{}, time.Now()
		}
		peer = quicPeer{net.UDPAddrFromAddrPort(r.Remote), r.Local}
		c.peers[r.Remote] = peer
	}
	return peer.addr
}

// WriteTo counts a packet that the kernel refuses as lost, since an error would end a connection.
func (c *quicConn) WriteTo(b []byte, addr net.Addr) (int, error) {
	if err := c.check(&c.writeDeadline); err != nil {
		return 0, err
	}
	udpAddr, ok := addr.(*net.UDPAddr)
	if !ok {
		return 0, fmt.Errorf("udp: cannot write to a %T, only to a *net.UDPAddr", addr)
	}
	c.listener.sendNow(c.routeTo(unmap(udpAddr.AddrPort())), b)
	return len(b), nil
}

// routeTo returns the way back to a peer, from the address that it last wrote to.
func (c *quicConn) routeTo(remote netip.AddrPort) protocol.Route {
	c.mu.Lock()
	defer c.mu.Unlock()
	peer, known := c.peers[remote]
	if !known {
		peer = c.earlier[remote]
	}
	return protocol.Route{Remote: remote, Local: peer.local}
}

func (c *quicConn) check(d *deadline) error {
	switch {
	case isClosed(c.closed):
		return net.ErrClosed
	case isClosed(d.passed()):
		return os.ErrDeadlineExceeded
	}
	return nil
}

func (c *quicConn) Close() error        { c.shut(); return nil }
func (c *quicConn) LocalAddr() net.Addr { return c.listener.addr }

func (c *quicConn) SetReadDeadline(t time.Time) error  { c.readDeadline.set(t); return nil }
func (c *quicConn) SetWriteDeadline(t time.Time) error { c.writeDeadline.set(t); return nil }

func (c *quicConn) SetDeadline(t time.Time) error {
	c.readDeadline.set(t)
	c.writeDeadline.set(t)
	return nil
}

// quic-go prints a warning unless it can ask for larger buffers. The listener has already asked.
func (c *quicConn) SetReadBuffer(int) error  { return nil }
func (c *quicConn) SetWriteBuffer(int) error { return nil }
