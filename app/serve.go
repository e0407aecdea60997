package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/cmdline"
	"github.com/tickwire/tickwire/internal/serve/inspector"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/server"
)

type serveFlags struct {
	Addr        string     `placeholder:"HOST:PORT" help:"Where to listen, on TCP and UDP. The default is 127.0.0.1:8080, or every interface at $$PORT if that is set."`
	UDPAddr     string     `name:"udp-addr" placeholder:"HOST:PORT" help:"Where to listen on UDP instead, or off for WebSocket alone."`
	PublicUDP   string     `name:"public-udp" placeholder:"[HOST]:PORT" help:"Where clients reach the UDP port, if not at the host that they joined at and its own number."`
	PathPrefix  pathPrefix `placeholder:"/PATH" help:"Serve the game under this path, for a proxy that does not strip it."`
	Seats       int        `placeholder:"N" help:"Players in a room. The default is the game's."`
	MaxRooms    int        `placeholder:"N" help:"The most rooms open at once. The default is 10000."`
	Bots        int        `placeholder:"N" help:"Bots in each room. They give up their seats to people."`
	Link        string     `placeholder:"PROFILE" help:"Make every connection as bad as home, far, world, lossy, or settings such as far,loss=10%."`
	Origins     []string   `placeholder:"URL" help:"Other origins whose pages may join, such as http://localhost:5173, or * for any."`
	Page        string     `placeholder:"DIR" type:"existingdir" help:"Serve the files in this folder at /."`
	Record      string     `placeholder:"DIR" help:"Write a replay of each room to this folder."`
	RecordLimit byteSize   `placeholder:"SIZE" help:"Remove the oldest replays to keep that folder within a size, such as 10GB."`

	State           string        `placeholder:"DIR" help:"Keep rooms in this folder, so that they outlive a restart or a crash. A game that saves anything has NAME-state by default."`
	DB              string        `name:"db" env:"TICKWIRE_DB" placeholder:"URL" help:"Keep rooms in this PostgreSQL database instead. Set it in the environment if it has a password."`
	SleepFor        time.Duration `placeholder:"TIME" help:"How long a saved turn-based room waits for its players. The default is 720h."`
	CheckpointEvery time.Duration `placeholder:"TIME" help:"How often, at most, a room is written whole. A database gets the changes in between. The default is 5s."`
	Confirm         []string      `placeholder:"NAME" help:"Tables and fields whose saved data this build may lose. The server asks for them when it refuses to start."`

	Game    any          `embed:"" group:"This game"` // Options.Flags
	Peers   peerFlags    `embed:"" group:"Peers"`
	Cluster clusterFlags `embed:"" group:"Cluster"`
	Admin   adminFlags   `embed:"" group:"Admin"`
	TLS     tlsFlags     `embed:"" group:"HTTPS"`
	JWT     jwtFlags     `embed:"" group:"Signed tokens" prefix:"jwt-"`
	Limits  limitFlags   `embed:"" group:"Limits"`
	Match   matchFlags   `embed:"" group:"Matchmaking"`
	Log     logFlags     `embed:"" group:"Logs" prefix:"log-"`
}

// A service is a [server.Server] of any game.
type service interface {
	http.Handler
	ListenUDP(addr string) (net.Addr, error)
	ConnState(net.Conn, http.ConnState)
	Page(http.Handler) http.Handler
	Inspector() http.Handler
	Ready() error
	Stats(context.Context) server.Stats
	Drain(context.Context) error
	Close() error
}

// configure sets the options whose flags were given.
func configure[W, I any](ctx context.Context, s *server.Options[W, I], f serveFlags) error {
	override(&s.Seats, f.Seats)
	override(&s.MaxRooms, f.MaxRooms)
	override(&s.Bots, f.Bots)
	override(&s.Link, f.Link)
	override(&s.PublicUDP, f.PublicUDP)
	override(&s.Record, f.Record)
	override(&s.RecordLimit, int64(f.RecordLimit))
	chooseStore(&s.State, &s.DB, f.State, f.DB)
	override(&s.SleepFor, f.SleepFor)
	override(&s.CheckpointEvery, f.CheckpointEvery)
	override(&s.IdleTimeout, f.Limits.IdleTimeout)
	override(&s.ResumeWindow, f.Limits.ResumeWindow)
	override(&s.Workers, f.Limits.Workers)
	override(&s.Budget, f.Limits.Budget)
	s.Confirm = slices.Concat(s.Confirm, f.Confirm)
	if len(f.Origins) > 0 {
		s.Origins = f.Origins
	}
	f.Limits.apply(&s.Limits)
	f.Match.apply(&s.Matchmaking)
	s.Log = f.Log.logger(s.Log)
	return cmp.Or(f.Peers.apply(&s.Peers), f.TLS.apply(&s.TLS, s.Log), f.JWT.apply(ctx, &s.Auth, s.Log))
}

