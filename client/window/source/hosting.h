/* A server that the window has started. It is a process of its own, so a match outlives the
 * window. */
#ifndef TACTUS_WINDOW_SOURCE_HOSTING_H
#define TACTUS_WINDOW_SOURCE_HOSTING_H

#include "cli/options.h"
#include "platform/draft.h"
#include "platform/process.h"

/* What is done if the server's port is in use, as it is while an earlier server is closing. */
typedef enum busy_port { BUSY_PORT_FAILS, BUSY_PORT_WAITS, BUSY_PORT_TAKES_ANOTHER } busy_port;

/* A zeroed struct means that there is no server. */
typedef struct hosting {
    tac_process *server;
    /* The paths of its latest match's replay, of its messages for people, and of its events as JSON
     * lines. */
    char *replay, *log, *events;
    int32_t port;        /* 0 until it listens */
    char news[320];      /* what it has said of reloading a resumed match, or "" */
    busy_port busy_port; /* the caller may set this before the first poll */

    /* These are kept so that the server can be started again. */
    tac_words arguments;
    const char *variable; /* that gives it its password, or NULL */
    tac_arena arena;
    int32_t launches;
    int64_t launched_ns;

    size_t events_read; /* bytes */
    int32_t matches;    /* that it has started */
    tac_error failure;  /* that it has reported */
} hosting;

/* Starts tactus-server with these options, which must not include --record or --json. If `replay`
 * is NULL, it records among the user's replays. `password` may be "". Call hosting_close even if
 * this fails. */
bool hosting_start(hosting *h, const char *replay, const char *password, const tac_words *options,
                   tac_error *error);
/* Sets `port` once the server has reported it. Returns false, with the cause, if it has exited. */
bool hosting_poll(hosting *h, tac_error *error);
/* Sets `replay` to that of the match that has started last. */
void hosting_follow_match(hosting *h);
/* Frees what `h` holds. The server runs on, unless `stops` is true. */
void hosting_close(hosting *h, bool stops);

/* Starts a file, named after the time, in one of the user's folders, which it makes. NULL on
 * failure. */
tac_draft *user_draft_create(const char *folder, const char *ending, tac_error *error);

#endif
