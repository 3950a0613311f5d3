/* The predictor, which shows a seat the near future of a match. docs/prediction.md describes it.
 *
 * It has no network in it. Give it each verified tick in turn. Whenever you want a picture, call
 * tac_predictor_predict with the seat's commands that have not yet run, and then read the results.
 * It copies the verified state and steps the copy, and does that again only if a guess was wrong.
 */
#ifndef TACTUS_PREDICTOR_H
#define TACTUS_PREDICTOR_H

#include <tactus/match.h>

typedef struct tac_predictor_desc {
    const tac_content *content; /* must outlive the predictor */
    int32_t seat;               /* from 1 to 64 */
    /* With this, it is given views, and runs only what the game marks, for the seat's own entities.
     * Without it, it is given a whole match, and predicts everything. */
    bool from_view;
    int32_t max_ticks; /* how far it may predict, up to 256; 0 means what the game says */
    bool portable;     /* use no vector instructions; the results are the same */
} tac_predictor_desc;

typedef struct tac_predictor tac_predictor;

/* Makes a predictor, which has no verified tick yet. */
TAC_API tac_predictor *tac_predictor_create(const tac_predictor_desc *desc);
/* Frees the predictor and all that it has lent. */
TAC_API void tac_predictor_destroy(tac_predictor *predictor);

/* --- Verified ticks. Call one of these two for the first tick, after every later one, and after
 * any jump in time. Ticks may be skipped, but their events are then lost. */

/* Takes the tick that a match of the predictor's content has reached. The match must last, and stay
 * as it is, until the next call of this or the last of tac_predictor_predict. */
TAC_API void tac_predictor_verify_match(tac_predictor *predictor, tac_match *match);
/* Takes a copy of the seat's view, for a predictor that has `from_view`. `commands` are the seat's
 * own that ran on that tick, or NULL for none. The view may be a mirror's world, a tac_view's, or a
 * whole world. Fails, and changes nothing, if it is empty or is not of the predictor's game. */
TAC_API bool tac_predictor_verify_view(tac_predictor *predictor, const tac_world *view,
                                       const tac_commands *commands, tac_error *error);

/* --- Predicting. There must be a verified tick. */

/* Returns the world at `tick`, or as near to it as the limit and the end of the match allow.
 * `pending` holds the seat's commands that have not run by the verified tick, in the order in which
 * it gave them, and `ticks` has the tick that each is meant for. Both may be NULL. A command that
 * is late runs on the first predicted tick. The world is lent until the next call of any function
 * above. */
TAC_API const tac_world *tac_predictor_predict(tac_predictor *predictor, int32_t tick,
                                               const tac_commands *pending, const int32_t *ticks);
/* Cancels every event that is still open, for when no further tick will be verified. Otherwise it
 * works as a prediction of the verified tick. */
TAC_API const tac_world *tac_predictor_finish(tac_predictor *predictor);

/* --- Results. They cover all that has happened between the last two predictions, and are lent as
 * the predicted world is. */

/* Returns the presentation events to show now: those that have just been predicted for the first
 * time, and verified ones that were never predicted. It leaves out what the seat may not see. */
TAC_API const tac_event_list *tac_predictor_events(const tac_predictor *predictor);

typedef enum tac_predictor_column {
    /* These three have a value for each of those events. A predicted event has a serial number,
     * from 1, which later comes in exactly one of the next two columns. A verified one has 0. */
    TAC_PREDICTOR_EVENT_SERIAL,
    TAC_PREDICTOR_EVENT_TICK,
    TAC_PREDICTOR_EVENT_SENDER_KEY,

    TAC_PREDICTOR_CONFIRMED, /* the serial numbers of the events that have been verified */
    TAC_PREDICTOR_CANCELLED, /* those of the events that did not happen */

    /* These four have a value for each entity that a rollback has moved. X and Y are its new
     * position minus its old one, in fixed point, at the tick of the prediction before. To hide the
     * jump, subtract them from where it is drawn, and let that offset fade. */
    TAC_PREDICTOR_MOVED_KEY,
    TAC_PREDICTOR_MOVED_X,
    TAC_PREDICTOR_MOVED_Y,
    TAC_PREDICTOR_MOVED_SNAPS, /* 1 if it is beyond the game's snap-distance, and so is not hidden
                                */
    TAC_PREDICTOR_COLUMN_COUNT,
} tac_predictor_column;

/* Returns a column, which may be NULL if it is empty, and sets `*count`. */
TAC_API const int32_t *tac_predictor_read(const tac_predictor *predictor,
                                          tac_predictor_column column, int32_t *count);

/* Writes a key for each of `count` entities of the predicted world, which may be a column from
 * tac_world_ids. A key stays the same while a rollback changes the entity's id. It is the id
 * itself, or a negative number for an entity whose spawn was predicted. */
TAC_API void tac_predictor_keys(const tac_predictor *predictor, const tac_entity *entities,
                                int32_t count, int32_t *keys);

typedef struct tac_predictor_status {
    int32_t verified_tick, predicted_tick; /* each is -1 until there is one */
    /* An entity with a higher id is a predicted spawn, so do not name it in a command. */
    tac_entity last_verified_id;
    /* A rollback is a wrong guess that was corrected. Its length is the number of ticks from the
     * first wrong one to the last that had been predicted. */
    int64_t rollbacks, rollback_ticks;
    int32_t longest_rollback_ticks;
    int64_t steps; /* the ticks that it has computed, counting those that it computed again */
} tac_predictor_status;

/* Returns a copy of the predictor's present status. */
TAC_API tac_predictor_status tac_predictor_status_of(const tac_predictor *predictor);

#endif
