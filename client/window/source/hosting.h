/* A server that the window has started. It is a process of its own, so it outlives the window for
 * as long as anyone is in its room. */
#ifndef TACTUS_WINDOW_SOURCE_HOSTING_H
#define TACTUS_WINDOW_SOURCE_HOSTING_H

#include "cli/options.h"
#include "platform/launch.h"

/* Zero is none. */
typedef struct hosting {
    tac_child child;
    char *replay, *log;
    int32_t port; /* 0 until it listens */
} hosting;

/* `options` are tactus-server's, but for those that say where to record and how to report. With no
 * `replay`, it records among the user's replays. */
bool hosting_start(hosting *h, const char *replay, const tac_words *options, tac_error *error);
/* Looks for the port. False if the server has gone, with its last words. */
bool hosting_poll(hosting *h, tac_error *error);
/* Forgets it; `stops` also ends its match. */
void hosting_close(hosting *h, bool stops);

/* Copies the recording among the saved matches, if it has reached the tick; `*saved` says so. */
bool hosting_save(const hosting *h, int32_t tick, bool *saved, tac_error *error);

/* A path in one of the user's folders, named by the time, that no file has. It makes the folder.
 * Release it with free(). */
char *fresh_user_path(const char *folder, const char *ending, tac_error *error);

#endif
