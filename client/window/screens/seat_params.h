/* The choices that each player makes in the lobby, such as a faction: a game's per-seat
 * parameters. */
#ifndef TACTUS_WINDOW_SCREENS_SEAT_PARAMS_H
#define TACTUS_WINDOW_SCREENS_SEAT_PARAMS_H

#include "draw/ui.h"
#include <tactus/content.h>
#include <tactus/lobby.h>

typedef struct seat_param {
    const char *name, *about, *usual;
    const char **labels;
    int32_t label_count;
} seat_param;

typedef TAC_ARRAY(seat_param) seat_params;

/* Lists the outline's per-seat parameters. Their texts are copied into `arena`. */
void seat_params_list(seat_params *params, const tac_outline *outline, tac_arena *arena);
/* Draws a seat's choices at the right of `row`, and cuts their room from it. Returns true, and
 * fills in the request to send, if one was changed. */
bool seat_params_draw(const seat_params *params, ui *u, box *row, const tac_setup *setup,
                      int32_t seat, bool usable, tac_request *request);
/* Drops every other parameter from the setup, as when its scenario changes. */
void seat_params_keep_only(const seat_params *params, tac_setup *setup);

#endif
