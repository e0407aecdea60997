package enginetest

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
	zoorules "github.com/tickwire/tickwire/internal/testing/games/zoo"
	"github.com/tickwire/tickwire/server"
)

// In the scenario "fields" a program joins the zoo, and once it is ready sets this input and gives these commands.
// It sends each Chat and Receipt back as it came. It reports the Nth of those from 0 as message.N, and each event as
// event.NAME. When the match ends it reports the result as result and the world as world, and stops. See [dump] for the
// form of a report.
var (
	zooInput = zoorules.Input{
		Move: fixed.Vec2{X: fixed.Half, Y: -fixed.One}, Aim: fixed.Degrees(-90), Lean: -0.25, Slot: -1, Feed: true,
		Wish: zoorules.Snowy, Target: 1<<52 - 1, Ticket: math.MaxUint64 - 1, Keys: [2]bool{false, true},
	}
	zooCommands = []any{
		zoorules.Rename{Name: "Зоя"},
		zoorules.Herd{Animals: []tickwire.ID{65537, 1<<52 - 1}, To: fixed.Vec2{X: fixed.Ratio(5, 4), Y: fixed.Int(1024)}},
	}
)

// checkFields compares what a program reads and writes with what the Go client does, in zoos of a few seeds. Its
// vectors may be off by a share of their size, for an engine whose own have 32 bits.
func checkFields(t *testing.T, p program, vectorError float64) {
	t.Helper()
	for seed := range uint64(3) {
		want := playZooInGo(t, serveZoo(t, seed))
		if len(want) < 1000 {
			t.Fatalf("seed %d: Go read only %d values", seed, len(want))
		}
		want.compare(t, parseDump(p.run(t, "fields", serveZoo(t, seed))), vectorError)
	}
}

type zooRoom = server.Room[zoorules.World, zoorules.Input]

// serveZoo serves a zoo that stands as a seeded match left it. The match ends once the player has done all that it
// should, and the test fails if any of that differs from what is expected.
func serveZoo(t *testing.T, seed uint64) (url string) {
	match := gametest.New(zoorules.Game, gametest.Options[zoorules.World, zoorules.Input]{Seed: seed})
	match.Join(gametest.PlayerOptions{Bot: true})
	match.Run(5 * time.Second)
	messages := zooMessages(seed)

	var commands, echoes []any
	still := zoorules.Game
	still.View = nil
	still.Init = func(w *zoorules.World, _ *tickwire.Frame[zoorules.World, zoorules.Input]) { copyZoo(w, match.World()) }
	still.Step = func(w *zoorules.World, f *tickwire.Frame[zoorules.World, zoorules.Input]) {
		for _, command := range f.Commands() {
			if commands = append(commands, command); len(commands) == 1 {
				emitAll(w, f)
			}
		}
		for _, p := range f.Players() {
			if p.Input.Feed && len(commands) == len(zooCommands) && len(echoes) == len(messages) {
				expectEqual(t, "the commands", commands, zooCommands)
				expectEqual(t, "the messages that came back", echoes, messages)
				expectEqual(t, "the input", p.Input, zooInput)
				f.End(zoorules.Result{Animals: w.Animals.Len(), Staff: team(1, 32, 33, 256)})
			}
		}
	}
	options := server.Options[zoorules.World, zoorules.Input]{Budget: 1 << 20}
	options.Hooks.Message = func(_ *zooRoom, _ tickwire.Seat, message any) { echoes = append(echoes, message) }
	options.Hooks.Join = func(r *zooRoom, seat tickwire.Seat) {
		for _, message := range messages {
			if err := r.Send(seat, message); err != nil {
				t.Error(err)
			}
		}
	}
	var s site
	serve(t, &s, still, options)
	return s.url
}

// expectEqual compares values by their dumps, in which an empty slice equals a nil one.
func expectEqual(t *testing.T, what string, got, want any) {
	a, b := dump{}, dump{}
	a.add("", reflect.ValueOf(got))
	b.add("", reflect.ValueOf(want))
	if !reflect.DeepEqual(a, b) {
		t.Errorf("%s: got\n%+v, want\n%+v", what, got, want)
	}
}

