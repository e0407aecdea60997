package inspector

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
)

const (
	// maxStills is how many pages can be paused at once, and stillLife for how long.
	maxStills, stillLife = 4, time.Hour
	// maxStillLanes is the most numbers in a world that is copied: 32 MiB.
	maxStillLanes = 4 << 20
	// Views are copied, people's first, until they have maxStillHeld entities together.
	maxStillHeld = 256 << 10
)

var (
	errNoStill = errors.New("the server no longer has the paused moment: resume, and pause again")
	errTooBig  = errors.New("this room is too large to look around in while paused")
	errNoView  = errors.New("the room has too many players for that one's view to be kept while paused")
)

// A still is a copy of a room at one tick, for a page that is paused. It never changes.
type still struct {
	scene
	id    uint64
	views map[tickwire.Seat]*view // nil for a player whose view was left out
}

func (p *probe) still() (*still, error) {
	if p.lanes() > maxStillLanes {
		return nil, errTooBig
	}
	s := &still{scene: p.scene(), views: map[tickwire.Seat]*view{}}
	s.image = p.Sim().Types.NewImage()
	s.image.Set(p.Sim().Image())
	var people, bots []tickwire.Seat
	for seat, who := range p.Players() {
		if who.Bot {
			bots = append(bots, seat)
		} else {
			people = append(people, seat)
		}
	}
	held := 0
	for i, seat := range append(people, bots...) {
		s.views[seat] = nil
		if i < maxPlayers && held < maxStillHeld {
			v := p.viewOf(seat)
			s.views[seat], held = v, held+v.size()
		}
	}
	return s, nil
}

func (s *still) state(q stateQuery) (state, error) {
	v, seated := s.views[q.seat]
	if seated && v == nil {
		return state{}, errNoView
	}
	return s.scene.state(q, cmp.Or(v, &view{}))
}

// hold keeps a still for a while, in place of the oldest if need be.
func (in *Inspector) hold(s *still) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.serials++
	s.id = in.serials
	in.stills = append(slices.Delete(in.stills, 0, max(len(in.stills)+1-maxStills, 0)), s)
	id := s.id // so that the timer does not keep the copy
	time.AfterFunc(stillLife, func() { in.release(id) })
}

func (in *Inspector) release(id uint64) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.stills = slices.DeleteFunc(in.stills, func(s *still) bool { return s.id == id })
}

func (in *Inspector) findStill(id uint64) *still {
	in.mu.Lock()
	defer in.mu.Unlock()
	if i := slices.IndexFunc(in.stills, func(s *still) bool { return s.id == id }); i >= 0 {
		return in.stills[i]
	}
	return nil
}

// A pause is what a page needs to stay at one tick.
type pause struct {
	Report report `json:"report"`
	Still  uint64 `json:"still"`
}

func (in *Inspector) askPause(q *request) func(inspectable) (pause, error) {
	return func(room inspectable) (pause, error) {
		s, err := room.still()
		if err != nil {
			return pause{}, err
		}
		in.hold(s)
		r, err := askReport(q)(room)
		return pause{r, s.id}, err
	}
}

// servePaused answers as a room did at the tick of a still, even if it has closed since.
func (in *Inspector) servePaused(w http.ResponseWriter, r *http.Request) {
	q := &request{Values: r.URL.Query()}
	s, query := in.findStill(q.serial("still")), q.stateQuery()
	if s == nil {
		q.err = errNoStill
	}
	var answer state
	if q.err == nil {
		answer, q.err = s.state(query)
	}
	if !refuse(w, q.err) {
		writeJSON(w, answer)
	}
}
