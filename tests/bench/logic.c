/* bench-logic: planning agents, events and update layers, each beside a baseline. */
#include <math.h>
#include <stdio.h>

#include "cli/options.h"
#include "cli/output.h"
#include "plain_logic.h"
#include "timing.h"
#include <tactus/kit.h>
#include <tactus/pool.h>

enum {
    GOALS = 70,
    TOOLS = 12,
    PLACES = 6,
    AGENTS = 10000,
    EVENTS = 50000,
    CROWD = 100000,
    SIDE = 10000
};

static tac_sim *start(tac_buffer *xml, const tac_host *host)
{
    tac_file file = {"game.xml", tac_buffer_bytes(xml)};
    tac_error error;
    tac_content *content = tac_bundle_load(&(tac_bundle){.files = {&file, 1}}, tac_kit(), &error);
    if (!content) exit(tac_print_failure(false, &error));
    tac_buffer_free(xml);
    return must_start(&(tac_sim_desc){.content = content, .seed = 1, .host = host});
}

static void stop(tac_sim *sim)
{
    tac_content *content = (tac_content *)tac_sim_content(sim);
    tac_sim_destroy(sim);
    tac_content_destroy(content);
}

/* A goal needs a tool and a place, and undoes another goal. A tool is got in a place, or by a short
 * cut while a gate is open. So plans have up to four steps, and there is always more to do. */
static void write_domain(tac_buffer *xml)
{
    static const char step[] = "for='5'><done><add field='Mind.work' value='1'/></done></action>\n";
    _Static_assert(STEP_TICKS == 5, "as above");
    tac_buffer_print(xml, "<goap name='Agent' requires='Mind' budget='10000000'>");
    for (int32_t g = 0; g < GATES; g++)
        tac_buffer_print(xml, "<fact name='gate%d' sense='Mind.mood > %d'/>", g, gate_level(g));
    for (int32_t p = 0; p < PLACES; p++) {
        tac_buffer_print(xml, "<fact name='at%d'/><action name='go%d' cost='%d' effect='", p, p,
                         2 + p % 3);
        for (int32_t other = 0; other < PLACES; other++)
            tac_buffer_print(xml, "%sat%d ", other == p ? "" : "!", other);
        tac_buffer_print(xml, "' %s", step);
    }
    for (int32_t t = 0; t < TOOLS; t++) {
        tac_buffer_print(
            xml, "<fact name='tool%d'/><action name='get%d' cost='3' pre='at%d' effect='tool%d' %s",
            t, t, (t + 1) % PLACES, t, step);
        tac_buffer_print(xml, "<action name='borrow%d' cost='4' pre='gate%d' effect='tool%d' %s", t,
                         t % GATES, t, step);
    }
    for (int32_t g = 0; g < GOALS; g++) {
        tac_buffer_print(xml,
                         "<fact name='done%d'/><action name='do%d' pre='tool%d at%d' "
                         "effect='done%d !done%d !tool%d' %s",
                         g, g, g % TOOLS, g % PLACES, g, (g + GOALS / 2) % GOALS, g % TOOLS, step);
        tac_buffer_print(xml, "<goal name='goal%d' want='done%d' priority='abs(Mind.mood * %d)'/>",
                         g, g, goal_factor(g));
    }
    tac_buffer_print(xml, "</goap>");
}

/* `far` is what becomes of the 95% that are not near, or NULL for no layers. Agents are scattered
 * at random. */
static tac_sim *start_agents(int32_t count, const char *far, const tac_host *host)
{
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml,
        "<game><components><component name='Mind' requires='Position' phase='sensing'><field "
        "name='mood' type='fixed'/><field name='work' type='int'/>"
        "<set field='mood' to='random(%d.0)' when='chance(1.0 / %d)'/></component></components>",
        MOOD_RANGE, MOOD_ODDS);
    write_domain(&xml);
    if (far)
        tac_buffer_print(&xml,
                         "<layers name='Detail' near='player' check='16'><layer name='near' "
                         "within='%d'/><layer name='far' %s/></layers>",
                         (int)(SIDE * sqrt(0.05 / acos(-1))), far);
    tac_buffer_print(&xml,
                     "<types><type name='agent'><component class='Agent'/>%s</type><type "
                     "name='player'><component class='Position'/></type></types><scenario name='s'>"
                     "<spawn type='agent' count='%d'><component class='Mind'><mood "
                     "value='random(%d.0)'/></component><component class='Position'><x "
                     "value='random(-0.5, 0.5) * %d'/>"
                     "<y value='random(-0.5, 0.5) * %d'/></component></spawn><spawn "
                     "type='player'/></scenario></game>",
                     far ? "<component class='Detail'/>" : "", count, MOOD_RANGE, SIDE, SIDE);
    return start(&xml, host);
}

static double total(const tac_sim *sim, const char *type, const char *field)
{
    const tac_world *world = tac_sim_world(sim);
    int32_t number = tac_schema_type(world->schema, type);
    const int32_t *values = tac_world_values(world, number, tac_world_field(world, field)).values;
    double sum = 0;
    for (int32_t row = 0; row < world->tables[number].rows; row++) sum += values[row];
    return sum;
}

