/* The grammar of searches. The tree walker visits every pair, so sets are chosen to bound them. */
#include "grammar.h"

enum { USUAL_PAIRS = 2000, NEIGHBOURS = 20, TRIES = 8 };

typedef struct set {
    const char *name;
    uint32_t types;
} set;

typedef struct radius {
    const char *text; /* NULL for none */
    bool is_short;
} radius;

typedef struct search {
    const char *set;
    const char *radius;
    int32_t candidates; /* about how many each evaluation visits */
    uint64_t radius_seed, origin_seed, where_seed;
} search;

enum { UNITS = 1 << ANT | 1 << BEE | 1 << COW | 1 << BOSS | 1 << GHOST | 1 << PLAYER };

static const set sets[] = {
    {"Unit", UNITS},
    {"Unit", UNITS},
    {"Unit", UNITS},
    {"Position", 1 << ANT | 1 << BEE | 1 << COW | 1 << BOSS | 1 << ROCK},
    {"Tag", 1 << BEE | 1 << COW | 1 << GHOST},
    {"Tag", 1 << BEE | 1 << COW | 1 << GHOST},
    {"Site", 1 << COW | 1 << ROCK},
    {"ant", 1 << ANT},
    {"ant", 1 << ANT},
    {"ant", 1 << ANT},
    {"bee", 1 << BEE},
    {"bee", 1 << BEE},
    {"cow", 1 << COW},
    {"{boss|ghost|player|dodo|Extinct}", 1 << GHOST | 1 << PLAYER},
};

static const radius radii[] = {
    {NULL},
    {NULL},
    {NULL},
    {NULL},
    {NULL},
    {"{3|5|8}", true},
    {"{3|5|8}", true},
    {"{2..9}.{0|5|3}", true},
    {"{4|10}", true},
    {"Unit.reach", true},
    {"{Unit.v * 2|Unit.f|Unit.ref.Unit.reach|tick % 9|random(9.0)|({fixed}) % 10}", true},
    {"{0|-1|0.0001|-32767}", true},
    {"{20..90}"},
    {"{200|18000|32767|32767.99|Unit.w * 100000|Unit.v * 9000}"},
};

/* Searches in one group mostly draw each of their parts from the same seed, and so have it in
 * common. */
static uint64_t part_seed(generator *g, uint64_t part, int32_t odds_of_own)
{
    bool is_own = one_in(g, odds_of_own);
    return g->scope.group && !is_own ? g->scope.group + part : tac_rng_next(&g->rng);
}

static void expand_with_seed(generator *g, uint64_t seed, const char *text)
{
    tac_rng outer = g->rng;
    g->rng = (tac_rng){seed};
    expand(g, text);
    g->rng = outer;
}

static search plan_search(generator *g)
{
    search s = {"boss", .candidates = g->populations[BOSS]};
    tac_rng set_dice = {part_seed(g, 1, 12)};
    tac_rng radius_dice = {part_seed(g, 2, 3)};
    s.origin_seed = part_seed(g, 3, 6);
    s.where_seed = part_seed(g, 4, 2);
    radius r = radii[tac_rng_between(&radius_dice, 0, TAC_COUNT(radii) - 1)];
    s.radius = r.text;
    s.radius_seed = tac_rng_next(&radius_dice);
    /* Every entity can always afford to search its neighbours once. */
    int32_t limit = tac_max(USUAL_PAIRS, (population_of(g, UNITS) + 2) * NEIGHBOURS);
    for (int32_t attempt = 0; attempt < TRIES; attempt++) {
        set choice = sets[tac_rng_between(&set_dice, 0, TAC_COUNT(sets) - 1)];
        int32_t visited = population_of(g, choice.types);
        if (r.is_short && g->layout < ONE_SPOT) visited = tac_min(visited, NEIGHBOURS);
        int64_t pairs = g->scope.runs * visited;
        if (pairs > limit + g->spare_pairs) continue;
        if (pairs > limit) g->spare_pairs -= pairs - limit;
        s.set = choice.name;
        s.candidates = visited;
        break;
    }
    return s;
}

