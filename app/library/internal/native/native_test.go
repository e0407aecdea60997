package native

import (
	"encoding/binary"
	"log/slog"
	"math"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/testing/alloctest"
	parade "github.com/tickwire/tickwire/internal/testing/games/parade/game"
	"github.com/tickwire/tickwire/internal/testing/games/zoo"
	"github.com/tickwire/tickwire/server"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, l *Library, options ...string) Handle {
	t.Helper()
	h, err := l.Open(ABI, "")
	must(t, err)
	t.Cleanup(func() { _ = l.Close(h) }) // some tests have closed it
	for pair := range slices.Chunk(options, 2) {
		must(t, l.Set(h, pair[0], pair[1]))
	}
	return h
}

func serve(t *testing.T) (url string) {
	game := parade.Game
	game.Config = &parade.Config{Crowd: 100}
	return serveGame(t, game)
}

func serveGame(t *testing.T, game tickwire.Game[parade.World, parade.Input]) (url string) {
	options := server.Options[parade.World, parade.Input]{Log: slog.New(slog.DiscardHandler)}
	options.Limits.Load, options.Peers.Enabled = 1, true
	srv, err := server.New(game, options)
	must(t, err)
	web := httptest.NewServer(srv)
	t.Cleanup(func() {
		must(t, srv.Close())
		web.Close()
	})
	return web.URL
}

type notice struct {
	kind bridge.Kind
	a, b uint32
	body string
}

func ofKind(kind bridge.Kind) func(notice) bool { return func(n notice) bool { return n.kind == kind } }

// frames updates a task, and others beside it, until a frame has a wanted notice. It returns all of the task's notices.
func frames(t *testing.T, l *Library, h Handle, wanted func(notice) bool, others ...Handle) (all []notice) {
	t.Helper()
	clock := time.NewTicker(5 * time.Millisecond)
	defer clock.Stop()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); <-clock.C {
		for _, other := range others {
			_, err := l.Update(other)
			must(t, err)
		}
		data, err := l.Update(h)
		if StatusOf(err) != Panic {
			must(t, err)
		}
		start := len(all)
		for len(data) > 0 {
			word := func(i int) uint32 { return binary.LittleEndian.Uint32(data[4*i:]) }
			all = append(all, notice{bridge.Kind(word(0)), word(1), word(2), string(data[bridge.HeaderSize:][:word(3)])})
			data = data[bridge.HeaderSize+(word(3)+bridge.Align-1)/bridge.Align*bridge.Align:]
		}
		if slices.ContainsFunc(all[start:], wanted) {
			return all
		}
	}
	t.Fatal("the notice never came")
	return nil
}

// await updates a task until it gives a kind of notice, and returns all up to that one.
func await(t *testing.T, l *Library, h Handle, kind bridge.Kind) []notice {
	t.Helper()
	all := frames(t, l, h, ofKind(kind))
	return all[:slices.IndexFunc(all, ofKind(kind))+1]
}

