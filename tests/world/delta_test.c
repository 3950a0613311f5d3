/* Tests that snapshots and deltas reproduce a world, and that damaged ones are refused or safe. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/random.h"
#include "cli/dump.h"
#include "support/churn.h"
#include "world/block.h"
#include "world/delta.h"
#include "world/diff.h"
#include "world/hash.h"

static uint64_t hash_of(const tac_world *world, tac_view_filter filter)
{
    tac_hasher hasher = {0};
    uint64_t hash = tac_world_hash(world, filter, &hasher);
    tac_hasher_free(&hasher);
    return hash;
}

/* Checks value by value, with no help from the code that filters views. */
static bool entity_matches(const tac_world *real, const tac_world *mirror, tac_view_filter filter,
                           tac_entity id)
{
    bool matches = tac_world_type_of(mirror, id) == tac_world_type_of(real, id) &&
                   tac_world_owner(mirror, id) == tac_world_owner(real, id);
    for (int32_t f = 0; f < real->schema->fields.count; f++) {
        const tac_field *field = &real->schema->fields.items[f];
        bool owns = filter.seat && tac_world_owner(real, id) == filter.seat;
        bool shown = filter.everything || field->send == TAC_SEND_ALL ||
                     (field->send == TAC_SEND_OWNER && owns);
        int32_t value = shown ? tac_world_get(real, id, f) : 0;
        matches &= tac_world_get(mirror, id, f) == value &&
                   tac_world_enabled(mirror, id, field->component) ==
                       tac_world_enabled(real, id, field->component);
        for (int32_t i = 0; field->max && i < value; i++)
            matches &= tac_world_get_item(mirror, id, f, i) == tac_world_get_item(real, id, f, i);
    }
    return matches;
}

static bool world_matches(const tac_world *real, const tac_world *mirror, tac_view_filter filter)
{
    tac_ints ids = {0};
    tac_list_entities(real, &ids);
    bool matches =
        mirror->entity_count == ids.count && entity_matches(real, mirror, filter, TAC_WORLD_ID);
    for (int32_t i = 0; i < ids.count; i++)
        matches &= entity_matches(real, mirror, filter, ids.items[i]);
    free(ids.items);
    return matches && hash_of(mirror, filter) == hash_of(real, filter);
}

static tac_world *copy_of(const tac_world *real, const tac_schema *schema, tac_view_filter filter)
{
    tac_buffer snapshot = {0};
    tac_world *copy = tac_world_create(schema);
    tac_snapshot_write(real, filter, &snapshot);
    cr_assert(tac_snapshot_restore(copy, tac_buffer_bytes(&snapshot), NULL));
    tac_buffer_free(&snapshot);
    return copy;
}

static bool follow(tac_delta_writer *view, const tac_world *real, tac_world *mirror, size_t *size)
{
    tac_buffer delta = {0};
    tac_delta_writer_advance(view, real, &delta);
    bool applied = tac_delta_apply(mirror, tac_buffer_bytes(&delta), NULL);
    if (size) *size = delta.size;
    tac_buffer_free(&delta);
    return applied;
}

Test(delta, a_mirror_holds_the_servers_view_through_spawns_removals_and_lists)
{
    const tac_view_filter filters[] = {TAC_FILTER_ALL, {.seat = 0}, {.seat = 1}, {.seat = 2}};
    for (uint64_t seed = 1; seed <= 8; seed++) {
        tac_view_filter filter = filters[seed % 4];
        tac_sim *sim = start_sim(load_churn(), seed, 2);
        const tac_world *real = tac_sim_world(sim);
        tac_buffer packed = {0};
        tac_schema_write(real->schema, &packed);
        tac_schema *schema = tac_schema_read(tac_buffer_bytes(&packed), NULL);
        cr_assert(schema);
        tac_delta_writer *view = tac_delta_writer_create(real, filter);
        tac_world *mirror = copy_of(real, schema, filter);
        int32_t fewest = INT32_MAX;
        int32_t most = 0;
        for (int32_t tick = 1; tick <= 90; tick++) {
            run_ticks(sim, 1);
            cr_assert(follow(view, real, mirror, NULL) && world_matches(real, mirror, filter),
                      "seed %d, tick %d", (int)seed, tick);
            fewest = tac_min(fewest, real->entity_count);
            most = tac_max(most, real->entity_count);
            if (tick % 25) continue;
            tac_world_destroy(mirror); /* a latecomer joins the same stream */
            mirror = copy_of(real, schema, filter);
        }
        cr_assert_gt(most, 2 * fewest, "the game should churn");
        tac_delta_writer_destroy(view);
        tac_world_destroy(mirror);
        tac_schema_destroy(schema);
        tac_buffer_free(&packed);
        end_sim(sim);
    }
}

