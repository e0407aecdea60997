package mesh

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// pollEvery is the longest wait between updates, and between packets to a member who is listening.
const pollEvery = 50 * time.Millisecond

// A Mesh is one member's part in a match.
type Mesh struct {
	Options
	sim.Controls
	// NoSmoothing shows corrections as they are.
	NoSmoothing bool

	local      *local
	members    *members
	membership *membership
	timeline   *timeline
	clock      *clock
	picture    *picture
	inputs     *localInputs
	simulator  *simulator
	packets    *packets
	messenger  *messenger
	monitor    *monitor
	voting     *voting
	transfer   *transfer
	desyncs    *desyncFinder
}

// New returns a member with no connections yet.
func New(rules *sim.Rules, options Options, now time.Time) (*Mesh, error) {
	if err := checkGame(rules, options.AllowHidden); err != nil {
		return nil, err
	}
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	m := &Mesh{Options: options, Controls: rules.NewControls()}
	m.assemble(rules, now)
	switch {
	case options.ID == 0:
		return nil, errors.New("tickwire: a member's ID may not be zero")
	case int(max(options.Seat, options.SavedSeat)) > maxSeats(rules):
		return nil, errors.New("tickwire: the game has no such seat")
	case options.Terms == nil:
		return m, nil
	}
	if err := m.Found(*options.Terms); err != nil {
		return nil, err
	}
	return m, nil
}

// assemble makes the parts, and gives each the others that it uses.
func (m *Mesh) assemble(rules *sim.Rules, now time.Time) {
	l := &local{Options: &m.Options, rules: rules, now: now, fail: m.fail}
	m.local = l
	m.members = &members{local: l, gone: map[ID]closing.Reason{}}
	m.membership = &membership{fence: forever}
	m.timeline = &timeline{local: l, members: m.members, membership: m.membership}
	m.clock = &clock{local: l, members: m.members}
	m.picture = &picture{local: l, timeline: m.timeline, clock: m.clock, scene: session.NewScene(rules.Types)}
	m.inputs = &localInputs{local: l, membership: m.membership, timeline: m.timeline, controls: &m.Controls}
	m.simulator = &simulator{
		local: l, membership: m.membership, timeline: m.timeline, clock: m.clock, picture: m.picture, inputs: m.inputs,
	}
	m.packets = &packets{local: l, members: m.members, membership: m.membership, timeline: m.timeline, clock: m.clock}
	m.messenger = &messenger{local: l, members: m.members, membership: m.membership}
	m.monitor = &monitor{local: l, members: m.members, membership: m.membership, timeline: m.timeline}
	m.voting = &voting{
		local: l, members: m.members, membership: m.membership, timeline: m.timeline, clock: m.clock, picture: m.picture,
	}
	m.transfer = &transfer{
		local: l, members: m.members, membership: m.membership, timeline: m.timeline, simulator: m.simulator, voting: m.voting,
	}
	m.desyncs = &desyncFinder{
		local: l, members: m.members, membership: m.membership, timeline: m.timeline, simulator: m.simulator, transfer: m.transfer,
	}
	m.members.onPlayerDropped = m.voting.amend
}

// Found makes this member the founder, as Options.Terms does, if it is only chosen later. It must
// come before any Attach.
func (m *Mesh) Found(terms Terms) error {
	rules := m.local.rules
	switch {
	case m.Role != Player:
		return errors.New("tickwire: the founder of a match must be a player")
	case terms.Bots > 0 && rules.Bot == nil:
		return errors.New("tickwire: bots were asked for, but Game.Bot is not set")
	}
	if err := terms.check(maxSeats(rules)); err != nil {
		return err
	}
	config, err := rules.PackConfig(terms.Config)
	if err != nil {
		return err
	}
	if saved := terms.Saved; saved != nil {
		terms.Seed, terms.Config, config = saved.Seed, rules.LoadConfig(saved.Config), saved.Config
	}
	m.Terms, m.local.terms, m.local.setup = &terms, terms, newSetup(terms.Seed, config)
	return nil
}

// Start makes the founder begin on its next update, with the players it has.
func (m *Mesh) Start() { m.transfer.startNow = true }

// Update receives, simulates and sends. Once it returns an error the member is out of the match:
// closing.Ended if that is over, a [*Desync], [ErrPartitioned], or another closing.Reason.
func (m *Mesh) Update(now time.Time) error {
	l := m.local
	if l.err != nil {
		return l.err
	}
	elapsed := max(now.Sub(l.now), 0)
	m.members.discountPause(elapsed)
	l.now = l.now.Add(elapsed)
	if !m.Ready() {
		elapsed = 0 // the clock starts when the state comes
	}
	for i := 0; i < len(m.members.all); i++ { // the list may grow meanwhile
		m.receive(m.members.all[i], elapsed)
	}
	if l.err == nil {
		m.transfer.update()
	}
	if m.Ready() && l.err == nil {
		m.monitor.update()
		m.voting.update()
		if l.leaving == nil && l.err == nil {
			m.simulator.advance(elapsed)
		}
		m.desyncs.update()
		m.timeline.advanceFinal()
		m.show()
	}
	m.transmit()
	if l.leaving != nil && (l.now.After(l.leaveBy) || m.timeline.ended && m.othersFinished()) {
		m.fail(l.leaving)
	}
	if l.err != nil && m.Ready() {
		m.simulator.ledger.Settle(math.MaxUint32)
	}
	return l.err
}

// Due returns when Update should be called next if nothing arrives first. A member that draws calls
// it every frame instead.
func (m *Mesh) Due() time.Time {
	if !m.Ready() {
		return m.local.now.Add(pollEvery)
	}
	const slack = time.Millisecond // so as to land past the tick, though the clock is stretched
	return m.local.now.Add(min(m.clock.untilNextTick()+slack, pollEvery))
}

// Command gives a command. It goes with this member's next input, so every peer's step function gets
// it once, on that tick.
func (m *Mesh) Command(command any) error {
	if m.Role != Player {
		return errors.New("tickwire: a spectator gives no commands")
	}
	return m.inputs.command(ownSeat, command)
}

// Send sends a message to every member that this one knows. Each gets it once and in order, even
// across a change of connection.
func (m *Mesh) Send(message any) error {
	_, msg, err := protocol.Encode(m.Types(), protocol.Message, message)
	if err != nil {
		return err
	}
	return m.messenger.broadcast(msg[1:])
}

// Post is Command or Send for what protocol.Encode, or its like in JavaScript, has encoded.
func (m *Mesh) Post(msg []byte) error {
	types := m.Types().Messages
	switch {
	case len(msg) > 0 && protocol.Kind(msg[0]) == protocol.Command && m.Role == Player:
		types = m.Types().Commands
	case len(msg) == 0 || protocol.Kind(msg[0]) != protocol.Message:
		return protocol.ErrUnexpected
	}
	if _, _, err := readTyped(types, msg[1:]); err != nil {
		return err
	}
	if protocol.Kind(msg[0]) == protocol.Command {
		return m.inputs.enqueue(ownSeat, msg[1:])
	}
	return m.messenger.broadcast(append([]byte(nil), msg[1:]...))
}
