/*
 * Keeping Go and a host's collector apart.
 *
 * .NET, Mono and Unity stop a thread for their collectors by sending it a signal. Their handlers must run on the
 * thread's own stack, and that takes three things. Windows has no signals.
 *
 * 1. A goroutine's stack is too small for them. So a host's thread runs Go only with signals held, and takes them
 *    when the call returns. Go's own threads are started with them held too.
 *
 * 2. As it loads, Go moves every handler that it finds to the signal stack. On Linux that of .NET is too small for
 *    its collector's handler, which then crashes threads that never called Go (golang/go 78883). So the collectors'
 *    handlers are put back as they were.
 *
 * 3. Go lets signal 34, which is .NET's, through on a thread's first call, whatever was held. So that signal gets a
 *    small handler on the signal stack, which raises a spare signal that can be held. The host's handler runs on that.
 */

#ifndef TICKWIRE_SIGNALS_H
#define TICKWIRE_SIGNALS_H

#ifdef _WIN32

typedef int host_signals;

static inline host_signals hold_signals(void) { return 0; }
static inline void release_signals(const host_signals *held) {}

#else

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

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

#endif

#ifdef __linux__

enum { UNHOLDABLE = 34 };

static struct sigaction host_actions[NSIG];
static host_signals held_while_loading;
static int spare_signal;

/* .NET and Mono use the real-time signals, and Unity the other two. */
static bool is_a_collectors(int number) { return number >= SIGRTMIN || number == SIGPWR || number == SIGXCPU; }

static bool needs_own_stack(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN && !(action->sa_flags & SA_ONSTACK);
}

static void raise_spare(int number) {
    const int before = errno;
    raise(spare_signal);
    errno = before;
}

static void run_hosts_handler(int number, siginfo_t *info, void *context) {
    const struct sigaction *action = &host_actions[UNHOLDABLE];
    info->si_signo = UNHOLDABLE;
    if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(UNHOLDABLE, info, context);
    } else {
        action->sa_handler(UNHOLDABLE);
    }
}

static void relay_unholdable(void) {
    struct sigaction spare = host_actions[UNHOLDABLE];
    spare.sa_sigaction = run_hosts_handler;
    spare.sa_flags |= SA_SIGINFO;
    sigaddset(&spare.sa_mask, UNHOLDABLE);
    struct sigaction relay = {.sa_handler = raise_spare, .sa_flags = SA_ONSTACK | (spare.sa_flags & SA_RESTART)};
    sigfillset(&relay.sa_mask);

    /* Runtimes take their signals from the bottom of the range. */
    for (spare_signal = SIGRTMAX; spare_signal > UNHOLDABLE; spare_signal--) {
        if (host_actions[spare_signal].sa_handler == SIG_DFL && sigaction(spare_signal, &spare, NULL) == 0) {
            sigaction(UNHOLDABLE, &relay, NULL);
            return;
        }
    }
}

/* A constructor with a priority runs before Go's. */
__attribute__((constructor(101))) static void before_go_loads(void) {
    held_while_loading = hold_signals();
    for (int number = 1; number < NSIG; number++) {
        sigaction(number, NULL, &host_actions[number]);
    }
}

/* One with none runs after it, as the linker is given Go's code first. */
__attribute__((constructor)) static void after_go_loads(void) {
    for (int number = 1; number < NSIG; number++) {
        if (!is_a_collectors(number) || !needs_own_stack(&host_actions[number])) {
            continue;
        }
        if (number == UNHOLDABLE) {
            relay_unholdable();
        } else {
            sigaction(number, &host_actions[number], NULL);
        }
    }
    release_signals(&held_while_loading);
}

#endif
#endif
