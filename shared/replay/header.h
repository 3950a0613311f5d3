/* A replay's header: everything about the match that is known before its first tick. */
#ifndef TAC_REPLAY_HEADER_H
#define TAC_REPLAY_HEADER_H

#include "sim/sim.h"

typedef struct tac_build {
    const char *version, *compiler, *architecture;
} tac_build;

tac_build tac_this_build(void);

/* A header borrows everything that it points to. */
typedef struct tac_header {
    tac_build build;
    const tac_schema *schema;
    const tac_bundle *bundle;
    uint64_t seed;
    int32_t seats;
    const char *seat_names[TAC_MAX_SEATS]; /* from seat 1 */
    int32_t first_tick;                    /* past 0, the match starts from a keyframe */
    bool has_state;
    tac_bytes settings;                  /* as they were at the first tick; may be empty */
    int32_t seat_colours[TAC_MAX_SEATS]; /* from seat 1; 0 stands for the seat's number */
} tac_header;

/* Returns the header of a match that starts at the simulation's tick. `seat_names` may be NULL. */
tac_header tac_header_of(const tac_sim *sim, const char *const *seat_names, bool has_state);
void tac_header_pack(const tac_header *header, tac_buffer *out);

/* A header that owns what it points to. A zeroed one is empty. It points into itself, so it must
 * not be moved. */
typedef struct tac_owned_header {
    tac_header header;
    tac_schema *schema;
    tac_bundle bundle;
    tac_buffer settings;
} tac_owned_header;

bool tac_header_unpack(tac_owned_header *owned, tac_bytes bytes, tac_error *error);
void tac_owned_header_free(tac_owned_header *owned);

#endif
