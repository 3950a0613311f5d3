/* Random games give the same results under the tree walker, the vector kernels and the portable
 * ones, on threads, and from snapshots. Under the rules of release 1.0, each game is run in one of
 * those ways, and must give what that release gave.
 *
 *   TACTUS_SEEDS=17 or 1-500   runs those seeds in place of the usual ones
 *   TACTUS_GAMES=FOLDER        keeps the XML of each game that fails, as FOLDER/SUITE-SEED.xml, or
 *                              of the game when only one seed is run
 *   TACTUS_DIGESTS=1           prints each seed's digests, under 1.0's rules and the newest */
#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "compare.h"
#include "generate.h"
#include "logic/revision.h"
#include "support/game.h"
#include <tactus/kit.h>

typedef struct suite {
    const char *name;
    uint32_t features;
    uint32_t optional; /* features that about a third of its games have */
    const char *evidence;
    int32_t seeds;
    /* Of the usual seeds, from release 1.0. It catches a change in code that the walker shares with
     * the other ways. A change to the grammar changes it too. It is 0 if that release could not
     * have run the games. */
    uint64_t digest;
} suite;

typedef struct seed_range {
    int32_t first, last;
} seed_range;

static seed_range seeds_to_run(const suite *s)
{
    const char *text = getenv("TACTUS_SEEDS");
    if (!text) return (seed_range){1, s->seeds};
    char *end = NULL;
    seed_range range = {(int32_t)strtol(text, &end, 10)};
    range.last = *end == '-' ? (int32_t)strtol(end + 1, &end, 10) : range.first;
    cr_assert(*text && !*end && range.first <= range.last, "TACTUS_SEEDS must be like 17 or 1-500");
    return range;
}

static void keep_game(const suite *s, int32_t seed, const char *xml)
{
    const char *folder = getenv("TACTUS_GAMES");
    if (!folder) return;
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s/%s-%d.xml", folder, s->name, seed);
    FILE *file = fopen(tac_buffer_text(&path), "w");
    cr_assert(file, "cannot write %s", tac_buffer_text(&path));
    fputs(xml, file);
    fclose(file);
    tac_buffer_free(&path);
}

enum { MOST_NATIVES = 64 };

/* Release 1.0 had revision 1 of every built-in component. */
static tac_natives kit_of(int32_t revision, const tac_component_desc *natives[MOST_NATIVES])
{
    tac_natives kit = tac_kit();
    if (revision != TAC_RULES_1_0) return kit;
    int32_t count = 0;
    for (int32_t i = 0; i < kit.count; i++) {
        int32_t place = 0;
        while (place < count && strcmp(natives[place]->name, kit.items[i]->name) != 0) place++;
        natives[place] = kit.items[i];
        count += place == count;
    }
    return (tac_natives){natives, count};
}

static uint32_t features_of(const suite *s, int32_t seed, int32_t revision)
{
    tac_rng rng = {(uint64_t)seed};
    uint32_t features = s->features;
    for (uint32_t feature = 1; feature < WITH_EVERYTHING; feature *= 2)
        if (tac_rng_between(&rng, 0, 2) == 0) features |= feature & s->optional;
    return revision == TAC_RULES_1_0 ? features : features | WITH_NEWER_RULES;
}

static comparison play(const suite *s, int32_t seed, int32_t revision, bool is_alone)
{
    tac_buffer xml = {0};
    tac_buffer report = {0};
    comparison c = {.seed = (uint64_t)seed,
                    .takes_one_way = revision == TAC_RULES_1_0,
                    .evidence = s->evidence};
    c.ticks = generate_game(c.seed, features_of(s, seed, revision), &xml);
    /* Writing it first keeps a game that crashes the engine. */
    if (is_alone) keep_game(s, seed, tac_buffer_text(&xml));
    tac_error error;
    const tac_component_desc *natives[MOST_NATIVES];
    tac_content *content = try_xml(
        tac_buffer_text(&xml),
        (tac_content_desc){.natives = kit_of(revision, natives), .rules_revision = revision},
        &error);
    c.content = content;
    if (!content) tac_buffer_print(&report, "the game is not valid: %s", error.message);
    if (!content || !compare_ways(&c, &report)) {
        keep_game(s, seed, tac_buffer_text(&xml));
        cr_expect_fail("%s, seed %d: %s", s->name, seed, tac_buffer_text(&report));
    }
    if (content) tac_content_destroy(content);
    tac_buffer_free(&xml);
    tac_buffer_free(&report);
    return c;
}

static void play_suite(suite s)
{
    seed_range range = seeds_to_run(&s);
    int32_t games = range.last - range.first + 1;
    int32_t busy = 0, found = 0, shown = 0;
    uint64_t digest = 0;
    for (int32_t seed = range.first; seed <= range.last; seed++) {
        uint64_t old_digest = s.digest ? play(&s, seed, TAC_RULES_1_0, false).digest : 0;
        comparison c = play(&s, seed, TAC_RULES_NEWEST, games == 1);
        if (getenv("TACTUS_DIGESTS")) {
            printf("%s %d %016" PRIx64 " %016" PRIx64 "\n", s.name, seed, old_digest, c.digest);
            fflush(stdout);
        }
        digest = tac_mix64(digest) ^ old_digest;
        busy += c.idle_ticks < c.ticks / 2;
        found += c.has_found;
        shown += c.has_evidence;
    }
    /* A few games are too small a sample for these checks. */
    if (games < s.seeds) return;
    cr_expect_gt(busy * 4, games * 3, "only %d of %d games changed on most ticks", busy, games);
    cr_expect_gt(found * 4, games * 3, "searches found things in only %d of %d games", found,
                 games);
    cr_expect_gt(shown * 2, games, "%s was set in only %d of %d games", s.evidence, shown, games);
    if (s.digest && !getenv("TACTUS_SEEDS"))
        cr_expect_eq(digest, s.digest, "%s: the digest is now 0x%016" PRIx64, s.name, digest);
}

