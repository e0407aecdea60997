package enginetest

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire"
	paraderules "github.com/tickwire/tickwire/internal/testing/games/parade/game"
)

const crowd = 1000

// serveCrowd runs parade with a crowd that all moves on every tick, and is all in view.
func serveCrowd(t testing.TB) (url string) {
	var s site
	serve(t, &s, paraderules.Game, paradeOptions{
		Budget: 1 << 20,
		Config: func(tickwire.RoomInfo) (any, error) { return &paraderules.Config{Crowd: crowd}, nil },
	})
	return s.url
}

// benchRead runs the scenario "read". The program joins, and at 60 frames a second updates the client and then reads
// every field of every marcher. After 120 frames with the whole crowd it times 600 more, and reports
//
//	entities=N median=MICROSECONDS p99=MICROSECONDS allocated=BYTES
//
// where the times are of a whole frame, and the bytes are those that its own runtime allocated in one, on average.
//
// With ALONE=true the update is not timed. The program then asks for the newest world, and reads its sheets into a world
// that it keeps, with the code that an update uses. That is a frame without its decoding, predicting and interpolating.
func benchRead(b *testing.B, p program) {
	b.Run("Frame", func(b *testing.B) { timeFrames(b, p) })
	p.env = append(p.env, "ALONE=true")
	b.Run("Alone", func(b *testing.B) { timeFrames(b, p) })
}

func timeFrames(b *testing.B, p program) {
	lines := p.run(b, "read", serveCrowd(b))
	var entities int
	var median, p99, allocated float64
	if len(lines) != 1 {
		b.Fatalf("the program reported %q", lines)
	}
	_, err := fmt.Sscanf(lines[0], "entities=%d median=%g p99=%g allocated=%g", &entities, &median, &p99, &allocated)
	if err != nil || entities != crowd {
		b.Fatalf("the program reported %q", lines)
	}
	b.ReportMetric(median*1000, "ns/op")
	b.ReportMetric(p99*1000, "p99-ns")
	b.ReportMetric(allocated, "host-B/op") // go test hides one named B/op
}
