/* Reloading a live match when its game's files are saved. That is only for a match whose server
 * this window started, and that nobody else has joined.
 *
 * A replay holds one game. So the server ends the match, which completes its replay, and another
 * server resumes that with --game. The old session stays on the screen until the new one plays. */
#ifndef TACTUS_WINDOW_SOURCE_LOCAL_MATCH_H
#define TACTUS_WINDOW_SOURCE_LOCAL_MATCH_H

#include "source/game_watch.h"
#include "source/session.h"

typedef enum reload_stage {
    RELOAD_NONE,
    RELOAD_STOPPING, /* the old server has been asked to end the match */
    RELOAD_CLOSING,  /* it has, and is completing the replay */
    RELOAD_STARTING, /* the new server has been started */
} reload_stage;

typedef struct local_match {
    game_watch watch;
    const char *bind;         /* the server's --bind, or NULL */
    char name[TAC_NAME_SIZE]; /* the game's name in the lobby, where the host may choose another */
    bool is_checked;          /* the files have been compared with the match since they changed */
    bool has_company;         /* someone else has been in the match */

    reload_stage stage;
    float waited_seconds;
    bool was_paused;
    bool has_new_game; /* false if that could not start, and the old game is being resumed */
    session *next;
    match_view next_view;
} local_match;

/* Returns NULL if the game has no files on disk. What `options` and `bind` point to must outlive
 * it. */
local_match *local_match_create(const char *game, tac_match_options options, const char *bind);
/* Returns false if the files hold a game with another name than the replay's. */
bool local_match_is_of(local_match *l, const char *replay);
/* Accepts NULL. */
void local_match_destroy(local_match *l);
/* Does what session_advance does, and reloads, which replaces `*s` and the view's scene. */
bool local_match_advance(local_match *l, session **s, match_view *mv, float seconds,
                         tac_error *error);

#endif
