/* Deltas and snapshots. A snapshot is a tick number and a delta from the empty world, so one codec
 * serves both. docs/state-format.md gives the bytes. */
#ifndef TAC_WORLD_DELTA_H
#define TAC_WORLD_DELTA_H

#include "world/sight.h"

/* No snapshot or delta of a world within the limits is larger. */
#define TAC_MAX_SNAPSHOT_BYTES ((size_t)TAC_MAX_STATE_VALUES * 6)

/* The sending end of a stream of deltas. It keeps a baseline: what the receivers hold. */
typedef struct tac_view tac_view;

/* Its stream starts from a snapshot of `world` as it is now, taken with the same sight. The schema
 * must outlive it. */
tac_view *tac_view_create(const tac_world *world, tac_sight sight);
void tac_view_destroy(tac_view *view);
/* Starts again from `world` as it is now, as after a gap in the stream. */
void tac_view_restart(tac_view *view, const tac_world *world);
/* Appends the delta to `world`, which must be one tick on. It looks at dirty blocks only. */
void tac_view_advance(tac_view *view, const tac_world *world, tac_buffer *out);

/* Appends. */
void tac_snapshot_write(const tac_world *world, tac_sight sight, tac_buffer *out);

/* Both leave the blocks that changed marked dirty, so a view can follow a decoded world. After a
 * failure the world is empty. */
bool tac_snapshot_restore(tac_world *world, tac_bytes snapshot, tac_error *error);
/* Moves the world on one tick. */
bool tac_delta_apply(tac_world *world, tac_bytes delta, tac_error *error);

/* The same, telling `meter` how many of the bytes each column took. It may be NULL. */
typedef struct tac_delta_meter {
    void *context;
    void (*count)(void *context, int32_t type, int32_t column, size_t bytes);
} tac_delta_meter;
bool tac_delta_apply_metered(tac_world *world, tac_bytes delta, const tac_delta_meter *meter,
                             tac_error *error);

#endif
