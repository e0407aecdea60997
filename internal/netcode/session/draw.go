package session

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/netcode/replicate"
	"github.com/tickwire/tickwire/internal/state/schema"
)

// A display is the snapshots that a session draws its scene from, and the moment that it draws.
type display struct {
	config any
	scene  Scene

	sight    schema.Sight // the moment being drawn
	seen     schema.Sight // the last that was asked for, at seenAt
	seenAt   time.Time
	ended    bool      // the match is over: show its last snapshot
	removals []removal // that the picture has yet to reach

	origin         uint64 // of the connection that the snapshots came on
	latestSnapshot uint32

	snapshots [4]cachedSnapshot // the two being drawn, and if it predicts, two more for a rewind or a snapshot
	uses      int
	latest    [1]cachedSnapshot // apart from those, so that a bot, which asks for nothing else, fills just one

	// Handlers are called only once the picture is up to date, since they may well look at it.
	waiting     eventQueue // until the picture reaches their tick
	due         eventQueue
	corrections []correction
}

type cachedSnapshot struct {
	snapshot uint32
	used     int
	image    schema.Image
}

func (s *display) init(types *schema.Schema) {
	s.scene, s.latest[0].image = NewScene(types), types.NewImage()
	for i := range s.snapshots {
		s.snapshots[i].image = types.NewImage()
	}
}

// forgetSnapshots is for a new connection, of whose snapshots the picture so far says nothing.
func (s *display) forgetSnapshots() {
	s.sight, s.seen, s.removals = schema.Sight{}, schema.Sight{}, s.removals[:0]
	s.latest[0].snapshot = 0
	for i := range s.snapshots {
		s.snapshots[i].snapshot = 0
	}
}

// touchSnapshot notes that a packet of a snapshot has been applied.
func (s *display) touchSnapshot(snapshot uint32) {
	s.latestSnapshot, s.latest[0].snapshot = snapshot, 0
	s.scene.InvalidateLatest()
	for i := range s.snapshots {
		if s.snapshots[i].snapshot == snapshot {
			s.snapshots[i].snapshot = 0
		}
	}
}

// snapshotImage returns a recent snapshot, or nil. It stays valid for the next call, or three if the session predicts.
func (s *Session) snapshotImage(snapshot uint32) schema.Image {
	if s.Thin {
		return s.cachedImage(s.snapshots[:2], snapshot)
	}
	return s.cachedImage(s.snapshots[:], snapshot)
}

func (s *Session) cachedImage(cache []cachedSnapshot, snapshot uint32) schema.Image {
	if s.link == nil || s.link.replica == nil || snapshot == 0 {
		return nil
	}
	s.uses++
	oldest := &cache[0]
	for i := range cache {
		c := &cache[i]
		if c.snapshot == snapshot {
			c.used = s.uses
			return c.image
		}
		if c.used < oldest.used {
			oldest = c
		}
	}
	received := s.link.replica.Snapshots()
	i := slices.IndexFunc(received, func(f replicate.Received) bool { return f.Snapshot == snapshot })
	if i < 0 {
		return nil
	}
	s.link.replica.Image(oldest.image, received[i])
	oldest.snapshot, oldest.used = snapshot, s.uses
	return oldest.image
}

// show moves the drawn moment on, and announces what has come and gone by then.
func (s *Session) show() {
	l := s.link
	if l.replica == nil || len(l.replica.Snapshots()) == 0 {
		return
	}
	sight, frozen := l.playback.advance(s.now, settled(l.replica.Snapshots()))
	if s.predicting() {
		sight = l.predictor.Sight(sight)
	}
	s.sight = sight
	s.scene.Invalidate()
	if s.succession.awaiting {
		return
	}
	s.stats.Frames++
	if frozen {
		s.stats.FrozenFrames++
	}
	s.announceEntities()
	s.deliverCorrections()
	s.deliverEvents(uint32(max(l.playback.position, 0) * float64(s.seating.Timing.Interval)))
}

// showEnd moves the picture to the last snapshot of the match, for good.
func (s *Session) showEnd() {
	s.ended, s.sight = true, schema.Sight{From: s.latestSnapshot, To: s.latestSnapshot}
	s.scene.Invalidate()
	s.announceEntities()
}

func (s *Session) announceEntities() {
	if s.Watches() {
		s.reachRemovals()
		s.draw()
		s.scene.AnnounceEntities(&s.Handlers)
	}
}

// settled leaves out the newest snapshot while more of its packets may come. The server will hear that
// they did, and could not tell that the picture was drawn without them.
func settled(snapshots []replicate.Received) []replicate.Received {
	if n := len(snapshots); n > 1 && !snapshots[n-1].Intact {
		return snapshots[:n-1]
	}
	return snapshots
}

// A removal is the server's word that an entity was removed in the player's sight.
type removal struct {
	table    int
	id       uint64
	snapshot uint32 // the first that lacks it
}

func (s *Session) takeRemoval(table int, id uint64, snapshot uint32) {
	if s.Watches() && len(s.removals) < maxQueuedRemovals {
		s.removals = append(s.removals, removal{table, id, snapshot})
	}
}

