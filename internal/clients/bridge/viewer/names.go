package viewer

import (
	"slices"

	"github.com/tickwire/tickwire/internal/state/schema"
)

// nameOf returns what a game itself calls a player, or "". That is the string Name of a row that is the
// player's: one under the seat's ID, which the seat owns or which is saved for it.
func nameOf(types *schema.Schema, image schema.Image, seat uint16) string {
	isName := func(l schema.Lane) bool {
		return l.Name == "Name" && l.Kind == schema.String && l.Part != schema.ServerPart
	}
	for i, t := range types.Tables[:types.Roster()] {
		row, found := image[i].Find(uint64(seat))
		if !found || t.Server || !t.Saved && !t.Owner.Holds(row, seat) {
			continue
		}
		if at := slices.IndexFunc(t.Lanes, isName); at >= 0 && row[at] > 0 {
			name := make([]byte, row[at])
			for j := range name {
				name[j] = byte(row[at+1+j])
			}
			return string(name)
		}
	}
	return ""
}