/* The two spellings of a search's parts: in an expression, and as the attributes of <each>. */
typedef struct syntax {
    const char *head, *within, *origin, *where;
} syntax;

static const syntax in_expression = {"z%d in %s", " within %s", " {of {origin}|at ({point})}",
                                     "{| where {where}| where {where}| where {where}}"};
static const syntax in_element = {"name='z%d' in='%s'", " within='%s'",
                                  " {of='{origin}'|at='{point}'}", "{| where='{where}'}"};

static void write_parts(generator *g, const syntax *form, bool measures)
{
    search s = plan_search(g);
    expandf(g, form->head, g->scope.candidates + 1, s.set);
    g->scope.group = 0;
    if (s.radius) {
        tac_buffer within = {0};
        tac_buffer_print(&within, form->within, s.radius);
        expand_with_seed(g, s.radius_seed, tac_buffer_text(&within));
        tac_buffer_free(&within);
    }
    if ((s.radius || measures) && (!allows(g, POSITION) || tac_mix64(s.origin_seed) % 4 == 0))
        expand_with_seed(g, s.origin_seed, form->origin);
    g->scope.flags |= CANDIDATE;
    g->scope.candidates++;
    g->scope.runs *= tac_max(s.candidates, 1);
    expand_with_seed(g, s.where_seed, form->where);
}

static void write_search(generator *g) { write_parts(g, &in_expression, false); }
static void write_nearest(generator *g) { write_parts(g, &in_expression, true); }
static void write_each(generator *g) { write_parts(g, &in_element, false); }
static void write_candidate(generator *g) { expandf(g, "z%d", g->scope.candidates); }
static void begin_group(generator *g) { g->scope.group = tac_rng_next(&g->rng) | 1; }

/* Self, or the candidate of a search round the innermost one. */
static void write_outer(generator *g)
{
    if (g->scope.candidates > 1)
        expandf(g, "z%d", roll(g, 1, g->scope.candidates - 1));
    else
        expand(g, "self");
}

