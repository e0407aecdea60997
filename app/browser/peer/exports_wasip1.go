package peer

// Package peers documents these calls, and web/src/peer/client.ts makes them.

//go:wasmexport peer
func peer(spectate, direct, allowHidden bool, timeout float64) uint32 {
	return member.Peer(spectate, direct, allowHidden, timeout)
}

//go:wasmexport signal
func signal(size, to uint32) uint32 { return member.Signal(size, to) }

//go:wasmexport direct
func direct(to, socket uint32, now float64) uint32 { return member.Direct(to, socket, now) }

//go:wasmexport begin
func begin() uint32 { return member.Begin() }

//go:wasmexport peers
func others() uint32 { return member.Peers() }

//go:wasmexport hash
func hash() uint32 { return member.Hash() }

//go:wasmexport offer
func offer(size, seat uint32) uint32 { return member.Offer(size, seat) }

//go:wasmexport pause
func pause(paused bool) uint32 { return member.Pause(paused) }

//go:wasmexport pausedBy
func pausedBy() uint32 { return member.PausedBy() }

//go:wasmexport save
func save() uint32 { return member.Save() }
