package sim

import "github.com/tickwire/tickwire/internal/state/schema"

// WithIDsReserved returns a stored state with the counters in its roster moved past the ID of every row. Unlike
// [Sim.ReserveIDs], that holds for every peer who is sent the state, and across a rollback to it.
func WithIDsReserved(rules *Rules, setup Setup, state State) State {
	s := New(rules, setup)
	s.Load(state)
	s.ReserveIDs()
	var turn Turn
	roster := &state.Image[rules.Types.Roster()]
	for i, seat := range roster.IDs {
		if row := roster.Row(i); row[schema.RosterPresent] != 0 {
			turn.Players = append(turn.Players, Player{Seat: uint16(seat), Input: row[schema.RosterInput:]})
		}
	}
	s.settleRoster(&turn)
	s.staleImage[rules.Types.Roster()] = true
	state.Image = s.Image()
	return state
}
