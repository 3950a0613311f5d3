/* A player of an action game, who measures how soon its inputs are shown. It changes one input at
 * random moments, as a person would, and lets the computer play the rest. `scripts/bench predict`
 * uses it on a real clock, and the match simulator on a virtual one. */
#ifndef TESTS_BENCH_ACTION_PLAYER_H
#define TESTS_BENCH_ACTION_PLAYER_H

#include "base/memory.h"
#include "base/random.h"
#include <tactus/net.h>

/* To make one, set `rng` and leave the rest zero. */
typedef struct action_player {
    tac_rng rng;
    tac_player *computer; /* NULL until the match has started */
    tac_commands *commands;
    int32_t tick_rate;
    int32_t kind, field; /* of the input that is measured; `kind` is 0 if the game has none */
    int32_t value;
    bool is_waiting; /* the shown world lacks that value, which was set at `set_ns` */
    int64_t set_ns, next_ns;
    tac_ints waits_us;
} action_player;

typedef struct action_figures {
    int32_t inputs;       /* how many were measured */
    double input_ticks;   /* from setting one until it was shown, at the 99th percentile */
    int64_t stall_ms;     /* the longest that the shown world stood still */
    double on_time_share; /* of all its commands, those that ran on the predicted tick */
} action_figures;

/* Changes the input if that is due. Call it before each round of polls. */
void action_player_act(action_player *player, tac_seat *seat, int64_t now_ns);
void action_player_react(action_player *player, tac_seat *seat, const tac_seat_event *event,
                         int64_t now_ns);
action_figures action_player_figures(action_player *player, const tac_seat *seat);
/* Call it before the seat is destroyed. */
void action_player_free(action_player *player);

#endif
