package inspector

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/netcode/room"
)

var errPeers = errors.New("the players run this room's game, and the server only relays for them")

// A Relay is a room between peers. The server knows its players and what it passes on, and no more.
type Relay struct {
	ID, Game string
	Seats    int
	// Do has the room's goroutine call a task, and Stats is called only there.
	Do    func(task func()) error
	Stats func() room.Stats
}

// WatchRelay is [Watch] for a room between peers.
func WatchRelay(in *Inspector, r Relay) (forget func()) {
	e := in.add(r.ID, func(f func(inspectable)) error { return r.Do(func() { f(r) }) })
	return func() { in.remove(e) }
}

func (r Relay) summary() summary { return summary{People: len(r.Stats().Players), Seats: r.Seats} }

func (r Relay) report() report {
	out := report{
		Stats: r.Stats(), summary: r.summary(), Players: []player{},
		Game: r.Game, At: time.Now().UnixMilli(), Peers: true,
	}
	for _, p := range out.Stats.Players { // of which a match between peers has few
		out.Players = append(out.Players, player{PlayerStats: p})
		if p.Connected {
			out.Connected++
		}
	}
	return out
}

func (Relay) state(stateQuery) (state, error)     { return state{}, errPeers }
func (Relay) still() (*still, error)              { return nil, errPeers }
func (Relay) replay() ([][]byte, error)           { return nil, errPeers }
func (Relay) addBots(int) error                   { return errPeers }
func (Relay) setLink(tickwire.Seat, string) error { return errPeers }
func (Relay) kick(tickwire.Seat) error            { return errPeers }
