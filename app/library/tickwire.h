/*
 * A Tickwire game's client, as a C library. "tickwire build --lib" builds one for each game, with the
 * game's own step function inside it.
 *
 * A program opens a handle, sets its options, starts a task on it, and then updates it on every frame:
 *
 *     tickwire_handle client;
 *     tickwire_open(TICKWIRE_ABI, NULL, &client);
 *     tickwire_set(client, "url", "http://localhost:8080");
 *     tickwire_start(client, TICKWIRE_JOIN);
 *     for (;;) {
 *         tickwire_notices news;
 *         tickwire_set_input(client, input, sizeof input / sizeof *input);
 *         tickwire_update(client, &news);
 *         for (const tickwire_notice *n = news.first; n != news.end; n = tickwire_next(n))
 *             ...
 *     }
 *     tickwire_close(client);
 *
 * The library never calls the program, and only tickwire_close waits for the network. Any thread may make
 * any call, and a process may have 1,024 handles at once. The library keeps no pointer that it is given.
 * It cannot be unloaded: once loaded, it stays until the process ends.
 *
 * Text is UTF-8.
 *
 * Values
 *
 * An entity, input, command, event, message or config is an array of doubles. Its fields come in the order
 * of the Go struct, without those that are tagged server or "-":
 *
 *     bool                     0 or 1
 *     integer, enum, Seat, ID  the number
 *     integer of 64 bits       its low 32 bits unsigned, then its high 32 bits signed; this is an int, int64,
 *                              uint or uint64 with no range tag
 *     fixed.Num, float         the number
 *     fixed.Angle              radians; the library gives them from 0 up to 2 pi, and takes any
 *     vector, fixed.Quat       x and y, then any z and w
 *     Seats                    8 numbers of 32 bits; the lowest bit of the first is seat 1
 *     string                   its length in bytes, then one number for each byte that its max allows
 *     struct                   its fields
 *     array                    its items
 *     List                     its length, then as many items as it has room for
 *     slice                    its length, then that many items
 *
 * What lies past the end of a string or List is zero in what the library gives, and is ignored in what it
 * takes. Entities and inputs have no slices, so all of one type have one size.
 */

#ifndef TICKWIRE_H
#define TICKWIRE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(TICKWIRE_BUILDING)
#define TICKWIRE_API __declspec(dllexport)
#else
#define TICKWIRE_API
#endif

/* The version of this header. It rises whenever a call or a notice changes. */
#define TICKWIRE_ABI 1

/* A handle is one task, such as playing in a room. It is never 0, and is not used again once closed. */
typedef uint32_t tickwire_handle;

/* What a call returns. Unless it is TICKWIRE_OK, tickwire_error says more. */
typedef int32_t tickwire_status;
enum {
    TICKWIRE_OK,
    TICKWIRE_BAD_HANDLE,   /* it has been closed, or was never opened */
    TICKWIRE_BAD_ARGUMENT, /* the call had no effect */
    TICKWIRE_REFUSED,      /* not now: the player has no seat yet or no longer, or too much is waiting */
    TICKWIRE_PANIC         /* game code or the engine panicked; the next update tells of TICKWIRE_CLOSED */
};

/* Returns why the last call on this thread failed. The text lasts until the thread's next failure. */
TICKWIRE_API const char *tickwire_error(void);

/*
 * Opens a handle. Give TICKWIRE_ABI as abi. If schema is not NULL, it is the hash of the types that the
 * program was written for, as 16 hexadecimal digits, and the call fails if the library has other types.
 */
TICKWIRE_API tickwire_status tickwire_open(uint32_t abi, const char *schema, tickwire_handle *handle);

