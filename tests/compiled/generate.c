/* Writes the outline of a random game: its types, rules, events and commands. */
#include "grammar.h"

enum { PLACED = 1 << ANT | 1 << BEE | 1 << COW | 1 << BOSS, IMMORTAL = 1 << PLAYER | 1 << WORLD };

static const char declarations[] =
    "<game name='random' seat-type='player'>\n<components>\n"
    "<component name='Unit'><field name='v' type='int'/><field name='w' type='int' default='1'/>\n"
    "<field name='f' type='fixed'/><field name='reach' type='fixed' default='5'/>\n"
    "<field name='flag' type='bool'/><field name='mood' type='enum' values='calm angry sleepy'/>\n"
    "<field name='ref' type='entity'/><field name='pal' type='entity'/>\n"
    "<field name='kind' type='type'/><field name='rank' type='int' shared='true'/>\n"
    "<field name='items' type='int' max='4'/><field name='refs' type='entity' max='3'/>\n"
    "</component>\n"
    "<component name='Log'><field name='sum' type='int'/><field name='total' type='fixed'/>\n"
    "<field name='found' type='int'/><field name='visits' type='int'/>\n"
    "<field name='handled' type='int'/><field name='commands' type='int'/>\n"
    "<field name='transitions' type='int'/><field name='tasks' type='int'/>\n"
    "<field name='orders' type='int'/><field name='objects' type='int'/></component>\n"
    "<component name='Tag'><field name='mark' type='int'/></component>\n"
    "<component name='Site' requires='Position'/>\n<component name='Extinct'/>\n"
    "</components>\n";

int32_t population_of(const generator *g, uint32_t types)
{
    int32_t total = 0;
    for (int32_t type = 0; type < TYPES; type++)
        if (types >> type & 1) total += g->populations[type];
    return total;
}

void enter_types(generator *g, uint32_t types)
{
    g->scope = (scope){g->scope.flags & (WITH_EVERYTHING | WITH_NEWER_RULES | WITH_COLLIDERS |
                                         WITH_LOOPS | PROCEDURES),
                       .runs = population_of(g, types) + 1};
    if (!(types & ~(uint32_t)PLACED)) g->scope.flags |= POSITION;
    if (!(types & IMMORTAL)) g->scope.flags |= MORTAL;
}

uint32_t choose_types(generator *g)
{
    static const uint32_t choices[] = {
        1 << ANT,
        1 << ANT,
        1 << ANT | 1 << BEE,
        1 << ANT | 1 << BEE,
        1 << BEE | 1 << COW | 1 << BOSS,
        PLACED,
        PLACED,
        1 << ANT | 1 << GHOST,
        1 << BEE | 1 << WORLD,
        IMMORTAL,
    };
    uint32_t types = choices[roll(g, 0, TAC_COUNT(choices) - 1)];
    enter_types(g, types);
    return types;
}

/* Expands a template into the list of a type's components. */
static void add_to_type(generator *g, int32_t type, const char *name, const char *inside)
{
    tac_buffer *out = g->out;
    scope outer = g->scope;
    g->out = &g->components[type];
    enter_types(g, 1U << type);
    expandf(g, "<component class='%s'>%s</component>\n", name, inside);
    g->out = out;
    g->scope = outer;
}

void give_component(generator *g, uint32_t types, const char *name)
{
    for (int32_t type = 0; type < TYPES; type++)
        if (types >> type & 1) add_to_type(g, type, name, "{||{activation}}");
}