func copyZoo(to, from *zoorules.World) {
	to.Weather, to.Clock, to.Sun, to.Wind, to.Notice = from.Weather, from.Clock, from.Sun, from.Wind, from.Notice
	to.Warden, to.Code, to.Staff, to.Rota = from.Warden, from.Code, from.Staff, from.Rota
	copyTable(&to.Keepers, &from.Keepers)
	copyTable(&to.Animals, &from.Animals)
	copyTable(&to.Birds, &from.Birds)
	copyTable(&to.Drones, &from.Drones)
	copyTable(&to.Notes, &from.Notes)
	copyTable(&to.Signs, &from.Signs)
}

func copyTable[T any](to, from *tickwire.Table[T]) {
	for id, entity := range from.All() {
		to.Add(id, *entity)
	}
}

func team(seats ...tickwire.Seat) (team tickwire.Seats) {
	for _, seat := range seats {
		team.Add(seat)
	}
	return team
}

func emitAll(w *zoorules.World, f *tickwire.Frame[zoorules.World, zoorules.Input]) {
	huddle := zoorules.Huddle{Team: team(1, 64, 255), Marks: []int16{-100, 0, 7}}
	huddle.Drill.Push(200)
	tickwire.Emit(f, huddle)
	tickwire.Emit(f, zoorules.Bell{Weather: zoorules.Rainy, Words: "鐘🔔"})
	tickwire.Emit(f, zoorules.Roar{At: fixed.Vec2{X: fixed.Ratio(7, 2), Y: fixed.Int(9)}, Volume: 0.35})
	for id := range w.Animals.All() {
		tickwire.Emit(f, zoorules.Fed{Keeper: 1, Animal: id})
		break
	}
}

func zooMessages(seed uint64) []any {
	dice := rand.New(rand.NewPCG(seed, 0))
	extremes := zoorules.Receipt{Account: math.MaxUint64, Sums: []int64{math.MinInt64, math.MaxInt64, -1}}
	extremes.Last.Push(1<<53 + 1)
	messages := []any{
		extremes, zoorules.Chat{},
		zoorules.Chat{From: 65535, Text: strings.Repeat("я", 100), Tags: []string{"", "🎈🎈", "a\"\\\n"}, Blob: []byte{0, 255}},
	}
	for range 5 {
		receipt := zoorules.Receipt{Account: dice.Uint64(), Sums: []int64{int64(dice.Uint64())}}
		receipt.Last.Push(int64(dice.Uint64()))
		receipt.Last.Push(-dice.Int64N(1 << 33))
		messages = append(messages, receipt)
	}
	return messages
}

// playZooInGo is the scenario as the Go client plays it.
func playZooInGo(t *testing.T, url string) dump {
	d, received := dump{}, []any{}
	var options client.Options
	options.OnMessage = func(_ tickwire.Seat, message any) { received = append(received, message) }
	options.OnEvent = func(event any, _ bool) { d.add("event."+reflect.TypeOf(event).Name(), reflect.ValueOf(event)) }
	options.OnEnd = func(result any) { d.add("result", reflect.ValueOf(result)) }
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	c, err := client.Join(ctx, zoorules.Game, url, options)
	check(t, err)
	defer c.Close()

	c.SetInput(zooInput)
	for _, command := range zooCommands {
		check(t, c.Command(command))
	}
	for echoed := 0; err == nil; err = c.Update() {
		for ; echoed < len(received); echoed++ {
			check(t, c.Send(received[echoed]))
		}
		check(t, c.Wait(ctx))
	}
	if !errors.Is(err, tickwire.ErrEnded) {
		t.Fatal(err)
	}
	d.add("message", reflect.ValueOf(received))
	d.add("world", reflect.ValueOf(c.World()))
	return d
}
