package browser

import (
	"unsafe"

	"github.com/tickwire/tickwire/internal/clients/bridge"
)

// Package bridge documents these calls, and web/src/full/module.ts makes them.

//go:wasmexport buffer
func buffer(size uint32) *byte { return unsafe.SliceData(bridge.Exported.Buffer(size)) }

//go:wasmexport schema
func schema() uint32 { return bridge.Exported.Schema() }

//go:wasmexport open
func open(size, socket uint32, lossy bool, maxSize uint32, now float64) uint32 {
	return bridge.Exported.Open(size, socket, lossy, maxSize, now)
}

//go:wasmexport inherit
func inherit(size, received, acked uint32) uint32 {
	return bridge.Exported.Inherit(size, received, acked)
}

//go:wasmexport takePicture
func takePicture(tick float64) uint32 { return bridge.Exported.TakePicture(tick) }

//go:wasmexport receive
func receive(size, socket uint32, now float64) uint32 {
	return bridge.Exported.Receive(size, socket, now)
}

//go:wasmexport ended
func ended(size, socket, code uint32) uint32 { return bridge.Exported.Ended(size, socket, code) }

//go:wasmexport update
func update(now float64) uint32 { return bridge.Exported.Update(now) }

//go:wasmexport pump
func pump(now float64) uint32 { return bridge.Exported.Pump(now) }

//go:wasmexport close
func closeSession(size, code uint32) uint32 { return bridge.Exported.Close(size, code) }

//go:wasmexport setInput
func setInput(size uint32) uint32 { return bridge.Exported.SetInput(size) }

//go:wasmexport post
func post(size uint32) uint32 { return bridge.Exported.Post(size) }

//go:wasmexport setLink
func setLink(size uint32) uint32 { return bridge.Exported.SetLink(size) }

//go:wasmexport setSwitches
func setSwitches(prediction, smoothing, rewind bool) uint32 {
	return bridge.Exported.SetSwitches(prediction, smoothing, rewind)
}

//go:wasmexport world
func world() uint32 { return bridge.Exported.World() }

//go:wasmexport latest
func latest() uint32 { return bridge.Exported.Latest() }

//go:wasmexport ticks
func ticks() uint32 { return bridge.Exported.Ticks() }

//go:wasmexport stats
func stats() uint32 { return bridge.Exported.Stats() }
