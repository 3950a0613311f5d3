/* The grammar of expressions. Values are mostly small, so that comparisons go both ways. */
#include "grammar.h"

void write_name(generator *g, value_kind kind, const char *otherwise)
{
    int32_t count = tac_min(g->scope.let_counts[kind], MAX_LETS);
    if (count)
        expandf(g, "a%d", g->scope.lets[kind][roll(g, 0, count - 1)]);
    else
        expand(g, otherwise);
}

static void write_int_name(generator *g) { write_name(g, INT, "Unit.v"); }
static void write_fixed_name(generator *g) { write_name(g, FIXED, "Unit.f"); }
static void write_bool_name(generator *g) { write_name(g, BOOL, "Unit.flag"); }
static void write_entity_name(generator *g) { write_name(g, ENTITY, "Unit.ref"); }

/* A condition that holds a few times on each tick, however often it is evaluated. */
static void write_rarely(generator *g)
{
    int32_t odds = 8 + (int32_t)(g->scope.runs < 100000 ? g->scope.runs / 5 : 20000);
    expandf(g, "{chance(1.0 / %d)|random(%d) = 0}", odds, odds);
}

const production expression_grammar[] = {
    {"rarely", 1, .write = write_rarely},
    {"compare", 1, 0, "{<|<=|>|>=|=|!=}"},
    {"mood", 1, 0, "{calm|angry|sleepy}"},
    {"type_name", 1, 0, "{ant|ant|bee|bee|cow|ghost|rock}"},

    {"int", 3, 0, "{0..5}"},
    {"int", 5, 0, "{Unit.v|Unit.v|Unit.w|Unit.rank|owner}"},
    {"int", 4, .write = write_int_name},
    {"int", 2, 0, "{tick % {2..5}|dt|id(self) % 7|random({2..6})|random(-2, Unit.v)}"},
    {"int", 2, 0, "{length(Unit.items)|Unit.items[{0..2}]|Unit.items[Unit.w]|find(Unit.items, 2)}"},
    {"int", 4, 0, "{other}.{Unit.v|Unit.w|Unit.rank|owner|Unit.items[{0..1}]}"},
    {"int", 1, 0, "{world.Unit.v|seat.Unit.w|Unit.kind.Unit.rank|bee.Unit.rank}"},
    {"int", 16, CANDIDATE, "{z}.{Unit.v|Unit.v|Unit.w|Unit.rank|owner|Unit.ref.Unit.v|Tag.mark}"},
    {"int", 2, CANDIDATE, "{id({z})|length({z}.Unit.refs)|{outer}.Unit.v}"},
    {"int", 1, 0, "{untyped}.{Rule0.n % 6|Tag.mark}"},
    {"int", 8, ARGUMENTS, "amount"},
    {"int", 2, EVENT, "sender_owner"},
    {"int", 8, INDEX, "index"},
    {"int", 1, WITH_ORDERS, "{untyped}.Duties.queued"},
    {"int", 6, NESTS, "({int} {+|+|-|*|/|%} {int})"},
    {"int", 2, NESTS, "{min({int}, {int})|max({int}, {int})|abs({int})|clamp({int}, 1, 3)}"},
    {"int", 1, NESTS, "{int|floor|ceil|round}({fixed})"},
    {"int", 3, NESTS, "if({bool}, {int}, {int})"},
    {"int", 1, NESTS, "(Unit.v * 1000000007 + {int})"},
    {"int", 4, NESTS, "{int_search}"},

    {"fixed", 2, 0, "{0..6}.{0|25|5|1}"},
    {"fixed", 4, 0, "{Unit.f|Unit.reach|random()|random(-2.0, 2.0)}"},
    {"fixed", 3, .write = write_fixed_name},
    {"fixed", 2, POSITION, "{Position.x|Position.y|distance(self, {other})}"},
    {"fixed", 3, 0, "{other}.{Unit.f|Position.x|Position.y}"},
    {"fixed", 8, CANDIDATE, "{z}.{Unit.f|Unit.reach|Position.x|Unit.pal.Unit.f}"},
    {"fixed", 8, CANDIDATE | POSITION, "{distance(self, {z})|({z}.Position.y - Position.y)}"},
    {"fixed", 2, CANDIDATE | POSITION, "distance({z}, {outer})"},
    {"fixed", 4, ARGUMENTS, "spot"},
    {"fixed", 2, EVENT, "{sender_x|sender_y}"},
    {"fixed", 2, WITH_SENSORS, "{untyped}.Sensor.{distance|dx|dy}"},
    {"fixed", 4, NESTS, "({fixed} {+|-} {{fixed}|{int}})"},
    {"fixed", 2, NESTS, "(Unit.f {*|/} {{fixed}|{int}})"},
    {"fixed", 1, NESTS, "{sqrt({fixed})|sin({fixed})|distance({fixed}, {fixed})|fixed({int})}"},
    {"fixed", 2, NESTS, "if({bool}, {fixed}, {fixed})"},
    {"fixed", 2, NESTS, "{fixed_search}"},

    {"bool", 4, 0, "{Unit.flag|(not Unit.flag)|Unit.mood {=|!=} {mood}|Unit.v {compare} {1..3}}"},
    {"bool", 3, 0, "{chance(0.{2..8})|(tick + id(self)) % {2..4} = 0|tick % {2..4} != 0}"},
    {"bool", 2, .write = write_bool_name},
    {"bool", 3, 0, "{alive({other})|has({other}, {Tag|Position})|{other}.Unit.flag}"},
    {"bool", 1, 0, "{contains(Unit.items, {0..3})|{other}.type = {type_name}}"},
    {"bool", 10, CANDIDATE, "{conjunct}"},
    {"bool", 1, WITH_MACHINES,
     "{{untyped}.Mode.state = mode1|contains({untyped}.Mode.active, mode0)}"},
    {"bool", 1, WITH_TREES, "{untyped}.Habit.status = running"},
    {"bool", 1, WITH_ORDERS, "{untyped}.Duties.order != none"},
    {"bool", 5, NESTS, "{{int} {compare} {int}|{int} {compare} {0..3}|{fixed} {<|>=} {fixed}}"},
    {"bool", 2, 0, "{Unit.v {compare} Unit.f|Unit.reach {compare} Unit.w}"},
    {"bool", 4, NESTS, "({bool} {and|or} {bool})"},
    {"bool", 1, NESTS, "(not ({bool}))"},
    {"bool", 2, NESTS, "{search_test}"},
    {"bool", 2, NESTS, "({bool} {and|or} {search_test})"},

    {"fixed", 8, WITH_COLLIDERS | NESTS, "ray_distance({ray})"},
    {"int", 8, WITH_COLLIDERS | NESTS, "ray_hit({ray}).Unit.v"},
    {"bool", 8, WITH_COLLIDERS | NESTS, "ray_hit({ray}) != none"},
    {"entity", 5, WITH_COLLIDERS | NESTS, "ray_hit({ray})"},
    {"ray", 1, 0, "{ray_start}, {ray_reach}, {ray_reach}{||, {1..3}|, Unit.v}"},
    {"ray_start", 2, 0, "{{other}|{0..9}, Unit.f}"},
    {"ray_start", 4, POSITION, "{self|Position.x, Position.y}"},
    {"ray_start", 8, CANDIDATE, "{z}"},
    {"ray_reach", 3, 0, "{0|{1..30}|-{1..30}|20000}"},
    {"ray_reach", 2, NESTS, "{fixed}"},

    /* An entity that takes no search to find. It may be dead or none. */
    {"other", 6, 0, "{Unit.ref|Unit.ref|Unit.pal|Unit.ref.Unit.pal|Unit.refs[{0..1}]}"},
    {"other", 2, 0, "{@king|@doomed|entity(id(self))|entity(id(self) + {1..3})|entity(tick * 3)}"},
    {"other", 3, .write = write_entity_name},
    {"other", 4, CANDIDATE, "{{z}|{z}|{z}.Unit.ref}"},
    {"other", 3, ARGUMENTS, "victim"},
    {"other", 4, EVENT, "{sender|sender|target}"},
    {"other", 10, OBJECT, "object"},
    {"other", 1, WITH_SENSORS, "@king.Sensor.target"},

    /* The type of this one is not known at loading, so any component may be asked of it. */
    {"untyped", 1, 0, "{Unit.ref|Unit.pal|entity(id(self))}"},
    {"untyped", 2, CANDIDATE, "{z}"},

    {"entity", 5, 0, "{other}"},
    {"entity", 1, 0, "self"},
    {"entity", 1, NESTS, "if({bool}, {entity}, {{entity}|none})"},
    {"entity", 3, NESTS, "{entity_search}"},
    {"entity", 1, NESTS, "{entity_search}.Unit.ref"},
    {0},
};
