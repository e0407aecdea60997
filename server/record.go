package server

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/save/replay/spool"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// minRecordLimit holds a few minutes of a small game. A smaller limit is surely in the wrong unit.
const minRecordLimit = 1_000_000

// openRecordings returns the folder of Options.Record, or nil if the server does not record.
func openRecordings(dir string, limit int64) (*spool.Folder, error) {
	switch {
	case limit != 0 && limit < minRecordLimit:
		return nil, fmt.Errorf("tickwire: the limit on recordings is %d bytes, and must be at least 1MB", limit)
	case dir == "":
		return nil, nil
	}
	folder, err := spool.OpenFolder(dir, limit)
	if err != nil {
		return nil, fmt.Errorf("tickwire: replays cannot be recorded in %s: %w", dir, err)
	}
	return folder, nil
}

// replayFile starts the file for a room or a match between peers.
func (s *engine) replayFile(id string) *spool.Spool {
	return s.recordings.Spool(id, time.Now(), recordingFailed(s.options.Log.With("room", id)))
}

func recordingFailed(log *slog.Logger) func(error) {
	return func(err error) { log.Error("the recording has stopped, and the match goes on", "error", err) }
}

// record has a room write its replay, if the server records. Call stop once the room has ended.
func (s *engine) record(o *room.Options, h *host) (stop func()) {
	if s.options.Record == "" {
		return func() {}
	}
	r := &recording{
		setup: o.Setup, log: s.options.Log.With("room", o.ID),
		open: func() *spool.Spool { return s.replayFile(o.ID) }, outgrown: s.recordings.Outgrown, inBackground: s.work.Go,
		label: func(seat uint16) (string, bool) { return h.room.(simulated).Label(seat) }, // no other kind has steps
	}
	others := o.OnStep
	o.OnStep = func(state *sim.Sim, turn *sim.Turn) {
		r.step(state, turn)
		if others != nil {
			others(state, turn)
		}
	}
	return func() { s.work.Go(r.close) }
}

// A recording is the replay of one room.
type recording struct {
	setup        sim.Setup
	log          *slog.Logger
	open         func() *spool.Spool
	outgrown     func(size int64) bool
	inBackground func(func())
	label        func(seat uint16) (name string, bot bool)

	file     *spool.Spool // nil until the first tick: a room that never has one leaves no file
	recorder *replay.Recorder
	origin   uint64 // of the file's ticks
	first    uint32 // the tick at which the file was started
	gapped   bool
}

// step records a tick, unless the disk is behind. The recorder ends such a gap with a keyframe.
func (r *recording) step(s *sim.Sim, turn *sim.Turn) {
	if r.file == nil || s.Origin() != r.origin { // a file's ticks only go up
		r.startFile(s)
	}
	if behind, err := r.file.Behind(); behind {
		if err == nil && !r.gapped {
			r.gapped = true
			r.log.Warn("the disk is behind, so the replay will have gaps")
		}
		return
	}
	r.recorder.Step(s, turn)
	if r.recorder.AtKeyframe() && s.Tick() != r.first && r.outgrown(r.file.Size()) {
		r.startFile(s)
		r.recorder.Step(s, turn)
	}
}

// startFile ends the file that is open, if any, and starts another.
func (r *recording) startFile(s *sim.Sim) {
	if r.file != nil {
		ended := *r
		r.inBackground(ended.close)
	}
	r.file, r.origin, r.first = r.open(), s.Origin(), s.Tick()
	r.recorder = replay.NewRecorder(r.file, s.Rules, r.setup)
	r.recorder.Label = r.label
}

// close ends the file. It waits for the disk, so it is not for the room's goroutine.
func (r *recording) close() {
	if r.file != nil {
		_ = r.recorder.Close() // it fails if the file has, which is logged
		_ = r.file.Close()
	}
}
