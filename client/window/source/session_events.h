/* What session.c calls of session_events.c. */
#ifndef TACTUS_WINDOW_SOURCE_SESSION_EVENTS_H
#define TACTUS_WINDOW_SOURCE_SESSION_EVENTS_H

#include "source/session.h"

/* Returns the seconds between ticks that the server aims for. */
float session_usual_period(const session *s, const match_view *mv);
void session_show_next_match(session *s, match_view *mv);
void session_take_event(session *s, match_view *mv, const tac_seat_event *event, int64_t time_ns);

#endif
