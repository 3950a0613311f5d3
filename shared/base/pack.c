/* Writing and reading MessagePack with the msgpack-c library. */
#include "base/pack.h"

#include <msgpack.h>
#include <string.h>

#include "base/text.h"

static int append(void *buffer, const char *data, size_t size)
{
    tac_buffer_append(buffer, data, size);
    return 0;
}

#define PACKER(out) (&(msgpack_packer){(out), append})

void tac_pack_array(tac_buffer *out, int32_t count)
{
    TAC_ASSERT(count >= 0);
    msgpack_pack_array(PACKER(out), (size_t)count);
}
void tac_pack_int(tac_buffer *out, int64_t value) { msgpack_pack_int64(PACKER(out), value); }
void tac_pack_unsigned(tac_buffer *out, uint64_t value) { msgpack_pack_uint64(PACKER(out), value); }

void tac_pack_bool(tac_buffer *out, bool value)
{
    if (value)
        msgpack_pack_true(PACKER(out));
    else
        msgpack_pack_false(PACKER(out));
}

void tac_pack_string(tac_buffer *out, tac_bytes text)
{
    msgpack_pack_str(PACKER(out), text.size);
    tac_buffer_append(out, text.data, text.size);
}

void tac_pack_text(tac_buffer *out, const char *text)
{
    tac_pack_string(out, (tac_bytes){(const uint8_t *)text, strlen(text)});
}

void tac_pack_bytes(tac_buffer *out, tac_bytes bytes)
{
    msgpack_pack_bin(PACKER(out), bytes.size);
    tac_buffer_append(out, bytes.data, bytes.size);
}

void tac_pack_ints(tac_buffer *out, const int32_t *values, int32_t count)
{
    tac_pack_array(out, count);
    for (int32_t i = 0; i < count; i++) tac_pack_int(out, values[i]);
}

static uint64_t read_big_endian(tac_cursor *cursor, int size)
{
    uint64_t value = 0;
    while (size--) value = value << 8 | tac_cursor_byte(cursor);
    return value;
}

/* Steps over one object's own bytes, and returns how many objects it holds. */
static uint64_t skip_object(tac_cursor *cursor)
{
    /* For each tag from 0xc4 to 0xdb: the size of its length, and how many other bytes follow
     * it. */
    static const struct {
        uint8_t length_size, extra;
    } layouts[] = {{1, 0}, {2, 0}, {4, 0}, {1, 1}, {2, 1},  {4, 1}, {0, 4}, {0, 8},
                   {0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 1},  {0, 2}, {0, 4}, {0, 8},
                   {0, 2}, {0, 3}, {0, 5}, {0, 9}, {0, 17}, {1, 0}, {2, 0}, {4, 0}};
    uint8_t tag = tac_cursor_byte(cursor);
    if (tag >= 0x80 && tag < 0xa0) return (uint64_t)(tag & 15) * (tag < 0x90 ? 2 : 1);
    if (tag >= 0xdc && tag < 0xe0)
        return read_big_endian(cursor, tag & 1 ? 4 : 2) * (tag < 0xde ? 1 : 2);
    if (tag >= 0xa0 && tag < 0xc0) tac_cursor_take(cursor, tag & 31);
    if (tag >= 0xc4 && tag < 0xdc) {
        tac_cursor_take(cursor, (size_t)read_big_endian(cursor, layouts[tag - 0xc4].length_size));
        tac_cursor_take(cursor, layouts[tag - 0xc4].extra);
    }
    return 0;
}

/* Whether the bytes are exactly one value, of at most `max_objects` objects. This is checked before
 * parsing, because msgpack-c reserves memory for whatever count a header declares. */
static bool is_one_value(tac_bytes bytes, int32_t max_objects)
{
    tac_cursor cursor = tac_cursor_of(bytes);
    uint64_t declared = 1;
    for (uint64_t seen = 0; seen < declared; seen++) {
        declared += skip_object(&cursor);
        if (cursor.failed || declared > (uint64_t)max_objects) return false;
    }
    return cursor.left == 0;
}

