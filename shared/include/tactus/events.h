/* The events of one tick, as arrays. docs/events.md describes events. */
#ifndef TACTUS_EVENTS_H
#define TACTUS_EVENTS_H

#include <tactus/reflect.h>

/* Returns whether a component stands for a presentation event, which every client is shown. */
TAC_API bool tac_event_is_shown(const tac_world *world, int32_t component);
/* Returns the field whose name, kind and labels are those of a presentation event's argument at
 * `index`, or -1 if there is none. tac_content_event_argument serves for any kind of event. */
TAC_API int32_t tac_event_argument_field(const tac_world *world, int32_t component, int32_t index);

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

/* Makes an empty list. */
TAC_API tac_event_list *tac_event_list_create(void);
/* Frees the list. */
TAC_API void tac_event_list_destroy(tac_event_list *events);

/* Replaces the list's contents with the presentation events of the world's tick, grouped by kind.
 * The world may be a view, a mirror's or a replay's, and must last as long as you read the list. To
 * get every event of a simulation, use tac_sim_list_events instead. */
TAC_API void tac_event_list_read(tac_event_list *events, const tac_world *world);

/* What the functions below return is lent until the list is filled again. `row` must be from 0 to
 * one less than the count. */

/* Returns the number of events. */
TAC_API int32_t tac_event_list_count(const tac_event_list *events);
/* Returns a column, which has one value for each event. `column` is a tac_event_column. The result
 * may be NULL if the list is empty. */
TAC_API const int32_t *tac_event_list_column(const tac_event_list *events, int32_t column);
/* Returns the declaration of the event's argument at `index`, or NULL past the last. */
TAC_API const tac_argument *tac_event_list_argument(const tac_event_list *events, int32_t row,
                                                    int32_t index);
/* Returns the handlers that got an event, and sets `*count`. Each handler is two values: a
 * component, and the entity that has it, or 0 for the world. Only a list that a simulation has
 * filled has handlers. */
TAC_API const int32_t *tac_event_list_handlers(const tac_event_list *events, int32_t row,
                                               int32_t *count);

#endif
