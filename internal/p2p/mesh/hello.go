package mesh

import (
	"errors"
	"strconv"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// sendHello says who this member is, and whether it has the state to give.
func (t *transfer) sendHello(p *member) {
	l, w := t.local, newControl(kindHello)
	w.Bits(Version, 8)
	w.Uint64(l.rules.Types.Hash)
	w.Uint64(l.rules.Types.Rules)
	w.Bits(uint64(l.ID), 16)
	w.Bits(uint64(l.Role), 2)
	w.Bits(uint64(l.SavedSeat), seatBits)
	w.Bool(t.membership.playing())
	w.Bool(t.knowsTerms())
	if t.knowsTerms() {
		w.Uint64(l.setup.Seed)
	}
	t.members.send(p, w.Bytes())
}

// sendHellos tells the others that this member has the state now, and has them repeat what it missed.
func (t *transfer) sendHellos() {
	for _, p := range t.members.all {
		t.sendHello(p)
	}
}

func (t *transfer) knowsTerms() bool { return t.timeline.ready() || t.local.Terms != nil }

// takeHello fails unless a member runs the same build, for the same match.
func (t *transfer) takeHello(p *member, r *bitio.Reader) error {
	l, types := t.local, t.local.rules.Types
	mismatch := func(what string) error {
		return closing.Mismatch.Because("two peers of " + types.Name + " have different " + what)
	}
	if version := r.Bits(8); r.Err() == nil && version != Version {
		return mismatch("protocol versions, " + strconv.Itoa(int(version)) + " and " + strconv.Itoa(Version))
	}
	hash, rules, id, role := r.Uint64(), r.Uint64(), ID(r.Bits(16)), Role(r.Bits(2))
	savedSeat, hasState := uint16(r.Bits(seatBits)), r.Bool()
	otherSeed := r.Bool() && r.Uint64() != l.setup.Seed
	switch {
	case r.End() != nil:
		return r.Err()
	case hash != types.Hash:
		return mismatch("schemas: both must run the same build")
	case rules != types.Rules:
		return mismatch("rules: both must run the same build")
	case otherSeed && t.knowsTerms():
		return mismatch("matches: only one may be the founder")
	case id != p.id || role > Referee:
		return errors.New("it greets as another member, or in no known role")
	case role == Player && l.MayPlay != nil && !l.MayPlay(id):
		return closing.Unauthorized.Because("it was admitted to watch, and greets as a player")
	}
	p.greeted, p.role, p.savedSeat, p.hasState = true, role, savedSeat, hasState
	return nil
}
