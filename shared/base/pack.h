/* MessagePack: writing values to a buffer, and reading untrusted values safely. */
#ifndef TAC_BASE_PACK_H
#define TAC_BASE_PACK_H

#include "base/bytes.h"
#include "base/memory.h"

void tac_pack_array(tac_buffer *out, int32_t count);
void tac_pack_bool(tac_buffer *out, bool value);
void tac_pack_int(tac_buffer *out, int64_t value);
void tac_pack_unsigned(tac_buffer *out, uint64_t value);
void tac_pack_text(tac_buffer *out, const char *text);
/* Writes text that has no terminator. */
void tac_pack_string(tac_buffer *out, tac_bytes text);
void tac_pack_bytes(tac_buffer *out, tac_bytes bytes);
/* Writes an array of integers. */
void tac_pack_ints(tac_buffer *out, const int32_t *values, int32_t count);

/* Holds one parsed value, and reuses its memory for the next. A zeroed one is ready for use. */
typedef struct tac_unpacker {
    struct msgpack_zone *zone;
    bool failed; /* some read since tac_unpack met the wrong type, range or length */
} tac_unpacker;

/* The items of an array that are still to be read. Every record in our formats is an array, and
 * readers ignore items after those that they know, so a later version can add items. */
typedef struct tac_items {
    tac_unpacker *unpacker;
    const struct msgpack_object *next;
    int32_t left;
} tac_items;

/* Parses `bytes`, which must be exactly one array of at most `max_objects` values, nested ones
 * included. If it is not, `failed` is set. Either way, reads are safe: one that fails gives the
 * least value allowed, or an empty one. Results are lent until the next call, and point into
 * `bytes`. */
tac_items tac_unpack(tac_unpacker *unpacker, tac_bytes bytes, int32_t max_objects);
void tac_unpacker_free(tac_unpacker *unpacker);

tac_items tac_items_array(tac_items *items, int32_t max_count);
bool tac_items_bool(tac_items *items);
int32_t tac_items_int(tac_items *items, int32_t low, int32_t high);
uint64_t tac_items_unsigned(tac_items *items);
tac_bytes tac_items_bytes(tac_items *items);
/* Reads a string, which must be valid UTF-8 with no zero byte. The result has no terminator. */
tac_bytes tac_items_string(tac_items *items, size_t max_bytes);
/* Reads a string likewise, and returns a terminated copy in the arena. */
const char *tac_items_text(tac_items *items, tac_arena *arena, size_t max_bytes);

#endif
