/* The match that a room is playing or is about to play: its game, its simulation and its stage. */
#ifndef TAC_NET_SERVER_MATCH_STATE_H
#define TAC_NET_SERVER_MATCH_STATE_H

#include "match/match.h"
#include "net/protocol/link.h"
#include "world/view_filter.h"

/* A simulation that clients can be sent: the match itself, or the spectators' delayed copy. */
typedef struct tac_stream_source {
    tac_match *driver;
    uint64_t hash;   /* of its whole state at the present tick */
    bool is_waiting; /* its next tick does not come until there is a command */
} tac_stream_source;

/* What spectators see of a match. */
typedef struct tac_spectator_policy {
    tac_spectators choice; /* never TAC_SPECTATORS_AUTO, once the match is launched */
    tac_view_filter view;
    int32_t delay_seconds;
    /* These are for players whose team is out. The two delays are equal unless one is zero. */
    tac_spectators out_choice;
    int32_t out_delay_seconds;
} tac_spectator_policy;

typedef struct tac_match_state {
    const tac_content *content; /* which `live.driver` owns */
    tac_stream_source live;
    const tac_world *world; /* the world of `live.driver` */
    bool has_inputs;
    bool needs_command; /* the game's `waits` holds at this tick, whether or not one is queued */
    int32_t first_tick; /* above 0 if the match was resumed from a replay */
    int64_t period_ns;  /* between ticks, or 0 if the match runs as fast as it can */
    tac_spectator_policy spectators; /* this and the next are set at the launch */
    int32_t spectator_delay_ticks;   /* 0 if everyone watches it live */
    int64_t most_values;             /* the most that the world has held at any tick */
    tac_commands accepted; /* the last tick's commands, without those that the game refused */

    uint64_t id;         /* random, and kept when the match is resumed */
    int32_t resumptions; /* how many times it has been resumed with its roster */
    tac_room_stage stage;
    bool launched;     /* it has reached the loading stage */
    tac_ending ending; /* once the stage is TAC_STAGE_OVER */
} tac_match_state;

/* Replaces the match with a new one, in the lobby stage. It takes over `driver`, which must own its
 * content. */
void tac_match_state_reset(tac_match_state *match, tac_match *driver, const tac_house_rules *rules);
void tac_match_state_free(tac_match_state *match);
void tac_match_state_set_id(tac_match_state *match, uint64_t id, int32_t resumptions);
void tac_match_state_set_spectators(tac_match_state *match, tac_spectator_policy policy);
void tac_match_state_set_speed(tac_match_state *match, tac_fixed speed);
/* `ending` matters only for TAC_STAGE_OVER. */
void tac_match_state_set_stage(tac_match_state *match, tac_room_stage stage, tac_ending ending);
void tac_match_state_set_waiting(tac_match_state *match, bool is_waiting);
/* Runs one tick. This is the only place where a room steps the match's simulation. */
void tac_match_state_step(tac_match_state *match, const tac_commands *commands);

/* Returns whether the match has been launched and has not ended. */
static inline bool tac_match_in_progress(const tac_match_state *match)
{
    return match->stage == TAC_STAGE_LOADING || match->stage == TAC_STAGE_PLAYING;
}

#endif
