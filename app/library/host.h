/*
 * What it takes for Go to live inside another runtime.
 *
 * Signals. .NET and Mono stop a thread for their collectors by sending it a signal. Their handlers need more stack
 * than a goroutine has, and cannot make sense of Go's frames. So a host's thread runs Go only with such signals
 * blocked, and takes them when the call returns. Windows has no signals.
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

typedef int host_signals;

static inline host_signals hold_signals(void) { return 0; }
static inline void release_signals(const host_signals *held) {}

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
#include <signal.h>

typedef sigset_t host_signals;

static inline host_signals hold_signals(void) {
    /* Go turns the first five into panics, and preempts goroutines with the last. */
    static const int needed[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGURG};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        sigdelset(&blocked, needed[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    return before;
}

static inline void release_signals(const host_signals *held) { pthread_sigmask(SIG_SETMASK, held, NULL); }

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
