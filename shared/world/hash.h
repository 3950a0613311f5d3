/* The state hash: one number that shows whether two worlds are the same. docs/state-format.md
 * specifies it, and it can never change, because replays record it. */
#ifndef TAC_WORLD_HASH_H
#define TAC_WORLD_HASH_H

#include "world/digest.h"
#include "world/fog.h"

/* The working memory for hashing worlds of one schema. A zeroed one is ready for use. */
typedef struct tac_hasher {
    bool simd; /* may be set only if tac_simd_available() */
    tac_digester digester;
    TAC_ARRAY(struct tac_hash_share) shares; /* one for each thread; `count` is not used */
    tac_filtered filtered;
} tac_hasher;

/* Call this before the schema is destroyed. It leaves the hasher ready for use. */
void tac_hasher_free(tac_hasher *hasher);

/* Hashes what the filter shows of the world. It reads the values themselves, and never dirty flags
 * or a baseline. A mirror's copy gives the same hash as the server's world does with the mirror's
 * filter. */
uint64_t tac_world_hash(const tac_world *world, tac_view_filter filter, tac_hasher *hasher);
/* The same, for a caller that has the result of tac_world_filter already. */
uint64_t tac_world_hash_filtered(const tac_world *world, const tac_world *filtered,
                                 tac_view_filter filter, tac_hasher *hasher);

#endif
