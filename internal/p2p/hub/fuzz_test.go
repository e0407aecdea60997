package hub

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/transport/pipe"
)

// separator parts the messages of a fuzzed script.
var separator = []byte{0xfe, 0xfe}

func script(messages ...[]byte) []byte { return bytes.Join(messages, separator) }

func FuzzRoom(f *testing.F) {
	f.Add(script(enter, []byte{kindPing}, []byte{kindSeated, 1}, []byte{kindBegin}))
	f.Add(script(entry{version, true, WebRTC, 0, saveSize{}}.bytes(), appendAddressed(nil, kindSignal, 1, []byte("x"))))
	f.Add(script(enter, appendAddressed(nil, kindRelay, 1, []byte{0, 1, 2, 3})))
	f.Fuzz(func(t *testing.T, data []byte) {
		v := newVenue(t, 4, nil)
		honest := v.join("honest", mesh.Player)
		v.raw("fuzzed", bytes.Split(data, separator)...).Close(closing.Left.Because(""))
		v.run(5 * frame)
		if honest.Err() != nil || v.room.Started() || v.holds != 1 {
			t.Errorf("the other member has %v; started is %v, with %d holds", honest.Err(), v.room.Started(), v.holds)
		}
	})
}

func FuzzClient(f *testing.F) {
	room := newVenue(f, 1, nil).room
	welcome := (&Welcome{ID: 1, Seats: 4, Room: "r", ICE: []ICEServer{{URL: "stun:a.test"}}}).bytes()
	roster := rosterBytes(Waiting{}, []Member{{ID: 2, Reach: UDP}, {ID: 3, Role: mesh.Referee}})
	begun := (&start{founder: 1, terms: room.Terms, config: room.Config}).bytes(rules.Types)
	f.Add(script(welcome, rosterBytes(Waiting{}, nil), begun, []byte{kindPing}))
	f.Add(script(welcome, roster, begun, appendAddressed(nil, kindRelay, 2, []byte{1, 2, 3}), rosterBytes(Waiting{}, nil)))
	f.Add(script(welcome, roster, appendAddressed(nil, kindSignal, 2, []byte("x"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		near, far := pipe.Stream()
		now := time.Unix(1, 0)
		p := must(NewPeer(rules, near, ClientOptions{}, mesh.Options{AllowHidden: true}, now))
		for msg := range bytes.SplitSeq(data, separator) {
			now = now.Add(frame)
			_ = far.Send(msg)
			far.Flush(now, nil)
			_ = p.Update(now)
		}
		p.Close(closing.Left.Because(""))
		_ = p.Update(now.Add(lingerFor + frame))
		if !p.Hub.Done() {
			t.Error("the client is not done a second after it closed")
		}
	})
}

func TestThePackageLinksNothingThatWouldSwellWebAssembly(t *testing.T) {
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	imports := strings.Fields(string(must(list.Output())))
	for _, heavy := range []string{"fmt", "net", "os", "encoding/json", "log/slog", "crypto"} {
		if slices.Contains(imports, heavy) {
			t.Errorf("it imports %s", heavy)
		}
	}
}