/*
 * Sets an option. A switch is "true" or "false", and a number is decimal. A value has at most 64 KiB. Those
 * marked * can be changed after the start. Each means what the same name does in the Go packages client and
 * peer, and a task ignores those that are not its own.
 *
 * Every task on a server
 *     url                  the game's base URL
 *     token *              for the server's Auth hook; a resume uses the newest
 * TICKWIRE_JOIN and the tasks of peers
 *     room, resume         the room's ID, and the token of a seat to take back
 *     transport            "ws", "udp" or "webtransport"
 *     link                 a bad network to simulate, such as "far"
 *     spectate, bot        switches: watch with no seat, and let the game's bot play
 *     smoothing *          a switch, which starts on
 * TICKWIRE_JOIN
 *     thin                 a switch: only interpolate
 *     follow               the seat that a spectator follows
 *     prediction *         a switch, which starts on
 *     rewind *             a switch, which starts on
 * The tasks of peers
 *     allow_hidden         a switch: accept a game that hides state
 *     relay_only           a switch: make no direct paths
 *     timeout              the seconds for which another player may be silent
 *     seat                 the seat to take in a match that is loaded
 *     record               the path of a file to write a replay to
 * TICKWIRE_JOIN_PEERS and TICKWIRE_FIND
 *     code                 a private room's code
 * The settings of a room, for making, finding or hosting one
 *     mode                 "server", "lockstep" or "rollback"
 *     seats, bots          numbers
 *     properties.NAME      text
 * TICKWIRE_HOST and TICKWIRE_DIAL
 *     address              such as ":7777" to host, or "192.168.1.20:7777" to dial
 * TICKWIRE_HOST
 *     players, seed, window, input_delay, repair, resume_window (in seconds)
 * TICKWIRE_CREATE
 *     private              a switch
 * TICKWIRE_LIST
 *     free, limit, after
 * TICKWIRE_QUEUE
 *     skill, party, party_size
 * TICKWIRE_LEADERBOARD
 *     board                its name, such as "heroes.gold"
 *     top, offset, around, resume
 */
TICKWIRE_API tickwire_status tickwire_set(tickwire_handle handle, const char *name, const char *value);

/* Has a match between peers start from what TICKWIRE_ASK_SAVE gave, of up to 64 MiB. Call it before the start. */
TICKWIRE_API tickwire_status tickwire_load(tickwire_handle handle, const void *save, uint32_t size);

/* The tasks. Each ends with TICKWIRE_CLOSED, unless it is a request that gets its TICKWIRE_DONE. */
enum {
    TICKWIRE_JOIN,       /* play in a server's room */
    TICKWIRE_JOIN_PEERS, /* play between peers who meet through a server */
    TICKWIRE_HOST,       /* open a match between peers on a LAN, and play in it */
    TICKWIRE_DIAL,       /* play in such a match */

    /* Requests. The first four give one TICKWIRE_ROOM record, whose id is the option "room" for a join. */
    TICKWIRE_QUICK,      /* reserve a seat in any public room with these settings */
    TICKWIRE_CREATE,     /* make a room, and reserve a seat in it */
    TICKWIRE_FIND,       /* find the room with a code */
    TICKWIRE_QUEUE,      /* wait for players of similar skill; TICKWIRE_PROGRESS records come first */
    TICKWIRE_LIST,       /* gives a TICKWIRE_ROOM for each public room, and then a TICKWIRE_PAGE */
    TICKWIRE_LEADERBOARD /* gives each TICKWIRE_TOP and TICKWIRE_AROUND, and then a TICKWIRE_BOARD */
};

/* Starts a handle's one task, and returns at once. Updates tell how it goes. */
TICKWIRE_API tickwire_status tickwire_start(tickwire_handle handle, uint32_t task);

/* A notice is this header and then its body. Notices lie end to end, each at a multiple of 8 bytes. */
typedef struct tickwire_notice {
    uint32_t kind;
    uint32_t a, b; /* as its kind says */
    uint32_t size; /* of the body, in bytes; text has no zero at its end */
} tickwire_notice;

/* Some notices. If there are none, first equals end. */
typedef struct tickwire_notices {
    const tickwire_notice *first, *end;
} tickwire_notices;

static inline const void *tickwire_body(const tickwire_notice *n) { return n + 1; }

static inline const tickwire_notice *tickwire_next(const tickwire_notice *n) {
    return (const tickwire_notice *)((const char *)(n + 1) + (n->size + 7) / 8 * 8);
}

/*
 * The kinds of notice, each with its a and b, and then its body. Skip any other kind.
 *
 * A type is the number of a command, event or message among those of its sort, and a table is the number of
 * a table, in the order of the Go source. Types count from 0, and tables from 1. The server's own commands
 * and tables have numbers too.
 */
