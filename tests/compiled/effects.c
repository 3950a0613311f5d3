/* The grammar of effects. Results go into Log.sum in a way that depends on their order, and the
 * other fields of Log count what has happened, so that a test can tell that a game did something.
 */
#include "grammar.h"

void declare(generator *g, value_kind kind, const char *value)
{
    int32_t name = g->names++;
    expandf(g, "<let name='a%d' value='%s'/>\n", name, value);
    add_name(g, kind, name);
}

static void write_let(generator *g)
{
    static const char *const values[] = {"{int}", "{fixed}", "{bool}", "{entity}"};
    value_kind kind = (value_kind)roll(g, 0, TAC_COUNT(values) - 1);
    declare(g, kind, values[kind]);
}

/* A search whose result is always recorded. */
static void write_probe(generator *g)
{
    static const struct {
        value_kind kind;
        const char *search, *record;
    } probes[] = {
        {INT, "{int_search}", "a%d"},
        {ENTITY, "{entity_search}", "id(a%d)"},
        {INT, "{int_search}", "a%d"},
        {ENTITY, "{entity_search}", "id(a%d)"},
        {FIXED, "{fixed_search}", "(int(a%1$d) + int(a%1$d %% 0.25 * 65536))"},
    };
    int32_t choice = roll(g, 0, TAC_COUNT(probes) - 1);
    int32_t name = g->names;
    declare(g, probes[choice].kind, probes[choice].search);
    expand(g, "<set field='Log.sum' to='Log.sum * 31 + ");
    expandf(g, probes[choice].record, name);
    expand(g, "'/>\n<add field='Log.found' value='1' when='");
    expandf(g, probes[choice].record, name);
    expand(g, " != 0'/>\n");
}

/* In a spawn's values, `index` counts the copies. */
static void begin_values(generator *g)
{
    g->scope.flags |= INDEX;
    g->scope.depth = tac_max(g->scope.depth, 1);
}

static void write_hops(generator *g) { expand(g, allows(g, EVENT) ? "hops + 1" : "0"); }

/* A handler may emit an event in reply, but such a chain has at most two replies. An event for
 * everyone is rare. */
static void write_emit(generator *g)
{
    bool is_broadcast = one_in(g, 5);
    expand(g,
           is_broadcast ? "<emit event='shout'" : "<emit event='{ping|ping|pong}' to='{entity}'");
    expand(g, "{||| delay='{1..3}'| delay='Unit.w'} when='");
    if (allows(g, EVENT)) expand(g, "hops < 2 and ");
    bool is_common = !is_broadcast && g->scope.runs < 1000 && !allows(g, EVENT);
    expand(g, is_common ? "{bool}" : "{rarely}");
    if (is_broadcast) expand(g, " and chance(0.4)");
    expand(g, "'><amount value='({int}) % 6'/>{<spot value='{fixed}'/>|}"
              "<victim value='{other}'/><hops value='{hops}'/></emit>\n");
}

