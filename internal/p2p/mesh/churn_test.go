package mesh

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	duel "github.com/tickwire/tickwire/examples/duel/game"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/link"
	"github.com/tickwire/tickwire/internal/transport/netsim"
	"github.com/tickwire/tickwire/internal/transport/pipe"
)

var churnSeeds = flag.Uint64("churn", 0, "how many seeds of comings and goings to play, if not the usual")

// A crowd is a full match on datagram links, whose members update at uneven rates and stall. It fails
// its test as soon as two of them show different states for one tick.
type crowd struct {
	t       *testing.T
	dice    tickwire.Rand
	rules   *sim.Rules
	profile netsim.Profile
	now     time.Time
	people  []*person
	shown   map[uint32]uint64 // each hash that LatestTick has gone with
}

type person struct {
	*Mesh
	ends      []end
	frame     time.Duration
	next      time.Time
	killed    bool
	latest    uint32
	confirmed map[uint32]uint64 // each hash that OnTick has seen
}

// An end is one side of a link.
type end struct {
	*link.Conn
	wire *netsim.PacketPath
	out  netsim.Direction
}

func newCrowd(t *testing.T, seed uint64) *crowd {
	game := yard.Game
	game.Seats, game.Rate = MaxPlayers, 30
	c := &crowd{t: t, dice: tickwire.NewRand(seed), rules: sim.MustCompile(game), now: time.Unix(1, 0), shown: map[uint32]uint64{}}
	c.profile = []netsim.Profile{{}, netsim.Home, netsim.Far}[seed%3]
	terms := Rollback(c.rules)
	if seed%4 == 3 {
		terms = Lockstep(c.rules)
	}
	terms.Bots, terms.Hold = int(seed/4%2), uint32(seed%5*20)
	terms.Seed, terms.Players = seed, MaxPlayers-terms.Bots
	c.join(Options{Terms: &terms})
	for range terms.Players - 1 {
		c.join(Options{})
	}
	c.join(Options{Role: Spectator})
	return c
}

func (c *crowd) upTo(d time.Duration) time.Duration { return time.Duration(c.dice.Int(int(d))) }

func (c *crowd) join(options Options) {
	p := &person{frame: 4*time.Millisecond + c.upTo(40*time.Millisecond), next: c.now, confirmed: map[uint32]uint64{}}
	options.ID, options.Bot, options.AllowHidden = ID(len(c.people)+1), c.dice.Uint64()|1, true
	options.Timeout = time.Second
	options.OnTick = func(tick uint32, _ *sim.Turn, image schema.Image) { p.confirmed[tick] = image.Hash() }
	p.Mesh = must(New(c.rules, options, c.now))
	for _, other := range c.present() {
		near, far := pipe.Datagrams()
		wire := netsim.Packets(near, c.profile, c.dice.Uint64())
		a, b := link.New(wire, Limits, c.now), link.New(far, Limits, c.now)
		p.ends, other.ends = append(p.ends, end{a, wire, netsim.Outgoing}), append(other.ends, end{b, wire, netsim.Incoming})
		_, _ = p.Attach(other.ID, a), other.Attach(p.ID, b)
	}
	c.people = append(c.people, p)
}

// present returns those who have neither left nor been killed.
func (c *crowd) present() []*person {
	return slices.DeleteFunc(slices.Clone(c.people), func(p *person) bool { return p.killed || p.Err() != nil })
}

func (c *crowd) players() []*person {
	return slices.DeleteFunc(c.present(), func(p *person) bool { return !p.membership.playing() })
}

func (c *crowd) anyPlayer() *person {
	players := c.players()
	return players[c.dice.Int(len(players))]
}

func (c *crowd) run(d time.Duration) {
	for until := c.now.Add(d); ; {
		p := slices.MinFunc(c.people, func(a, b *person) int { return a.next.Compare(b.next) })
		if p.next.After(until) {
			c.now = until
			return
		}
		c.now, p.next = p.next, p.next.Add(p.frame)
		if c.dice.Int(100) == 0 {
			p.next = p.next.Add(c.upTo(200 * time.Millisecond))
		}
		if !p.killed {
			c.update(p)
		}
	}
}

func (c *crowd) update(p *person) {
	for _, e := range p.ends {
		e.wire.Pump(c.now)
	}
	_ = p.Update(c.now) // tests read Err
	for _, e := range p.ends {
		if e.Err() != nil {
			e.Flush(c.now, nil) // its last messages
		}
		e.wire.Pump(c.now)
	}
	tick, ready := p.LatestTick()
	if !ready {
		return
	}
	if want, seen := c.shown[tick]; seen && want != p.Hash() || tick < p.latest {
		c.t.Fatalf("member %d shows hash %x for tick %d, after tick %d, and another showed %x", p.ID, p.Hash(), tick, p.latest, want)
	}
	p.latest, c.shown[tick] = tick, p.Hash()
}

func (p *person) leave() { p.Close(closing.Left.Because("")) }

// kill has a member go unheard on some or all of its links before it dies, while it still hears the others.
func (c *crowd) kill(p *person) {
	all := c.dice.Int(2) == 0
	for _, e := range p.ends {
		if all || c.dice.Int(4) > 0 {
			e.wire.SetDrop(func(d netsim.Direction, _ []byte) bool { return d == e.out })
		}
	}
	c.run(c.upTo(300 * time.Millisecond))
	p.killed = true
}