const production search_grammar[] = {
    {"search", 1, .write = write_search},
    {"nearest_search", 1, .write = write_nearest},
    {"each", 1, .write = write_each},
    {"z", 1, .write = write_candidate},
    {"outer", 1, .write = write_outer},
    {"group", 1, .write = begin_group},

    {"int_search", 3, 0, "count({search})"},
    {"int_search", 2, 0, "sum({search}, {{int}|{z}.Unit.v})"},
    {"fixed_search", 1, 0, "sum({search}, {{fixed}|{z}.Unit.f|{z}.Position.x})"},
    {"entity_search", 4, 0, "nearest({nearest_search})"},
    {"entity_search", 3, 0, "best({search}, {{int}|{fixed}|{z}.Unit.v|-{z}.Unit.f|random()})"},
    {"entity_search", 1, 0, "best({search}, {1|-2147483647 - {z}.Unit.w % 2|2147483647})"},
    {"search_test", 2, 0, "{int_search} {> 0|> 0|= 0|>= 2|< 4|% 2 = 0}"},
    {"search_test", 1, 0, "{alive({entity_search})|{entity_search} = none}"},

    {"origin", 6, 0, "{other}"},
    {"origin", 1, 0, "{@king|@doomed|entity(0)|entity(99999)|seat(1)}"},
    {"origin", 6, CANDIDATE, "{z}"},
    {"origin", 1, POSITION, "self"},
    {"origin", 1, NESTS, "{entity_search}"},
    {"point", 2, 0, "{0..12}, {0..12}"},
    {"point", 2, 0, "{other}.Position.x + {0..2}, {other}.Position.y"},
    {"point", 3, POSITION, "Position.x + {Unit.f|3}, Position.y - {0..4}"},
    {"point", 1, 0, "{Unit.f, Unit.v|32767, -32767|-9000, 5|{fixed}, {fixed}}"},

    {"where", 5, 0, "{conjunct}"},
    {"where", 4, 0, "{conjunct} and {conjunct}"},
    {"where", 1, 0, "{conjunct} and {conjunct} and {conjunct}"},
    {"where", 1, 0, "{conjunct} or {conjunct}"},
    {"where", 2, 0, "{filter} and {key}"},
    {"where", 1, 0, "{key} and {key}"},

    {"conjunct", 6, 0, "{filter}"},
    {"conjunct", 7, 0, "{key}"},
    {"conjunct", 5, 0, "{pair_test}"},
    {"conjunct", 2, 0, "{Unit.flag|Unit.v > 0|owner != 2|tick % 3 != 0|world.Unit.v >= 0}"},
    {"conjunct", 1, 0, "{chance(0.6)|random(3) != 0|random() < {z}.Unit.f}"},
    {"conjunct", 2, NESTS, "{({conjunct} or {conjunct})|(not ({conjunct}))}"},
    {"conjunct", 2, NESTS, "{{bool}|{search_test}}"},

    /* On the candidate alone. */
    {"filter", 4, 0, "{z}.Unit.{flag|v > 0|v {compare} 2|mood {=|!=} {mood}|f < 3.5|rank != 1}"},
    {"filter", 2, 0, "{{z}.owner {=|!=} {0..3}|{z}.type != {type_name}|has({z}, Tag)}"},
    {"filter", 2, 0, "{alive({z}.Unit.ref)|{z}.Unit.ref.Unit.v < 3|{z}.Unit.pal != none}"},
    {"filter", 1, 0, "{contains({z}.Unit.items, 1)|{z}.Position.x > 4|{z}.seat.Unit.v < 4}"},
    {"filter", 1, 0, "{{z}.Rule0.enabled|{z} != @king|{z}.Unit.v != tick % 4|sees(1, {z})}"},

    /* An equality or an inequality between the candidate and self. */
    {"key", 5, 0, "{{z}.owner {=|!=} owner|owner {=|!=} {z}.owner|{z}.seat = seat}"},
    {"key", 2, 0, "{z}.type {=|!=} {self.type|Unit.kind}"},
    {"key", 3, 0, "{z}.Unit.{mood {=|!=} Unit.mood|v {=|=|!=} Unit.{v|w}|f = Unit.f|v = Unit.f}"},
    {"key", 3, 0, "{{z} != self|{z} != self|{z} != {outer}|{z} {=|!=} Unit.ref}"},
    {"key", 3, 0, "{z}.Unit.{ref = self|ref {=|!=} Unit.ref|pal = Unit.pal|pal = {outer}}"},
    {"key", 1, 0, "{{z}.Unit.ref.owner = owner|{z}.Unit.v + 1 = Unit.w|{z}.Unit.flag = Unit.flag}"},
    {"key", 1, NESTS, "{z}.Unit.v = {int}"},
    {"key", 2, 0, "{|not }friends({{z}.owner, owner|owner, {z}.owner})"},

    {"pair_test", 3, 0, "{z}.Unit.{v {<|>|>=} Unit.v|f {<|>} Unit.f|w > {outer}.Unit.v}"},
    {"pair_test", 1, 0, "{id({z}) < id(self)|{z}.Unit.ref.Unit.v <= Unit.ref.Unit.v}"},
    {"pair_test", 2, 0, "{contains(Unit.refs, {z})|contains({z}.Unit.{refs, self|items, Unit.v})}"},
    {"pair_test", 1, 0, "{sees(owner, {z})|sees({z}.owner, self)}"},
    {"pair_test", 4, WITH_FOG, "{|not }sees(owner, {z})"},
    {"pair_test", 4, POSITION, "distance(self, {z}) {<=|<=|<|>} {5|8|Unit.reach|{z}.Unit.reach}"},
    {"pair_test", 1, POSITION, "{z}.Position.x {>|=} Position.x"},
    {0},
};
