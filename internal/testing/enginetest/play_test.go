package enginetest

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	paraderules "github.com/tickwire/tickwire/internal/testing/games/parade/game"
	starterrules "github.com/tickwire/tickwire/internal/tool/scaffold/starter/game"
	"github.com/tickwire/tickwire/server"
)

type (
	paradeOptions = server.Options[paraderules.World, paraderules.Input]
	paradeRoom    = server.Room[paraderules.World, paraderules.Input]
)

// played is what a program reports in the scenario "play", which is of parade. Each step waits for the one before.
var played = []string{
	// It joins with the token "forged".
	"refused unauthorized: no such walker",
	// With the token "Zoë" from here on, it makes a private room with the property map=Москва, and finds it by its code.
	"room private=true map=Москва found=true",
	// It joins that room on the link "far".
	"ready seat=1 title=Парад",
	"entered walkers=1 crowd=3",
	// It walks to the right until its walker is drawn further on than the newest snapshot has it.
	"ahead of the server",
	// It waves every second until a Waved that was predicted is confirmed. On a busy machine some are cancelled.
	"confirmed Waved by=1",
	// It sends a Chat of 65 bytes, and then one that comes back.
	"not sent: Chat.Text has 65 bytes, over its max=64",
	"message Привет, 世界 🎈 from=0",
	// It sends the Chat "cut", and another when the connection has broken.
	"connected=false",
	"connected=true seat=1",
	"message still here from=0",
	// It gives the command Disperse.
	"left crowd=3 removed=3",
	// It gives the command Travel to the room "площадь", and waits until its walker is drawn there.
	"transferred room=площадь",
	"stats rtt>0=true snapshots>0=true",
	// It gives the command Finish.
	"end 終わり",
	"closed ended",
}

// checkPlay has a program do all that a player does.
func checkPlay(t *testing.T, p program) {
	t.Helper()
	var s site
	options := paradeOptions{
		Auth: func(_ *http.Request, token string) (server.Identity, error) {
			if token != "Zoë" {
				return server.Identity{}, errors.New("no such walker")
			}
			return server.Identity{User: token}, nil
		},
		Config: func(tickwire.RoomInfo) (any, error) { return &paraderules.Config{Title: "Парад", Crowd: 3}, nil },
	}
	options.Hooks.Message = func(r *paradeRoom, from tickwire.Seat, message any) {
		if message == (paraderules.Chat{Text: "cut"}) {
			s.cut()
		} else if err := r.Send(from, message); err != nil {
			t.Error(err)
		}
	}
	serve(t, &s, paraderules.Game, options)
	if got := p.run(t, "play", s.url); !slices.Equal(got, played) {
		t.Errorf("the program reported\n%s\n\nwant\n%s", strings.Join(got, "\n"), strings.Join(played, "\n"))
	}
}

var complaint = regexp.MustCompile(`(?i)error|exception`)

// checkStarter starts the starter's client, and sees it take a seat and predict, with no complaint.
func checkStarter(t *testing.T, p program) {
	t.Helper()
	var s site
	rooms := make(chan *server.Room[starterrules.World, starterrules.Input], 1)
	options := server.Options[starterrules.World, starterrules.Input]{Bots: 1}
	options.Hooks.Open = func(r *server.Room[starterrules.World, starterrules.Input]) { rooms <- r }
	serve(t, &s, starterrules.Game, options)

	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	cmd, out := p.command(ctx, t, "", s.url)
	check(t, cmd.Start())
	var predicted bool
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		defer stop()
		predicted = awaitInputs(ctx, <-rooms)
	}()
	_ = cmd.Wait() // it is interrupted
	stop()
	<-watched
	if !predicted || complaint.Match(out.Bytes()) {
		t.Errorf("the client predicted: %t. It printed:\n%s", predicted, out)
	}
}

// awaitInputs reports whether a person's client sends half a second of predicted inputs before ctx ends.
func awaitInputs[W, I any](ctx context.Context, room *server.Room[W, I]) bool {
	stats := make(chan server.RoomStats, 1)
	for ctx.Err() == nil && room.Do(func(r *server.Room[W, I]) { stats <- r.Stats() }) == nil {
		if slices.ContainsFunc((<-stats).Players, func(p server.PlayerStats) bool { return !p.Bot && p.InputsOnTime+p.InputsLate >= 30 }) {
			return true
		}
		select {
		case <-ctx.Done():
		case <-time.After(50 * time.Millisecond):
		}
	}
	return false
}