Test(delta, a_new_owner_is_shown_fields_that_were_not_written)
{
    tac_sim *sim = start_sim(load_churn(), 1, 2);
    tac_world *real = tac_sim_tamper(sim);
    tac_view_filter filter = {.seat = 2};
    run_ticks(sim, 20);
    tac_delta_writer *view = tac_delta_writer_create(real, filter);
    tac_world *mirror = copy_of(real, real->schema, filter);
    const tac_place *player = tac_world_locate(real, tac_world_seat(real, 1));
    cr_assert_gt(value_of(sim, player->id, "Purse.gold"), 0);
    tac_world_clear_dirty(real);
    real->tick++;
    tac_column_store(&real->tables[player->type].columns[TAC_COLUMN_OWNER], (size_t)player->row, 2);
    cr_assert(follow(view, real, mirror, NULL) && world_matches(real, mirror, filter));
    tac_delta_writer_destroy(view);
    tac_world_destroy(mirror);
    end_sim(sim);
}

Test(delta, rest_is_one_byte_a_march_is_nearly_free_and_a_missed_flag_shows)
{
    static const char xml[] =
        "<game><types><type name='a'><component class='Motion'><activation>tick = "
        "2</activation></component></type></types>"
        "<scenario name='s'><spawn type='a' count='5000'><component class='Motion'><vx "
        "value='random(1.0, 2.0)'/></component></spawn></scenario></game>";
    tac_sim *sim = start_sim(load_xml(xml), 1, 0);
    tac_world *real = tac_sim_tamper(sim);
    tac_delta_writer *view = tac_delta_writer_create(real, TAC_FILTER_ALL);
    tac_world *mirror = copy_of(real, real->schema, TAC_FILTER_ALL);
    size_t sizes[4];
    for (int i = 0; i < 4; i++) {
        run_ticks(sim, 1);
        if (i == 3) tac_world_values(real, 1, tac_world_field(real, "Position.y")).values[7] = 1;
        cr_assert(follow(view, real, mirror, &sizes[i]));
        cr_assert_eq(hash_of(mirror, TAC_FILTER_ALL) == tac_sim_hash(sim), i < 3);
    }
    cr_assert_eq(sizes[0], 1);
    cr_assert_lt(sizes[1], 5000 / 40);
    tac_delta_writer_destroy(view);
    tac_world_destroy(mirror);
    end_sim(sim);
}

/* The bytes are worked out from docs/state-format.md. */
Test(delta, new_rows_are_sent_as_steps_from_the_row_before)
{
    const int32_t now[] = {1000, 1001, 0, 1003, 1002, INT32_MAX, INT32_MIN};
    const uint8_t expected[] = {3 | 12, 0x7b, 0xd0, 0x0f, 2, 4, 1, 0xaa, 0xf0, 0xff, 0xff, 0x0f, 2};
    int32_t values[TAC_COUNT(now)] = {0};
    uint8_t bytes[TAC_BLOCK_MAX_BYTES];
    size_t size =
        (size_t)(tac_block_encode(&(tac_block){values, now, NULL, TAC_COUNT(now)}, false, bytes) -
                 bytes);
    cr_assert_eq(size, sizeof expected);
    cr_assert_arr_eq(bytes, expected, size);

    tac_cursor in = tac_cursor_of((tac_bytes){expected, sizeof expected});
    tac_block_decode(values, NULL, TAC_COUNT(now), &in);
    cr_assert(!in.failed && !in.left);
    cr_assert_arr_eq(values, now, sizeof now);
}

/* Returns a value of any magnitude, so that every length of varint occurs. */
static int32_t any_value(tac_rng *rng)
{
    int32_t most = INT32_MAX >> tac_rng_between(rng, 0, 30);
    return tac_rng_between(rng, -most - 1, most);
}

