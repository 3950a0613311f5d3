/* Datasets: entities, commands or events from any number of ticks, gathered into columns of 32-bit
 * values. They are for analysis, and for languages in which a loop over rows is slow. */
#ifndef TACTUS_DATASET_H
#define TACTUS_DATASET_H

#include <tactus/timeline.h>

typedef enum tac_dataset_kind {
    TAC_DATASET_ENTITIES,     /* a row for each living entity on each tick, by type and then row */
    TAC_DATASET_COMMANDS,     /* a row for each command, whether or not it was refused */
    TAC_DATASET_EVENTS,       /* a row for each event that a simulation delivers */
    TAC_DATASET_SHOWN_EVENTS, /* a row for each presentation event, which needs no simulation */
} tac_dataset_kind;

/* The columns. An event's column c of tactus/events.h is TAC_DATASET_EVENT + c. */
enum { TAC_DATASET_TICK, TAC_DATASET_EVENT };
enum { TAC_DATASET_ID = 1, TAC_DATASET_TYPE, TAC_DATASET_OWNER, TAC_DATASET_FIELD /* + n */ };
enum {
    TAC_DATASET_COMMAND = 1, /* its kind */
    TAC_DATASET_SEAT,
    TAC_DATASET_REFUSAL, /* a tac_refusal */
    TAC_DATASET_UNITS,   /* a list */
    TAC_DATASET_ARGUMENT /* + n, for n up to 15 */
};

typedef struct tac_dataset_desc {
    tac_dataset_kind kind;
    /* For entities, the fields to read. Only the entities that have all of them get a row. So does
     * the world itself, with the id TAC_WORLD_ID, if it has them and there is at least one. */
    const int32_t *fields;
    int32_t field_count;
    /* If there are any, keep only these types, these kinds of command or these kinds of event. */
    const int32_t *kinds;
    int32_t kind_count;
    /* For entities, keep only those of `owner`, which is a seat or 0. */
    bool filters_owner;
    int32_t owner;
    /* From 1 to 64: read only what this seat sees of each world. 0 reads the whole of it. */
    int32_t viewer;
    int32_t max_values; /* in all the columns and lists together; 0 means 2^28, which is 1 GiB */
} tac_dataset_desc;

typedef struct tac_dataset tac_dataset;

/* Makes an empty dataset, and copies the descriptor's arrays. Whatever you add to it must be of one
 * game. */
TAC_API tac_dataset *tac_dataset_create(const tac_dataset_desc *desc);
/* Frees the dataset and its columns. */
TAC_API void tac_dataset_destroy(tac_dataset *dataset);
/* Removes every row, and keeps the memory. */
TAC_API void tac_dataset_clear(tac_dataset *dataset);

/* The next three append rows. They fail with TAC_ERROR_LIMIT rather than pass `max_values`. After a
 * failure, the dataset still holds whole rows. */

/* Appends a world's entities or its presentation events. The dataset must be of one of those. */
TAC_API bool tac_dataset_add_world(tac_dataset *dataset, const tac_world *world, tac_error *error);
/* Appends a list's events, as those of `tick`. The dataset must be of either kind of events. */
TAC_API bool tac_dataset_add_events(tac_dataset *dataset, const tac_event_list *events,
                                    int32_t tick, tac_error *error);
/* Appends a replay's ticks from `first` to `last`, in steps of `every`, which is at least 1.
 * `timeline` must be that replay's. A call that goes on where another stopped repeats no work. The
 * replay's first tick has no commands, and only presentation events. */
TAC_API bool tac_dataset_add_replay(tac_dataset *dataset, tac_replay *replay,
                                    tac_timeline *timeline, int32_t first, int32_t last,
                                    int32_t every, tac_error *error);

/* What the functions below return is lent until the dataset changes, and may be NULL if it is
 * empty. The column must exist. */

/* Returns the number of rows. */
TAC_API int32_t tac_dataset_row_count(const tac_dataset *dataset);
/* Returns a column, which has one value for each row. For a list, that is its length. */
TAC_API const int32_t *tac_dataset_column(const tac_dataset *dataset, int32_t column);
/* Returns the items of a column's lists, one row's after another's, and sets `*count`. */
TAC_API const int32_t *tac_dataset_items(const tac_dataset *dataset, int32_t column,
                                         int32_t *count);

#endif
