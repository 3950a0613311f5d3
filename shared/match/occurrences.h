/* Recognising a spawn or an event when it happens again: after a rollback, in a verified tick, or
 * under another version of the game. It may then have another id, or be a few ticks earlier or
 * later. */
#ifndef TAC_MATCH_OCCURRENCES_H
#define TAC_MATCH_OCCURRENCES_H

#include "base/bytes.h"
#include "base/limits.h"
#include "base/memory.h"

typedef struct tac_occurrence {
    int32_t kind, origin; /* these must be equal; the origin is the key of a sender or a spawner */
    int32_t tick;         /* this must be near */
    int32_t detail;       /* an equal one is preferred */
    int32_t name;         /* the number that the caller knows it by, which is never 0 */
    /* Of a listed occurrence: a verified tick may not tell its origin. Of one that is looked for:
     * the origin was not told. */
    bool is_anonymous;
    bool is_taken;
    int32_t taken_after; /* of one that is taken: at least this many of the next are taken too */
} tac_occurrence;

/* The kind of a spawn. It is never 0, since no entity has the world's type. */
static inline int32_t tac_spawn_kind(int32_t type, int32_t owner)
{
    return type * (TAC_MAX_SEATS + 1) + owner;
}

/* Zero is empty. */
typedef struct tac_occurrences {
    int32_t tolerance_ticks;
    TAC_ARRAY(tac_occurrence) current; /* of the present prediction, in the order of their ticks */
    TAC_ARRAY(tac_occurrence) open;    /* of discarded ones, sorted by the first four members */
    tac_buffer scratch;
} tac_occurrences;

void tac_occurrences_free(tac_occurrences *list);

/* Makes every current occurrence open, when the prediction is discarded. */
void tac_occurrences_reopen(tac_occurrences *list);
/* Takes the open occurrence that best matches, and returns its name, or 0 if none does. Those that
 * are alike are taken in the order in which they happened. */
int32_t tac_occurrences_take(tac_occurrences *list, tac_occurrence wanted);

/* These two forget some occurrences, and append their names to `names` unless that is NULL. The
 * first forgets the current ones up to a tick, which has been verified as it was predicted. The
 * second forgets the open ones that are too far from the ticks `first` to `last` to match any. */
void tac_occurrences_confirm(tac_occurrences *list, int32_t tick, tac_ints *names);
void tac_occurrences_expire(tac_occurrences *list, int64_t first, int64_t last, tac_ints *names);

/* Whether any occurrence has this origin. It goes through all of them. */
bool tac_occurrences_have_origin(const tac_occurrences *list, int32_t origin);

#endif
