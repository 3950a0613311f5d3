/* bench-games: games in XML, each raced against the same game in plain C. */
#include <math.h>
#include <stdio.h>

#include "cli/options.h"
#include "cli/output.h"
#include "games/plain.h"
#include "timing.h"
#include <tactus/pool.h>

enum { USUAL_COUNT = 10000, SMALL_COUNT = 100, WARM_UP = 20, TENFOLD_TARGET = 15 };

/* In the order of the choices of --only. */
static const plain_game *const games[] = {&plain_epidemic, &plain_armies, &plain_miners,
                                          &plain_medics,   &plain_meadow, &plain_market,
                                          &plain_foragers, &plain_mages,  &plain_patience};

typedef struct settings {
    int32_t count, ticks;
    bool skips_tenfold, json;
    const tac_host *host;
} settings;

/* One game at one size. Its two simulations differ only in whether they are hashed. */
typedef struct contest {
    const plain_game *game;
    int32_t count;
    tac_content *content;
    tac_sim *hashed, *unhashed;
    void *plain;
} contest;

/* A ratio is plain C's time over ours, and a tenfold cost is the large game's over the usual's. */
enum { RATIO, HASHED_RATIO, TENFOLD, PLAIN_TENFOLD, SMALL_US, PLAIN_SMALL_US, MEASURES };

typedef struct result {
    double ms, hashed_ms, plain_ms;
    double figure, plain_figure; /* for each entity */
    double measures[MEASURES];
    bool agrees;
} result;

static void step_sim(void *sim) { tac_sim_step(sim, NULL, 0); }

static contest begin_contest(const plain_game *game, int32_t count, const settings *s)
{
    tac_buffer path = {0};
    char param[32];
    tac_buffer_print(&path, "%s/%s.xml", GAMES_FOLDER, game->name);
    snprintf(param, sizeof param, "count=%d", count);
    tac_content *content = must_load(tac_buffer_text(&path), NULL, (const char *[]){param, NULL});
    tac_buffer_free(&path);
    tac_sim_desc desc = {content, 1, game->seats, .host = s->host};
    return (contest){
        game, count, content, must_start(&desc), must_start(&desc), game->create(count)};
}

static double total_of(const tac_sim *sim, const char *name)
{
    const tac_world *world = tac_sim_world(sim);
    int32_t field = tac_world_field(world, name);
    TAC_ASSERT(field >= 0);
    double sum = 0;
    for (int32_t type = 0; type < tac_world_type_count(world); type++) {
        int32_t rows = 0;
        tac_world_ids(world, type, &rows);
        const int32_t *values = tac_world_values(world, type, field).values;
        for (int32_t row = 0; values && row < rows; row++) sum += values[row];
    }
    return sum;
}

/* The two sides draw different random numbers, so a smaller game is allowed a wider difference. */
static double tolerance_at(const plain_game *game, int32_t count)
{
    return game->tolerance * fmax(1, sqrt((double)USUAL_COUNT / count));
}

/* Says whether both sides arrived at the same figure, and frees them. */
static bool end_contest(contest *c)
{
    double ours = total_of(c->hashed, c->game->figure);
    double theirs = c->game->total(c->plain);
    double tolerance = tolerance_at(c->game, c->count);
    bool agrees = ours > 0 && fabs(ours - theirs) <= tolerance * theirs;
    if (!agrees)
        fprintf(stderr,
                "%s with %d entities: %s totals %.0f, but %.0f in plain C; %.0f%% is allowed\n",
                c->game->name, c->count, c->game->figure, ours, theirs, 100 * tolerance);
    c->game->destroy(c->plain);
    tac_sim_destroy(c->hashed);
    tac_sim_destroy(c->unhashed);
    tac_content_destroy(c->content);
    return agrees;
}

static void race_small(const plain_game *game, const settings *s, result *r)
{
    contest small = begin_contest(game, SMALL_COUNT, s);
    rival rivals[] = {{tick_sim, small.hashed}, {game->tick, small.plain}};
    race(rivals, TAC_COUNT(rivals), WARM_UP, s->ticks);
    r->measures[SMALL_US] = rivals[0].median_ns / 1e3;
    r->measures[PLAIN_SMALL_US] = rivals[1].median_ns / 1e3;
    r->agrees &= end_contest(&small);
}

static result race_game(const plain_game *game, const settings *s)
{
    enum { OURS, HASHED, PLAIN, LARGE_HASHED, LARGE_PLAIN, RIVALS };
    contest usual = begin_contest(game, s->count, s);
    contest large = s->skips_tenfold ? (contest){0} : begin_contest(game, 10 * s->count, s);
    rival rivals[RIVALS] = {{step_sim, usual.unhashed},
                            {tick_sim, usual.hashed},
                            {game->tick, usual.plain},
                            {tick_sim, large.hashed},
                            {game->tick, large.plain}};
    race(rivals, s->skips_tenfold ? LARGE_HASHED : RIVALS, WARM_UP, s->ticks);
    result r = {
        .ms = rivals[OURS].median_ns / 1e6,
        .hashed_ms = rivals[HASHED].median_ns / 1e6,
        .plain_ms = rivals[PLAIN].median_ns / 1e6,
        .figure = total_of(usual.hashed, game->figure) / s->count,
        .plain_figure = game->total(usual.plain) / s->count,
    };
    r.measures[RATIO] = r.plain_ms / r.ms;
    r.measures[HASHED_RATIO] = r.plain_ms / r.hashed_ms;
    r.measures[TENFOLD] = rivals[LARGE_HASHED].median_ns / rivals[HASHED].median_ns;
    r.measures[PLAIN_TENFOLD] = rivals[LARGE_PLAIN].median_ns / rivals[PLAIN].median_ns;
    TAC_ASSERT(tac_sim_hash(usual.unhashed) == tac_sim_hash(usual.hashed));
    r.agrees = end_contest(&usual);
    if (!s->skips_tenfold) r.agrees &= end_contest(&large);
    race_small(game, s, &r);
    return r;
}

