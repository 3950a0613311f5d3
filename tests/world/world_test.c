/* Tests entities' ids, the hash, diffs and dumps on a small game. */
#include <criterion/criterion.h>
#include <string.h>
#include <xxhash.h>

#include "base/random.h"
#include "cli/dump.h"
#include "support/game.h"
#include "world/diff.h"

#define GAME(max)                                                                                  \
    "<game><components><component name='Bag'><field name='n' type='fixed' default='-1.5'/>"        \
    "<field name='label' type='text' shared='true' default='a \"bag\"'/>"                          \
    "<field name='items' type='int' max='" max "' default='7, 8'/></component></components>"       \
    "<types><type name='box'><component class='Bag'/></type></types>"                              \
    "<scenario name='s'><spawn type='box' name='first' owner='1'/><spawn "                         \
    "type='box'/></scenario></game>"

enum { BOX = 1 };

Test(entities, a_stale_id_never_reaches_a_new_entity)
{
    tac_sim *sim = start_sim(load_xml(GAME("4")), 1, 1);
    tac_world *world = tac_sim_tamper(sim);
    tac_entity living[40] = {0};
    tac_entity newest = 2;
    tac_rng rng = {3};
    for (int round = 0; round < 20000; round++) {
        tac_entity *slot = &living[tac_rng_between(&rng, 0, 39)];
        tac_entity stale = *slot;
        tac_world_remove(world, stale);
        *slot = tac_world_spawn(world, BOX, 0);
        if (*slot <= newest || tac_world_locate(world, stale) ||
            tac_world_type_of(world, *slot) != BOX)
            cr_assert_fail("seed 3, round %d", round);
        newest = *slot;
    }
    cr_assert_eq(tac_world_locate(world, 2)->row, 1, "rows do not move");
    cr_assert_eq(world->tables[BOX].rows, 42, "rows are used again");
    end_sim(sim);
}

static void add_word(uint8_t **at, uint64_t word)
{
    for (int i = 0; i < 8; i++) *(*at)++ = (uint8_t)(word >> 8 * i);
}

#define ADD_BLOCK(at, ...)                                                                         \
    add_block(at, (const int32_t[]){__VA_ARGS__}, TAC_COUNT(((const int32_t[]){__VA_ARGS__})))
static void add_block(uint8_t **at, const int32_t *values, int32_t count)
{
    uint8_t bytes[16];
    for (int32_t i = 0; i < 4 * count; i++)
        bytes[i] = (uint8_t)((uint32_t)values[i / 4] >> 8 * (i % 4));
    add_word(at, XXH3_64bits(bytes, 4 * (size_t)count));
}

Test(hash, is_what_the_format_says_and_ignores_capacity)
{
    uint8_t words[256];
    uint8_t *at = words;
    add_word(&at, 0); /* the tick */
    add_word(&at, 1); /* type 0, the world, has one row */
    /* id, owner, switches; seats, ended, winner, last_id, id_span; present, [true]; entities, [];
     * first */
    const int32_t own[] = {-1, 0, 3, 1, 0, 0, 2, 64, 1, 1, 0, 1};
    for (int32_t i = 0; i < TAC_COUNT(own); i++) add_block(&at, &own[i], 1);
    add_word(&at, UINT64_C(1) << 32 | 2);
    ADD_BLOCK(&at, 1, 2);
    ADD_BLOCK(&at, 1, 0);
    ADD_BLOCK(&at, 1, 1);
    ADD_BLOCK(&at, -98304, -98304);
    ADD_BLOCK(&at, 2, 2);
    ADD_BLOCK(&at, 7, 8, 7, 8);

    const char *games[] = {GAME("4"), GAME("3000")};
    for (int g = 0; g < 2; g++) {
        tac_sim *sim = start_sim(load_xml(games[g]), 1, 1);
        cr_assert_eq(tac_sim_hash(sim), XXH3_64bits(words, (size_t)(at - words)));
        end_sim(sim);
    }
}

Test(dump, shows_every_field_exactly)
{
    tac_sim *sim = start_sim(load_xml(GAME("4")), 1, 1);
    tac_json json = {0};
    tac_dump_entity(&json, NULL, tac_sim_world(sim), 1);
    cr_assert_str_eq(
        tac_buffer_text(&json.text),
        "{\"id\": 1, \"type\": \"box\", \"name\": \"first\", \"owner\": 1, \"components\": "
        "{\"Bag\": "
        "{\"enabled\": true, \"n\": -1.5, \"label\": \"a \\\"bag\\\"\", \"items\": [7, 8]}}}");
    tac_buffer_free(&json.text);
    end_sim(sim);
}

static void expect_difference(const tac_world *a, const tac_world *b, int64_t count,
                              const char *first)
{
    tac_difference difference;
    tac_buffer text = {0};
    cr_assert_eq(tac_world_diff(a, b, &difference), count, "%s", first);
    tac_difference_print(&difference, &text);
    cr_assert_str_eq(tac_buffer_text(&text), first);
    tac_buffer_free(&text);
}

Test(diff, names_the_first_value_and_counts_the_rest)
{
    tac_sim *a = start_sim(load_xml(GAME("4")), 1, 1);
    tac_sim *b = start_sim(load_xml(GAME("9")), 1, 1);
    const tac_world *expected = tac_sim_world(a);
    tac_world *actual = tac_sim_tamper(b);
    cr_assert_eq(tac_world_diff(expected, actual, NULL), 0);
    tac_list_set(actual, TAC_WORLD_ID, TAC_MATCH_PRESENT, 0, false);
    expect_difference(expected, actual, 1,
                      "tick 0, the world, Match.present[0]: expected true, actual false");
    tac_list_push(actual, 2, tac_world_field(actual, "Bag.items"), 0);
    expect_difference(expected, actual, 2,
                      "tick 0, entity 2 (box), Bag.items[2]: expected null, actual 0");
    tac_world_set(actual, 2, tac_world_field(actual, "Bag.n"), TAC_ONE / 4);
    expect_difference(expected, actual, 3,
                      "tick 0, entity 2 (box), Bag.n: expected -1.5, actual 0.25");
    tac_world_remove(actual, 1);
    expect_difference(expected, actual, 4,
                      "tick 0, entity 1 (box), Entity.alive: expected true, actual false");
    end_sim(a);
    end_sim(b);
}
