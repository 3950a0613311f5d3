/* bench-field: the shipped `field` scenario, hash included, beside the same game written by hand.
 */
#include <math.h>
#include <stdio.h>

#include "cli/options.h"
#include "cli/output.h"
#include "plain_field.h"
#include "timing.h"
#include "world/delta.h"

enum { VECTOR, PORTABLE, PLAIN, RIVALS, WARM_UP_TICKS = 100, DELTA_TICKS = 50 };

static const char *const behaviours[BEHAVIOUR_COUNT] = {"Wander", "Pursue", "Shoot", "Evade"};

typedef struct outcome {
    int32_t count, spacing;
    rival rivals[RIVALS];
    double shares[2][BEHAVIOUR_COUNT]; /* ours, and the plain version's */
    double delta_bytes;                /* to a mirror, for each zombie and tick */
} outcome;

static double share_active(const tac_world *world, const char *component)
{
    int32_t type = tac_schema_type(world->schema, "restless-zombie");
    tac_mask mask = tac_world_mask(world, type, tac_schema_component(world->schema, component));
    int32_t active = 0;
    for (int32_t row = 0; row < world->tables[type].rows; row++) active += tac_mask_test(mask, row);
    return (double)active / world->entity_count;
}

static double measure_deltas(tac_sim *sim)
{
    const tac_world *world = tac_sim_world(sim);
    tac_view *view = tac_view_create(world, tac_sight_of_seat(world->schema, 1));
    tac_buffer deltas = {0};
    for (int32_t t = 0; t < DELTA_TICKS; t++) {
        tac_sim_step(sim, NULL, 0);
        tac_view_advance(view, world, &deltas);
    }
    double bytes = (double)deltas.size / DELTA_TICKS / world->entity_count;
    tac_buffer_free(&deltas);
    tac_view_destroy(view);
    return bytes;
}

static void measure(outcome *o, int32_t ticks)
{
    char params[2][32];
    snprintf(params[0], sizeof params[0], "count=%d", o->count);
    snprintf(params[1], sizeof params[1], "spacing=%d", o->spacing);
    tac_content *content =
        must_load("zombies", "field", (const char *[]){params[0], params[1], NULL});
    tac_sim *vector = must_start(&(tac_sim_desc){.content = content, .seed = 1});
    tac_sim *portable =
        must_start(&(tac_sim_desc){.content = content, .seed = 1, .portable = true});
    plain_field *plain = plain_field_create(o->count, (int32_t)(o->spacing * sqrt(o->count)));
    o->rivals[VECTOR] = (rival){tick_sim, vector};
    o->rivals[PORTABLE] = (rival){tick_sim, portable};
    o->rivals[PLAIN] = (rival){plain_field_tick, plain};
    race(o->rivals, RIVALS, WARM_UP_TICKS, ticks);
    TAC_ASSERT(tac_sim_hash(vector) == tac_sim_hash(portable));

    for (int b = 0; b < BEHAVIOUR_COUNT; b++) {
        o->shares[0][b] = share_active(tac_sim_world(vector), behaviours[b]);
        o->shares[1][b] = (double)plain_field_active(plain, (behaviour)b) / o->count;
    }
    o->delta_bytes = measure_deltas(vector);
    plain_field_destroy(plain);
    tac_sim_destroy(portable);
    tac_sim_destroy(vector);
    tac_content_destroy(content);
}

static void print_outcome(const outcome *o, bool json)
{
    double ns[RIVALS];
    for (int r = 0; r < RIVALS; r++) ns[r] = o->rivals[r].median_ns / o->count;
    printf(json ? "{\"count\": %d, \"spacing\": %d, \"tactus_ns\": %.2f, \"simd_off_ns\": %.2f, "
                  "\"plain_ns\": %.2f, \"ratio\": %.2f, \"mirror_bytes\": %.2f, \"active\": {"
                : "%8d %7d %8.1f %8.1f %8.1f %6.2f %7.2f ",
           o->count, o->spacing, ns[VECTOR], ns[PORTABLE], ns[PLAIN], ns[PLAIN] / ns[VECTOR],
           o->delta_bytes);
    for (int b = 0; b < BEHAVIOUR_COUNT; b++) {
        if (json)
            printf("%s\"%s\": [%.3f, %.3f]", b ? ", " : "", behaviours[b], o->shares[0][b],
                   o->shares[1][b]);
        else
            printf(" %3.0f/%-3.0f", 100 * o->shares[0][b], 100 * o->shares[1][b]);
    }
    printf(json ? "}}\n" : "\n");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    static const int32_t usual[][2] = {{1000, 60},   {10000, 60}, {100000, 60},
                                       {10000, 200}, {10000, 20}, {10000, 6}};
    int32_t count = 0;
    int32_t spacing = 60;
    int32_t ticks = 200;
    const tac_option options[] = {
        {"--count", "N", "Run only this many zombies.", .number = &count, .low = 2, .high = 250000},
        {"--spacing", "N", "With --count: how far apart they are (default: 60).",
         .number = &spacing, .low = 1, .high = 1000},
        {"--ticks", "N", "How many ticks to time (default: 200).", .number = &ticks, .low = 1,
         .high = 100000},
        {0},
    };
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {"scripts/bench field",
                             "",
                             0,
                             0,
                             "Times the zombies game's field scenario, on one thread and with its "
                             "hash, beside a plain scalar version with the game written in C.",
                             NULL,
                             options};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;

    if (!arguments.json)
        printf(
            "                  median ns, zombie and tick       mirror   %% active: Tactus/plain\n"
            " zombies spacing   Tactus simd off    plain  ratio   bytes   Wander  Pursue   Shoot   "
            "Evade\n");
    for (int32_t i = 0; i < (count ? 1 : TAC_COUNT(usual)); i++) {
        outcome o = {count ? count : usual[i][0], count ? spacing : usual[i][1]};
        measure(&o, ticks);
        print_outcome(&o, arguments.json);
    }
    return tac_finish_output(TAC_EXIT_SUCCESS);
}
