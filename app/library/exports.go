package library

/*
#cgo CFLAGS: -std=gnu11 -Wall -Wextra -Wno-unused-parameter -DTICKWIRE_BUILDING
#cgo linux LDFLAGS: -lpthread

#include <stddef.h>
#include <string.h>

#include "tickwire.h"

void tickwire_keep_error(const char *text, size_t size);
*/
import "C"

import (
	"strings"
	"unsafe"

	"github.com/tickwire/tickwire/app/library/internal/native"
)

// calls.c makes these calls, once it is safe to run Go on the host's thread and it has checked the pointers.

// status ends a call. A call from C stays on its thread, which is where the text is kept.
func status(err error) C.tickwire_status {
	if err != nil {
		text := strings.TrimPrefix(err.Error(), "tickwire: ")
		C.tickwire_keep_error((*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.size_t(len(text)))
	}
	return C.tickwire_status(native.StatusOf(err))
}

// option returns a string, or as much of it as shows that it is too long.
func option(text *C.char) string {
	return C.GoStringN(text, C.int(C.strnlen(text, native.MaxOption+1)))
}

func numbers(value *C.double, count C.uint32_t) []float64 {
	return unsafe.Slice((*float64)(value), count)
}

// give hands over pinned notices, as an address and a size. A pointer to their end might point at another object.
func give(notices []byte, address *C.uintptr_t, size *C.size_t) {
	*address, *size = C.uintptr_t(uintptr(unsafe.Pointer(unsafe.SliceData(notices)))), C.size_t(len(notices))
}

//export tickwireGoOpen
func tickwireGoOpen(abi C.uint32_t, schema *C.char, handle *C.tickwire_handle) C.tickwire_status {
	opened, err := native.Exported.Open(uint32(abi), option(schema))
	*handle = C.tickwire_handle(opened)
	return status(err)
}

//export tickwireGoSet
func tickwireGoSet(handle C.tickwire_handle, name, value *C.char) C.tickwire_status {
	return status(native.Exported.Set(native.Handle(handle), option(name), option(value)))
}

//export tickwireGoLoad
func tickwireGoLoad(handle C.tickwire_handle, save unsafe.Pointer, size C.uint32_t) C.tickwire_status {
	return status(native.Exported.Load(native.Handle(handle), unsafe.Slice((*byte)(save), size)))
}

//export tickwireGoStart
func tickwireGoStart(handle C.tickwire_handle, task C.uint32_t) C.tickwire_status {
	return status(native.Exported.Start(native.Handle(handle), native.Job(task)))
}

//export tickwireGoUpdate
func tickwireGoUpdate(handle C.tickwire_handle, address *C.uintptr_t, size *C.size_t) C.tickwire_status {
	notices, err := native.Exported.Update(native.Handle(handle))
	give(notices, address, size)
	return status(err)
}

//export tickwireGoSetInput
func tickwireGoSetInput(handle C.tickwire_handle, value *C.double, count C.uint32_t) C.tickwire_status {
	return status(native.Exported.SetInput(native.Handle(handle), numbers(value, count)))
}

//export tickwireGoCommand
func tickwireGoCommand(handle C.tickwire_handle, index C.uint32_t, value *C.double, count C.uint32_t) C.tickwire_status {
	return status(native.Exported.Command(native.Handle(handle), uint32(index), numbers(value, count)))
}

//export tickwireGoSend
func tickwireGoSend(handle C.tickwire_handle, index C.uint32_t, value *C.double, count C.uint32_t) C.tickwire_status {
	return status(native.Exported.Send(native.Handle(handle), uint32(index), numbers(value, count)))
}

//export tickwireGoAsk
func tickwireGoAsk(handle C.tickwire_handle, question C.uint32_t, address *C.uintptr_t, size *C.size_t) C.tickwire_status {
	notices, err := native.Exported.Ask(native.Handle(handle), native.Question(question))
	give(notices, address, size)
	return status(err)
}

//export tickwireGoClose
func tickwireGoClose(handle C.tickwire_handle) C.tickwire_status {
	return status(native.Exported.Close(native.Handle(handle)))
}