enum {
    TICKWIRE_SEATED = 3,      /* seat, whether it was theirs before; the room's ID. A peer may get a seat later */
    TICKWIRE_TOKEN = 4,       /* the text for the option "resume" */
    TICKWIRE_CONFIG = 5,      /* the room's config, a value */
    TICKWIRE_READY = 6,       /* there is a world to draw from now on */
    TICKWIRE_EVENT = 7,       /* type, one of the statuses below; a value */
    TICKWIRE_MESSAGE = 8,     /* type, the sender's seat or 0; a value */
    TICKWIRE_END = 9,         /* the result's message type plus 1, or 0 if there is none; a value */
    TICKWIRE_CONNECTION = 10, /* 0 when the connection breaks, and 1 when it has been resumed */
    TICKWIRE_CLOSED = 11,     /* one of the codes below; the reason's text. Nothing more will happen */
    TICKWIRE_SHEET = 12,      /* table, count; that many IDs in rising order, then as many entities. Table 0 has
                                 one row, which is the world's own fields */
    TICKWIRE_ANSWER = 13,     /* see tickwire_ask */
    TICKWIRE_DISCARD = 14,    /* type; a command that had no effect */
    TICKWIRE_TRANSFER = 16,   /* the player is in the room of which TICKWIRE_SEATED has just told */

    TICKWIRE_ENTER = 64,      /* table; the ID of an entity that the sheets now have */
    TICKWIRE_LEAVE = 65,      /* table, whether it was seen to be removed; the ID of one that has gone. If a
                                 TICKWIRE_ENTER of that ID follows, it is another entity */
    TICKWIRE_CORRECTION = 66, /* table; an ID, and how far a rollback moved that entity */
    TICKWIRE_TICKS = 67,      /* the ticks at which interpolated and predicted entities are drawn */
    TICKWIRE_LOBBY = 68,      /* the room's ID. A peer is in the room, where the match may be yet to start */
    TICKWIRE_PEER_SEATED = 69,  /* seat. Another peer, or this one, has been given it */
    TICKWIRE_PEER_DROPPED = 70, /* seat, code; the reason's text */
    TICKWIRE_DESYNC = 71,     /* tick, the size of the text; the first difference as text, then a replay */
    TICKWIRE_FIELD = 72,      /* the size of the name, one of the forms below; the name, then the value as text */
    TICKWIRE_RECORD = 73,     /* one of the records below, which has the fields since the last record */
    TICKWIRE_DONE = 74,       /* the request has been answered in full */
    TICKWIRE_PAUSED = 75,     /* the seat of the peer who has paused the match, or 0 when it runs again */
    TICKWIRE_TOO_LARGE = 76   /* text. A peer cannot come in, as the state is too large for this one to send */
};

/* An event comes once as having happened, or once as predicted and later as confirmed or cancelled. */
enum { TICKWIRE_HAPPENED, TICKWIRE_PREDICTED, TICKWIRE_CONFIRMED, TICKWIRE_CANCELLED };

/* The forms of a field. */
enum { TICKWIRE_TEXT, TICKWIRE_NUMBER, TICKWIRE_SWITCH };

/* The records, with their fields. */
enum {
    TICKWIRE_ROOM,     /* id, code, mode, seats, bots, players, private, locked, queued, properties.NAME */
    TICKWIRE_PROGRESS, /* seconds_left, range, missing */
    TICKWIRE_PAGE,     /* next */
    TICKWIRE_TOP,      /* place, value, me, row.NAME */
    TICKWIRE_AROUND,   /* the same */
    TICKWIRE_BOARD,    /* total */
    TICKWIRE_MEMBER    /* seat, spectator, direct */
};