static void write_rules(generator *g, int32_t count)
{
    expand(g, "<components>\n");
    for (int32_t r = 0; r < count; r++) {
        char name[] = {'R', 'u', 'l', 'e', (char)('0' + r), 0};
        uint32_t types = choose_types(g) | (r == 0 ? 1U << ANT : 0);
        enter_types(g, types);
        give_component(g, types, name);
        g->scope.flags |= OWN_FIELDS;
        expandf(g, "<component name='%s' requires='{requires}'{phase}>\n", name);
        expand(g, "<field name='n' type='int'/><field name='x' type='fixed'/>"
                  "<field name='e' type='entity'/>\n{rule}");
        /* The first rule, which every ant has, makes use of each of the game's features. */
        if (r == 0 && allows(g, WITH_EACH)) expand(g, "{loop}{visiting_loop}");
        if (r == 0 && allows(g, WITH_LOOPS))
            expand(g, "{counted_loop}{list_effect}{vector_effect}{call}");
        if (r == 0 && allows(g, WITH_CHURN)) expand(g, "{churn}{churn}");
        if (r == 0 && allows(g, WITH_ORDERS)) expand(g, "{order_effect}{order_effect}{issue}");
        if (r == 0 && allows(g, WITH_EVENTS)) expand(g, "{emit}{ping_handler}");
        if (allows(g, WITH_EVENTS)) expand(g, "{handler}{||{handler}}");
        expand(g, "</component>\n");
    }
    expand(g, "</components>\n");
}

/* Rules that have one effect each. A long rule nearly always has something that keeps it off
 * threads or out of batches. */
static void write_short_rules(generator *g)
{
    static const struct {
        uint32_t needs;
        const char *name, *effect;
    } rules[] = {
        {0, "Look", "<set field='Log.total' to='{int_search} + {fixed_search}'/>\n"},
        {0, "Touch", "{{other_write}|{list_edit}|{effect}}"},
        {WITH_EACH, "Sweep", "{loop}"},
        {WITH_LOOPS, "Count", "{{counted_loop}|{list_effect}|{loop_probe}}"},
        {WITH_LOOPS, "Steer", "{vector_effect}"},
        {WITH_LOOPS | WITH_CHURN, "Bear", "{nesting_spawn}"},
        {WITH_LOOPS | WITH_CHURN, "Defect", "{transfer}"},
        {WITH_CHURN, "Breed", "{spawn}"},
        {WITH_CHURN, "Die", "{mortality}"},
        {WITH_EVENTS, "Call", "{emit}"},
        {WITH_COLLIDERS, "Aim",
         "{|<add field='Position.x' value='random(-1.0, 1.0)'/>}"
         "<add field='Log.sum' value='id(ray_hit({ray})) + int(ray_distance({ray}) * 64)'/>\n"
         "<on event='contact'><add field='Log.handled' value='id(other) + 1'/></on>\n"},
    };
    for (int32_t r = 0; r < TAC_COUNT(rules); r++) {
        if (!allows(g, rules[r].needs)) continue;
        enter_types(g, 1 << ANT);
        give_component(g, 1 << ANT, rules[r].name);
        g->scope.depth = MAX_DEPTH - 1;
        expandf(g, "<components><component name='%s' requires='{requires}'>\n%s", rules[r].name,
                rules[r].effect);
        expand(g, "</component></components>\n");
    }
}

static void write_events(generator *g)
{
    enter_types(g, 1 << ANT | 1 << BEE);
    expand(g, "{events}<components><component name='Timed' requires='{requires}' timed='true'>\n"
              "{|<wake event='pong' for='2'/>}{behaviour}</component></components>\n");
    give_component(g, 1 << ANT | 1 << BEE, "Timed");
}

static void write_commands(generator *g)
{
    static const char *const names[COMMAND_KINDS] = {"first", "second", "both", "decree"};
    expand(g, "<commands>\n");
    for (int32_t c = 0; c < 2; c++) {
        enter_types(g, PLACED);
        g->scope.runs = tac_min((int32_t)g->scope.runs, 30);
        g->scope.flags |= ARGUMENTS | INDEX | DIRECT;
        expandf(g, "<command name='%s'><units has='Body'/>{command}{move}{|{searches}}</command>\n",
                names[c]);
    }
    expandf(g,
            "<command name='%s'><units has='Body'/>{command_arguments}\n"
            "<do command='first'>{passed}</do><do command='second'>{passed}</do></command>\n",
            names[2]);
    enter_types(g, 1 << PLAYER);
    g->scope.flags |= ARGUMENTS | DIRECT;
    expandf(g,
            "<command name='%s'>{command}<add field='victim.Position.x' value='spot'/>\n"
            "{searches}%s</command>\n</commands>\n",
            names[3], allows(g, WITH_LOOPS) ? "{dealing}" : "");
}

