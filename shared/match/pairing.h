/* Playing a replay's commands under another version of its game, in which entities may get other
 * ids. The replay's own game runs beside that match, to learn where each recorded entity came from
 * (origins.h). Each command is then given to the entities that match those it names. */
#ifndef TAC_MATCH_PAIRING_H
#define TAC_MATCH_PAIRING_H

#include "match/replay_source.h"

typedef enum tac_pairing_mode {
    /* The recorded match stays on the same tick, so that the two can be compared. */
    TAC_PAIRING_COMPARES,
    /* The same, but each matched entity is given its recorded id, and the others get ids that are
     * out of the way. That shows what the game would do if no id had shifted. */
    TAC_PAIRING_KEEPS_IDS,
    /* The recorded match runs ahead, so that an entity is matched even if it comes early or late.
     */
    TAC_PAIRING_FOLLOWS_DRIFT,
} tac_pairing_mode;

typedef struct tac_pairing tac_pairing;

/* The replay, the content and `desc` must outlive it. It fails with TAC_ERROR_VERSION if this build
 * cannot start the replay's own game as it was recorded. */
tac_pairing *tac_pairing_create(tac_replay *replay, const tac_content *content,
                                const tac_verify_desc *desc, tac_pairing_mode mode,
                                tac_error *error);
void tac_pairing_destroy(tac_pairing *pairing);

/* Returns the match under the other game, which has the replay as its source. You step it. */
tac_match *tac_pairing_match(const tac_pairing *pairing);
/* Returns the world of the replay's own game. */
const tac_world *tac_pairing_recorded_world(const tac_pairing *pairing);
/* Returns whether the replay's own game has had every recorded hash. Once it has not, it stops, and
 * the ids of later entities are left as they are. */
bool tac_pairing_reproduces(const tac_pairing *pairing);
/* Returns whether some entity is new, or has another id than its match. */
bool tac_pairing_has_shifted(const tac_pairing *pairing);
/* Returns whether TAC_PAIRING_KEEPS_IDS has run out of ids to keep apart, and so shows nothing. */
bool tac_pairing_is_exhausted(const tac_pairing *pairing);

/* Compares a recorded world of the match's tick with the match's, as tac_world_diff_matched does.
 */
int64_t tac_pairing_diff(tac_pairing *pairing, const tac_world *recorded, tac_difference *first);
/* Returns the recorded id of an entity that the last step's command at `index` names, and that has
 * no match; or 0. `*type` gets the name of the type that it was spawned with. */
tac_entity tac_pairing_unmatched(const tac_pairing *pairing, int32_t index, const char **type);

/* The entities of one type that have no match in the recording. */
typedef struct tac_new_type {
    char type[TAC_NAME_SIZE];
    int32_t count, first_tick;
} tac_new_type;

typedef TAC_ARRAY(tac_new_type) tac_new_types;

/* Appends those that have been spawned so far, in the order in which their types first came. */
void tac_pairing_list_new(const tac_pairing *pairing, tac_new_types *list);

#endif
