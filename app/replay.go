package app

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/sim"
)

type replayFlags struct {
	File string `arg:"" type:"existingfile" help:"A file from serve --record, or from a peer."`
}

// playReplay plays a file to its end, and says what it holds and whether it can be trusted.
func playReplay(rules *sim.Rules, flags replayFlags, out io.Writer) error {
	data, err := os.ReadFile(flags.File)
	if err != nil {
		return err
	}
	file, err := replay.Open(data)
	if err != nil {
		return err
	}
	player, err := replay.NewPlayer(rules, file)
	if err != nil {
		return err
	}
	say := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format+"\n", args...) }
	say("A replay of %s: ticks %d to %d%s.", file.Game, file.First, file.Last, length(file))
	if file.Cut {
		say("The file is cut short or damaged after tick %d.", file.Last)
	}
	if err := player.Verify(); err != nil {
		return err
	}
	switch recorded := file.Turns(); {
	case player.Unverified != nil:
		say("Unverified: %v.", player.Unverified)
	case recorded < file.Last-file.First:
		say("Verified: all %d recorded ticks have their hashes. %d more fall in gaps.", recorded, file.Last-file.First-recorded)
	default:
		say("Verified: all %d ticks have their recorded hashes.", recorded)
	}
	say("To watch it, add ?replay to the address of the game's page.")
	say("%016x", player.Sim.Image().Hash())
	return nil
}

// length returns how long a match took, as a clause. A turn-based replay does not know.
func length(file *replay.File) string {
	if file.Timing.Rate == 0 {
		return ""
	}
	return ", " + file.Timing.Duration(int64(file.Last-file.First)).Round(time.Second/10).String()
}
