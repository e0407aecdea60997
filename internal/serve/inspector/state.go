package inspector

import (
	"errors"
	"slices"
	"strconv"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/state/schema"
)

const (
	// A map has at most maxDots entities in the chosen client's view, and about as many others.
	maxDots = 5000
	// maxHeld is how much of one table in a client's view is looked at.
	maxHeld = 16 << 10
	// pageRows is how many entities of one table come with their values.
	pageRows = 16
)

// A stateQuery picks what to show of a world.
type stateQuery struct {
	seat   tickwire.Seat // whose view; 0 is the server's
	table  int           // whose rows
	offset int           // the first of them
	id     uint64        // if the table has this entity, its page in place of offset
}

// A delivery is what the chosen client has of an entity.
type delivery int

const (
	outOfView delivery = iota // it is out of view, or no client is chosen
	inFlight                  // it is in view, but not known to have arrived
	held
)

// A state is a world at one tick.
type state struct {
	Tick   uint32  `json:"tick"`
	Tables []table `json:"tables"`
	// View is the chosen client's box, as its centre and reach, if the game gives one.
	View *[4]float64 `json:"view"`

	Columns []string `json:"columns"`
	Offset  int      `json:"offset"`
	Page    int      `json:"page"` // the most rows
	Rows    []row    `json:"rows"`
}

type table struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Held  int    `json:"held"` // in the chosen client's view
	Dots  []dot  `json:"dots"`
}

// A dot is an entity's ID, x, y, owner and delivery. It is an array, as a map has thousands.
type dot [5]float64

type row struct {
	ID      uint64   `json:"id"`
	Label   string   `json:"label"`
	Holding delivery `json:"holding"`
	Cells   []cell   `json:"cells"`
}

// A scene is a room's tables at one tick.
type scene struct {
	tick   uint32
	tables []*schema.Table
	image  schema.Image
}

// A view is what one client has of a scene. The zero view is the server's.
type view struct {
	box  *[4]float64
	held []map[uint64]bool // by table: the entities in view, and whether each has arrived
}

func (v *view) size() (n int) {
	for _, held := range v.held {
		n += len(held)
	}
	return n
}

// scene is valid until the next tick.
func (p *probe) scene() scene {
	s := p.Sim()
	return scene{s.Tick(), s.Types.Tables[:s.Types.Roster()], s.Image()}
}

func (p *probe) viewOf(seat tickwire.Seat) *view {
	s, v := p.Sim(), &view{}
	line, connected := p.Line(seat)
	if !connected || line.Viewer.Sequence() == 0 { // the world may not hold the player yet
		return v
	}
	if s.View != nil {
		box := s.View(s.World, seat)
		v.box = &[4]float64{float(box.Center.X), float(box.Center.Y), float(box.Reach.X), float(box.Reach.Y)}
	}
	for i := range s.Types.Roster() {
		v.held = append(v.held, line.Viewer.Held(i, maxHeld))
	}
	return v
}

func (p *probe) state(q stateQuery) (state, error) { return p.scene().state(q, p.viewOf(q.seat)) }

func (s scene) state(q stateQuery, v *view) (state, error) {
	if q.table >= len(s.tables) {
		return state{}, errors.New("the game has only " + strconv.Itoa(len(s.tables)) + " tables")
	}
	out := state{Tick: s.tick, View: v.box, Page: pageRows, Rows: []row{}, Columns: []string{}}
	limit := dotLimit(s.tables, s.image)
	for i, t := range s.tables {
		var held map[uint64]bool
		if v.held != nil {
			held = v.held[i]
		}
		out.Tables = append(out.Tables, mapTable(t, &s.image[i], held, limit))
		if i == q.table {
			out.listRows(t, &s.image[i], held, q)
		}
	}
	return out, nil
}

// dotLimit returns the most dots for one table. Small tables leave what they do not need to the rest.
func dotLimit(tables []*schema.Table, image schema.Image) int {
	var counts []int
	for i, t := range tables {
		if t.Position.Len > 0 {
			counts = append(counts, len(image[i].IDs))
		}
	}
	slices.Sort(counts)
	left := maxDots
	for i, count := range counts {
		if share := max(left/(len(counts)-i), 1); count > share {
			return share
		}
		left -= count
	}
	return maxDots
}

func float(n fixed.Num) float64 { return float64(n) / float64(fixed.One) }

func deliveryOf(view map[uint64]bool, id uint64) delivery {
	switch has, seen := view[id]; {
	case has:
		return held
	case seen:
		return inFlight
	}
	return outOfView
}

// mapTable counts a table's entities, and places at most limit of those in view and of the rest.
func mapTable(t *schema.Table, sheet *schema.Sheet, view map[uint64]bool, limit int) table {
	out := table{Name: t.Name, Count: len(sheet.IDs), Dots: []dot{}}
	place := func(i int, h delivery) {
		if t.Position.Len == 0 {
			return
		}
		lanes, owner := sheet.Row(i), int64(0)
		if t.Owner.Len > 0 {
			owner = lanes[t.Owner.At]
		}
		at := t.Place(lanes, schema.Exact)
		out.Dots = append(out.Dots, dot{float64(sheet.IDs[i]), float(at.X), float(at.Y), float64(owner), float64(h)})
	}
	for id := range view {
		if i, ok := sheet.Index(id); ok {
			out.Held++
			if out.Held <= limit {
				place(i, deliveryOf(view, id))
			}
		}
	}
	// Thinning goes by ID, not by index, so that the same entities are drawn each time.
	oneIn := uint64(max((out.Count+limit-1)/limit, 1))
	for i, id := range sheet.IDs {
		if schema.Mix(0, id)%oneIn == 0 && deliveryOf(view, id) == outOfView {
			place(i, outOfView)
		}
	}
	return out
}

func (s *state) listRows(t *schema.Table, sheet *schema.Sheet, view map[uint64]bool, q stateQuery) {
	at := min(q.offset, max(len(sheet.IDs)-1, 0))
	if i, ok := sheet.Index(q.id); ok && q.id != 0 {
		at = i
	}
	s.Offset = at - at%pageRows
	for _, field := range t.Fields {
		s.Columns = append(s.Columns, field.Name)
	}
	for i := s.Offset; i < min(s.Offset+pageRows, len(sheet.IDs)); i++ {
		id, lanes := sheet.IDs[i], sheet.Row(i)
		r := row{ID: id, Label: schema.FormatID(id), Holding: deliveryOf(view, id)}
		parts := schema.AllParts
		if view != nil {
			parts = t.PartsFor(lanes, uint16(q.seat))
		}
		r.Cells = cellsOf(t.Layout, lanes, parts)
		s.Rows = append(s.Rows, r)
	}
}
