/*
 * What it takes for Go to live inside another runtime.
 *
 * Signals. .NET and Mono stop a thread for their collectors by sending it a signal. Their handlers need more stack
 * than a goroutine has, and cannot make sense of Go's frames. So a host's thread runs Go only with such signals
 * blocked, and takes them when the call returns. Windows has no signals.
 *
 * Unloading. Go's threads never end, so the code that they run must stay mapped when an editor reloads its
 * extensions. On Linux the Go linker sees to that.
 */

#ifndef TICKWIRE_HOST_H
#define TICKWIRE_HOST_H

#ifdef _WIN32

#include <windows.h>

typedef int host_signals;

static inline host_signals hold_signals(void) { return 0; }
static inline void release_signals(const host_signals *held) {}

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
