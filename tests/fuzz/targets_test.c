/* Each fuzz target still reaches its parser: the seeds are accepted, and of the inputs that the
 * mutator makes from them, some are and some are not. */
#include <criterion/criterion.h>

#include "fuzz.h"

enum { MUTATIONS = 120 };

static size_t change_a_byte(uint8_t *data, size_t size, size_t room)
{
    (void)room;
    tac_rng rng = {size};
    for (size_t i = 0; i < size; i++) rng.state = tac_mix64(rng.state + data[i]);
    if (size) data[tac_rng_next(&rng) % size] ^= 0x10;
    return size;
}

/* Some seeds are examples of mistakes, or the parts of a game that a test puts together. */
static void try_target(const fuzz_target *target, int32_t least_percent)
{
    fuzz_games games = fuzz_games_load();
    fuzz_seeds seeds = {0};
    target->sow(&games, &seeds);
    cr_assert_gt(seeds.count, 0);
    int32_t accepted = 0;
    for (int32_t i = 0; i < seeds.count; i++) {
        bool sound = fuzz_run(target, &games, tac_buffer_bytes(&seeds.items[i]));
        cr_expect(sound || least_percent < 100, "seed %d of %s is refused", i, target->name);
        accepted += sound;
    }
    cr_assert_geq(100 * accepted, least_percent * seeds.count, "%d of %d", accepted, seeds.count);

    fuzz_mutator mutator = {{1}, change_a_byte};
    tac_buffer input = {0};
    accepted = 0;
    for (int32_t i = 0; i < MUTATIONS; i++, input.size = 0) {
        fuzz_mutate(&mutator, tac_buffer_bytes(&seeds.items[i % seeds.count]), &input);
        accepted += fuzz_run(target, &games, tac_buffer_bytes(&input));
    }
    cr_assert(accepted > 0 && accepted < MUTATIONS, "%d mutations were accepted", accepted);
    tac_buffer_free(&input);
    fuzz_seeds_free(&seeds);
    fuzz_games_free(&games);
}

Test(fuzz, expression) { try_target(&fuzz_expression, 100); }
Test(fuzz, content) { try_target(&fuzz_content, 25); }
Test(fuzz, script) { try_target(&fuzz_script, 100); }
Test(fuzz, map) { try_target(&fuzz_map, 100); }
Test(fuzz, media) { try_target(&fuzz_media, 100); }
Test(fuzz, delta) { try_target(&fuzz_delta, 75); }
Test(fuzz, replay) { try_target(&fuzz_replay, 100); }
Test(fuzz, room) { try_target(&fuzz_room, 100); }
Test(fuzz, seat) { try_target(&fuzz_seat, 50); }
Test(fuzz, handshake) { try_target(&fuzz_handshake, 25); }