/* Why a task ended, or a peer was dropped. */
enum {
    TICKWIRE_CODE_LOST, /* the server could not be reached, or anything else that has no code */
    TICKWIRE_CODE_LEFT,
    TICKWIRE_CODE_TIMEOUT,
    TICKWIRE_CODE_MALFORMED,
    TICKWIRE_CODE_TOO_LARGE,
    TICKWIRE_CODE_TOO_FAST,
    TICKWIRE_CODE_TOO_SLOW,
    TICKWIRE_CODE_MISMATCH,
    TICKWIRE_CODE_UNAUTHORIZED,
    TICKWIRE_CODE_ROOM_FULL,
    TICKWIRE_CODE_SERVER_FULL,
    TICKWIRE_CODE_SEAT_LOST,
    TICKWIRE_CODE_REPLACED,
    TICKWIRE_CODE_KICKED,
    TICKWIRE_CODE_ENDED,
    TICKWIRE_CODE_CRASHED,
    TICKWIRE_CODE_SHUTDOWN,
    TICKWIRE_CODE_NOT_FOUND,
    TICKWIRE_CODE_LOCKED,
    TICKWIRE_CODE_TRANSFERRED
};

/*
 * Receives, predicts and sends, and gives what has happened since the last update. Call it on every frame, on
 * loading screens too: a server drops a player who is silent for 15 seconds.
 *
 * From TICKWIRE_READY on, and after TICKWIRE_CLOSED too, the notices end with TICKWIRE_TICKS and the world to
 * draw: a TICKWIRE_SHEET for each table. Read those before acting on the others, which speak of that world.
 *
 * The notices stay in place until the handle's next update or its closing, whatever else is called.
 */
TICKWIRE_API tickwire_status tickwire_update(tickwire_handle handle, tickwire_notices *notices);

/*
 * Sets the input that holds from now on, which may be done before the player has a seat. What is out of range
 * is clamped, and a NaN becomes the value nearest to zero.
 */
TICKWIRE_API tickwire_status tickwire_set_input(tickwire_handle handle, const double *value, uint32_t count);

/* These give a command, and send a message. They fail if a field cannot hold its value. */
TICKWIRE_API tickwire_status tickwire_command(tickwire_handle handle, uint32_t type, const double *value,
                                              uint32_t count);
TICKWIRE_API tickwire_status tickwire_send(tickwire_handle handle, uint32_t type, const double *value,
                                           uint32_t count);

/* What a player can be asked. */
enum {
    /* A TICKWIRE_ANSWER whose a is a tick and whose b is whether all is as of that tick, and then the sheets
       of the newest world that is certain. There may be none, as between connections. */
    TICKWIRE_ASK_LATEST,
    /* A TICKWIRE_ANSWER whose body is a tickwire_stats. */
    TICKWIRE_ASK_STATS,

    /* The rest are for peers. */

    /* A TICKWIRE_MEMBER record for each of the others. */
    TICKWIRE_ASK_MEMBERS,
    /* A TICKWIRE_ANSWER whose a is the last tick that is certain, and whose body is the hash of the state after
       it, as 16 hexadecimal digits. There is none before the start. */
    TICKWIRE_ASK_HASH,
    /* A TICKWIRE_ANSWER whose body is the address at which a host listens, or is empty. */
    TICKWIRE_ASK_ADDRESS,
    /* Starts the match with those who are there, if this player has been in the room longest. No notices. */
    TICKWIRE_ASK_START,
    /* These pause the match for everyone, and let it go on. Keep updating meanwhile. No notices. */
    TICKWIRE_ASK_PAUSE,
    TICKWIRE_ASK_UNPAUSE,
    /* A TICKWIRE_ANSWER whose body is the match as of its last certain tick, for tickwire_load. */
    TICKWIRE_ASK_SAVE
};

/* How a client is doing, as in Go's client.Stats. Times are in milliseconds. */
typedef struct tickwire_stats {
    double rtt, loss, bytes_down, bytes_up, interpolation_delay, lead, input_delay, rollbacks, corrections;
    double snapshots, frames, frozen_frames, replayed, resyncs, desyncs, repairs;
} tickwire_stats;

/* Asks something of a player who is in a room. The notices stay in place until the next question or the closing. */
TICKWIRE_API tickwire_status tickwire_ask(tickwire_handle handle, uint32_t question, tickwire_notices *notices);

/*
 * Gives up the seat or cancels the request, and frees the handle. It waits up to half a second for the other
 * side to hear, so that a program can end straight afterwards. A peer may wait for a few seconds, if another is
 * silent.
 */
TICKWIRE_API tickwire_status tickwire_close(tickwire_handle handle);

#ifdef __cplusplus
}
#endif

#endif