// pauseBriefly has one player pause the match, and another let it go on before all may have heard.
func (c *crowd) pauseBriefly() {
	pauser := c.anyPlayer()
	_ = pauser.SetPaused(true) // it has a seat
	c.run(c.upTo(2*c.profile.RTT + 60*time.Millisecond))
	_ = c.anyPlayer().SetPaused(false)
	_ = pauser.SetPaused(false)
	c.run(2*c.profile.RTT + 300*time.Millisecond)
}

// playsOn fails unless all who are present get well past the newest tick that any has shown.
func (c *crowd) playsOn() {
	c.t.Helper()
	present := c.present()
	goal := 15 + slices.MaxFunc(present, func(a, b *person) int { return int(a.latest) - int(b.latest) }).latest
	for until := c.now.Add(20 * time.Second); ; c.run(100 * time.Millisecond) {
		i := slices.IndexFunc(present, func(p *person) bool { return p.latest < goal && !errors.Is(p.Err(), closing.SeatLost) })
		if i < 0 {
			return
		}
		if p := present[i]; c.now.After(until) {
			c.t.Fatalf("member %d is at tick %d and not %d, with error %v", p.ID, p.latest, goal, p.Err())
		}
	}
}

// agreeOnConfirmed fails if two members confirmed a tick differently, and so had other events or replays.
func (c *crowd) agreeOnConfirmed(people []*person) {
	c.t.Helper()
	first := map[uint32]*person{}
	for _, p := range people {
		for tick, hash := range p.confirmed {
			if other := first[tick]; other == nil {
				first[tick] = p
			} else if hash != other.confirmed[tick] {
				c.t.Fatalf("members %d and %d confirmed tick %d differently", other.ID, p.ID, tick)
			}
		}
	}
}

func forEachCrowd(t *testing.T, play func(*crowd)) {
	for seed := range cmp.Or(*churnSeeds, suite.Size[uint64](5, 13)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := newCrowd(t, seed)
			for len(c.players()) < 7 {
				c.run(10 * time.Millisecond)
			}
			c.run(c.upTo(time.Second))
			play(c)
		})
	}
}

func TestWhatAPlayerConfirmedStandsAfterItLeaves(t *testing.T) {
	forEachCrowd(t, func(c *crowd) {
		for len(c.players()) > 1 {
			c.anyPlayer().leave()
			c.run(c.upTo(c.profile.RTT + 60*time.Millisecond))
		}
		c.playsOn()
		c.agreeOnConfirmed(c.people)
	})
}

func TestNobodyContradictsALatestTickWhoeverComesOrGoes(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out long runs")
	}
	forEachCrowd(t, func(c *crowd) {
		for range 3 {
			victim := c.anyPlayer()
			for range 3 {
				switch c.dice.Int(4) {
				case 0:
					c.join(Options{Role: Spectator})
				case 1:
					if len(c.players()) > 4 {
						c.anyPlayer().leave()
					}
				default:
					c.join(Options{})
				}
				c.run(c.upTo(2*c.profile.RTT + 60*time.Millisecond))
			}
			if c.dice.Int(2) == 0 {
				c.pauseBriefly()
			}
			c.kill(victim)
			c.join(Options{Seat: victim.Seated()})
			c.playsOn()
		}
		c.agreeOnConfirmed(c.present())
		for _, p := range c.people {
			if err := p.Err(); !p.killed && err != nil && !errors.Is(err, closing.Left) && !errors.Is(err, closing.SeatLost) {
				c.t.Errorf("member %d is out: %v", p.ID, err)
			}
		}
	})
}

// A mute connection loses all that is sent on it.
type mute struct{ transport.Conn }

func (mute) Send([]byte) error     { return nil }
func (mute) SendUnreliable([]byte) {}

func TestAMembershipThatNoVoterHeardOfIsGivenUp(t *testing.T) {
	tb := newTable(4, nil)
	tb.add(must(New(duelRules, Options{ID: 5, Role: Spectator}, tb.now)))
	tb.run(100)
	doomed, watcher := tb.members[0], tb.members[4]
	for _, id := range []ID{2, 3} {
		doomed.members.find(id).conn = mute{doomed.members.find(id).conn}
	}
	tb.members[3].Close(closing.Left.Because(""))
	tb.run(5)
	if watcher.membership.epoch == 0 || tb.members[1].membership.epoch != 0 {
		t.Fatalf("the spectator is in epoch %d, and the voters in %d", watcher.membership.epoch, tb.members[1].membership.epoch)
	}
	tb.members = tb.members[1:]
	tb.run(4 * duel.Rate)
	agree(t, 130, tb.members[0], tb.members[1], watcher)
	if got, want := watcher.Seatings(), tb.members[0].Seatings(); !slices.Equal(got, want) {
		t.Errorf("the spectator has the seats %v, and the players %v", got, want)
	}
}

func TestASeatThatNoVoterHeardOfIsGivenUp(t *testing.T) {
	tb := newTable(3, nil)
	tb.run(100)
	doomed, late := tb.members[0], must(New(duelRules, Options{ID: 4}, tb.now))
	for tb.add(late); !late.voting.ballot.applied; {
		tb.run(1)
	}
	for _, id := range []ID{2, 3} {
		doomed.members.find(id).conn = mute{doomed.members.find(id).conn}
	}
	tb.run(5)
	if late.Seated() == 0 || tb.members[1].membership.epoch != 0 {
		t.Fatalf("the latecomer has seat %d, and the voters are in epoch %d", late.Seated(), tb.members[1].membership.epoch)
	}
	tb.members = tb.members[1:]
	tb.run(4 * duel.Rate)
	agree(t, 130, tb.members[:2]...)
	if !errors.Is(late.Err(), closing.SeatLost) {
		t.Errorf("the latecomer has error %v", late.Err())
	}
}
