package native

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/clients/bridge"
)

// A Question is what a player can be asked.
type Question uint32

// The questions. Those from AskMembers on are for peers.
const (
	AskLatest Question = iota
	AskStats
	AskMembers
	AskHash
	AskAddress
	AskStart
	AskPause
	AskUnpause
	AskSave
)

func (t *task) ask(question Question) ([]byte, error) {
	if question > AskSave {
		return nil, BadArgument.Errorf("there is no question %d", question)
	}
	if err := t.playing(); err != nil {
		return nil, err
	}
	p, answer := t.player, t.answer.data[:0]
	if question >= AskMembers && p.match == nil {
		return nil, Refused.Errorf("only a peer can be asked that, and this player is on a server")
	}
	switch tick, complete := p.LatestTick(); {
	case question == AskLatest && p.Ready():
		t.host.Tell(bridge.Answer, tick, flag(complete), nil)
		if image := t.host.LatestImage(); image != nil {
			answer = t.host.AppendSheets(t.host.Drain(answer), image)
		}
	case question == AskStats:
		t.bridge.Stats()
	case question == AskMembers:
		var w records
		for _, m := range p.match.Members() {
			w.member(m)
		}
		answer = w.Drain(answer)
	case question == AskHash && p.Ready():
		t.host.Tell(bridge.Answer, tick, 0, fmt.Appendf(nil, "%016x", p.match.Hash()))
	case question == AskAddress:
		t.host.Tell(bridge.Answer, 0, 0, []byte(p.match.Addr()))
	case question == AskStart:
		p.match.Start()
	case question == AskPause || question == AskUnpause:
		if err := p.match.SetPaused(question == AskPause); err != nil {
			return nil, err
		}
	case question == AskSave:
		save, err := p.match.Save()
		if err != nil {
			return nil, err
		}
		t.host.Tell(bridge.Answer, 0, 0, save)
	}
	return t.answer.set(t.host.Drain(answer)), nil
}

func flag(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