func TestTheSeatAndTheConfigComeBeforeAllElse(t *testing.T) {
	l := New(parade.Game)
	h := open(t, l, "url", serve(t))
	must(t, l.Start(h, Join))
	var kinds []bridge.Kind
	for _, n := range await(t, l, h, enter) {
		kinds = append(kinds, n.kind)
	}
	if want := []bridge.Kind{bridge.Seated, bridge.Token, bridge.Config, bridge.Ready}; !slices.Equal(kinds[:4], want) {
		t.Errorf("the notices are %v, and should start with %v", kinds, want)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	l := New(parade.Game)
	h := open(t, l, "url", serve(t))
	must(t, l.Start(h, Join))
	await(t, l, h, enter)
	input := []float64{1, 0, 0}
	// The count is of the whole process, in which the server runs too, so it is of few frames at a time.
	if count := alloctest.Count(func() {
		for range 5 {
			must(t, l.SetInput(h, input))
			frame, err := l.Update(h)
			must(t, err)
			if len(frame) < 100*6*8 {
				t.Errorf("a frame has only %d bytes", len(frame))
			}
		}
	}); count > 0 {
		t.Errorf("five frames allocate %v times", count)
	}
}

func TestAPanicEndsOnlyItsOwnClient(t *testing.T) {
	game := parade.Game
	game.Step = func(w *parade.World, f *tickwire.Frame[parade.World, parade.Input]) {
		for _, p := range f.Players() {
			if p.Input.Wave {
				panic("the arm fell off")
			}
		}
		parade.Game.Step(w, f)
	}
	l, url := New(game), serve(t)
	doomed, other := open(t, l, "url", url, "room", "a"), open(t, l, "url", url, "room", "b")
	must(t, l.SetInput(doomed, []float64{0, 0, 1}))
	must(t, l.Start(doomed, Join))
	all := await(t, l, doomed, bridge.Closed)
	if last := all[len(all)-1]; last.a != uint32(closing.Crashed) || !strings.Contains(last.body, "the arm fell off") {
		t.Errorf("the client closed with %+v", last)
	}
	must(t, l.Close(doomed))

	// This one is the engine's own.
	must(t, l.Start(other, Join))
	await(t, l, other, bridge.Sheet)
	if err := l.with(other, func(*task) error { panic("a fault") }); StatusOf(err) != Panic {
		t.Errorf("a call that panics gives %v", err)
	}
	if all := await(t, l, other, bridge.Closed); all[0].a != uint32(closing.Crashed) || !strings.Contains(all[0].body, "native_test.go") {
		t.Errorf("the client closed with %+v", all)
	}
	must(t, l.Close(other))
}

func TestAFailedJoinGivesItsWholeReason(t *testing.T) {
	l := New(parade.Game)
	link := strings.Repeat("x", 200)
	h := open(t, l, "url", "http://127.0.0.1:1", "link", link)
	must(t, l.Start(h, Join))
	if all := await(t, l, h, bridge.Closed); len(all) != 1 || !strings.Contains(all[0].body, link) {
		t.Errorf("the notices are %+v", all)
	}
}

func TestAGameThatIsNotValidSaysSo(t *testing.T) {
	game := parade.Game
	game.Step = nil
	if _, err := New(game).Open(ABI, ""); err == nil || !strings.Contains(err.Error(), "Step") {
		t.Errorf("opening gives %v", err)
	}
}

func TestHandlesHaveALimit(t *testing.T) {
	l := New(parade.Game)
	var last Handle
	for range maxHandles {
		last = open(t, l)
	}
	if _, err := l.Open(ABI, ""); StatusOf(err) != Refused {
		t.Errorf("one too many gives %v", err)
	}
	must(t, l.Close(last))
	if again := open(t, l); again == last {
		t.Error("a handle was used again")
	}
}

func TestOptionsAreChecked(t *testing.T) {
	l := New(parade.Game)
	h := open(t, l, "seats", "4.0", "seed", "18446744073709551615", "timeout", "1.5", "thin", "True", "skill", "-1e3")
	for name, value := range map[string]string{
		"seats": "-1", "follow": "65536", "bots": "two", "timeout": "1m", "skill": "NaN", "thin": "yes", "mode": "p2p",
		"Url": "", "room": "\xff", "token": strings.Repeat("x", MaxOption+1),
	} {
		if err := l.Set(h, name, value); StatusOf(err) != BadArgument {
			t.Errorf("%s = %.20q gives %v", name, value, err)
		}
	}
}

func TestAValueThatDoesNotFitNamesItsField(t *testing.T) {
	l := New(zoo.Game)
	h := open(t, l)
	const herd, donate, receipt = 2, 1, 1
	for want, err := range map[string]error{
		"Herd.Animals has 9 items, over its limit of 8":           l.Command(h, herd, []float64{9}),
		"Herd.Animals[1] is 1.5, which is not a whole number":     l.Command(h, herd, []float64{2, 1, 1.5, 0, 0}),
		"Herd.To.X is NaN, which is not a finite number":          l.Command(h, herd, []float64{0, math.NaN(), 0}),
		"Herd.To.Y is 2000, outside its range 0..1024":            l.Command(h, herd, []float64{0, 0, 2000}),
		"4 numbers do not make a value of Herd":                   l.Command(h, herd, []float64{0, 0, 0, 0}),
		"2 numbers do not make a value of Herd":                   l.Command(h, herd, []float64{0, 0}),
		"the game has no command 1 for players":                   l.Command(h, donate, []float64{1}),
		"Receipt.Account has a half that does not fit in 32 bits": l.Send(h, receipt, []float64{-1, 0, 0, 0, 0, 0, 0, 0}),
		"the player is not in a room":                             l.Command(h, herd, []float64{0, 0, 0}),
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzNoValuePanics(f *testing.F) {
	for _, seed := range []float64{0, 1, -1, 200, 1e300, math.NaN(), math.Inf(-1)} {
		for _, count := range []int{3, 11, 13, 204, 214} {
			f.Add(uint32(count%3), slices.Repeat(binary.LittleEndian.AppendUint64(nil, math.Float64bits(seed)), count))
		}
	}
	l := New(zoo.Game)
	f.Fuzz(func(t *testing.T, index uint32, data []byte) {
		h, value := open(t, l), make([]float64, len(data)/8)
		_, _ = binary.Decode(data, binary.LittleEndian, value) // there are bytes enough
		for _, err := range []error{l.SetInput(h, value), l.Command(h, index, value), l.Send(h, index, value)} {
			if StatusOf(err) == Panic {
				t.Fatal(err)
			}
		}
		if row := l.tasks[h].input; len(row) > 0 {
			must(t, l.tasks[h].game.rules.Types.Input.Check(row))
		}
	})
}

func TestTheHeaderHasTheSameNumbers(t *testing.T) {
	header, err := os.ReadFile("../../tickwire.h")
	must(t, err)
	code := regexp.MustCompile(`(?s)/\*.*?\*/`).ReplaceAllString(string(header), "")
	got := map[string]int{}
	for _, enum := range regexp.MustCompile(`(?s)enum \{.*?\}|#define TICKWIRE_ABI \d+`).FindAllString(code, -1) {
		next := 0
		for _, member := range regexp.MustCompile(`TICKWIRE_(\w+)[ =]*(\d*)`).FindAllStringSubmatch(enum, -1) {
			if given, err := strconv.Atoi(member[2]); err == nil {
				next = given
			}
			got[member[1]], next = next, next+1
		}
	}
	want := map[string]int{
		"ABI": ABI, "OK": int(OK), "BAD_HANDLE": int(BadHandle), "BAD_ARGUMENT": int(BadArgument), "REFUSED": int(Refused), "PANIC": int(Panic),
		"HAPPENED": int(predict.Happened), "PREDICTED": int(predict.Predicted), "CONFIRMED": int(predict.Confirmed), "CANCELLED": int(predict.Cancelled),
		"TEXT": textForm, "NUMBER": numberForm, "SWITCH": switchForm, "ROOM": roomRecord, "PROGRESS": progressRecord, "PAGE": pageRecord,
		"TOP": topRecord, "AROUND": aroundRecord, "BOARD": boardRecord, "MEMBER": memberRecord,
	}
	for name, job := range map[string]Job{
		"JOIN": Join, "JOIN_PEERS": JoinPeers, "HOST": Host, "DIAL": Dial, "QUICK": Quick, "CREATE": Create, "FIND": Find,
		"QUEUE": Queue, "LIST": List, "LEADERBOARD": Leaderboard,
	} {
		want[name] = int(job)
	}
	for name, question := range map[string]Question{
		"LATEST": AskLatest, "STATS": AskStats, "MEMBERS": AskMembers, "HASH": AskHash, "ADDRESS": AskAddress, "START": AskStart,
		"PAUSE": AskPause, "UNPAUSE": AskUnpause, "SAVE": AskSave,
	} {
		want["ASK_"+name] = int(question)
	}
	for name, kind := range map[string]bridge.Kind{
		"SEATED": bridge.Seated, "TOKEN": bridge.Token, "CONFIG": bridge.Config, "READY": bridge.Ready, "EVENT": bridge.Event,
		"MESSAGE": bridge.Message, "END": bridge.End, "CONNECTION": bridge.Connection, "CLOSED": bridge.Closed, "SHEET": bridge.Sheet,
		"ANSWER": bridge.Answer, "DISCARD": bridge.Discard, "TRANSFER": bridge.Transfer, "ENTER": enter, "LEAVE": leave,
		"CORRECTION": correction, "TICKS": ticks, "LOBBY": lobby, "PEER_SEATED": peerSeated, "PEER_DROPPED": peerDropped,
		"DESYNC": desync, "FIELD": field, "RECORD": record, "DONE": done, "PAUSED": paused, "TOO_LARGE": tooLarge,
	} {
		want[name] = int(kind)
	}
	for code := range closing.Codes {
		want["CODE_"+strings.ToUpper(strings.ReplaceAll(code.Error(), " ", "_"))] = int(code)
	}
	for name, number := range want {
		if given, ok := got[name]; !ok || given != number {
			t.Errorf("TICKWIRE_%s should be %d", name, number)
		}
	}
	if len(got) != len(want) {
		t.Errorf("the header has %d constants, and Go %d", len(got), len(want))
	}
}
