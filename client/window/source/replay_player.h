/* A replay that is being watched. */
#ifndef TACTUS_WINDOW_SOURCE_REPLAY_PLAYER_H
#define TACTUS_WINDOW_SOURCE_REPLAY_PLAYER_H

#include "cli/extensions.h"
#include "screens/match_view.h"
#include "source/playback.h"
#include "source/replay_source.h"

typedef struct replay_player {
    replay_source replay_source;
    playback playback;
    float since_refresh; /* in seconds */
    bool has_grown;      /* since it was opened */
    /* Another version of the game, which answers the Why and Log tabs, and a timeline that runs it.
     * Both may be NULL. */
    tac_content *game;
    tac_timeline *game_timeline;
    short_string log_failure; /* why the Log tab is empty */
    short_string blocker;     /* why it cannot be simulated here, or "" */

    /* These describe its first difference from another replay, or a .desync file's from the
     * simulation. */
    char *other;
    short_string difference_text;
    int32_t difference_tick; /* or -1 */
    tac_entity difference_entity;
    int32_t difference_field; /* or -1 */
} replay_player;

/* Opens a replay, and the view on it. `other` is a replay to compare it with, or NULL. */
replay_player *replay_player_open(match_view *mv, const char *path, const char *other,
                                  tac_natives natives, tac_error *error);
/* Loads a game that answers the inspector in place of the replay's own, such as one that has had
 * <log>s added. */
bool replay_player_use_game(replay_player *v, const char *game, const tac_extensions *extensions,
                            tac_error *error);
void replay_player_close(replay_player *v);
/* Brings the view to the playback's time. Returns false if the replay is damaged there. */
bool replay_player_advance(replay_player *v, match_view *mv, float seconds, tac_error *error);
void replay_player_go_to_difference(replay_player *v, match_view *mv);
/* Returns what is wrong with the replay, in a few words, or "". */
short_string replay_player_warning(const replay_player *v);
/* Returns the last tick that can be shown without a long wait. */
int32_t replay_player_last_ready_tick(const replay_player *v);

#endif
