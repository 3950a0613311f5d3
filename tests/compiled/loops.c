/* The grammar of loops over lists and ranges, of the effects on whole lists, and of procedures,
 * continuations, steps and changes of owner. */
#include "grammar.h"

enum { USUAL_TURNS = 4 };

/* Every type that has Unit has Pack too. A procedure takes an int, an entity and a list. */
void write_loop_declarations(generator *g)
{
    expand(g,
           "<enum name='suit' values='clubs hearts spades'/><components><component name='Pack'>\n"
           "<field name='cards' type='int' max='7' default='3, 1, 4, 1, 5'/>"
           "<field name='tiers' type='int' max='3' shared='true' default='2, 1'/>\n"
           "<field name='aim' type='vector' default='1, -2'/><field name='trump' type='suit'/>"
           "<field name='path' type='vector' max='4' default='1, 2, 5, "
           "3'/></component></components>\n");
    for (int32_t p = 0; p < 2; p++) {
        const scope outer = g->scope;
        enter_types(g, 1 << ANT | 1 << WORLD);
        g->scope.flags &= ~(uint32_t)(WITH_EVENTS | WITH_ORDERS | WITH_CHURN | WITH_EACH);
        g->scope.depth = MAX_DEPTH;
        expandf(g, "<procedure name='p%d' of='a%d a%d pile'>\n", p, 9000, 9001);
        add_name(g, INT, 9000);
        add_name(g, ENTITY, 9001);
        expand(g, "{effects}{|<take name='top' field='pile'/><push field='pile' value='(top + "
                  "a9000) % 7'/>\n}"
                  "<add field='Log.sum' value='sum(c in pile, c * random(5)) + pile[0]'/>\n");
        if (p)
            expand(g, "<call procedure='p0'><a9000 value='a9000 + 1'/><a9001 "
                      "value='{other}'/><pile value='pile'/></call>\n");
        expand(g, "</procedure>\n");
        g->scope = outer;
    }
    g->scope.flags |= PROCEDURES;
}

/* Writes a variable and what it goes through, and then puts the variable in scope. */
static void open_loop(generator *g, const char *form, value_kind kind, const char *sequence)
{
    const int32_t name = g->names++;
    expandf(g, form, name, sequence);
    add_name(g, kind, name);
    g->scope.runs *= USUAL_TURNS;
}

static const char in_search[] = "a%d in %s", in_each[] = "name='a%d' in='%s'";

static void search_ints(generator *g) { open_loop(g, in_search, INT, "{int_sequence}"); }
static void search_entities(generator *g) { open_loop(g, in_search, ENTITY, "{entity_list}"); }
static void search_vectors(generator *g) { open_loop(g, in_search, VECTOR, "{vector_list}"); }
static void search_near(generator *g)
{
    open_loop(g, "a%d in %s{| within {3..30}} {of {origin}|at {vector}}", ENTITY, "{entity_list}");
}
static void each_int(generator *g) { open_loop(g, in_each, INT, "{int_sequence}"); }
static void each_vector(generator *g) { open_loop(g, in_each, VECTOR, "{vector_list}"); }
static void each_entity(generator *g)
{
    open_loop(g, "name='a%d' in='%s'{|| within='{5..40}' {of='{origin}'|at='{vector}'}}", ENTITY,
              "{entity_list}");
}
static void sort_ints(generator *g)
{
    open_loop(g, "name='a%d' field='%s'", INT, "{own}{Pack.cards|Unit.items}");
}
static void sort_entities(generator *g)
{
    open_loop(g, "name='a%d' field='%s'", ENTITY, "{own}Unit.refs");
}
static void sort_vectors(generator *g)
{
    open_loop(g, "name='a%d' field='%s'", VECTOR, "{own}Pack.path");
}
static void take_int(generator *g)
{
    const int32_t name = g->names++;
    expandf(g, "<take name='a%d' field='{own}Pack.cards'{|| index='{{0..2}|{int}}'}/>\n", name);
    add_name(g, INT, name);
}
static void take_vector(generator *g)
{
    const int32_t name = g->names++;
    expandf(g, "<take name='a%d' field='{own}Pack.path'{| index='{0|{int}}'}/>\n", name);
    add_name(g, VECTOR, name);
}

static void write_index(generator *g)
{
    expandf(g, " index='a%d'", g->names);
    add_name(g, INT, g->names++);
}

static void write_latest(generator *g, value_kind kind)
{
    expandf(g, "a%d", g->scope.lets[kind][(g->scope.let_counts[kind] - 1) % MAX_LETS]);
}

static void write_latest_int(generator *g) { write_latest(g, INT); }
static void write_latest_entity(generator *g) { write_latest(g, ENTITY); }
static void write_latest_vector(generator *g) { write_latest(g, VECTOR); }

