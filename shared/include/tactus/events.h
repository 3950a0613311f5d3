/* The events of one tick, as arrays. docs/events.md describes events. */
#ifndef TACTUS_EVENTS_H
#define TACTUS_EVENTS_H

#include <tactus/reflect.h>

/* A table with a row for each event. */
typedef struct tac_event_list tac_event_list;

typedef enum tac_event_column {
    TAC_EVENTS_KIND,        /* a component, which tac_component_event names */
    TAC_EVENTS_SENDER,      /* an entity, or 0 for the world */
    TAC_EVENTS_SENDER_TYPE, /* 0 where it is not known */
    TAC_EVENTS_TARGET,      /* an entity, or 0 for everyone */
    TAC_EVENTS_X,           /* where the sender was; 0 if nothing in the game uses that */
    TAC_EVENTS_Y,
    TAC_EVENTS_DROPPED,  /* 1 if a handler dropped it */
    TAC_EVENTS_ARGUMENT, /* argument n is in column TAC_EVENTS_ARGUMENT + n, for n up to 15 */
} tac_event_column;

TAC_API tac_event_list *tac_event_list_create(void);
TAC_API void tac_event_list_destroy(tac_event_list *events);

/* Fills the list with the presentation events of the world's tick, by kind. The world may be a
 * view, a mirror's or a replay's, and must outlive the list's use. To get every event of a
 * simulation, use tac_sim_list_events instead. */
TAC_API void tac_event_list_read(tac_event_list *events, const tac_world *world);

/* What these return is lent until the list is filled again. `row` is under the count. */

TAC_API int32_t tac_event_list_count(const tac_event_list *events);
/* One value for each event. `column` is a tac_event_column. */
TAC_API const int32_t *tac_event_list_column(const tac_event_list *events, int32_t column);
/* The declaration of an event's argument at `index`. NULL past the last. */
TAC_API const tac_argument *tac_event_list_argument(const tac_event_list *events, int32_t row,
                                                    int32_t index);
/* The `*count` handlers that got an event. Each is two values: a component, and the entity that has
 * it, or 0 for the world. Only a simulation knows of handlers. */
TAC_API const int32_t *tac_event_list_handlers(const tac_event_list *events, int32_t row,
                                               int32_t *count);

#endif