static void give_built_ins(generator *g, int32_t type)
{
    if (type != ROCK) {
        add_to_type(g, type, "Unit", "<rank value='{0..3}'/>");
        add_to_type(g, type, "Log", "");
        if (allows(g, WITH_LOOPS))
            add_to_type(g, type, "Pack", "{|<tiers value='{0..3}, {0..3}, {0..3}'/>}");
    }
    if (PLACED >> type & 1) add_to_type(g, type, "Body", "");
    if (type == BEE || type == COW || type == GHOST) add_to_type(g, type, "Tag", "");
    if (type == COW || type == ROCK) add_to_type(g, type, "Site", "");
    if (type == BEE) add_to_type(g, type, "Motion", "");
    if (type == BOSS) add_to_type(g, type, "Area", "<width value='12'/><height value='12'/>");
    if (type == DODO) add_to_type(g, type, "Extinct", "");
    if (type == PLAYER) add_to_type(g, type, "Team", "");
    if (type == WORLD) add_to_type(g, type, "Census", "");
    if (type == ROCK && allows(g, WITH_COLLIDERS)) add_to_type(g, type, "Collider", "{collider}");
    if (!(PLACED >> type & 1)) return;
    if (allows(g, WITH_COLLIDERS)) add_to_type(g, type, "Collider", "{collider}{||{activation}}");
    if (allows(g, WITH_SENSORS)) {
        add_to_type(g, type, "Visible", "{|<layers value='{1..3}'/>}{||{activation}}");
        if (type != COW) add_to_type(g, type, "Sensor", "{sensor}{||{activation}}");
        if (one_in(g, 3)) add_to_type(g, type, "Nearby", "<range value='{3..9}'/>");
    }
    if (allows(g, WITH_FOG)) {
        add_to_type(g, type, "Seen", "");
        if (type != ANT) add_to_type(g, type, "Vision", "<range value='{2..8}'/>");
    }
}

static void write_types(generator *g)
{
    static const char *const names[] = {"ant",   "bee",  "cow",  "boss",
                                        "ghost", "rock", "dodo", "player"};
    for (int32_t type = 0; type < TYPES; type++) give_built_ins(g, type);
    expandf(g,
            "<components><component name='Body' requires='Unit Log Position'/>\n"
            "<component name='Census' phase='sensing'><field name='full' type='bool'/>\n"
            "<set field='full' to='count(z in Unit) > %d'/></component></components>\n<types>\n",
            population_of(g, (1 << TYPES) - 1) * 5 / 4 + 10);
    for (int32_t type = 0; type < WORLD; type++)
        tac_buffer_print(g->out, "<type name='%s'>\n%s</type>\n", names[type],
                         tac_buffer_text(&g->components[type]));
    tac_buffer_print(g->out, "</types>\n<world>\n%s</world>\n",
                     tac_buffer_text(&g->components[WORLD]));
}