/* Writes the whole spawn, since its name is in scope only after its values. */
static void write_nesting_spawn(generator *g)
{
    const scope outer = g->scope;
    const int32_t name = g->names++;
    expandf(
        g,
        "<spawn type='{mobile}' name='a%d'{|| count='{0..3}'}{| owner='{0..3}'} when='{birth}'>\n",
        name);
    expand(g, "{values}{unit_values}{position_values}");
    add_name(g, ENTITY, name);
    g->scope.flags &= ~(uint32_t)HANDLER;
    g->scope.depth = tac_min(g->scope.depth + 1, MAX_DEPTH);
    expand(g, "<set field='Unit.pal' to='{e}'/><add field='{e}.Log.visits' value='1 + index'/>\n"
              "{|{effect}|{effects}}</spawn>\n");
    g->scope = outer;
}

const production loop_grammar[] = {
    {"ints", 1, .write = search_ints},
    {"entities", 1, .write = search_entities},
    {"vectors", 1, .write = search_vectors},
    {"near_entities", 1, .write = search_near},
    {"each_int", 1, .write = each_int},
    {"each_entity", 1, .write = each_entity},
    {"each_vector", 1, .write = each_vector},
    {"sort_ints", 1, .write = sort_ints},
    {"sort_entities", 1, .write = sort_entities},
    {"sort_vectors", 1, .write = sort_vectors},
    {"take_int", 1, .write = take_int},
    {"take_vector", 1, .write = take_vector},
    {"with_index", 1, .write = write_index},
    {"i", 1, .write = write_latest_int},
    {"e", 1, .write = write_latest_entity},
    {"v", 1, .write = write_latest_vector},
    {"nesting_spawn", 1, .write = write_nesting_spawn},

    {"whose", 5, 0, "{||{other}.|world.}"},
    {"whose", 6, CANDIDATE, "{z}."},
    {"whose", 1, NESTS, "{entity_search}."},
    {"own", 1, 0, ""},
    {"own", 3, DIRECT, "{victim|{victim}}."},
    {"int_sequence", 5, 0, "{whose}{Pack.cards|Pack.cards|Unit.items|Pack.tiers}"},
    {"int_sequence", 1, 0, "{Unit.kind|bee}.Pack.tiers"},
    {"int_sequence", 3, 0, "range({{0..5}|Unit.v|-2, Unit.w|Unit.w, 4|random(5)})"},
    {"int_sequence", 1, NESTS, "range(({int}) % 3, ({int}) % 6)"},
    {"entity_list", 1, 0, "{whose}Unit.refs"},
    {"vector_list", 1, 0, "{whose}Pack.path"},

    {"item_test", 3, 0, "{| where {{i} {compare} {int}|{bool}|chance(0.5)}}"},
    {"entity_test", 3, 0, "{| where {{e}.Unit.v > Unit.w|alive({e})|{bool}}}"},
    {"int_loop", 3, 0, "count({{ints}{item_test}|{entities}{entity_test}|{near_entities}})"},
    {"int_loop", 3, 0, "sum({ints}{item_test}, {{i}|{i} * {int}|random(9)})"},
    {"int_loop", 3, 0,
     "best({ints}{item_test}, {{i} % 3|{int}|{i} * {fixed}|random()|Unit.f * {i} * 9000 * 9000})"},
    {"int_loop", 1, 0,
     "{find({vector_list}, {vector})|find(Unit.kind.Pack.tiers, "
     "{int})|Unit.kind.Pack.tiers[{int}]}"},
    {"fixed_loop", 2, 0, "sum({ints}{item_test}, {{fixed}|({i} - 2) * 20000.5})"},
    {"fixed_loop", 1, 0, "sum({entities}{entity_test}, {e}.Position.x)"},
    {"entity_loop", 1, 0,
     "{best({entities}{entity_test}, {{e}.Unit.v|{fixed}})|nearest({near_entities}{entity_test})}"},
    {"int", 8, WITH_LOOPS | NESTS, "{int_loop}"},
    {"int", 2, WITH_LOOPS, "int({Unit.mood|Unit.flag|Pack.trump})"},
    {"fixed", 4, WITH_LOOPS | NESTS, "{fixed_loop}"},
    {"entity", 3, WITH_LOOPS | NESTS, "{entity_loop}"},
    {"bool", 2, WITH_LOOPS | NESTS, "suit({int}) {=|!=} {hearts|Pack.trump}"},
    {"conjunct", 3, WITH_LOOPS | NESTS, "{int_loop} {compare} {1..3}"},
    {"loop_probe", 1, 0,
     "<set field='Log.sum' to='Log.sum * 31 + "
     "{{int_loop}|id({entity_loop})|int({fixed_loop})}'/>\n"},

    {"effect", 5, WITH_LOOPS | NESTS, "{counted_loop}"},
    {"effect", 4, WITH_LOOPS, "{list_effect}"},
    {"effect", 2, WITH_LOOPS | NESTS, "{loop_probe}"},
    {"effect", 2, PROCEDURES | NESTS, "{call}"},
    {"loop_body", 3, WITH_LOOPS | NESTS, "{{counted_loop}|{list_effect}}"},
    {"counted_loop", 3, 0,
     "<each{when} {each_int}{|{with_index}}{|| where='{bool}'}>\n"
     "<set field='Log.sum' to='Log.sum * 31 + {i}'/>\n{turn}</each>\n"},
    {"counted_loop", 2, 0,
     "<each{when} {each_entity}>\n<add field='{e}.Log.visits' value='1'/>\n{turn}</each>\n"},
    {"counted_loop", 1, 0,
     "<each {each_vector}>\n<add field='Pack.aim' value='normalize({v})'/>\n{turn}</each>\n"},
    {"turn", 4, 0, "{|{effect}|{effects}}"},
    {"turn", 3, 0,
     "{{list_edit}|{list_effect}|<erase field='Pack.cards' index='0' when='{bool}'/>\n}"},
    {"list_effect", 2, 0, "<shuffle field='{own}{Pack.cards|Pack.path|Unit.refs}'{when}/>\n"},
    {"list_effect", 1, 0, "<sort field='{own}{Pack.cards|Unit.refs}'{when}/>\n"},
    {"list_effect", 2, 0,
     "<sort{when} {sort_ints} by='{-{i}|{i} % 2|{int}|random(3)|Unit.f * {i} * 30000}'/>\n"},
    {"list_effect", 1, 0,
     "<sort {{sort_entities} by='{e}.Unit.v'|{sort_vectors} by='length({v} - Pack.aim)'}/>\n"},
    {"list_effect", 3, 0,
     "{take_int}<push field='{holder}Pack.cards' value='({i} + 1) % 9'{when}/>\n"},
    {"list_effect", 1, 0,
     "{take_vector}<push field='Pack.path' value='limit({v} + {vector}, 9)'/>\n"},
    {"list_effect", 2, 0, "<push field='Pack.cards' value='({int}) % 9'{when}/>\n"},
    {"dealing", 1, 0,
     "{list_effect}<take name='drawn' field='victim.Pack.cards'/><push field='Pack.cards' "
     "value='drawn'/>\n"},
    /* A procedure's body may use the Position of its argument, which self must then have. */
    {"passed_entity", 3, 0, "{other}"},
    {"passed_entity", 1, POSITION, "{self|{entity}}"},
    {"call", 1, 0,
     "<call procedure='p{0..1}'{when}><a9000 value='{int}'/><a9001 value='{passed_entity}'/>"
     "<pile value='{own}{Pack.cards|Unit.items}'/></call>\n"},

    {"churn", 4, WITH_LOOPS, "{nesting_spawn}"},
    {"churn", 2, WITH_LOOPS, "{transfer}"},
    {"churn", 2, WITH_LOOPS | MORTAL,
     "<if test='not world.Census.full and {death}'>{<remove/>|<become type='{mobile}'/>}\n"
     "<spawn type='ant' name='heir'>{values}{place}<set field='heir.Unit.v' to='Unit.w'/>"
     "<spawn type='bee' name='page'>{place}<set field='page.Unit.ref' "
     "to='heir'/></spawn></spawn></if>\n"},
    {"transfer", 2, 0,
     "<become owner='{{0..3}|Unit.v + ({int}) % 4}' entity='{victim}'{| type='{mobile}'} "
     "when='{rarely}'>{|{unit_values}}</become>\n"},
    {"transfer", 2, MORTAL, "<become owner='{{0..4}|{other}.owner}' when='{rarely}'/>\n"},

    {"story", 2, 0,
     "<trigger {at='{1..3}'|when='tick % 3 = "
     "1'}>\n{effect}{story_step}{story_step}{|{story_step}}</trigger>\n"},
    {"story", 1, WITH_EVENTS, "<trigger event='ping'>\n{story_step}{story_step}</trigger>\n"},
    {"story", 1, 0,
     "<trigger when='tick % 2 = 0'><shuffle field='world.Pack.cards'/><each name='z' in='boss'>"
     "<take name='dealt' field='world.Pack.cards'/><push field='z.Pack.cards' value='dealt'/>"
     "<push field='world.Pack.cards' value='length(world.Pack.cards)'/></each></trigger>\n"},
    {"story_step", 1, 0,
     "<step{| after='{{0..3}|Unit.v}'}{|| until='{bool}'}>\n{effects}</step>\n"},
    {0},
};
