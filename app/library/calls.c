//go:build cgo

/* The calls of tickwire.h. Each checks its pointers, and then runs Go with the host's signals held back. */

#include "_cgo_export.h"
#include "host.h"
#include "signals.h"

/* Each thread's last error, which is freed when the thread ends. */
static thread_slot last_error;

void tickwire_keep_error(const char *text, size_t size) {
    char *copy = calloc(size + 1, 1);
    if (copy) {
        memcpy(copy, text, size);
    }
    free(slot_value(last_error));
    set_slot(last_error, copy);
}

const char *tickwire_error(void) {
    const char *text = slot_value(last_error);
    return text ? text : "";
}

static tickwire_status null_argument(void) {
    static const char text[] = "a pointer is NULL";
    tickwire_keep_error(text, sizeof text - 1);
    return TICKWIRE_BAD_ARGUMENT;
}

/* Evaluates a call into Go, and gives its status. */
#define IN_GO(call)                                                                                          \
    ({                                                                                                       \
        const host_signals held = hold_signals();                                                            \
        const tickwire_status status_of_call = (call);                                                       \
        release_signals(&held);                                                                              \
        status_of_call;                                                                                      \
    })

static tickwire_notices notices_at(uintptr_t address, size_t size) {
    return (tickwire_notices){(const tickwire_notice *)address, (const tickwire_notice *)(address + size)};
}

tickwire_status tickwire_open(uint32_t abi, const char *schema, tickwire_handle *handle) {
    if (!handle) {
        return null_argument();
    }
    return IN_GO(tickwireGoOpen(abi, (char *)(schema ? schema : ""), handle));
}

tickwire_status tickwire_set(tickwire_handle handle, const char *name, const char *value) {
    if (!name || !value) {
        return null_argument();
    }
    return IN_GO(tickwireGoSet(handle, (char *)name, (char *)value));
}

tickwire_status tickwire_load(tickwire_handle handle, const void *save, uint32_t size) {
    if (!save && size > 0) {
        return null_argument();
    }
    return IN_GO(tickwireGoLoad(handle, (void *)save, size));
}

tickwire_status tickwire_start(tickwire_handle handle, uint32_t task) {
    return IN_GO(tickwireGoStart(handle, task));
}

tickwire_status tickwire_update(tickwire_handle handle, tickwire_notices *notices) {
    if (!notices) {
        return null_argument();
    }
    uintptr_t address = 0;
    size_t size = 0;
    const tickwire_status status = IN_GO(tickwireGoUpdate(handle, &address, &size));
    *notices = notices_at(address, size);
    return status;
}

tickwire_status tickwire_set_input(tickwire_handle handle, const double *value, uint32_t count) {
    if (!value && count > 0) {
        return null_argument();
    }
    return IN_GO(tickwireGoSetInput(handle, (double *)value, count));
}

tickwire_status tickwire_command(tickwire_handle handle, uint32_t type, const double *value, uint32_t count) {
    if (!value && count > 0) {
        return null_argument();
    }
    return IN_GO(tickwireGoCommand(handle, type, (double *)value, count));
}

tickwire_status tickwire_send(tickwire_handle handle, uint32_t type, const double *value, uint32_t count) {
    if (!value && count > 0) {
        return null_argument();
    }
    return IN_GO(tickwireGoSend(handle, type, (double *)value, count));
}

tickwire_status tickwire_ask(tickwire_handle handle, uint32_t question, tickwire_notices *notices) {
    if (!notices) {
        return null_argument();
    }
    uintptr_t address = 0;
    size_t size = 0;
    const tickwire_status status = IN_GO(tickwireGoAsk(handle, question, &address, &size));
    *notices = notices_at(address, size);
    return status;
}

tickwire_status tickwire_close(tickwire_handle handle) { return IN_GO(tickwireGoClose(handle)); }

__attribute__((constructor)) static void on_load(void) {
    last_error = new_slot();
    stay_loaded();
}
