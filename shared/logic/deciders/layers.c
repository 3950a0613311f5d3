/* Runs update layers. Work that is due every N ticks is done for one Nth of the table's rows on
 * each tick. So it is spread evenly, and the rest of the table is not touched. */
#include "logic/deciders/layers.h"

#include "base/simd.h"
#include "logic/rules.h"

static tac_range slice_due(const tac_world *world, int32_t type, int32_t every)
{
    int64_t rows = world->tables[type].rows;
    int64_t turn = world->tick % every;
    return (tac_range){(int32_t)(rows * turn / every), (int32_t)(rows * (turn + 1) / every)};
}

static tac_column *column_of(const tac_run *run, const tac_decider *decider, int32_t type,
                             int32_t field)
{
    return tac_decider_columns(run, decider, type) + decider->fields[field].column;
}

/* Returns the layer for a distance. An entity moves inward at once, but outward only when it has
 * passed the border by the hysteresis. */
static int32_t layer_at(const tac_layers *layers, int32_t current, tac_fixed distance)
{
    int32_t layer = 0;
    while (layer < layers->layer_count - 1 &&
           distance >=
               layers->layers[layer].within + (int64_t)(layer >= current ? layers->hysteresis : 0))
        layer++;
    return layer;
}

static void measure(tac_run *run, const tac_decider *decider, int32_t type)
{
    const tac_layers *layers = decider->data;
    tac_range rows = slice_due(run->world, type, layers->period);
    int32_t count = rows.end - rows.first;
    int32_t room = count + TAC_LANES;
    if (!count) return;
    TAC_RESERVE(run->deciders.distances, 3 * room);
    /* A seeker of group 0 skips no point, so an entity that is in the set finds itself. */
    int32_t *groups = run->deciders.distances.items;
    int32_t *distances = groups + room;
    int32_t *unwanted = distances + room;
    for (int32_t i = 0; i < room; i++) groups[i] = 0;
    const tac_entity *ids = run->world->tables[type].columns[TAC_COLUMN_ID].values + rows.first;
    tac_points seekers = {
        count,
        tac_world_values(run->world, type, run->rules->position[0]).values + rows.first,
        tac_world_values(run->world, type, run->rules->position[1]).values + rows.first,
        ids,
        groups,
        {ids, -1}};
    tac_fixed range = tac_int_saturate(
        (int64_t)layers->layers[tac_max(layers->layer_count - 2, 0)].within + layers->hysteresis);
    tac_space_nearest(tac_set_space(run, layers->near), &seekers, range,
                      &(tac_nearest){unwanted, distances, unwanted, unwanted});

    tac_column *current = column_of(run, decider, type, TAC_LAYERS_LAYER);
    tac_column *last = column_of(run, decider, type, TAC_LAYERS_LAST);
    const int32_t *awake = column_of(run, decider, type, TAC_LAYERS_AWAKE)->values;
    for (int32_t i = 0, row = rows.first; i < count; i++, row++) {
        int32_t layer = !ids[i] || awake[row] > run->world->tick
                            ? 0
                            : layer_at(layers, current->values[row], distances[i]);
        if (layer == current->values[row]) continue;
        tac_column_store(current, (size_t)row, layer);
        if (!layers->layers[layer].every)
            tac_column_store(last, (size_t)row, 0); /* frozen time is not owed */
    }
}

/* These loops have no branches, so that the compiler makes vector code of them. */
static void switch_on(int32_t *restrict words, int32_t bits, const int32_t *restrict layers,
                      const tac_entity *restrict ids, int32_t layer, tac_range rows)
{
    for (int32_t row = rows.first; row < rows.end; row++)
        words[row] |= bits & -((layers[row] == layer) & (ids[row] != 0));
}

static void count_time(int32_t *restrict dt, int32_t *restrict last, tac_mask due, int32_t tick,
                       tac_range rows)
{
    for (int32_t row = rows.first; row < rows.end; row++) {
        int32_t runs = -(tac_mask_test(due, row) & (last[row] != tick));
        int32_t elapsed = last[row] ? tac_int_subtract(tick, last[row]) : 1;
        dt[row] ^= (dt[row] ^ elapsed) & runs;
        last[row] ^= (last[row] ^ tick) & runs;
    }
}

static void run_layers(tac_run *run, const tac_decider *decider, int32_t type, tac_mask alive)
{
    const tac_layers *layers = decider->data;
    const tac_layering *layering = &run->rules->layerings[type];
    tac_table *table = &run->world->tables[type];
    int32_t word_count = (run->schema->types.items[type].part_count + 31) / 32;
    tac_column *switches = &table->columns[TAC_COLUMN_SWITCHES];
    tac_column *dt = column_of(run, decider, type, TAC_LAYERS_DT);
    tac_column *last = column_of(run, decider, type, TAC_LAYERS_LAST);
    measure(run, decider, type);

    for (int32_t w = 0; w < word_count; w++) {
        int32_t *words = switches[w].values;
        for (int32_t row = 0, end = table->rows, kept = ~layering->gated[w]; row < end; row++)
            words[row] &= kept;
        tac_column_mark(&switches[w], 0, (size_t)table->rows);
    }
    for (int32_t layer = 0; layer < layers->layer_count; layer++) {
        if (!layers->layers[layer].every) continue;
        tac_range rows = slice_due(run->world, type, layers->layers[layer].every);
        for (int32_t w = 0; w < word_count; w++)
            switch_on(switches[w].values, layering->unruled[w],
                      column_of(run, decider, type, TAC_LAYERS_LAYER)->values, alive.words, layer,
                      rows);
        count_time(dt->values, last->values, tac_world_mask(run->world, type, decider->component),
                   run->world->tick, rows);
        tac_column_mark(dt, (size_t)rows.first, (size_t)(rows.end - rows.first));
        tac_column_mark(last, (size_t)rows.first, (size_t)(rows.end - rows.first));
    }
}

static void describe(tac_agent *agent, tac_json *json, tac_buffer *text)
{
    tac_labels names = agent->decider->fields[TAC_LAYERS_LAYER].labels;
    const char *layer = names.names[tac_agent_choice(agent, TAC_LAYERS_LAYER, names.count - 1)];
    bool ran =
        tac_world_enabled(agent->scope->run->world, agent->scope->self, agent->decider->component);
    tac_json_text(json, "layer", layer);
    tac_json_bool(json, "ran", ran);
    tac_json_int(json, "dt", tac_agent_get(agent, TAC_LAYERS_DT));
    if (ran)
        tac_buffer_print(text, "  in the layer %s, and ran with dt %d\n", layer,
                         tac_agent_get(agent, TAC_LAYERS_DT));
    else
        tac_buffer_print(text, "  in the layer %s, and was passed over\n", layer);
}

const tac_decider_class tac_layers_class = {"layers", run_layers, .describe = describe};
