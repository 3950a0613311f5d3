/* The processor time of a rollback, in a match of computer players. */
#include <stdio.h>
#include <time.h>

#include "base/sort.h"
#include "cli/options.h"
#include "cli/output.h"
#include "timing.h"
#include <tactus/predictor.h>
#include <tactus/view.h>

typedef struct settings {
    const char *game, *scenario, *level_name;
    int32_t seats, at, depth, samples, level;
    bool json;
} settings;

/* The three ways of going back and stepping again. */
typedef enum method { BARE, WHOLE, VIEW, WAY_COUNT } method;

/* A match in which seat 1 is a client, whose commands run some ticks after it has given them. */
typedef struct bench {
    const settings *settings;
    tac_match *match;
    tac_player *player;
    tac_view *view;
    tac_commands pending, ran, later;
    tac_ints ticks;
    tac_sim *copy;
    tac_predictor *predictors[WAY_COUNT];
} bench;

static int32_t cpu_ns_since(struct timespec start)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int32_t)((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec);
}

static void step_match(bench *b)
{
    const tac_world *world = tac_match_world(b->match);
    tac_commands_clear(&b->ran);
    tac_commands_clear(&b->later);
    for (int32_t i = 0; i < b->pending.count; i++) {
        bool is_due = b->ticks.items[i] == world->tick + 1;
        if (is_due) tac_match_give(b->match, &b->pending.items[i]);
        b->ticks.items[b->later.count] = b->ticks.items[i];
        tac_commands_add(is_due ? &b->ran : &b->later, &b->pending.items[i]);
    }
    tac_commands spare = b->pending;
    b->pending = b->later;
    b->later = spare;
    b->ticks.count = b->pending.count;
    tac_match_step(b->match, NULL);
    tac_player_think(b->player, world, &b->pending);
    while (b->ticks.count < b->pending.count)
        TAC_APPEND(b->ticks, world->tick + b->settings->depth);
    tac_view_update(b->view, world);
}

/* Returns the nanoseconds that one tick's rollback took, or 0 if the predictor needed none. */
static int32_t roll_back(bench *b, method way)
{
    const int32_t depth = b->settings->depth;
    tac_predictor *predictor = b->predictors[way];
    const int64_t steps = predictor ? tac_predictor_status_of(predictor).steps : 0;
    /* A command that was not foreseen, as another player's would be, makes every guess wrong. */
    if (way == WHOLE) tac_match_give(b->match, &(tac_command){TAC_COMMAND_JOIN, 1});
    step_match(b);

    struct timespec start;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    if (way == BARE) {
        tac_sim_copy(b->copy, tac_match_sim(b->match));
        for (int32_t i = 0; i < depth; i++) tac_sim_step(b->copy, NULL, 0);
        return cpu_ns_since(start);
    }
    if (way == WHOLE)
        tac_predictor_verify_match(predictor, b->match);
    else
        tac_predictor_verify_view(predictor, tac_view_world(b->view), &b->ran, NULL);
    tac_predictor_predict(predictor, tac_match_world(b->match)->tick + depth, &b->pending,
                          b->ticks.items);
    int32_t ns = cpu_ns_since(start);
    return tac_predictor_status_of(predictor).steps - steps >= depth ? ns : 0;
}

static void print_times(const settings *s, method way, const tac_world *world, tac_ints times)
{
    static const char *const names[] = {"copy", "whole", "view"};
    static const char *const phrases[] = {"a bare copy and steps", "the predictor, whole state",
                                          "the predictor, from a view"};
    if (!times.count) return;
    double mean = 0;
    for (int32_t i = 0; i < times.count; i++) mean += times.items[i] / 1e6 / times.count;
    tac_sort(times.items, times.count, sizeof(int32_t), tac_int_precedes, NULL);
    int32_t middle = times.count / 2;
    int32_t near_worst = times.count - 1 - times.count / 100;
    printf(s->json
               ? "{\"game\": \"%s\", \"way\": \"%s\", \"entities\": %d, \"rollbacks\": %d, "
                 "\"median_ms\": %.4f, \"mean_ms\": %.4f, \"p99_ms\": %.4f}\n"
               : "%-10s %-27s %5d entities, %4d rollbacks: median %.3f ms, mean %.3f, p99 %.3f\n",
           tac_world_game(world), (s->json ? names : phrases)[way], world->entity_count,
           times.count, times.items[middle] / 1e6, mean, times.items[near_worst] / 1e6);
    fflush(stdout);
}

