/* A replay that is being watched. */
#ifndef TACTUS_WINDOW_SOURCE_VIEWING_H
#define TACTUS_WINDOW_SOURCE_VIEWING_H

#include "screens/stage.h"
#include "source/pace.h"
#include "source/scout.h"

typedef struct viewing {
    replay_source replay_source;
    scout scout;
    tac_rerun asking; /* why */
    pace pace;
    int32_t viewer; /* a seat, or 0 */
    bool scrubbing;
    float since_refresh; /* in seconds */
    bool has_grown;      /* since it was opened */
    words hindrance;     /* why it cannot be simulated here, or "" */

    /* Where it parts from another replay, or a desync's bundle from the simulation. */
    char *other;
    words finding;
    int32_t parting_tick; /* or -1 */
    tac_entity parting_entity;
    int32_t parting_field; /* or -1 */
} viewing;

/* `other` may be NULL. It opens the stage too. */
viewing *viewing_open(stage *st, const char *path, const char *other, tac_natives natives,
                      tac_error *error);
void viewing_close(viewing *v);
/* Brings the stage to the pace's time. False if the replay is damaged there. */
bool viewing_advance(viewing *v, stage *st, float seconds, tac_error *error);
void viewing_go_to_parting(viewing *v, stage *st);
/* What is amiss with the replay, in a few words, or "". */
words viewing_flaw(const viewing *v);
/* The last tick that can be shown without a long wait. */
int32_t viewing_reach(const viewing *v);

#endif
