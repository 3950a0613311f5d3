/* The private state of the match driver, which the library's own sources and observers share. */
#ifndef TAC_MATCH_MATCH_H
#define TAC_MATCH_MATCH_H

#include "logic/log.h"
#include "match/computers.h"
#include "match/editor.h"
#include "match/notices.h"
#include <tactus/match.h>

struct tac_match {
    tac_sim *sim;
    tac_content *own_content; /* destroyed with the match; may be NULL */

    TAC_ARRAY(tac_command_source) sources;
    tac_computers computers;
    tac_logger computer_log; /* what tac_match_take_computer_log has lent */
    tac_buffer refusal_text; /* what tac_match_computer_refusal has lent */
    tac_editor editor;
    uint32_t sequences[TAC_MAX_SEATS + 1]; /* the last sequence number of each seat */
    bool keeps_order;                      /* the sources have put the commands in order already */
    tac_commands next, current;
    bool has_thought;      /* the computer players' commands for the next tick are in `next` */
    int32_t scripted_tick; /* the last on which a script or a replay has anything to do */
    int32_t waited_ticks;  /* that have been idle, or run only refused commands, in a row */

    TAC_ARRAY(tac_observer) observers;
    bool is_abandoned; /* it is being destroyed, so nobody will read what observers find */
    uint64_t hash;
    uint64_t hash_epoch; /* the run's epoch when `hash` was computed, or 0 if it is out of date */
    bool is_stepping;
    tac_notices notices;
    int64_t tallies[TAC_TALLY_COUNT];
};

/* Makes a match that owns the simulation. If that is NULL, so is the result. */
tac_match *tac_match_of_sim(tac_sim *sim);
/* Makes a match whose simulation has no state yet, and so must be copied into before it steps. */
tac_match *tac_match_create_empty(const tac_content *content, bool portable);
/* Steps with exactly these commands, in this order, without asking the sources. */
void tac_match_step_with(tac_match *match, const tac_command *commands, int32_t count);

#endif