Test(delta, a_block_has_the_same_bytes_with_and_without_vectors_and_comes_back)
{
    uint32_t modes = 0;
    for (int32_t seed = 0; seed < 3000; seed++) {
        tac_rng rng = {(uint64_t)seed};
        int32_t before[TAC_BLOCK];
        int32_t now[TAC_BLOCK];
        int32_t rate[TAC_BLOCK];
        int32_t changes_in_64 = 1 << tac_rng_between(&rng, 0, 6);
        for (int32_t i = 0; i < TAC_BLOCK; i++) { /* past the block's end too */
            before[i] = seed % 3 ? any_value(&rng) : 0;
            rate[i] = any_value(&rng);
            now[i] = tac_int_add(before[i], seed % 4 ? 0 : rate[i]);
            if (i && tac_rng_between(&rng, 0, 63) >= changes_in_64) continue;
            const int32_t others[] = {tac_int_add(now[i], 9), 70, 5000 + i,
                                      tac_int_add(now[i], any_value(&rng)),
                                      i % 3 ? tac_int_add(now[i], i) : 0};
            now[i] = others[seed % 5];
        }
        tac_block block = {before, now, seed % 2 ? NULL : rate,
                           seed % 7 ? TAC_BLOCK : tac_rng_between(&rng, 1, TAC_BLOCK)};
        uint8_t plain[TAC_BLOCK_MAX_BYTES];
        uint8_t wide[TAC_BLOCK_MAX_BYTES];
        size_t size = (size_t)(tac_block_encode(&block, false, plain) - plain);
        bool agree = tac_block_encode(&block, tac_simd_available(), wide) == wide + size &&
                     !memcmp(plain, wide, size);
        tac_cursor in = tac_cursor_of((tac_bytes){plain, size});
        tac_block_decode(before, block.rate, block.count, &in);
        if (!agree || in.failed || in.left ||
            memcmp(before, now, (size_t)block.count * sizeof *now) != 0)
            cr_assert_fail("seed %d", seed);
        modes |= 1U << plain[0];
    }
    cr_assert_geq(__builtin_popcount(modes), 18);
}

/* Whatever is accepted must be safe to hash, dump and simulate; the sanitizers judge that. */
Test(delta, a_damaged_snapshot_is_refused_or_safe)
{
    tac_sim *sim = start_sim(load_churn(), 5, 2);
    run_ticks(sim, 58);
    tac_buffer good = {0};
    tac_snapshot_write(tac_sim_world(sim), TAC_FILTER_ALL, &good);
    uint8_t *bad = tac_allocate(good.size, 1);
    tac_rng rng = {77};
    int32_t refused = 0;
    for (int32_t round = 0; round < 600; round++) {
        memcpy(bad, good.data, good.size);
        int32_t at = tac_rng_between(&rng, 0, round % 2 ? 60 : (int32_t)good.size - 1);
        bad[at] ^= (uint8_t)(1 << tac_rng_between(&rng, 0, 7));
        tac_error error;
        if (tac_sim_restore(sim, (tac_bytes){bad, good.size}, &error)) {
            tac_json json = {0};
            tac_dump_components(&json, NULL, tac_sim_world(sim), TAC_WORLD_ID);
            tac_buffer_free(&json.text);
            run_ticks(sim, 1);
            tac_sim_hash(sim);
        } else {
            cr_assert_eq(error.status, TAC_ERROR_MALFORMED, "seed 77, round %d", round);
            refused++;
        }
        cr_assert_not(tac_sim_restore(sim, (tac_bytes){good.data, (size_t)at}, NULL), "cut at %d",
                      at);
    }
    cr_assert(refused > 100 && refused < 600);
    free(bad);
    tac_buffer_free(&good);
    end_sim(sim);
}

Test(schema, a_damaged_schema_is_refused_or_safe)
{
    tac_content *content = load_shipped("zombies", NULL, NULL);
    tac_buffer bytes = {0};
    tac_schema_write(tac_content_schema(content), &bytes);
    int32_t refused = 0;
    for (size_t bit = 0; bit < 8 * bytes.size; bit += 3) {
        bytes.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        tac_schema *schema = tac_schema_read(tac_buffer_bytes(&bytes), NULL);
        refused += !schema;
        if (schema) {
            tac_world *world = tac_world_create(schema);
            tac_world_begin(world, 2);
            for (int32_t type = 1; type < schema->types.count; type++)
                tac_world_spawn(world, type, 1);
            tac_world_destroy(copy_of(world, schema, TAC_FILTER_ALL));
            tac_world_destroy(world);
        }
        tac_schema_destroy(schema);
        bytes.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    cr_assert_gt(refused, 1000);
    tac_buffer_free(&bytes);
    tac_content_destroy(content);
}
