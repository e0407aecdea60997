package main

import (
	"net"
	"sync"
	"time"
)

const (
	segment = 1400
	// window is how many segments a connection may have on their way. That is a little more than fills the
	// default link, as TCP keeps it.
	window = 32
)

// A link stands between a browser and a server. All of its connections share its two lanes.
type link struct {
	net.Listener
	server   string
	rtt      time.Duration
	down, up lane
}

// A lane is one direction, in which segments leave one after another.
type lane struct {
	bitsPerSecond float64
	mu            sync.Mutex
	free          time.Time
}

// send returns when some bytes will have left.
func (l *lane) send(size int) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); l.free.Before(now) {
		l.free = now
	}
	l.free = l.free.Add(time.Duration(float64(8*size) / l.bitsPerSecond * float64(time.Second)))
	return l.free
}

// serve carries connections until the link is closed.
func (l *link) serve() {
	for {
		browser, err := l.Accept()
		if err != nil {
			return
		}
		go func() {
			time.Sleep(l.rtt) // TCP's handshake
			server, err := net.Dial("tcp", l.server)
			if err != nil {
				_ = browser.Close()
				return
			}
			go l.carry(browser, server, &l.up)
			l.carry(server, browser, &l.down)
		}()
	}
}

func (l *link) carry(from, to net.Conn, lane *lane) {
	type piece struct {
		data    []byte
		arrives time.Time
	}
	pieces := make(chan piece, window)
	go func() {
		defer close(pieces)
		for {
			data := make([]byte, segment)
			n, err := from.Read(data)
			if err != nil {
				return
			}
			pieces <- piece{data[:n], lane.send(n).Add(l.rtt / 2)}
		}
	}()
	for p := range pieces {
		time.Sleep(time.Until(p.arrives))
		_, _ = to.Write(p.data) // if that end has gone, the other direction closes this one
	}
	_ = to.Close()
}