// maxQueuedRemovals bounds the removals that wait to be drawn. Any more seem to go out of view.
const maxQueuedRemovals = 1 << 20

// reachRemovals passes on those that the next picture will show, on each entity's own timeline.
func (s *Session) reachRemovals() {
	shown := s.sight.From
	if s.sight.Fraction >= schema.SightScale {
		shown = s.sight.To
	}
	s.removals = slices.DeleteFunc(s.removals, func(r removal) bool {
		reached := shown
		if s.predicting() {
			if s.link.predictor.Foresaw(r.table, r.id) {
				return true
			}
			if basis, ahead := s.link.predictor.Ahead(r.table, r.id); ahead {
				reached = basis
			}
		}
		if r.snapshot <= reached {
			s.scene.Presence.Remove(r.table, r.id)
		}
		return r.snapshot <= reached
	})
}

// foreseeRemoval takes a removal from the prediction.
func (s *Session) foreseeRemoval(table int, id uint64) {
	if s.Watches() && !s.NoPrediction {
		s.scene.Presence.Remove(table, id)
	}
}

// draw brings the drawn image up to date. Without snapshots it stays as it was.
func (s *Session) draw() {
	if !s.scene.Stale() {
		return
	}
	from, to := s.snapshotImage(s.sight.From), s.snapshotImage(s.sight.To)
	if from == nil || to == nil {
		return
	}
	s.scene.Redrawn()
	types := s.rules.Types
	for i, t := range types.Tables[:types.Roster()] {
		t.Blend(&s.scene.Picture[i], &from[i], &to[i], s.sight, s.seating.Timing)
	}
	if s.predicting() {
		s.drawAhead()
		s.sight = s.link.predictor.Sight(s.sight) // a bot draws in the middle of an update
	}
	if types.PlaceRiders != nil {
		types.PlaceRiders(types, s.scene.Picture, from, to, s.sight, s.seating.Seat)
	}
}

func (s *Session) predicting() bool {
	return s.link != nil && s.link.predictor != nil && s.link.predictor.Started() && !s.NoPrediction && !s.ended
}

// Drawn returns the image to draw as of the last Update.
func (s *Session) Drawn() schema.Image {
	s.draw()
	s.seen, s.seenAt = s.sight, s.now
	return s.scene.Picture
}

// Picture is Drawn for a test, and does not count as the player's looking. It also returns the picture's
// sight, and whether both of its snapshots are complete.
func (s *Session) Picture() (image schema.Image, sight schema.Sight, complete bool) {
	s.draw()
	if s.link == nil || s.link.replica == nil || s.scene.Stale() {
		return s.scene.Picture, s.sight, false
	}
	whole := func(snapshot uint32) bool {
		return slices.ContainsFunc(s.link.replica.Snapshots(), func(r replicate.Received) bool { return r.Snapshot == snapshot && r.Complete })
	}
	return s.scene.Picture, s.sight, whole(s.sight.From) && whole(s.sight.To)
}

// onScreen returns the moment that the player is looking at. A slow page is updated between its
// frames too, so that is the last one it drew, unless it has stopped drawing.
func (s *Session) onScreen() schema.Sight {
	const longestFrame = 250 * time.Millisecond
	switch {
	case !s.seating.Sights || s.NoRewind:
		return schema.Sight{}
	case s.now.Sub(s.seenAt) <= longestFrame:
		return s.seen
	}
	return s.sight
}

// World returns the world to draw as of the last Update. It is nil before the Welcome.
func (s *Session) World() any {
	s.Drawn()
	return s.scene.World()
}

// LatestImage returns the newest snapshot, or nil between connections.
func (s *Session) LatestImage() schema.Image { return s.cachedImage(s.latest[:], s.latestSnapshot) }

// Latest returns the world as of the newest snapshot. It is nil before the Welcome.
func (s *Session) Latest() any { return s.scene.Latest(s.LatestImage()) }

// LatestTick returns the tick of the newest snapshot, and whether all that the player sees is as of
// that tick. It is not if a packet of it was lost, or the budget left something out.
func (s *Session) LatestTick() (tick uint32, complete bool) {
	if l := s.link; l != nil && l.replica != nil {
		snapshots := l.replica.Snapshots()
		complete = len(snapshots) > 0 && snapshots[len(snapshots)-1].Complete
	}
	return s.latestSnapshot*uint32(s.seating.Timing.Interval) + uint32(s.origin), complete
}

// Ticks returns the moments, in ticks, at which interpolated and predicted entities are drawn.
func (s *Session) Ticks() (interpolated, predicted float64) {
	snapshots := float64(s.sight.From) + float64(s.sight.To-s.sight.From)*float64(s.sight.Fraction)/schema.SightScale
	interpolated = s.gameTick(snapshots * float64(s.seating.Timing.Interval))
	if s.predicting() {
		return interpolated, s.gameTick(s.link.predictor.Tick())
	}
	return interpolated, interpolated
}

// gameTick numbers a moment as Frame.Tick does.
func (s *Session) gameTick(moment float64) float64 {
	const wrap = 1 << 32
	moment += float64(uint32(s.origin))
	if moment >= wrap {
		moment -= wrap
	}
	return moment
}
