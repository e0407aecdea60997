package native

import (
	"context"
	"sync"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/clients/driver"
	"github.com/tickwire/tickwire/internal/state/opaque"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/peer"
)

// A game is a [tickwire.Game] without its type parameters.
type game struct {
	rules *sim.Rules
	// enter does one of the jobs that make a player.
	enter func(ctx context.Context, job Job, o *options) (*player, error)
}

// New returns the library of a game. If the game is not valid, each Open says so.
func New[W, I any](g tickwire.Game[W, I]) *Library {
	enter := func(ctx context.Context, job Job, o *options) (*player, error) {
		switch job {
		case JoinPeers:
			return amongPeers(peer.Join(ctx, g, o.url, o.forPeers()))
		case Host:
			return amongPeers(peer.Host(ctx, g, o.address, o.forHosting(), o.forPeers()))
		case Dial:
			return amongPeers(peer.Dial(ctx, g, o.address, o.forPeers()))
		}
		c, err := client.Join(ctx, g, o.url, o.client)
		if err != nil {
			return nil, err
		}
		return &player{engine: engineOf(c)}, nil
	}
	return &Library{tasks: map[Handle]*task{}, game: sync.OnceValues(func() (*game, error) {
		rules, err := sim.Compile(g)
		return &game{rules, enter}, err
	})}
}

func amongPeers[W, I any](p *peer.Peer[W, I], err error) (*player, error) {
	if err != nil {
		return nil, err
	}
	return &player{engine: engineOf(p.Client), match: p}, nil
}

func engineOf[W, I any](c *client.Client[W, I]) engine {
	return (*opaque.Open((*opaque.Box[driver.Driver])(c))).(engine)
}
