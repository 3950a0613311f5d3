/* The population of a random game, where it starts, and the scenario's triggers. */
#include "grammar.h"

enum { GROUPS = 4 };

void choose_population(generator *g, uint64_t seed)
{
    /* Any twelve seeds in a row have every size. Threads share only tables of over 256 rows. */
    static const int32_t scales[] = {25, 3, 40, 70, 12, 400, 25, 40, 140, 12, 70, 540};
    static const layout layouts[] = {UNIFORM,  UNIFORM, UNIFORM, LATTICE,  LATTICE,
                                     CLUSTERS, ARMIES,  ARMIES,  ONE_SPOT, EXTREMES};
    int32_t scale = scales[seed % TAC_COUNT(scales)];
    g->populations[ANT] = scale < 30 && one_in(g, 10) ? 0 : roll(g, scale * 2 / 3, scale);
    g->populations[BEE] = one_in(g, 12) ? 0 : roll(g, scale / 8, scale / 3 + 2);
    g->populations[COW] = roll(g, 0, tac_min(scale, 24));
    g->populations[BOSS] = 2;
    g->populations[GHOST] = roll(g, 0, tac_min(scale, 10));
    g->populations[ROCK] = roll(g, 0, tac_min(scale, 16));
    g->populations[PLAYER] = SEATS;
    g->populations[WORLD] = 1;
    g->layout = layouts[roll(g, 0, TAC_COUNT(layouts) - 1)];
    g->side = 4;
    while (g->side * g->side < 12 * scale) g->side++;
    g->spare_pairs = one_in(g, 3) ? 3000 + scale * tac_min(scale, 160) : 3000;
}

static void write_coordinate(generator *g, bool is_x)
{
    switch (g->layout) {
    case UNIFORM: expandf(g, "random(%d.0) - 4", g->side); break;
    case LATTICE: expandf(g, "random(%d) * %d", g->side / 3 + 1, is_x ? 3 : 4); break;
    case CLUSTERS: expandf(g, "random(-1, 2) * 11000 + random(%d.0)", g->side / 3 + 1); break;
    case ARMIES:
        expandf(g, "%srandom(%d.0)", is_x ? "if(owner % 2 = 0, -9000, 9000) + " : "", g->side);
        break;
    case ONE_SPOT: expand(g, "5"); break;
    case EXTREMES:
        expand(g, "if(chance(0.5), 32767.99999 - random(4) * 2, -32767.99 + random(4) * 2)");
        break;
    }
}

static void write_place(generator *g)
{
    expand(g, "<component class='Position'><x value='");
    write_coordinate(g, true);
    expand(g, "'/><y value='");
    write_coordinate(g, false);
    expand(g, "'/></component>\n");
}

/* Any id, or one a little past the last. */
static void write_anyone(generator *g)
{
    expandf(g, "entity(random(%d))", population_of(g, (1 << TYPES) - 1) * 21 / 20 + 2);
}

static void write_group(generator *g, int32_t type, int32_t count)
{
    static const char *const names[] = {"ant", "bee", "cow", "boss", "ghost", "rock"};
    expandf(g, "<spawn type='%s' count='%d' owner='{0|1|1|2|2|3}'>\n", names[type], count);
    if (type != ROCK) expand(g, "{start}");
    if (type != GHOST) expand(g, "{place}");
    if (type == BEE && g->layout != ONE_SPOT)
        expand(g, "<component class='Motion'><vx value='random(-1, 2)'/></component>\n");
    expand(g, "</spawn>\n");
}

void write_scenario(generator *g)
{
    expand(g, allows(g, WITH_COLLIDERS) && one_in(g, 2)
                  ? "<scenario name='test' min-seats='2' max-seats='4'><map generate='ridges' "
                    "size='48'/>\n"
                  : "<scenario name='test' min-seats='1'>\n");
    expand(g, "<spawn type='boss' name='king' owner='1'>\n{start}{place}</spawn>\n"
              "<spawn type='boss' name='doomed' owner='2'>\n{start}{place}</spawn>\n");
    /* Types take turns, so that their ids interleave. */
    for (int32_t group = 0; group < GROUPS; group++) {
        for (int32_t type = ANT; type <= ROCK; type++) {
            int32_t count = (g->populations[type] + group) / GROUPS;
            if (count && type != BOSS) write_group(g, type, count);
        }
    }
    enter_types(g, 1 << WORLD);
    expand(g, "{|<set field='seat(1).Team.number' to='1'/>"
              "<set field='seat({2..3}).Team.number' to='1'/>\n}"
              "<trigger at='{2..6}'><remove entity='@doomed'/></trigger>\n{|{cull}}");
    if (allows(g, WITH_LOOPS)) expand(g, "{story}{|{story}}");
    if (allows(g, WITH_EVENTS)) expand(g, "{trigger}{|{trigger}}");
    expand(g, "</scenario>\n");
}

const production scenario_grammar[] = {
    {"place", 1, .write = write_place},
    {"anyone", 1, .write = write_anyone},
    {"start", 1, 0,
     "<component class='Unit'><v value='random(5)'/><w value='index % 4'/>"
     "<f value='{random(8.0)|random(8) * 0.5}'/><reach value='{random(-1.0, 9.0)|random(9)}'/>\n"
     "<flag value='chance(0.6)'/><mood value='if(chance(0.4), calm, {angry|sleepy})'/>"
     "<kind value='{type_name}'/>\n<ref value='{anyone}'/><pal value='entity(random(12))'/>"
     "{|<items value='random(4), 1'/>}{|<refs value='{anyone}, {anyone}'/>}</component>\n"},

    /* Leaves dead rows, and then fills some, so that rows are not in the order of ids. */
    {"cull", 1, 0,
     "<trigger at='{1..3}'><each name='z' in='{ant|ant|bee}' "
     "where='{chance(0.3)|id(z) % 2 = 0|id(z) < 300 and z.Unit.v > 0}'>"
     "<remove entity='z'/></each></trigger>\n"
     "<trigger at='{4..6}'><spawn type='{ant|bee}' count='{1..12}' owner='{1..2}'>\n"
     "{start}{place}</spawn></trigger>\n"},

    /* Enough entities are removed at once for their exits to be batched. */
    {"cull", 2, WITH_NEWER_RULES,
     "<trigger when='tick % 4 = 0'><each name='z' in='{ant|ant|bee}' where='chance(0.3)'>"
     "{<remove entity='z'/>|<become entity='z' type='{ant|bee|ghost}'/>}</each>\n"
     "<spawn type='{ant|bee}' count='{1..12}' owner='{1..2}'>{start}{place}</spawn></trigger>\n"},

    {"trigger", 2, 0, "<trigger at='{1..9}'>\n{effects}{searches}</trigger>\n"},
    {"trigger", 2, 0,
     "<trigger when='{{bool}|{search_test}}'{| once='true'}>\n{effects}</trigger>\n"},
    {"trigger", 2, 0,
     "<trigger event='{ping|shout}'{with_event}{| when='{bool}'}>\n{effects}</trigger>\n"},
    {"trigger", 1, 0,
     "<trigger enters='@king' who='{bee|Unit}'>\n"
     "<add field='entrant.Log.sum' value='{int}'/>\n{effect}</trigger>\n"},
    {0},
};