/* Each way starts from the same state. Its first ticks fill its caches, and are not counted. */
static void measure_way(const settings *s, const tac_sim *start, method way)
{
    enum { WARM_UP_TICKS = 40 };
    const tac_content *content = tac_sim_content(start);
    const tac_sim_desc desc = {content, 1, s->seats};
    bench b = {s, tac_match_create(&desc, NULL), tac_player_create(content, 1, 1, s->level),
               tac_view_create(tac_sim_world(start), 1), .copy = must_start(&desc)};
    const tac_world *world = tac_match_world(b.match);
    tac_sim_copy(tac_match_sim(b.match), start);
    for (int32_t seat = 2; seat <= s->seats; seat++)
        tac_match_set_computer(b.match, seat, s->level);
    if (way != BARE)
        b.predictors[way] =
            tac_predictor_create(&(tac_predictor_desc){content, 1, way == VIEW, s->depth});
    tac_ints times = {0};
    for (int32_t i = -WARM_UP_TICKS; i < s->samples && !tac_world_ended(world); i++) {
        int32_t ns = roll_back(&b, way);
        if (i >= 0 && ns) TAC_APPEND(times, ns);
    }
    print_times(s, way, world, times);

    tac_predictor_destroy(b.predictors[way]);
    tac_sim_destroy(b.copy);
    tac_view_destroy(b.view);
    tac_player_destroy(b.player);
    tac_match_destroy(b.match);
    tac_commands_free(&b.pending);
    tac_commands_free(&b.ran);
    tac_commands_free(&b.later);
    free(b.ticks.items);
    free(times.items);
}

static int measure(settings s, int32_t only)
{
    tac_content *content = must_load(s.game, s.scenario, (const char *[]){NULL});
    tac_error error;
    s.seats = tac_max(s.seats, tac_content_min_seats(content));
    tac_match *match = tac_content_parse_levels(content, s.level_name, &s.level, 1, &error)
                           ? tac_match_create(&(tac_sim_desc){content, 1, s.seats}, &error)
                           : NULL;
    if (!match) {
        tac_content_destroy(content);
        return tac_print_failure(s.json, &error);
    }
    const tac_world *world = tac_match_world(match);
    for (int32_t seat = 1; seat <= s.seats; seat++) tac_match_set_computer(match, seat, s.level);
    while (world->tick < s.at * tac_world_tick_rate(world) && !tac_world_ended(world))
        tac_match_step(match, NULL);
    if (tac_world_ended(world)) tac_warn("the match ended at tick %d; lower --at", world->tick);
    for (int32_t w = 0; w < WAY_COUNT; w++)
        if (only == WAY_COUNT || only == w) measure_way(&s, tac_match_sim(match), (method)w);
    tac_match_destroy(match);
    tac_content_destroy(content);
    return TAC_EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    settings s = {.seats = 2, .at = 600, .depth = 8, .samples = 600};
    int32_t only = WAY_COUNT;
    const tac_option options[] = {
        {"--scenario", "NAME", "The scenario (default: the first).", .text = &s.scenario},
        {"--seats", "N", "The seats (default: 2).", .number = &s.seats, .low = 1,
         .high = TAC_MAX_SEATS},
        {"--ai-level", "LEVEL", "How well the computer plays (default: as the game says).",
         .text = &s.level_name},
        {"--at", "SECONDS", "How far into the match to begin (default: 600).", .number = &s.at,
         .high = 36000},
        {"--ticks", "N", "The length of each rollback (default: 8).", .number = &s.depth, .low = 1,
         .high = TAC_MAX_PREDICTED_TICKS},
        {"--samples", "N", "The ticks to measure over (default: 600).", .number = &s.samples,
         .low = 1, .high = 1000000},
        {"--only", "copy|whole|view|all", "What to time (default: all).", .choice = &only},
        {0},
    };
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {"scripts/bench rollback",
                             "[GAME]",
                             0,
                             1,
                             "Times going back to the verified tick and stepping again, on every "
                             "tick of a match of computer players. With no GAME, it times skirmish "
                             "for two, and the manual's shooter for eight.",
                             NULL,
                             options};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    s.json = arguments.json;
    s.game = arguments.count ? arguments.words[0] : "skirmish";
    int status = measure(s, only);
    s.game = SHOOTER;
    s.seats = 8;
    s.level_name = NULL;
    if (!status && !arguments.count) status = measure(s, only);
    return tac_finish_output(status);
}
