package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/tickwire/tickwire/internal/cmdline"
	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/devserver"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

const usualPort, usualAdmin = "8080", "127.0.0.1:8081"

type devCommand struct {
	Dir       string   `arg:"" optional:"" default:"." help:"The folder of the game's main package."`
	Addr      string   `placeholder:"HOST:PORT" help:"Where to listen. The default is 127.0.0.1:8080, or the port in $$PORT."`
	LAN       bool     `name:"lan" help:"Listen on every interface, and print the addresses for a phone."`
	AdminAddr string   `placeholder:"HOST:PORT" help:"Where the inspector is, on loopback. The default is 127.0.0.1:8081, or any free port."`
	Bots      *int     `placeholder:"N" help:"Bots in each room. The default is 1, if the game has a bot."`
	Link      string   `placeholder:"PROFILE" help:"Make every connection as bad as home, far, world, lossy, or settings such as far,loss=10%."`
	Origins   []string `placeholder:"URL" help:"Other origins whose pages may join and load /game.wasm, such as http://localhost:5173."`
	Serve     []string `placeholder:"FLAG" sep:"none" help:"A flag for the game's serve command, as in --serve=--seats=4. It may be repeated."`
}

// Run serves the game until it is interrupted.
func (c *devCommand) Run(ctx context.Context, steps *progress) error {
	if _, err := netsim.Parse(c.Link); err != nil {
		return fmt.Errorf("--link: %w", err)
	}
	dir, err := findGame(ctx, c.Dir)
	if err != nil {
		return err
	}
	if err := bundle.CopyClients(dir); err != nil {
		return err
	}
	public, err := c.listen()
	if err != nil {
		return err
	}
	admin, err := c.listenAdmin()
	if err != nil {
		return errors.Join(err, public.Close())
	}
	return devserver.Run(ctx, devserver.Options{
		Dir: dir, Public: public, Admin: admin,
		Origins: c.Origins, Bots: c.Bots, Flags: append([]string{"--link=" + c.Link}, c.Serve...),
		Out: os.Stdout, Err: os.Stderr, Progress: steps.start,
		Ready: func() { announce(public.Addr().(*net.TCPAddr), admin.Addr()) },
	})
}

func (c *devCommand) listen() (net.Listener, error) {
	addr := cmp.Or(c.Addr, "127.0.0.1:"+cmp.Or(os.Getenv("PORT"), usualPort))
	if _, port, err := net.SplitHostPort(addr); err == nil && c.LAN {
		addr = ":" + port
	}
	return listen("--addr", addr)
}

func (c *devCommand) listenAdmin() (net.Listener, error) {
	if c.AdminAddr == "" {
		if listener, err := net.Listen("tcp", usualAdmin); err == nil {
			return listener, nil
		}
		return listen("--admin-addr", "127.0.0.1:0") // a second game should need no second flag
	}
	if at, err := net.ResolveTCPAddr("tcp", c.AdminAddr); err == nil && !at.IP.IsLoopback() {
		return nil, fmt.Errorf("--admin-addr %s: the inspector has no password, so give a loopback address such as %s",
			c.AdminAddr, usualAdmin)
	}
	return listen("--admin-addr", c.AdminAddr)
}

// listen listens at the address that a flag gave.
func listen(flag, addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr)
	switch {
	case cmdline.InUse(err):
		return nil, fmt.Errorf("%s is in use: stop the program that has it, or choose another with %s", addr, flag)
	case err != nil:
		return nil, fmt.Errorf("%s: %w: give a host and a port, such as 127.0.0.1:%s", flag, err, usualPort)
	}
	return listener, nil
}

func announce(public *net.TCPAddr, admin net.Addr) {
	at := func(ip net.IP) string { return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(public.Port)) }
	if !public.IP.IsUnspecified() {
		fmt.Println("Serving at", at(public.IP))
	} else {
		fmt.Println("Serving at", at(net.IPv4(127, 0, 0, 1)))
		addrs, _ := net.InterfaceAddrs() // without them there are only fewer lines
		for _, addr := range addrs {
			if local, ok := addr.(*net.IPNet); ok && local.IP.To4() != nil && local.IP.IsGlobalUnicast() {
				fmt.Println("On your network at", at(local.IP))
			}
		}
	}
	fmt.Printf("Inspector at http://%s\nSave a file to rebuild. Ctrl+C stops.\n", admin)
}
