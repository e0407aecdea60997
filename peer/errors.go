package peer

import (
	"fmt"
	"os"

	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/save/savegame"
)

// Why a peer may be out of a match, besides the errors of package tickwire.
var (
	ErrPartitioned error = mesh.ErrPartitioned // it is cut off from those who play on
	ErrDesync      error = mesh.ErrDesync      // what every [*Desync] is, for [errors.Is]
)

// ErrBadSave says that [Options.Load] is damaged, or of another game, or of a build whose types this one
// has no migration from.
var ErrBadSave = savegame.ErrBad

// A Desync says that this peer's state differed from another's.
type Desync struct {
	// Tick is the first on which it did.
	Tick uint32
	// Difference names the first entity and field that differ, with this peer's value and then the
	// other's: "Ships[1:4].Ammo: 7 against 8".
	Difference string
	// Replay is the last few seconds as they went here. If it verifies, this peer's simulation at
	// least repeats itself.
	Replay []byte
}

// desyncs remembers the last desync, so that the handler and Update give the same error for it.
type desyncs struct {
	own  *mesh.Desync
	last *Desync
}

func (s *desyncs) public(d *mesh.Desync) *Desync {
	if d != s.own {
		s.own, s.last = d, &Desync{d.Tick, d.Difference, d.Replay}
	}
	return s.last
}

func (d *Desync) Error() string {
	return fmt.Sprintf("tickwire: desync with a peer at tick %d: %s", d.Tick, d.Difference)
}

// Unwrap returns [ErrDesync].
func (d *Desync) Unwrap() error { return ErrDesync }

// Save writes the replay to a file, for the game's replay command.
func (d *Desync) Save(path string) error { return os.WriteFile(path, d.Replay, 0o666) }
