/* Changing one thing in an input, however deep it lies in records and compressed frames, and
 * wrapping it up again so that every length is right. */
#include <msgpack.h>
#include <string.h>

#include "base/compress.h"
#include "fuzz.h"

enum { MAX_OBJECTS = 1 << 16, MAX_PLAIN_BYTES = 1 << 20, GROWTH_BYTES = 256, MAX_WEIGHT = 300 };

typedef struct rewriting {
    fuzz_mutator *mutator;
    int64_t countdown; /* of weight, to the object that is changed */
    tac_buffer *out;
} rewriting;

static int32_t roll(fuzz_mutator *mutator, int32_t count)
{
    return tac_rng_between(&mutator->rng, 0, count - 1);
}

void fuzz_scramble(fuzz_mutator *mutator, tac_bytes bytes, tac_buffer *out)
{
    size_t room = bytes.size + GROWTH_BYTES;
    uint8_t *copy = tac_buffer_reserve(out, room);
    if (bytes.size) memcpy(copy, bytes.data, bytes.size);
    out->size += mutator->scramble(copy, bytes.size, room);
}

static int64_t own_weight(const msgpack_object *object)
{
    if (object->type == MSGPACK_OBJECT_BIN)
        return 2 + tac_min((int32_t)object->via.bin.size / 4, MAX_WEIGHT);
    return 1;
}

static int64_t weight_of(const msgpack_object *object)
{
    int64_t weight = own_weight(object);
    for (uint32_t i = 0; object->type == MSGPACK_OBJECT_ARRAY && i < object->via.array.size; i++)
        weight += weight_of(&object->via.array.ptr[i]);
    return weight;
}

static void write_number_near(fuzz_mutator *mutator, int64_t value, tac_buffer *out)
{
    int64_t edge = (INT64_C(1) << roll(mutator, 33)) - roll(mutator, 2);
    int64_t step = (int64_t)((uint64_t)value + (uint64_t)roll(mutator, 5) - 2);
    const int64_t choices[] = {step, step, roll(mutator, 32), edge, -edge, INT32_MAX, 0};
    tac_pack_int(out, choices[roll(mutator, TAC_COUNT(choices))]);
}

static void write_object(rewriting *r, const msgpack_object *object);

/* With one item dropped, or a copy of one put before or in place of another. */
static void write_array_changed(rewriting *r, msgpack_object_array array)
{
    int32_t count = (int32_t)array.size;
    int32_t growth = count ? roll(r->mutator, 3) - 1 : 1;
    int32_t place = roll(r->mutator, tac_max(count, 1));
    tac_pack_array(r->out, count + growth);
    if (!count) write_number_near(r->mutator, 0, r->out);
    for (int32_t i = 0; i < count; i++) {
        if (i == place && growth >= 0) write_object(r, &array.ptr[roll(r->mutator, count)]);
        if (i != place || growth > 0) write_object(r, &array.ptr[i]);
    }
}

static void write_changed(rewriting *r, const msgpack_object *object)
{
    tac_buffer changed = {0};
    bool keeps_type = roll(r->mutator, 32);
    if (keeps_type && object->type == MSGPACK_OBJECT_ARRAY) {
        write_array_changed(r, object->via.array);
    } else if (keeps_type && object->type == MSGPACK_OBJECT_BIN) {
        fuzz_mutate(r->mutator,
                    (tac_bytes){(const uint8_t *)object->via.bin.ptr, object->via.bin.size},
                    &changed);
        tac_pack_bytes(r->out, tac_buffer_bytes(&changed));
    } else if (keeps_type && object->type == MSGPACK_OBJECT_STR) {
        fuzz_scramble(r->mutator,
                      (tac_bytes){(const uint8_t *)object->via.str.ptr, object->via.str.size},
                      &changed);
        tac_pack_string(r->out, tac_buffer_bytes(&changed));
    } else if (object->type == MSGPACK_OBJECT_BOOLEAN) {
        tac_pack_bool(r->out, !object->via.boolean);
    } else {
        bool is_number = object->type == MSGPACK_OBJECT_POSITIVE_INTEGER ||
                         object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
        write_number_near(r->mutator, is_number ? object->via.i64 : 0, r->out);
    }
    tac_buffer_free(&changed);
}

static int append(void *buffer, const char *data, size_t size)
{
    tac_buffer_append(buffer, data, size);
    return 0;
}

static void write_object(rewriting *r, const msgpack_object *object)
{
    bool chosen = r->countdown >= 0 && r->countdown < own_weight(object);
    r->countdown -= own_weight(object);
    if (chosen) {
        write_changed(r, object);
    } else if (object->type == MSGPACK_OBJECT_ARRAY) {
        tac_pack_array(r->out, (int32_t)object->via.array.size);
        for (uint32_t i = 0; i < object->via.array.size; i++)
            write_object(r, &object->via.array.ptr[i]);
    } else {
        msgpack_pack_object(&(msgpack_packer){r->out, append}, *object);
    }
}

static bool mutate_record(fuzz_mutator *mutator, tac_bytes bytes, tac_buffer *out)
{
    tac_unpacker unpacker = {0};
    tac_items items = tac_unpack(&unpacker, bytes, MAX_OBJECTS);
    if (!unpacker.failed) {
        msgpack_object root = {MSGPACK_OBJECT_ARRAY,
                               {.array = {(uint32_t)items.left, (msgpack_object *)items.next}}};
        write_object(&(rewriting){mutator, roll(mutator, (int32_t)weight_of(&root)), out}, &root);
    }
    tac_unpacker_free(&unpacker);
    return !unpacker.failed;
}

static bool mutate_frame(fuzz_mutator *mutator, tac_bytes bytes, tac_buffer *out)
{
    tac_compressor compressor = {0};
    tac_buffer plain = {0};
    tac_buffer changed = {0};
    bool is_frame = bytes.size && tac_decompress(&compressor, bytes, MAX_PLAIN_BYTES, &plain, NULL);
    if (is_frame) {
        fuzz_mutate(mutator, tac_buffer_bytes(&plain), &changed);
        tac_compress(&compressor, tac_buffer_bytes(&changed), 1, out);
    }
    tac_buffer_free(&changed);
    tac_buffer_free(&plain);
    tac_compressor_free(&compressor);
    return is_frame;
}

void fuzz_mutate(fuzz_mutator *mutator, tac_bytes bytes, tac_buffer *out)
{
    /* Now and then it is the wrapping that is damaged. */
    bool blind = !roll(mutator, 24);
    if (!blind && (mutate_record(mutator, bytes, out) || mutate_frame(mutator, bytes, out))) return;
    if (!blind && bytes.size && bytes.data[0] == '<')
        fuzz_mutate_xml(mutator, bytes, out);
    else
        fuzz_scramble(mutator, bytes, out);
}
