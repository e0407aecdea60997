/*
 * What it takes for Go to live inside another runtime, beyond signals.h.
 *
 * Thread-local storage. Go's use of it makes the loader put all of a library's in a small block that the whole
 * process shares, where LÖVE has no room for more than a few words. So each thread's data is on the heap.
 *
 * Unloading. Go's threads never end, so the code that they run must stay mapped when an editor reloads its
 * extensions. On Linux the Go linker sees to that.
 */

#ifndef TICKWIRE_HOST_H
#define TICKWIRE_HOST_H

#include <stdlib.h>

#ifdef _WIN32

#include <windows.h>

typedef DWORD thread_slot;

static inline void WINAPI free_slot(void *value) { free(value); }
static inline thread_slot new_slot(void) { return FlsAlloc(free_slot); }
static inline void *slot_value(thread_slot slot) { return FlsGetValue(slot); }
static inline void set_slot(thread_slot slot, void *value) { FlsSetValue(slot, value); }

static inline void stay_loaded(void) {
    static const char inside = 0;
    HMODULE self;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &inside, &self);
}

#else

#include <dlfcn.h>
#include <pthread.h>

typedef pthread_key_t thread_slot;

static inline thread_slot new_slot(void) {
    pthread_key_t key;
    pthread_key_create(&key, free);
    return key;
}

static inline void *slot_value(thread_slot slot) { return pthread_getspecific(slot); }
static inline void set_slot(thread_slot slot, void *value) { pthread_setspecific(slot, value); }

static inline void stay_loaded(void) {
#ifdef __APPLE__
    static const char inside = 0;
    Dl_info self;
    if (dladdr(&inside, &self)) {
        dlopen(self.dli_fname, RTLD_LAZY | RTLD_NODELETE);
    }
#endif
}

#endif
#endif
