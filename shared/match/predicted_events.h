/* The presentation events that a predictor reports. Each is shown once. One that was predicted is
 * then confirmed when it is verified, or cancelled when the verified ticks have passed it by. */
#ifndef TAC_MATCH_PREDICTED_EVENTS_H
#define TAC_MATCH_PREDICTED_EVENTS_H

#include "logic/rules.h"
#include "match/keys.h"
#include <tactus/predictor.h>

typedef struct tac_predicted_events {
    const tac_rules *rules;
    int32_t seat;
    bool from_view;
    const tac_keys *keys;
    tac_ints *columns; /* the predictor's, by tac_predictor_column */
    tac_event_list *shown;
    tac_occurrences unsettled; /* those that have been shown, and neither confirmed nor cancelled */
    int32_t last_serial;
} tac_predicted_events;

/* These two take the events of a world's tick, whose spawns must have their keys already. */
void tac_predicted_events_add(tac_predicted_events *events, const tac_world *predicted);
void tac_predicted_events_verify(tac_predicted_events *events, const tac_world *verified,
                                 bool is_as_predicted);

#endif