static void race_planners(const tac_host *host, int32_t ticks, bool json)
{
    tac_sim *sim = start_agents(AGENTS, NULL, host);
    plain_agents *plain = plain_agents_create(
        tac_content_find_decider(tac_sim_content(sim), "goap", NULL, NULL)->data, AGENTS);
    rival rivals[] = {{tick_sim, sim}, {plain_agents_tick, plain}};
    race(rivals, 2, 50, ticks);
    printf(json ? "{\"work\": \"planning\", \"agents\": %d, \"goals\": %d, \"tactus_ms\": %.3f, "
                  "\"p99_ms\": %.3f, \"plain_ms\": %.3f, \"actions\": [%.0f, %.0f]}\n"
                : "%d planning agents with %d goals: %.2f ms a tick (99th percentile %.2f); plain "
                  "%.2f ms\n  actions finished a tick: %.0f; plain %.0f\n",
           AGENTS, GOALS, rivals[0].median_ns / 1e6, rivals[0].p99_ns / 1e6,
           rivals[1].median_ns / 1e6, total(sim, "agent", "Mind.work") / (50 + ticks),
           (double)plain_agents_work(plain) / (50 + ticks));
    plain_agents_destroy(plain);
    stop(sim);
}

static void step_sim(void *sim) { tac_sim_step(sim, NULL, 0); }

/* The game does nothing else, so the whole step is put down to the events. */
static void race_events(const tac_host *host, int32_t ticks, bool json)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml,
                     "<game><events><event name='hit'><arg name='damage' "
                     "type='int'/></event></events><components><component name='Unit'>"
                     "<field name='target' type='entity'/><field name='damage' type='int'/><field "
                     "name='hp' type='int'/>"
                     "<emit event='hit' to='Unit.target'><damage value='Unit.damage'/></emit><on "
                     "event='hit'><add field='hp' value='-damage'/></on></component></components>"
                     "<types><type name='unit'><component class='Unit'/></type></types><scenario "
                     "name='s'><spawn type='unit' count='%d'><component class='Unit'>"
                     "<target value='entity(1 + random(%d))'/><damage value='random(1, "
                     "10)'/></component></spawn></scenario></game>",
                     EVENTS, EVENTS);
    tac_sim *sim = start(&xml, host);
    plain_events *plain = plain_events_create(EVENTS);
    rival rivals[] = {{step_sim, sim}, {plain_events_tick, plain}};
    race(rivals, 2, 10, ticks);
    TAC_ASSERT(total(sim, "unit", "Unit.hp") == -(10 + ticks) * total(sim, "unit", "Unit.damage"));
    printf(json
               ? "{\"work\": \"events\", \"events\": %d, \"tactus_ns\": %.2f, \"plain_ns\": %.2f}\n"
               : "%d events a tick, emitted, delivered and handled: %.1f ns each; a plain array "
                 "%.1f ns\n",
           EVENTS, rivals[0].median_ns / EVENTS, rivals[1].median_ns / EVENTS);
    plain_events_destroy(plain);
    stop(sim);
}

static void race_layers(const tac_host *host, int32_t ticks, bool json)
{
    tac_sim *sims[] = {start_agents(CROWD, NULL, host), start_agents(CROWD, "frozen='true'", host),
                       start_agents(CROWD, "every='32'", host)};
    rival rivals[] = {{tick_sim, sims[0]}, {tick_sim, sims[1]}, {tick_sim, sims[2]}};
    race(rivals, 3, 40, ticks);
    printf(json ? "{\"work\": \"layers\", \"agents\": %d, \"near_percent\": %.1f, \"none_ms\": "
                  "%.2f, \"frozen_ms\": %.2f, \"frozen_ratio\": %.2f, \"every_32_ms\": %.2f, "
                  "\"every_32_ratio\": %.2f}\n"
                : "%d planning agents, %.1f%% of them near: %.2f ms a tick with no layers\n  the "
                  "rest frozen: %.2f ms, %.1f times as fast\n  the rest on every 32nd tick: %.2f "
                  "ms, %.1f times as fast\n",
           CROWD, 100 - 100 * total(sims[1], "agent", "Detail.layer") / CROWD,
           rivals[0].median_ns / 1e6, rivals[1].median_ns / 1e6,
           rivals[0].median_ns / rivals[1].median_ns, rivals[2].median_ns / 1e6,
           rivals[0].median_ns / rivals[2].median_ns);
    for (int32_t i = 0; i < TAC_COUNT(sims); i++) stop(sims[i]);
}

int main(int argc, char **argv)
{
    static void (*const races[])(const tac_host *, int32_t, bool) = {race_planners, race_events,
                                                                     race_layers};
    int32_t ticks = 200;
    int32_t only = -1;
    const tac_option options[] = {
        {"--only", "planning|events|layers", "Run just this one.", .choice = &only},
        {"--ticks", "N", "How many ticks to time (default: 200).", .number = &ticks, .low = 1,
         .high = 100000},
        {0},
    };
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {"scripts/bench logic",
                             "",
                             0,
                             0,
                             "Times planning agents, events and update layers on one thread, each "
                             "beside a baseline. Times are medians.",
                             NULL,
                             options};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    tac_host *pool = tac_pool_create(1);
    for (int32_t i = 0; i < TAC_COUNT(races); i++)
        if (only < 0 || only == i) races[i](pool, ticks, arguments.json);
    tac_pool_destroy(pool);
    return tac_finish_output(TAC_EXIT_SUCCESS);
}
