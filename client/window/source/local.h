/* A match that is simulated in the window itself: a sandbox, or a picture behind a menu. */
#ifndef TACTUS_WINDOW_SOURCE_LOCAL_H
#define TACTUS_WINDOW_SOURCE_LOCAL_H

#include "match/editor.h"
#include "scene/scene.h"
#include <tactus/match.h>

/* Zero is closed. */
typedef struct local {
    tac_sim *sim;
    tac_player *players[TAC_MAX_SEATS];
    tac_editor editor;
    tac_commands commands; /* for the next tick */
    uint32_t sequence;
    tac_verdict refusal; /* the last tick's last, of those that came through local_give */
    int32_t reported_overflows;
} local;

/* The seats are brought within what the scenario takes, and there is one at least if it can be. */
bool local_open(local *l, tac_sim_desc desc, tac_error *error);
void local_close(local *l);
/* One that shows its present tick. */
scene *local_scene(const local *l);

/* With `joined`, it is undone together with the one before. */
void local_give(local *l, tac_command command, bool joined);
/* The computer plays the seats from `first_computer` on, or with 0 none. If `asked` is alive, its
 * reasons are appended to `why`. */
void local_step(local *l, int32_t first_computer, tac_entity asked, tac_buffer *why);

#endif