enum { COMMON = WITH_EACH | WITH_CHURN | WITH_EVENTS, SEEDS = 12 };

Test(random_games, searches)
{
    play_suite((suite){"searches", 0, WITH_FOG, "Log.found", 4 * SEEDS, 0xdafe6147be53c4d9});
}

Test(random_games, each)
{
    play_suite(
        (suite){"each", WITH_EACH, COMMON | WITH_ORDERS, "Log.visits", SEEDS, 0x2578ff7c075024ce});
}

Test(random_games, churn)
{
    play_suite((suite){"churn", WITH_CHURN, WITH_EACH, "Log.found", SEEDS, 0xa801a2bc0b305c5b});
}

Test(random_games, commands)
{
    play_suite((suite){"commands", WITH_COMMANDS, COMMON | WITH_FOG, "Log.commands", SEEDS,
                       0x981d62225bfb5a92});
}

Test(random_games, events)
{
    play_suite((suite){"events", WITH_EVENTS, COMMON, "Log.handled", SEEDS, 0x17823666bb3721da});
}

Test(random_games, machines)
{
    play_suite((suite){"machines", WITH_MACHINES, COMMON | WITH_COMMANDS | WITH_LAYERS,
                       "Log.transitions", SEEDS, 0xdde95ca60815b127});
}

Test(random_games, trees)
{
    play_suite(
        (suite){"trees", WITH_TREES, COMMON | WITH_LAYERS, "Log.tasks", SEEDS, 0x0ec2ed24b9d7febd});
}

Test(random_games, orders)
{
    play_suite((suite){"orders", WITH_ORDERS, COMMON | WITH_COMMANDS, "Log.orders", SEEDS,
                       0xfa5c630480cec5b7});
}

Test(random_games, planners)
{
    play_suite((suite){"planners", WITH_PLANNERS, WITH_CHURN | WITH_LAYERS, "Log.objects", SEEDS,
                       0x343f9aebe3201cfb});
}

Test(random_games, sensors)
{
    play_suite((suite){"sensors", WITH_SENSORS, WITH_CHURN | WITH_LAYERS | WITH_FOG,
                       "Sensor.target", SEEDS, 0x630c0658aec0a4ac});
}

Test(random_games, colliders)
{
    play_suite((suite){"colliders", WITH_COLLIDERS,
                       COMMON | WITH_COMMANDS | WITH_MACHINES | WITH_LAYERS, "Collider.normal_x",
                       2 * SEEDS});
}

static const suite loops = {"loops", WITH_LOOPS | WITH_EACH | WITH_CHURN, WITH_EVERYTHING,
                            "Log.visits", 2 * SEEDS};

Test(random_games, loops) { play_suite(loops); }

Test(random_games, those_with_loops_have_every_form)
{
    static const char *const forms[] = {" in range(",
                                        "in='range(",
                                        " in Pack.cards",
                                        "in='Pack.cards",
                                        " in Unit.kind.Pack.tiers",
                                        " in world.Pack.",
                                        "1.Pack.cards",
                                        " index='a",
                                        "Unit.refs within ",
                                        "Unit.refs' within=",
                                        "nearest(a",
                                        "best(a",
                                        "sum(a",
                                        "count(a",
                                        "find(Pack.path",
                                        "<shuffle field='Pack",
                                        "<shuffle field='world",
                                        "<sort field=",
                                        " by='length(",
                                        "<take name='a",
                                        "field='victim.Pack.cards'",
                                        "<become owner=",
                                        "int(Unit.mood)",
                                        "suit(",
                                        "name='heir'",
                                        "<set field='Unit.pal' to='a",
                                        "<call procedure='p1'",
                                        "<step after=",
                                        " until=",
                                        "<trigger event='ping'>\n<step",
                                        "vector(",
                                        "Position.xy",
                                        "sender_xy",
                                        "normalize(",
                                        "limit(",
                                        "rotate(",
                                        "direction(",
                                        "angle(",
                                        "dot(",
                                        "cross(",
                                        " at Pack.aim",
                                        "<push field='Pack.path'"};
    tac_buffer xml = {0};
    for (int32_t seed = 1; seed <= loops.seeds; seed++)
        generate_game((uint64_t)seed, features_of(&loops, seed, TAC_RULES_NEWEST), &xml);
    for (int32_t i = 0; i < TAC_COUNT(forms); i++)
        cr_expect(strstr(tac_buffer_text(&xml), forms[i]), "no game has %s", forms[i]);
    tac_buffer_free(&xml);
}

Test(random_games, mixed)
{
    play_suite((suite){"mixed", WITH_CHURN | WITH_LAYERS, WITH_EVERYTHING, "Detail.layer", SEEDS,
                       0xd8a9ade3ec38c453});
}
