package server

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/serve/lobby"
)

// A hubRoom is a room whose players run the game themselves.
type hubRoom struct {
	options room.Options
	inbox   *room.Inbox
	hub     *hub.Room
	referee *referee // or nil
	iceFor  func(Identity) []hub.ICEServer
	finish  func() // closes the referee's replay

	deserted bool // as the lobby was last told
}

// Attach may block, as the arrival's ICE servers are fetched here and not on the room's goroutine.
func (h *hubRoom) Attach(a room.Arrival) error {
	a.ICE = h.iceFor(Identity(a.Identity))
	return h.inbox.Attach(a)
}

// admit hands arrivals to the hub, which answers each on its connection.
func (h *hubRoom) admit(arrivals []room.Arrival, now time.Time) {
	for _, a := range arrivals {
		arrival := hub.Arrival{
			Conn: a.Conn, User: a.Identity.User, Since: a.Since, Role: mesh.Spectator, Resume: a.Resume, ICE: a.ICE.([]hub.ICEServer),
		}
		if !a.Spectator {
			arrival.Role, arrival.Done = mesh.Player, func() { h.options.Release(a.Identity.User) }
		}
		if h.referee != nil {
			arrival.Entered = func(id mesh.ID) { h.referee.meet(id, a.Identity) }
		}
		a.Conn.Notify(h.options.Wake) // the relay's delay is how soon the room wakes
		h.hub.Attach(arrival, now)
		a.Answer(nil)
	}
}

func (h *hubRoom) Advance(now time.Time) (next time.Time, err error) {
	h.options.Watchdog.Enter() // the referee runs the game
	defer h.options.Watchdog.Leave()
	arrivals, tasks := h.inbox.Drain()
	h.admit(arrivals, now)
	for _, task := range tasks {
		task()
	}
	if h.referee != nil {
		h.referee.advance(now)
	}
	next, err = h.hub.Advance(now)
	if err != nil {
		h.admit(h.inbox.Close(), now)
	}
	if deserted := h.hub.Deserted(); deserted != h.deserted {
		h.deserted = deserted
		h.options.Listing.(*lobby.Listing).SetDeserted(deserted)
	}
	switch {
	case h.referee == nil:
	case err == nil:
		next = h.referee.due(next)
	default:
		h.referee.peer.Close(closing.ReasonOf(err))
		h.finish()
	}
	return next, err
}

func (h *hubRoom) Leaving() bool { return false }

func (h *hubRoom) Close(why closing.Reason) { h.hub.Close(why) }

func (h *hubRoom) AskForStats(answer chan<- room.Stats) error {
	return h.inbox.Do(func() { answer <- h.Stats() })
}

// Stats gives what was passed on as the messages "relay" and "signal". Those that were received but not
// sent were dropped.
func (h *hubRoom) Stats() room.Stats {
	figures := h.hub.Stats()
	volume := func(v hub.Volume) room.Volume { return room.Volume{Messages: v.Messages, Bytes: v.Bytes} }
	stats := room.Stats{
		Room: h.options.ID, Leaves: figures.Leaves,
		Sent:     map[string]room.Volume{"relay": volume(figures.Relayed), "signal": volume(figures.Signalled)},
		Received: map[string]room.Volume{"relay": volume(figures.Offered)},
	}
	for _, p := range figures.Players {
		player := room.PlayerStats{Seat: tickwire.Seat(p.Seat), User: p.User, Connected: p.Connected}
		stats.Players = append(stats.Players, player)
	}
	if h.referee != nil {
		stats.Tick, _ = h.referee.peer.LatestTick()
	}
	return stats
}