func serve[W, I any](
	ctx context.Context, game tickwire.Game[W, I], rules *sim.Rules, o Options[W, I], flags serveFlags, out io.Writer,
) (err error) {
	s := &o.Server
	running, finish := context.WithCancel(context.WithoutCancel(ctx)) // it outlasts a drain
	defer finish()
	if err := configure(running, s, flags); err != nil {
		return err
	}
	if o.Configure != nil {
		if err := callAtStart(ctx, finish, func() error { return o.Configure(running, s) }); err != nil {
			return err
		}
	}
	s.Log = withReadableStacks(s.Log, out)
	if folder := defaultFolder(rules, s); folder != "" && flags.Cluster.NATS == "" {
		s.State = folder
		cmp.Or(s.Log, slog.Default()).Info("the game is saved in a folder; --state names another", "folder", folder)
	}
	if flags.Page != "" {
		private := map[string]string{
			"--state": s.State, "--record": s.Record,
			"--tls-key": flags.TLS.Key, "--acme-cache": flags.TLS.ACMECache, "--jwt-key-file": flags.JWT.KeyFile,
		}
		if err := checkPageFolder(flags.Page, private); err != nil {
			return err
		}
		o.Page = os.DirFS(flags.Page)
	}
	admin, err := flags.Admin.listen() // first, so that a mistake in it disturbs no room
	if err != nil {
		return err
	} else if admin != nil {
		defer func() { _ = admin.Close() }() // its server may have closed it
	}
	addr := cmp.Or(flags.Addr, defaultAddr())
	if s.Cluster, err = flags.Cluster.connect(ctx, s.Cluster, s.TLS != nil, &addr, flags.PathPrefix, s.Log); err != nil {
		return err
	}
	var srv *server.Server[W, I]
	err = startKeeping(ctx, s.State, s.DB, out, func() (err error) {
		srv, err = server.New(game, *s)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, srv.Close()) }()

	inspect := http.NotFoundHandler()
	if admin != nil && !flags.Admin.NoInspector {
		inspect = srv.Inspector() // before anyone can join
	}
	site := &Site[W, I]{srv, newGameRoutes(flags.PathPrefix)}
	if o.Start != nil {
		if err := callAtStart(ctx, finish, func() error { return o.Start(running, site) }); err != nil {
			return err
		}
	}
	listener, err := flags.listen(addr, srv)
	if err != nil {
		return err
	}
	failed := make(chan error, 2)
	public := newHTTP(publicRoutes(flags.PathPrefix, srv, site.routes.public, pageHandler(o.Page)).mux(), s.Limits, s.Log)
	public.TLSConfig, public.ConnState = s.TLS.Clone(), srv.ConnState
	url, stop := start(public, listener, failed)
	defer stop()
	_, _ = fmt.Fprintf(out, "Serving at %s%s\n", url, flags.PathPrefix)

	if admin != nil {
		inspect = inspector.WithPage(cmp.Or(os.Getenv(devVariable), url+string(flags.PathPrefix))+"/", inspect)
		private := newHTTP(flags.Admin.handler(srv, before(site.routes.admin, inspect)), s.Limits, s.Log)
		private.WriteTimeout = 0 // a profile takes as long as it is asked to
		url, stop := start(private, admin, failed)
		defer stop()
		_, _ = fmt.Fprintf(out, "Admin at %s\n", url)
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	if s.Cluster != nil {
		return srv.Drain(context.WithoutCancel(ctx)) // a second signal ends the wait
	}
	return nil
}

func defaultAddr() string {
	if port := strings.TrimSpace(os.Getenv("PORT")); port != "" {
		return ":" + port // a host that sets it sends traffic from outside
	}
	return "127.0.0.1:8080"
}

// listen returns the listener for TCP, and has the server listen on UDP as the flags say.
func (f serveFlags) listen(addr string, srv service) (net.Listener, error) {
	switch {
	case f.UDPAddr == "":
		return listen(addr, srv.ListenUDP)
	case !strings.EqualFold(f.UDPAddr, "off"):
		_, err := srv.ListenUDP(f.UDPAddr)
		if cmdline.InUse(err) {
			return nil, fmt.Errorf("%s is in use: stop the program that has it, or choose another with --udp-addr", f.UDPAddr)
		} else if err != nil {
			return nil, fmt.Errorf("--udp-addr takes a host and a port, or off: %w", err)
		}
	case f.PublicUDP != "":
		return nil, fmt.Errorf("--public-udp %s has no use with --udp-addr off", f.PublicUDP)
	}
	return listen(addr, func(string) (net.Addr, error) { return nil, nil })
}

// listen takes one port number on both TCP and UDP.
func listen(addr string, listenUDP func(string) (net.Addr, error)) (net.Listener, error) {
	host, wanted, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("--addr %s: give a host and a port, such as 127.0.0.1:8080", addr)
	}
	const tries = 10 // a port that the system picks for TCP may be taken on UDP
	for try := 1; ; try++ {
		listener, err := net.Listen("tcp", addr)
		if err == nil {
			bound := listener.Addr().(*net.TCPAddr)
			if host != "" && !bound.IP.IsUnspecified() {
				host = bound.IP.String()
			}
			_, err = listenUDP(net.JoinHostPort(host, fmt.Sprint(bound.Port)))
			if err == nil {
				return listener, nil
			}
			_ = listener.Close()
		}
		switch {
		case !cmdline.InUse(err):
			return nil, err
		case wanted != "0" || try == tries:
			return nil, fmt.Errorf("%s is in use: stop the program that has it, or choose another with --addr", addr)
		}
	}
}