static tac_items items_of(tac_unpacker *unpacker, const msgpack_object *object, int32_t max_count)
{
    if (object && object->type == MSGPACK_OBJECT_ARRAY &&
        object->via.array.size <= (uint32_t)max_count)
        return (tac_items){unpacker, object->via.array.ptr, (int32_t)object->via.array.size};
    unpacker->failed = true;
    return (tac_items){.unpacker = unpacker};
}

tac_items tac_unpack(tac_unpacker *unpacker, tac_bytes bytes, int32_t max_objects)
{
    TAC_ASSERT(max_objects >= 0);
    if (unpacker->zone)
        msgpack_zone_clear(unpacker->zone);
    else
        unpacker->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    unpacker->failed = false;

    msgpack_object root;
    bool parsed = unpacker->zone && is_one_value(bytes, max_objects) &&
                  msgpack_unpack((const char *)bytes.data, bytes.size, NULL, unpacker->zone,
                                 &root) == MSGPACK_UNPACK_SUCCESS;
    return items_of(unpacker, parsed ? &root : NULL, max_objects);
}

void tac_unpacker_free(tac_unpacker *unpacker)
{
    if (unpacker->zone) msgpack_zone_free(unpacker->zone);
    unpacker->zone = NULL;
}

static const msgpack_object *next_of_type(tac_items *items, msgpack_object_type type)
{
    if (items->left > 0 && items->next->type == type) {
        items->left--;
        return items->next++;
    }
    items->unpacker->failed = true;
    items->left = 0;
    return NULL;
}

tac_items tac_items_array(tac_items *items, int32_t max_count)
{
    return items_of(items->unpacker, next_of_type(items, MSGPACK_OBJECT_ARRAY), max_count);
}

bool tac_items_bool(tac_items *items)
{
    const msgpack_object *object = next_of_type(items, MSGPACK_OBJECT_BOOLEAN);
    return object && object->via.boolean;
}

uint64_t tac_items_unsigned(tac_items *items)
{
    const msgpack_object *object = next_of_type(items, MSGPACK_OBJECT_POSITIVE_INTEGER);
    return object ? object->via.u64 : 0;
}

int32_t tac_items_int(tac_items *items, int32_t low, int32_t high)
{
    bool negative = items->left > 0 && items->next->type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
    const msgpack_object *object = next_of_type(items, negative ? MSGPACK_OBJECT_NEGATIVE_INTEGER
                                                                : MSGPACK_OBJECT_POSITIVE_INTEGER);
    if (object && (negative || object->via.u64 <= INT32_MAX) && object->via.i64 >= low &&
        object->via.i64 <= high)
        return (int32_t)object->via.i64;
    items->unpacker->failed = true;
    return low;
}

tac_bytes tac_items_bytes(tac_items *items)
{
    const msgpack_object *object = next_of_type(items, MSGPACK_OBJECT_BIN);
    return object ? (tac_bytes){(const uint8_t *)object->via.bin.ptr, object->via.bin.size}
                  : (tac_bytes){0};
}

tac_bytes tac_items_string(tac_items *items, size_t max_bytes)
{
    const msgpack_object *object = next_of_type(items, MSGPACK_OBJECT_STR);
    if (!object || !object->via.str.size) return (tac_bytes){(const uint8_t *)"", 0};
    msgpack_object_str text = object->via.str;
    if (text.size <= max_bytes && !memchr(text.ptr, 0, text.size) &&
        tac_utf8_valid(text.ptr, text.size))
        return (tac_bytes){(const uint8_t *)text.ptr, text.size};
    items->unpacker->failed = true;
    return (tac_bytes){(const uint8_t *)"", 0};
}

const char *tac_items_text(tac_items *items, tac_arena *arena, size_t max_bytes)
{
    tac_bytes text = tac_items_string(items, max_bytes);
    return tac_arena_text(arena, (const char *)text.data, text.size);
}