int32_t generate_game(uint64_t seed, uint32_t features, tac_buffer *xml)
{
    generator g = {{tac_mix64(seed) + features}, xml, {features}};
    choose_population(&g, seed);
    bool is_large = g.populations[ANT] > 100;
    expand(&g, declarations);
    if (allows(&g, WITH_LOOPS)) write_loop_declarations(&g);
    if (allows(&g, WITH_EVENTS)) write_events(&g);
    /* Whatever is written first gets the most expensive searches. */
    bool deciders_first = one_in(&g, 2);
    if (deciders_first) write_deciders(&g);
    write_rules(&g, roll(&g, 1, is_large ? 2 : 3));
    write_short_rules(&g);
    if (!deciders_first) write_deciders(&g);
    if (allows(&g, WITH_COMMANDS)) write_commands(&g);
    write_types(&g);
    write_scenario(&g);
    expand(&g, "</game>\n");
    for (int32_t type = 0; type < TYPES; type++) tac_buffer_free(&g.components[type]);
    return is_large ? 10 : roll(&g, 10, g.populations[ANT] > 30 ? 16 : 30);
}

/* A handler runs once for each event, and an entity may get several on a tick. */
static void allow_event(generator *g)
{
    g->scope.flags |= EVENT | ARGUMENTS;
    g->scope.runs *= 6;
}

static void allow_change(generator *g) { g->scope.flags |= HANDLER; }

const production frame_grammar[] = {
    {"with_event", 1, .write = allow_event},
    {"in_handler", 1, .write = allow_change},

    {"phase", 1, 0, "{|| phase='{sensing|deciders|movement|events}'}"},
    {"rule", 1, 0, "{{searches}|{effects}{searches}|{searches}{effects}|{effects}{probe}}"},
    {"activation", 1, 0,
     "<activation>{{bool}|{search_test}|(tick + id(self)) % 5 > 0|{bool} or {bool}}</activation>"},
    {"sensor", 1, 0,
     "<range value='{3|5|12|100|20000|32767}'/><sees value='{anyone|rivals|rivals|friends}'/>"
     "{||<layers value='{1..3}'/>}"},

    {"collider", 1, 0,
     "<shape value='{circle|box}'/><radius value='{0.2|0.5|1}'/><layers value='{1..3}'/>"
     "<mask value='{1..3}'/><response value='{slide|stop|bounce}'/>{||||<trigger value='true'/>}"},

    {"arguments", 1, 0,
     "<arg name='amount' type='int'/><arg name='spot' type='fixed'/>"
     "<arg name='victim' type='entity'/>\n"},
    {"events", 1, 0,
     "<events>\n<event name='ping'{phase}>{event_arguments}</event>\n"
     "<event name='pong'{phase}{| waits='2'}{| max='{4..40}'}>{event_arguments}</event>\n"
     "<event name='shout'{| presentation='true'}>{event_arguments}</event>\n</events>\n"},
    {"event_arguments", 1, 0, "{arguments}<arg name='hops' type='int'/>"},
    {"handler", 1, 0, "<on event='{ping|pong|shout}'{with_event}{filters}{handling}"},
    {"ping_handler", 1, 0, "<on event='ping'{with_event}{handling}"},
    {"handling", 1, 0,
     "{|| priority='{0..2}'}>\n{in_handler}"
     "<add field='Log.handled' value='1'/>\n{{effects}|{effect}|{record}|{probe}}</on>\n"},
    {"filters", 6, 0, "{|| when='{bool}'}"},
    {"filters", 2, 0, " {from='{ant|Tag}'|owner='{own|rivals}'}"},
    {"filters", 2, POSITION, " within='{6|15|amount * 2}'"},
    {"filters", 1, POSITION, " within='{2..4}' overhears='true' when='amount = 0 and {rarely}'"},

    {"command_arguments", 1, 0,
     "<arg name='amount' type='int' min='0' max='5'/><arg name='spot' type='fixed'/>"
     "<arg name='victim' type='entity' optional='true'/>"},
    {"command", 1, 0,
     "{command_arguments}\n{|{let}}{|<require test='{{bool}|{search_test}}' reason='not now'/>\n}"
     "<add field='Log.commands' value='1'/>\n{{effects}|{probe}|{effect}{probe}}"},
    {"passed", 1, 0, "<amount value='amount'/><spot value='-spot'/><victim value='victim'/>"},
    {0},
};
