/* Snapshots and deltas. An input is [game, snapshot, [delta...], [[place, row, value]...]].
 *
 * Any state that is accepted must be safe to read and to simulate. The last list plants values in
 * it, as a sender could have, which is far quicker than finding the bytes that mean them. */
#include "world/delta.h"
#include "fuzz.h"

enum { DELTAS = 2, POKES = 24, TICKS = 2 };

static void add_seed(int32_t game, tac_sim *sim, bool pokes, tac_rng *rng, tac_buffer *seed)
{
    tac_pack_array(seed, 4);
    tac_pack_int(seed, game);
    tac_pack_bytes(seed, tac_sim_snapshot(sim));
    tac_delta_writer *view = tac_delta_writer_create(tac_sim_world(sim), TAC_FILTER_ALL);
    tac_buffer delta = {0};
    tac_pack_array(seed, pokes ? 0 : DELTAS);
    for (int32_t i = 0; !pokes && i < DELTAS; i++, delta.size = 0) {
        fuzz_step(sim);
        tac_delta_writer_advance(view, tac_sim_world(sim), &delta);
        tac_pack_bytes(seed, tac_buffer_bytes(&delta));
    }
    tac_buffer_free(&delta);
    tac_delta_writer_destroy(view);

    tac_pack_array(seed, pokes ? POKES : 0);
    for (int32_t i = 0; pokes && i < POKES; i++) {
        int32_t poke[] = {0, 0, i % 2 ? 1 : INT32_MAX};
        poke[0] = tac_rng_between(rng, 0, INT16_MAX);
        tac_pack_ints(seed, poke, TAC_COUNT(poke));
    }
}

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    tac_rng rng = {1};
    for (int32_t game = 0; game < FUZZ_GAME_COUNT; game++) {
        tac_sim *sim = fuzz_start(games->items[game], false);
        for (int32_t round = 0; round < 4; round++) {
            add_seed(game, sim, round % 2, &rng, fuzz_seeds_add(seeds));
            for (int32_t tick = 0; tick < 10; tick++) fuzz_step(sim);
        }
        tac_sim_destroy(sim);
    }
}

/* `place` counts round the columns of the tables that have rows. */
static void poke(tac_world *world, tac_items items)
{
    int32_t place = tac_items_int(&items, 0, INT32_MAX);
    int32_t at = tac_items_int(&items, 0, INT32_MAX);
    int32_t value = tac_items_int(&items, INT32_MIN, INT32_MAX);
    const tac_type *types = world->schema->types.items;
    int32_t columns = types[TAC_WORLD_TYPE].column_count;
    for (int32_t t = TAC_WORLD_TYPE + 1; t < world->schema->types.count; t++)
        columns += world->tables[t].rows ? types[t].column_count : 0;
    place %= columns;
    int32_t type = 0;
    for (; !world->tables[type].rows || place >= types[type].column_count; type++)
        place -= world->tables[type].rows ? types[type].column_count : 0;
    size_t size = tac_offset(world->tables[type].rows, types[type].columns[place].stride);
    bool is_length =
        place + 1 < types[type].column_count && types[type].columns[place + 1].is_items;
    if (is_length)
        value = (int32_t)((uint32_t)value % (uint32_t)(types[type].columns[place + 1].stride + 1));
    if (place != TAC_COLUMN_ID)
        tac_column_store(&world->tables[type].columns[place], (size_t)at % size, value);
}

static void simulate(const tac_content *content, const tac_world *world)
{
    tac_buffer snapshot = {0};
    tac_snapshot_write(world, TAC_FILTER_ALL, &snapshot);
    tac_sim *sim =
        tac_sim_create(&(tac_sim_desc){content, .snapshot = tac_buffer_bytes(&snapshot)}, NULL);
    if (sim) fuzz_read_world(tac_sim_world(sim));
    for (int32_t tick = 0; sim && tick < TICKS; tick++) fuzz_step(sim);
    tac_sim_destroy(sim);
    tac_buffer_free(&snapshot);
}

static bool take(tac_world *world, bool (*decode)(tac_world *, tac_bytes, tac_error *),
                 tac_items *from)
{
    tac_bytes bytes = fuzz_isolate(tac_items_bytes(from));
    bool accepted = decode(world, bytes, NULL);
    fuzz_release(bytes);
    return accepted;
}

static bool run(const fuzz_games *games, tac_items input)
{
    const tac_content *content = fuzz_pick_game(games, &input);
    tac_world *world = tac_world_create(tac_content_schema(content));
    world->max_values = FUZZ_MAX_VALUES;
    bool accepted = take(world, tac_snapshot_restore, &input);
    for (tac_items deltas = tac_items_array(&input, 4 * DELTAS); accepted && deltas.left;)
        accepted = take(world, tac_delta_apply, &deltas);
    for (tac_items pokes = tac_items_array(&input, 4 * POKES); accepted && pokes.left;)
        poke(world, tac_items_array(&pokes, INT32_MAX));
    if (accepted) simulate(content, world);
    tac_world_destroy(world);
    return accepted;
}

const fuzz_target fuzz_delta = {"delta", sow, run};
