package room

import (
	"sync"

	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/replicate"
	"github.com/tickwire/tickwire/internal/prefetch"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/transport"
)

// Reading from clients and publishing to them is most of a crowded room's work, and one client's share does
// not depend on another's. So a large room shares its players out among workers. Those only read the room, and
// write to nothing but themselves and the player at hand. The step and the hooks never run beside them.

// defaultPerWorker is how many players make it worth waking one more goroutine, twice a tick.
const defaultPerWorker = 128

// jobsPerWorker is enough for the workers to finish at about the same time.
const jobsPerWorker = 16

// A worker is what one goroutine needs to serve clients. The room's own goroutine has one too.
type worker struct {
	viewing *replicate.Worker
	fault   *Fault

	remote, local traffic   // over networks, and with the room's own bots
	needy         []*player // those whom the room itself must see to, after reading
	batch         transport.Batch

	// Scratch space.
	reader bitio.Reader
	writer bitio.Writer
	inputs protocol.Inputs
	near   []int32 // events
}

// workers is a room's, and the round of work that they are doing.
type workers struct {
	all []*worker // the first is the room's own

	job      func(r *Room, w *worker, job int)
	runJob   func(worker, job int) // Room.runJob, bound once
	jobs     int
	players  []*player
	errand   errand
	perTable func(table int)

	// While several are at work, rules is held around the game's visibility rule. It is held alone, unless the
	// game says that its rule only reads.
	several bool
	rules   sync.RWMutex
	loan    schema.Loan
}

// An errand is what is to be done for each player.
type errand struct {
	serve func(r *Room, w *worker, p *player)
	depth depth
}

// addWorker readies one more worker.
func (r *Room) addWorker(w *worker) {
	w.viewing = r.source.NewWorker()
	r.workers.all, r.workers.runJob = append(r.workers.all, w), r.runJob
}

// workerCount returns how many workers the room's players are worth.
func (r *Room) workerCount() int { return max(min(r.Workers, len(r.order.players)/r.PerWorker), 1) }

// share runs an errand for each player, in the send order.
func (r *Room) share(e errand) {
	ws := &r.workers
	ws.players, ws.errand = r.inOrder(), e
	jobs := 1
	if count := r.workerCount(); count > 1 {
		jobs = min(count*jobsPerWorker, len(ws.players))
	}
	r.runJobs(jobs, (*Room).servePlayers)
}

func (r *Room) servePlayers(w *worker, job int) {
	ws := &r.workers
	from, to := job*len(ws.players)/ws.jobs, (job+1)*len(ws.players)/ws.jobs
	for i := from; i < to; i++ {
		prefetchPlayers(ws.players[i+1:to], ws.errand.depth) // those beyond may be in another worker's hands
		ws.errand.serve(r, w, ws.players[i])
	}
	w.batch.Transmit()
}

// A depth is how much of a player's memory some work needs.
type depth int

const (
	toClient  depth = iota // the player and the client
	toConn                 // the viewer and the connection too
	toHandles              // and all that the viewer knows of the entities in view
)

// prefetchPlayers is called before each player of a list is served, with those that come after. It fetches one
// more link of the chain that leads to each one's memory, so that all is there when their turn comes.
func prefetchPlayers(next []*player, d depth) {
	const ahead = 6 // players
	if len(next) <= ahead {
		return
	}
	prefetch.Value(next[ahead])
	if p := next[3]; p != nil {
		prefetch.Value(p.client)
	}
	if d < toConn {
		return
	}
	if c := next[2].client; c != nil {
		prefetch.Value(c.viewer)
		prefetch.Boxed(c.conn)
	}
	if c := next[1].client; c != nil && d == toHandles {
		c.viewer.PrefetchTables()
	}
	if c := next[0].client; c != nil && d == toHandles {
		c.viewer.PrefetchHandles()
	}
}

// eachTable calls a function with the index of each of the game's tables.
func (r *Room) eachTable(do func(table int)) {
	r.workers.perTable = do
	r.runJobs(len(r.sim.Tables), func(r *Room, _ *worker, table int) { r.workers.perTable(table) })
}

// runJobs runs some jobs, on as many goroutines as the room is worth.
func (r *Room) runJobs(jobs int, job func(r *Room, w *worker, job int)) {
	ws, count := &r.workers, min(r.workerCount(), jobs)
	ws.jobs, ws.job = jobs, job
	if count <= 1 {
		for i := range jobs {
			job(r, &r.worker, i)
		}
		return
	}
	for len(ws.all) < count {
		r.addWorker(new(worker))
	}
	ws.several = true
	r.Parallel(count, jobs, ws.runJob)
	ws.several = false
	var fault *Fault
	for _, w := range ws.all {
		if w.fault != nil {
			fault, w.fault = w.fault, nil
		}
	}
	if fault != nil {
		panic(fault)
	}
}

func (r *Room) runJob(worker, job int) {
	w := r.workers.all[worker]
	defer func() {
		if cause := recover(); cause != nil {
			w.fault = faultFor(cause)
		}
	}()
	r.workers.job(r, w, job)
}
