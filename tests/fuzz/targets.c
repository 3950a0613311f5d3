/* The list of targets, and what they have in common. */
#include <string.h>

#include "fuzz.h"

enum { MAX_INPUT_OBJECTS = 1 << 16 };

const fuzz_target *const fuzz_targets[] = {
    &fuzz_expression, &fuzz_content, &fuzz_script, &fuzz_map,       &fuzz_media, &fuzz_delta,
    &fuzz_replay,     &fuzz_room,    &fuzz_seat,   &fuzz_handshake, NULL,
};

bool fuzz_run(const fuzz_target *target, const fuzz_games *games, tac_bytes input)
{
    tac_unpacker unpacker = {0};
    tac_items items = tac_unpack(&unpacker, input, MAX_INPUT_OBJECTS);
    bool accepted = !unpacker.failed && target->run(games, items);
    tac_unpacker_free(&unpacker);
    return accepted;
}

const tac_content *fuzz_pick_game(const fuzz_games *games, tac_items *input)
{
    return games->items[tac_items_int(input, 0, FUZZ_GAME_COUNT - 1)];
}

tac_buffer *fuzz_seeds_add(fuzz_seeds *seeds)
{
    TAC_APPEND(*seeds, (tac_buffer){0});
    return &seeds->items[seeds->count - 1];
}

void fuzz_seeds_free(fuzz_seeds *seeds)
{
    for (int32_t i = 0; i < seeds->count; i++) tac_buffer_free(&seeds->items[i]);
    free(seeds->items);
}

static bool append(void *buffer, tac_bytes bytes, tac_error *error)
{
    (void)error;
    tac_buffer_append(buffer, bytes.data, bytes.size);
    return true;
}

static uint64_t size_of(void *buffer) { return ((tac_buffer *)buffer)->size; }

static bool read_at(void *context, uint64_t offset, void *out, size_t size, tac_error *error)
{
    (void)error;
    const tac_buffer *buffer = context;
    TAC_ASSERT(offset <= buffer->size && size <= buffer->size - offset);
    memcpy(out, buffer->data + offset, size);
    return true;
}

tac_sink fuzz_sink(tac_buffer *buffer) { return (tac_sink){buffer, append}; }
tac_storage fuzz_storage(tac_buffer *buffer) { return (tac_storage){buffer, size_of, read_at}; }