const production effect_grammar[] = {
    {"let", 1, .write = write_let},
    {"probe", 1, .write = write_probe},
    {"values", 1, .write = begin_values},
    {"hops", 1, .write = write_hops},
    {"when", 1, 0, "{|| when='{bool}'}"},

    {"effects", 1, 0, "{{let}|}{effect}{{effect}|{let}{effect}|}"},
    /* Searches that could share a pass, with effects between them that may forbid it. */
    {"searches", 1, 0, "{group}{probe}{between}{probe}{|{between}{probe}|{probe}{between}{probe}}"},
    {"between", 3, 0, ""},
    {"between", 4, 0, "{own_write}"},
    {"between", 2, POSITION, "{move}"},
    {"between", 2, 0, "<add field='Log.sum' value='{int_search}' when='{bool}'/>\n"},
    {"between", 1, 0, "{{other_write}|{list_edit}}"},

    {"effect", 6, 0, "{record}"},
    {"effect", 6, 0, "{own_write}"},
    {"effect", 4, 0, "{other_write}"},
    {"effect", 3, 0, "{list_edit}"},
    {"effect", 2, POSITION, "{move}"},
    {"effect", 2, NESTS, "{probe}"},
    {"effect", 3, NESTS, "<if test='{bool}'>\n{effects}</if>\n{|<else>\n{effects}</else>\n}"},
    {"effect", 3, NESTS | WITH_EACH, "{loop}"},
    {"effect", 5, WITH_CHURN, "{churn}"},
    {"effect", 4, WITH_EVENTS, "{emit}"},
    {"effect", 4, WITH_ORDERS, "{order_effect}"},
    {"effect", 1, WITH_EVENTS,
     "<activate component='Timed' entity='{other}' for='{0..4}'{| after='2'} when='{rarely}'/>\n"},
    {"effect", 2, HANDLER, "<change arg='{amount' to='({int}) % 6|target' to='{other}}'{when}/>\n"},
    {"effect", 1, HANDLER, "<drop when='{bool}'/>\n"},
    {"emit", 1, .write = write_emit},

    {"record", 3, 0, "<set field='Log.sum' to='Log.sum * 31 + {{int}|id({entity})}'{when}/>\n"},
    {"record", 2, 0, "<add field='Log.{sum' value='{int}|total' value='{fixed}}'{when}/>\n"},
    {"record", 4, OWN_FIELDS, "<set field='n' to='{{int}|{int_search}}'{when}/>\n"},
    {"record", 2, OWN_FIELDS, "<set field='x' to='{{fixed}|{fixed_search}}'{when}/>\n"},
    {"record", 3, OWN_FIELDS, "<set field='e' to='{{entity}|{entity_search}}'{when}/>\n"},
    {"record", 2, OWN_FIELDS,
     "<{add field='n' value|{raise|lower} field='n' to}='{int}'{when}/>\n"},

    {"own_write", 4, 0, "<set field='Unit.{v|w}' to='(Unit.v + 1 + {int}) % 5'{when}/>\n"},
    {"own_write", 2, 0, "<set field='Unit.{f|reach}' to='(Unit.f + {fixed}) % 9'{when}/>\n"},
    {"own_write", 2, 0, "<set field='Unit.flag' to='{not Unit.flag|{bool}}'{when}/>\n"},
    {"own_write", 1, 0, "<set field='Unit.mood' to='if({bool}, {mood}, {other}.Unit.mood)'/>\n"},
    {"own_write", 2, 0, "<set field='Unit.{ref|pal}' to='{entity}' when='{bool}'/>\n"},
    {"own_write", 1, 0, "<set field='Unit.kind' to='{other}.type'{when}/>\n"},
    {"own_write", 1, 0, "<{raise|lower} field='Unit.w' to='({int}) % 5'{when}/>\n"},
    {"own_write", 1, 0, "<add field='Unit.v' value='if(Unit.v > 3, -3, 1)'{when}/>\n"},
    {"move", 3, 0, "<add field='Position.{x|y}' value='{step}'{when}/>\n"},
    {"move", 1, 0, "<set field='Position.x' to='Position.x + {step}'{when}/>\n"},
    {"move", 1, 0, "<set field='Position.y' to='{other}.Position.y' when='{rarely}'/>\n"},
    {"step", 1, 0, "{random(-3, 4)|Unit.v - 2|({int}) % 4|({fixed}) % 3}"},

    {"victim", 2, 0, "{other}"},
    {"victim", 6, CANDIDATE, "{z}"},
    {"other_write", 4, 0,
     "<add field='{victim}.Log.{sum' value='{int}|total' value='{fixed}}'{when}/>\n"},
    {"other_write", 3, 0,
     "<{set|set|raise|lower} field='{victim}.Unit.{v|w}' to='({int}) % 5'{when}/>\n"},
    {"other_write", 1, 0, "<set field='{victim}.Unit.{ref|pal}' to='{self|{entity}}'{when}/>\n"},
    {"other_write", 1, 0, "<set field='{victim}.Unit.flag' to='{bool}'/>\n"},
    {"other_write", 1, 0, "<add field='{victim}.Position.x' value='{step}' when='{rarely}'/>\n"},
    {"other_write", 1, 0, "<add field='{world|seat}.Log.sum' value='{int}'{when}/>\n"},
    {"other_write", 1, 0, "<add field='{untyped}.Tag.mark' value='1'{when}/>\n"},
    {"other_write", 1, NESTS, "<add field='{entity_search}.Log.sum' value='id(self)'/>\n"},

    {"holder", 1, 0, "{||{victim}.}"},
    {"list_edit", 3, 0, "<push field='{holder}Unit.items' value='({int}) % 4'{when}/>\n"},
    {"list_edit", 3, 0, "<push field='{holder}Unit.refs' value='{{victim}|{entity}}'{when}/>\n"},
    {"list_edit", 3, 0, "<erase field='{holder}Unit.{items|refs}' index='{0|{int}}'{when}/>\n"},
    {"list_edit", 1, 0, "<erase field='Unit.refs' index='find(Unit.refs, {victim})'/>\n"},
    {"list_edit", 1, 0, "<clear field='{holder}Unit.{items|refs}' when='{bool}'/>\n"},
    {"list_edit", 2, 0,
     "<{set field='{holder}Unit.items[{{0..2}|Unit.w}]' to|add field='{holder}Unit.items[0]' "
     "value}="
     "'({int}) % 4'{when}/>\n"},

    {"loop", 1, 0, "<each{when} {each}>\n{loop_body}</each>\n"},
    {"visiting_loop", 1, 0, "<each {each}>\n{visit}</each>\n"},
    {"loop_body", 3, 0, "{effects}{|{visit}}"},
    {"loop_body", 3, 0, "{visit}{|{other_write}|{other_write}{other_write}}"},
    {"loop_body", 2, 0, "<set field='Log.sum' to='Log.sum * 31 + id({z})'/>\n{|{effect}}"},
    {"loop_body", 2, 0, "{own_write}<add field='{z}.Log.sum' value='Unit.v + Unit.w'/>\n{visit}"},
    {"loop_body", 2, 0, "<add field='Log.visits' value='1'/>\n{|{record}|{list_edit}}"},
    {"loop_body", 1, POSITION, "{move}{visit}"},
    {"loop_body", 2, WITH_CHURN, "{churn}"},
    {"loop_body", 2, WITH_EVENTS, "{emit}"},
    {"loop_body", 2, WITH_ORDERS, "{order_effect}"},
    {"visit", 1, 0, "<add field='{z}.Log.visits' value='1'/>\n"},

    {"churn", 4, 0, "{spawn}"},
    {"spawn", 1, 0,
     "<spawn type='{{mobile}|{mobile}|if({bool}, ant, bee)}'{|| count='{0..3}'| count='({int}) % "
     "4'}"
     "{|| owner='{0..3}'| owner='{other}.owner'} when='{birth}'>\n"
     "{values}{unit_values}{position_values}</spawn>\n"},
    {"churn", 1, 0,
     "<spawn type='{ghost|Unit.kind}' when='{birth}'>{|{values}{unit_values}}</spawn>\n"},
    {"churn", 2, MORTAL, "<remove when='{death}'/>\n"},
    {"churn", 1, 0, "<remove entity='{victim}' when='{rarely}'/>\n"},
    {"churn", 2, MORTAL, "<become type='{mobile}' when='{death}'>{|{unit_values}}</become>\n"},
    {"churn", 1, 0,
     "<become type='{{mobile}|ghost}' entity='{victim}' "
     "when='{rarely}'>{|{unit_values}}</become>\n"},
    {"mortality", 2, MORTAL, "<remove when='{rarely}'/>\n"},
    {"mortality", 1, 0, "<remove entity='{other}' when='{rarely}'/>\n"},
    {"mobile", 1, 0, "{ant|ant|bee|bee|cow}"},
    {"birth", 4, 0, "not world.Census.full and {rarely}"},
    {"death", 4, 0, "{rarely}{| and {bool}}"},
    {"death", 1, 0, "tick = {2..9} and {bool} and chance(0.6)"},
    {"unit_values", 1, 0,
     "<component class='Unit'><v value='({int}) % 5'/>{|<f value='({fixed}) % 9'/>}"
     "<ref value='{self|{entity}}'/>{|<reach value='random(8.0)'/>}{|<flag value='{bool}'/>}"
     "{|<items value='({int}) % 4, random(4)'/>}{||<refs value='self, {other}'/>}</component>\n"},
    {"position_values", 1, 0, "{place}"},
    {"position_values", 2, POSITION,
     "<component class='Position'><x value='Position.x + {step}'/><y value='Position.y + index'/>"
     "</component>\n"},

    {"order_effect", 6, 0, "{issue}"},
    {"issue", 1, 0,
     "<issue order='{march|march|rest|poke}' to='{self|{victim}}'{| mode='append'| mode='append'}"
     "{|| priority='{0..2}'}{||| at='tick + {1..3}'} when='{{rarely}|{rarely}|{bool}}'>"
     "<amount value='({int}) % 6'/><victim value='{entity}'/></issue>\n"},
    {"order_effect", 1, 0,
     "<cancel {order='march'|orders='Duties'} entity='{self|{victim}}' when='{rarely}'/>\n"},
    {0},
};
