package native

import (
	"runtime"
	"unsafe"
)

// pinned is a buffer that C may go on reading after the call that filled it.
type pinned struct {
	data   []byte
	pinner runtime.Pinner
}

// set makes data the buffer, and returns it. It pins anew only if the buffer has had to grow.
func (p *pinned) set(data []byte) []byte {
	if unsafe.SliceData(data) != unsafe.SliceData(p.data) {
		p.pinner.Unpin()
		p.pinner.Pin(unsafe.SliceData(data))
	}
	p.data = data
	return data
}

func (p *pinned) release() {
	p.pinner.Unpin()
	p.data = nil
}
