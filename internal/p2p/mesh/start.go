package mesh

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tickwire/tickwire/internal/save/savegame"
)

// startMatch starts the match, if the players are there.
func (t *transfer) startMatch() {
	l, terms := t.local, &t.local.terms
	players := []applicant{{l.ID, l.SavedSeat}}
	wanted := cmp.Or(terms.Players, terms.Seats)
	for _, p := range t.members.all {
		if p.greeted && p.role == Player && t.members.silence(p) < l.Timeout && len(players) < wanted {
			players = append(players, applicant{p.id, p.savedSeat})
		}
	}
	if !t.startNow && (terms.Players == 0 || len(players) < wanted) {
		return
	}
	if terms.Saved != nil {
		t.adopt(&welcome{entries: savedSeats(terms, players), state: terms.Saved.State})
	} else {
		t.adopt(&welcome{entries: freshSeats(terms, players)})
	}
	msg, err := t.writeWelcome(t.timeline.confirmed)
	switch {
	case err == nil:
		t.members.broadcast(msg)
	case len(players) > 1:
		l.fail(err)
		t.timeline.sim = nil // the match never started
		return
	}
	t.sendHellos()
}

// freshSeats seats players in the order of their IDs, and then the bots, which the first of the players runs.
func freshSeats(terms *Terms, players []applicant) (entries []entry) {
	founder := players[0].id
	slices.SortFunc(players, func(a, b applicant) int { return cmp.Compare(a.id, b.id) })
	for i := range min(len(players)+terms.Bots, terms.Seats) {
		seating := Seating{Seat: uint16(i + 1), Member: founder, Bot: i >= len(players), First: 1, Last: forever, Until: forever}
		if !seating.Bot {
			seating.Member = players[i].id
		}
		entries = append(entries, entry{Seating: seating})
	}
	return entries
}

// savedSeats resumes the seats of a save. Each player gets the one that it asks for, if no other has, and
// otherwise one that is left. Any that is still left is held, and players who are over come late.
func savedSeats(terms *Terms, players []applicant) (entries []entry) {
	saved, founder := terms.Saved, players[0].id
	take := func(e *entry, id ID) { e.Member, e.Last, e.Until = id, forever, forever }
	for _, s := range saved.Seats {
		e := entry{Seating: Seating{Seat: s.Seat, Bot: s.Bot, Resumes: true, First: saved.State.Tick + 1}}
		e.end(saved.State.Tick, terms.Hold)
		if s.Bot {
			take(&e, founder)
		}
		entries = append(entries, e)
	}
	var rest []ID
	for _, p := range players[:min(len(players), saved.People())] {
		if e := newestIn(entries, p.seat); e != nil && e.Member == 0 {
			take(e, p.id)
		} else {
			rest = append(rest, p.id)
		}
	}
	for _, id := range rest {
		take(&entries[slices.IndexFunc(entries, func(e entry) bool { return e.Member == 0 })], id)
	}
	return entries
}

// Save returns the match as of its last final tick, for [savegame.Decode] and Terms.Saved.
func (m *Mesh) Save() ([]byte, error) {
	t := m.timeline
	switch {
	case !m.Ready() || t.final == 0:
		return nil, errors.New("tickwire: there is nothing to save before the match's first tick")
	case t.ended:
		return nil, errors.New("tickwire: a match that is over cannot be saved")
	}
	saved := &savegame.Match{Seed: m.local.setup.Seed, Config: m.local.setup.Config, Saver: m.Seated(), State: t.at(t.final).state()}
	for seat := uint16(1); seat <= MaxPlayers; seat++ {
		if s := m.membership.occupant(seat, t.final); s != nil {
			saved.Seats = append(saved.Seats, savegame.Seat{Seat: seat, Bot: s.Bot})
		}
	}
	if saved.People() == 0 {
		return nil, errors.New("tickwire: there is nothing to save while no person is playing")
	}
	return savegame.Encode(m.local.rules, saved)
}