static void print_heading(const settings *s)
{
    printf(
        "%d entities on one thread; medians of %d ticks. A speed above 1 is faster than plain C.\n"
        "The tenfold cost should be at most %d. It and the tick at %d include our hash.\n\n",
        s->count, s->ticks, TENFOLD_TARGET, SMALL_COUNT);
    printf("%-10s%20s%20s%20s%20s   %s\n", "", "speed over C", "tenfold cost", "us a tick at 100",
           "ms a tick", "figure for each entity");
    printf("%-10s%10s%10s%10s%10s%10s%10s%10s%10s   %s\n", "game", "no hash", "hashed", "ours", "C",
           "ours", "C", "no hash", "C", "ours, C (tolerance)");
}

/* Prints the start of a line of the table, or of JSON. */
static void print_measures(const char *name, const double *measures, const settings *s)
{
    static const char *const keys[MEASURES] = {"ratio",         "hashed_ratio", "tenfold",
                                               "plain_tenfold", "small_us",     "plain_small_us"};
    printf(s->json ? "{\"game\": \"%s\"" : "%-10s", name);
    for (int32_t m = 0; m < MEASURES; m++) {
        bool is_skipped = s->skips_tenfold && (m == TENFOLD || m == PLAIN_TENFOLD);
        if (s->json && !is_skipped) printf(", \"%s\": %.4f", keys[m], measures[m]);
        if (!s->json && is_skipped) printf("%10s", "-");
        if (!s->json && !is_skipped) printf("%10.*f", m < TENFOLD ? 3 : 1, measures[m]);
    }
}

static void print_result(const plain_game *game, const result *r, const settings *s)
{
    double tolerance = tolerance_at(game, s->count);
    print_measures(game->name, r->measures, s);
    if (s->json)
        printf(", \"count\": %d, \"ms\": %.4f, \"hashed_ms\": %.4f, \"plain_ms\": %.4f, "
               "\"figure\": %.4f, \"plain_figure\": %.4f, \"tolerance\": %.3f}\n",
               s->count, r->ms, r->hashed_ms, r->plain_ms, r->figure, r->plain_figure, tolerance);
    else
        printf("%10.3f%10.3f   %.3f, %.3f (%.0f%%)\n", r->ms, r->plain_ms, r->figure,
               r->plain_figure, 100 * tolerance);
    fflush(stdout);
}

static void print_summary(const result *results, int32_t count, const settings *s)
{
    double means[MEASURES], worst[MEASURES];
    for (int32_t m = 0; m < MEASURES; m++) {
        means[m] = 1;
        worst[m] = results[0].measures[m];
        for (int32_t i = 0; i < count; i++) {
            double value = results[i].measures[m];
            means[m] *= pow(value, 1.0 / count);
            worst[m] = m < TENFOLD ? fmin(worst[m], value) : fmax(worst[m], value);
        }
    }
    print_measures("geomean", means, s);
    puts(s->json ? "}" : "");
    print_measures("worst", worst, s);
    puts(s->json ? "}" : "");
}

int main(int argc, char **argv)
{
    settings s = {USUAL_COUNT, 100};
    int32_t only = -1;
    const tac_option options[] = {
        {"--only", "epidemic|armies|miners|medics|meadow|market|foragers|mages|patience",
         "Run just this game.", .choice = &only},
        {"--count", "N", "How many entities (default: 10000).", .number = &s.count,
         .low = SMALL_COUNT, .high = 100000},
        {"--ticks", "N", "How many ticks to time (default: 100).", .number = &s.ticks, .low = 40,
         .high = 10000},
        {"--no-tenfold", NULL, "Skip the run with ten times the entities.",
         .flag = &s.skips_tenfold},
        {0},
    };
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {
        .command = "scripts/bench games",
        .operands = "",
        .about = "Races the games in tests/bench/games/ against the same games in plain C, on one "
                 "thread. It fails if the two sides of a game do not arrive at the same figure.",
        .options = options,
    };
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    s.json = arguments.json;
    tac_host *pool = tac_pool_create(1);
    s.host = pool;

    result results[TAC_COUNT(games)];
    int32_t count = 0;
    bool all_agree = true;
    if (!s.json) print_heading(&s);
    for (int32_t i = 0; i < TAC_COUNT(games); i++) {
        if (only >= 0 && only != i) continue;
        results[count] = race_game(games[i], &s);
        print_result(games[i], &results[count], &s);
        all_agree &= results[count++].agrees;
    }
    if (count > 1) print_summary(results, count, &s);
    tac_pool_destroy(pool);
    return tac_finish_output(all_agree ? TAC_EXIT_SUCCESS : TAC_EXIT_NO);
}
