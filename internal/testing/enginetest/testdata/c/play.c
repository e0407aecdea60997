/* Plays parade through tickwire.h alone, with two clients, and makes every mistake that a program can survive. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tickwire.h"

#ifdef _WIN32
#include <windows.h>
static void await_frame(void) { Sleep(8); }
#else
#include <time.h>
static void await_frame(void) { nanosleep(&(struct timespec){.tv_nsec = 8000000}, NULL); }
#endif

/* parade's types. */
enum { WALKERS = 1, CHAT = 0, FINISH = 2, CHAT_BYTES = 64 };
typedef struct { double owner, x, y, waving; } walker;
typedef struct { double x, y, wave; } input;
typedef struct { double length, bytes[CHAT_BYTES]; } chat;
#define NUMBERS(value) (const double *)&(value), sizeof(value) / sizeof(double)

static void expect(tickwire_status got, tickwire_status want, int line) {
    if (got != want || (got != TICKWIRE_OK && !*tickwire_error())) {
        fprintf(stderr, "line %d: status %d, want %d: %s\n", line, got, want, tickwire_error());
        exit(1);
    }
}
#define EXPECT(want, call) expect(call, TICKWIRE_##want, __LINE__)

typedef struct {
    tickwire_handle handle;
    unsigned seat, walkers;
    double x; /* of its own walker */
    char heard[CHAT_BYTES + 1];
    int closed, code;
} client;

static void read_notices(client *c, tickwire_notices notices) {
    for (const tickwire_notice *n = notices.first; n != notices.end; n = tickwire_next(n)) {
        if (n->kind == TICKWIRE_SEATED) {
            c->seat = n->a;
        } else if (n->kind == TICKWIRE_CLOSED) {
            c->closed = 1;
            c->code = (int)n->a;
        } else if (n->kind == TICKWIRE_MESSAGE) {
            const chat *message = tickwire_body(n);
            for (int i = 0; i < CHAT_BYTES; i++) {
                c->heard[i] = (char)(unsigned char)message->bytes[i];
            }
        } else if (n->kind == TICKWIRE_SHEET && n->a == WALKERS) {
            const walker *rows = (const walker *)((const double *)tickwire_body(n) + n->b);
            c->walkers = n->b;
            for (unsigned i = 0; i < n->b; i++) {
                c->x = rows[i].owner == c->seat ? rows[i].x : c->x;
            }
        }
    }
}

static client both[2];

static void frame(void) {
    for (int i = 0; i < 2; i++) {
        tickwire_notices notices;
        EXPECT(OK, tickwire_update(both[i].handle, &notices));
        read_notices(&both[i], notices);
        if (both[i].closed && both[i].code != TICKWIRE_CODE_ENDED) {
            fprintf(stderr, "client %d closed with the code %d\n", i, both[i].code);
            exit(1);
        }
    }
    await_frame();
}

static tickwire_handle join(const char *transport) {
    tickwire_handle handle;
    EXPECT(OK, tickwire_open(TICKWIRE_ABI, NULL, &handle));
    EXPECT(OK, tickwire_set(handle, "url", getenv("TICKWIRE_URL")));
    EXPECT(OK, tickwire_set(handle, "room", "c"));
    EXPECT(OK, tickwire_set(handle, "transport", transport));
    EXPECT(OK, tickwire_set(handle, "link", "far"));
    EXPECT(OK, tickwire_start(handle, TICKWIRE_JOIN));
    return handle;
}

static void make_mistakes(tickwire_handle live) {
    tickwire_handle stale = join("ws");
    tickwire_notices notices;
    const input still = {0};
    const chat wordy = {.length = CHAT_BYTES + 1}, broken = {.length = 1, .bytes = {0xFF}};
    EXPECT(OK, tickwire_close(stale)); /* while it is joining */
    EXPECT(BAD_HANDLE, tickwire_close(stale));
    EXPECT(BAD_HANDLE, tickwire_update(stale, &notices));
    EXPECT(BAD_HANDLE, tickwire_set_input(0, NUMBERS(still)));
    EXPECT(BAD_ARGUMENT, tickwire_open(TICKWIRE_ABI + 1, NULL, &stale));
    EXPECT(BAD_ARGUMENT, tickwire_open(TICKWIRE_ABI, "0123456789abcdef", &stale));
    EXPECT(BAD_ARGUMENT, tickwire_open(TICKWIRE_ABI, NULL, NULL));
    EXPECT(BAD_ARGUMENT, tickwire_set(live, NULL, ""));
    EXPECT(BAD_ARGUMENT, tickwire_set(live, "smoothing", "perhaps"));
    EXPECT(BAD_ARGUMENT, tickwire_load(live, NULL, 1));
    EXPECT(BAD_ARGUMENT, tickwire_update(live, NULL));
    EXPECT(BAD_ARGUMENT, tickwire_set_input(live, NULL, 3));
    EXPECT(BAD_ARGUMENT, tickwire_set_input(live, NULL, 0));
    EXPECT(BAD_ARGUMENT, tickwire_command(live, 0xFFFFFFFF, NULL, 0));
    EXPECT(BAD_ARGUMENT, tickwire_send(live, CHAT, NUMBERS(wordy)));
    EXPECT(BAD_ARGUMENT, tickwire_send(live, CHAT, NUMBERS(broken)));
    EXPECT(BAD_ARGUMENT, tickwire_ask(live, 99, &notices));
    EXPECT(REFUSED, tickwire_ask(live, TICKWIRE_ASK_HASH, &notices));
    EXPECT(REFUSED, tickwire_start(live, TICKWIRE_JOIN));
    puts("> survived its mistakes");
}

int main(void) {
    client *me = &both[0];
    me->handle = join(getenv("SCENARIO"));
    both[1].handle = join("ws");
    while (me->walkers < 2 || both[1].walkers < 2) {
        frame();
    }
    printf("> seats differ: %d\n", me->seat != both[1].seat);
    make_mistakes(me->handle);

    const input right = {.x = 1};
    EXPECT(OK, tickwire_set_input(me->handle, NUMBERS(right)));
    client certain;
    do {
        tickwire_notices latest;
        frame();
        certain = *me;
        EXPECT(OK, tickwire_ask(me->handle, TICKWIRE_ASK_LATEST, &latest));
        read_notices(&certain, latest);
    } while (me->x <= certain.x);
    puts("> ahead of the server");

    static const char greeting[] = "Привет, 世界";
    chat hello = {.length = sizeof greeting - 1};
    for (size_t i = 0; i < sizeof greeting; i++) {
        hello.bytes[i] = (unsigned char)greeting[i];
    }
    EXPECT(OK, tickwire_send(me->handle, CHAT, NUMBERS(hello)));
    while (!me->heard[0]) {
        frame();
    }
    printf("> message %s\n", me->heard);

    EXPECT(OK, tickwire_command(me->handle, FINISH, NULL, 0));
    while (!me->closed || !both[1].closed) {
        frame();
    }
    EXPECT(OK, tickwire_close(me->handle));
    EXPECT(OK, tickwire_close(both[1].handle));
    puts("> ended");
    return 0;
}
