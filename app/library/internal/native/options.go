package native

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/peer"
)

// MaxOption is the most bytes in an option's name or value.
const MaxOption = 64 << 10

// maxProperties bounds what a handle holds. A server has a lower limit, and says so.
const maxProperties = 256

// options is what has been set on a handle.
type options struct {
	url, address, record, board string
	private                     bool
	token                       *atomic.Pointer[string] // a resume reads it from another goroutine

	client   client.Options // with what peers have too
	peer     peer.Options
	terms    peer.Terms
	switches session.Switches
	settings tickwire.Settings
	filter   client.Filter
	ticket   client.Ticket
	query    tickwire.RankQuery
}

// A setter reads an option's text into its place.
type setter func(text string) error

// live returns the setter of an option that can change at any time, or nil.
func (o *options) live(name string) setter {
	switch name {
	case "token":
		return func(text string) error {
			o.token.Store(&text)
			return nil
		}
	case "prediction":
		return switchTo(&o.switches.NoPrediction, false)
	case "smoothing":
		return switchTo(&o.switches.NoSmoothing, false)
	case "rewind":
		return switchTo(&o.switches.NoRewind, false)
	}
	return nil
}

// initial returns the setter of an option that is read at the start, or nil.
func (o *options) initial(name string) setter {
	if key, ok := strings.CutPrefix(name, "properties."); ok {
		return func(text string) error { return o.setProperty(key, text) }
	}
	c, p := &o.client, &o.peer
	return map[string]setter{
		"url": text(&o.url), "room": text(&c.Room), "resume": text(&c.Resume), "link": text(&c.Link),
		"transport": text(&c.Transport), "spectate": switchTo(&c.Spectate, true), "bot": switchTo(&c.Bot, true),
		"thin": switchTo(&c.Thin, true), "follow": whole(&c.Follow),

		"allow_hidden": switchTo(&p.AllowHidden, true), "relay_only": switchTo(&p.RelayOnly, true),
		"timeout": seconds(&p.Timeout), "record": text(&o.record), "code": text(&p.Code), "address": text(&o.address),
		"players": whole(&o.terms.Players), "seed": whole(&o.terms.Seed), "window": whole(&o.terms.Window),
		"input_delay": whole(&o.terms.InputDelay), "repair": switchTo(&o.terms.Repair, true),
		"resume_window": seconds(&o.terms.ResumeWindow), "seat": whole(&p.Seat),

		"mode": o.setMode, "seats": whole(&o.settings.Seats), "bots": whole(&o.settings.Bots),
		"private": switchTo(&o.private, true),
		"free":    whole(&o.filter.Free), "limit": whole(&o.filter.Limit), "after": text(&o.filter.After),
		"skill": number(&o.ticket.Skill), "party": text(&o.ticket.Party), "party_size": whole(&o.ticket.PartySize),
		"board": text(&o.board), "top": whole(&o.query.Top), "offset": whole(&o.query.Offset), "around": whole(&o.query.Around),
	}[name]
}

func (t *task) set(name, value string) error {
	if len(name) > MaxOption || len(value) > MaxOption || !utf8.ValidString(name) || !utf8.ValidString(value) {
		return BadArgument.Errorf("an option's name and value must each be UTF-8, of at most %d bytes", MaxOption)
	}
	set := t.options.live(name)
	if set == nil {
		set = t.options.initial(name)
		if set == nil {
			return BadArgument.Errorf("there is no option %q", name)
		}
		if t.cancel != nil {
			return Refused.Errorf("the option %s cannot be changed after the start", name)
		}
	}
	if err := set(value); err != nil {
		return BadArgument.Errorf("the option %s cannot be %q: %w", name, value, err)
	}
	if t.playing() == nil {
		t.player.SetSwitches(t.options.switches)
	}
	return nil
}

// maxSave is more than peers can pass on. The engine has the true limit, and says so.
const maxSave = 64 << 20

func (t *task) setSave(save []byte) error {
	switch {
	case t.cancel != nil:
		return Refused.Errorf("a save cannot be loaded after the start")
	case len(save) == 0 || len(save) > maxSave:
		return BadArgument.Errorf("a save has from 1 to %d bytes, and this has %d", maxSave, len(save))
	}
	t.options.peer.Load = slices.Clone(save)
	return nil
}

// snapshot returns a copy for a task to start with, which shares only the token.
func (o *options) snapshot() *options {
	s := *o
	s.settings.Properties = maps.Clone(o.settings.Properties)
	s.client.TokenFunc = func(context.Context) (string, error) { return s.currentToken(), nil }
	return &s
}

func (o *options) currentToken() string {
	if token := o.token.Load(); token != nil {
		return *token
	}
	return ""
}

func (o *options) forPeers() peer.Options {
	p, c := o.peer, &o.client
	p.Handlers, p.Quick, p.Token, p.TokenFunc = c.Handlers, o.settings, o.currentToken(), c.TokenFunc
	p.Room, p.Resume, p.Spectate, p.Transport, p.Link, p.Bot = c.Room, c.Resume, c.Spectate, c.Transport, c.Link, c.Bot
	return p
}

func (o *options) forHosting() peer.Terms {
	t := o.terms
	t.Lockstep, t.Seats, t.Bots = o.settings.Mode == tickwire.ModeLockstep, o.settings.Seats, o.settings.Bots
	return t
}

func (o *options) setMode(text string) error {
	switch mode := tickwire.Mode(text); mode {
	case "", tickwire.ModeServer, tickwire.ModeLockstep, tickwire.ModeRollback:
		o.settings.Mode = mode
		return nil
	}
	return errors.New("give server, lockstep or rollback")
}

func (o *options) setProperty(key, text string) error {
	if _, has := o.settings.Properties[key]; !has && len(o.settings.Properties) == maxProperties {
		return errors.New("there are too many properties")
	}
	if o.settings.Properties == nil {
		o.settings.Properties = map[string]string{}
	}
	o.settings.Properties[key] = text
	return nil
}

func text[T ~string](to *T) setter {
	return func(text string) error {
		*to = T(text)
		return nil
	}
}

// switchTo returns the setter of a switch, which holds on when it is set to true.
func switchTo(to *bool, on bool) setter {
	return func(text string) error {
		given, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("give true or false")
		}
		*to = given == on
		return nil
	}
}

// whole returns the setter of a count. Languages whose numbers are all floats may write 4 as 4.0.
func whole[T ~int | ~uint16 | ~uint64](to *T) setter {
	return func(text string) error {
		n, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 64)
		if err != nil || T(n) < 0 || uint64(T(n)) != n {
			return errors.New("give a whole number that is neither negative nor too large")
		}
		*to = T(n)
		return nil
	}
}

func number(to *float64) setter {
	return func(text string) error {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return errors.New("give a number, such as 1.5")
		}
		*to = n
		return nil
	}
}

func seconds(to *time.Duration) setter {
	return func(text string) error {
		d, err := time.ParseDuration(text + "s")
		if _, notNumber := strconv.ParseFloat(text, 64); err != nil || notNumber != nil {
			return errors.New("give a number of seconds, such as 1.5")
		}
		*to = d
		return nil
	}
}
