/* The state hash. docs/state-format.md specifies it, and recorded matches pin it. */
#ifndef TAC_WORLD_HASH_H
#define TAC_WORLD_HASH_H

#include "world/digest.h"
#include "world/sight.h"

/* Working memory. Zero is ready for use, and serves one schema. */
typedef struct tac_hasher {
    bool simd; /* only if tac_simd_available() */
    tac_digester digester;
    TAC_ARRAY(struct tac_hash_share) shares; /* one for each thread; only the capacity is kept */
    tac_world *fogged;                       /* for fog */
} tac_hasher;

/* While the schema is still there. It leaves the hasher ready for use. */
void tac_hasher_free(tac_hasher *hasher);

/* Of the values themselves, never of dirty flags or a baseline. A mirror's copy, hashed with its
 * own sight, gives what the server's world gives with that sight. */
uint64_t tac_world_hash(const tac_world *world, tac_sight sight, tac_hasher *hasher);

#endif
