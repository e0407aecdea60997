package native

import (
	"context"
	"sync"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
)

// reports holds the records that a request has made, until the next update.
type reports struct {
	mu      sync.Mutex
	records records
}

func (r *reports) add(write func(*records)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	write(&r.records)
}

func (r *reports) drain(to []byte) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.records.Drain(to)
}

// request makes a request of a server, and reports the answer.
func (r *reports) request(ctx context.Context, job Job, o *options) error {
	rooms := client.Matchmaker{URL: o.url, Token: o.currentToken()}
	var room tickwire.RoomInfo
	var err error
	switch {
	case job == List:
		return r.list(ctx, rooms, o)
	case job == Leaderboard:
		return r.leaderboard(ctx, o)
	case job == Quick:
		room, err = rooms.Quick(ctx, o.settings)
	case job == Create && o.private:
		room, err = rooms.CreatePrivate(ctx, o.settings)
	case job == Create:
		room, err = rooms.CreatePublic(ctx, o.settings)
	case job == Find:
		room, err = rooms.Find(ctx, o.peer.Code)
	default:
		o.ticket.Settings = o.settings
		room, err = rooms.Queue(ctx, o.ticket, func(p client.Progress) { r.add(func(w *records) { w.progress(p) }) })
	}
	if err == nil {
		r.add(func(w *records) { w.room(room) })
	}
	return err
}

func (r *reports) list(ctx context.Context, rooms client.Matchmaker, o *options) error {
	o.filter.Mode, o.filter.Properties = o.settings.Mode, o.settings.Properties
	page, err := rooms.List(ctx, o.filter)
	if err == nil {
		r.add(func(w *records) { w.page(page) })
	}
	return err
}

func (r *reports) leaderboard(ctx context.Context, o *options) error {
	boards := client.Leaderboards{URL: o.url, Token: o.currentToken(), Resume: o.client.Resume}
	board, err := boards.Read(ctx, o.board, o.query)
	if err == nil {
		r.add(func(w *records) { w.board(board) })
	}
	return err
}
