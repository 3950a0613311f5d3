/* Reading a replay from end to end, to learn what it is made of and where it is damaged. */
#ifndef TAC_REPLAY_CHUNK_SCAN_H
#define TAC_REPLAY_CHUNK_SCAN_H

#include "base/json.h"
#include "replay/reader.h"

enum { TAC_MAX_LISTED_DAMAGE = 32 };

typedef struct tac_chunk_scan {
    uint64_t state_bytes, keyframe_bytes, frame_bytes, other_bytes; /* as stored */
    int32_t keyframes;
    int32_t ticks_with_state;
    int64_t damage_count;
    tac_chunk damage[TAC_MAX_LISTED_DAMAGE]; /* the kind, ticks and offset of the first ones */
} tac_chunk_scan;

/* Checks every chunk, and fills in `scan`. Damage is a result, so this fails only if the storage
 * does. */
bool tac_replay_scan_chunks(tac_replay *replay, tac_chunk_scan *scan, const tac_verify_desc *desc,
                            tac_error *error);

/* Writes the damage as a JSON array of {first_tick, last_tick, what, offset}. */
void tac_damage_json(const tac_chunk_scan *scan, tac_json *json, const char *key);
/* Appends a line for each damaged place, which starts with `indent`. */
void tac_damage_print(const tac_chunk_scan *scan, const char *indent, tac_buffer *out);

#endif
