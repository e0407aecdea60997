/*
 * Stands in for a runtime whose collector stops threads with signals. It loads the library that it is given, and has
 * fresh threads call it under a rain of those signals. Each must be handled on the thread's own stack.
 */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 100, NANOSECONDS_APART = 20000 };

static int32_t (*open_handle)(uint32_t abi, const char *schema, uint32_t *handle);
static int32_t (*close_handle)(uint32_t handle);

/* These are of the one thread that runs at a time. */
static uintptr_t stack_start;
static size_t stack_size;
static timer_t timer;
static int rain;
static atomic_int handled;

static void require(int condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "signal %d: %s\n", rain, what);
        _exit(1);
    }
}

static void send_next(void) { timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = NANOSECONDS_APART}, NULL); }

static void on_signal(int number, siginfo_t *info, void *context) {
    require(number == rain && info->si_signo == rain, "the handler was told of another");
    require((uintptr_t)__builtin_frame_address(0) - stack_start < stack_size, "the handler ran off the thread's stack");
    handled++;
    send_next();
}

static void *call(void *unused) {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&stack_start, &stack_size);
    pthread_attr_destroy(&attributes);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = rain, ._sigev_un._tid = gettid()};
    require(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0, "there is no timer");
    send_next();

    uint32_t handle;
    require(open_handle(1, NULL, &handle) == 0 && close_handle(handle) == 0, "a call failed");
    /* Each signal sends the next, so this ends only if none was lost. By now Go has given the thread a signal stack. */
    for (const int before = handled; handled == before;) {
    }

    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    timer_delete(timer);
    return NULL;
}

int main(int argc, char **argv) {
    const int signals[] = {SIGRTMIN, SIGRTMIN + 1, SIGPWR}; /* of .NET, Mono and Unity */
    const size_t count = sizeof signals / sizeof *signals;
    for (size_t i = 0; i < count; i++) {
        sigaction(signals[i], &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
    }
    void *library = dlopen(argv[1], RTLD_NOW);
    require(library != NULL, dlerror());
    open_handle = dlsym(library, "tickwire_open");
    close_handle = dlsym(library, "tickwire_close");

    for (size_t i = 0; i < count * THREADS; i++) {
        rain = signals[i % count];
        pthread_t thread;
        require(pthread_create(&thread, NULL, call, NULL) == 0, "there is no thread");
        pthread_join(thread, NULL);
    }
    puts("> handled");
}
