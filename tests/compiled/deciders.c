/* The grammar of machines, trees, order queues, planners and layers. */
#include "grammar.h"

enum { MAX_STATES = 9, ROOT = -1 };

static void write_state_name(generator *g)
{
    expandf(g, "%s%d", g->machine, roll(g, 0, g->states - 1));
}

static void allow_arguments(generator *g) { g->scope.flags |= ARGUMENTS; }
static void allow_object(generator *g) { g->scope.flags |= OBJECT; }

/* Only some of a decider's entities are in any one task, and its parts should be short. */
static void begin_task(generator *g)
{
    g->scope.runs = g->scope.runs / 2 + 1;
    g->scope.depth = 1;
}

static int32_t count_children(const generator *g, const int32_t *parents, int32_t state)
{
    int32_t count = 0;
    for (int32_t s = 0; s < g->states; s++) count += parents[s] == state;
    return count;
}

static void write_states(generator *g, const int32_t *parents, int32_t parent, bool are_regions)
{
    for (int32_t s = 0; s < g->states; s++) {
        if (parents[s] != parent) continue;
        int32_t children = count_children(g, parents, s);
        bool is_parallel = children > 1 && one_in(g, 3);
        expandf(g, "<state name='%s%d'%s{runs}{accepts}>\n{state_parts}", g->machine, s,
                is_parallel ? " parallel='true'" : "");
        if (!are_regions) expand(g, children ? "{|{go}}" : "{go}{|{go}|{go}{go}}");
        write_states(g, parents, s, is_parallel);
        expand(g, "</state>\n");
    }
}

static void write_machine(generator *g, const char *name, const char *prefix)
{
    int32_t parents[MAX_STATES] = {ROOT, ROOT};
    g->machine = prefix;
    g->states = roll(g, 2, allows(g, INNER_TASKS) ? MAX_STATES : 4);
    for (int32_t s = 2; s < g->states; s++) parents[s] = roll(g, ROOT, s / 2);
    bool is_parallel = count_children(g, parents, 0) > 1 && one_in(g, 3);
    expandf(g, "<machine name='%s' requires='{requires}'{| stack='{1..2}'}%s>\n", name,
            is_parallel ? " parallel='true'" : "");
    write_states(g, parents, ROOT, is_parallel);
    expand(g, "{||<go to='{state}' when='{rarely}'/>\n}</machine>\n");
}

static void write_tree(generator *g, const char *name)
{
    expandf(g, "<tree name='%s' requires='{requires}'>\n{composite}</tree>\n", name);
}

static void write_requires(generator *g)
{
    expand(g, allows(g, POSITION) ? "Unit Log Position" : "Unit Log");
}

/* The behaviours and the deciders that any task may run. */
static void write_inner(generator *g)
{
    expand(g,
           "<components>\n<component name='Work' requires='Unit Log'>\n{behaviour}</component>\n"
           "<component name='Play' requires='Unit Log'>\n{behaviour}</component>\n</components>\n");
    write_machine(g, "Submode", "sub");
    write_tree(g, "Routine");
}

static void begin_decider(generator *g, const char *name)
{
    uint32_t types = choose_types(g);
    give_component(g, types, name);
    g->scope.flags |= INNER_TASKS;
}

static void write_planner(generator *g)
{
    uint32_t types = one_in(g, 2) ? 1 << ANT | 1 << BOSS : 1 << BEE | 1 << BOSS;
    enter_types(g, types);
    give_component(g, types, "Agent");
    g->scope.flags |= INNER_TASKS;
    g->scope.runs = g->scope.runs / 2 + 1;
    expand(g, "{goap}");
}

void write_deciders(generator *g)
{
    if (g->scope.flags & (WITH_MACHINES | WITH_TREES | WITH_ORDERS | WITH_PLANNERS)) {
        enter_types(g, 1 << ANT | 1 << WORLD);
        g->scope.runs = g->scope.runs / 3 + 1;
        write_inner(g);
    }
    if (allows(g, WITH_ORDERS)) {
        uint32_t types = 1 << ANT | 1 << BOSS | (one_in(g, 2) ? 1 << BEE : 1 << GHOST);
        enter_types(g, types);
        give_component(g, types, "Duties");
        g->scope.flags |= INNER_TASKS;
        expand(g, "{orders}");
    }
    if (allows(g, WITH_MACHINES)) {
        begin_decider(g, "Mode");
        write_machine(g, "Mode", "mode");
    }
    if (allows(g, WITH_TREES)) {
        begin_decider(g, "Habit");
        write_tree(g, "Habit");
    }
    if (allows(g, WITH_PLANNERS)) write_planner(g);
    if (allows(g, WITH_LAYERS)) {
        expand(g, "{layers}");
        tac_buffer_print(&g->components[ANT], "<component class='Detail'/>\n");
        if (one_in(g, 2)) tac_buffer_print(&g->components[BEE], "<component class='Detail'/>\n");
    }
}

const production decider_grammar[] = {
    {"state", 1, .write = write_state_name},
    {"requires", 1, .write = write_requires},
    {"with_arguments", 1, .write = allow_arguments},
    {"with_object", 1, .write = allow_object},
    {"in_task", 1, .write = begin_task},

    {"behaviour", 1, 0, "{in_task}{effects}"},
    {"test", 1, 0, "{in_task}{bool}"},
    {"task_effects", 1, 0, "{in_task}{{own_write}|{own_write}{record}|{effect}|{effects}}"},
    {"runs", 6, 0, ""},
    {"runs", 3, 0, " runs='{Work|Play|Work Play}'"},
    {"runs", 2, INNER_TASKS, " runs='{Submode|Routine|Routine Work}'"},
    {"hooks", 1, 0,
     "{|<enter>\n{task_effects}</enter>\n}{|<during>\n{task_effects}</during>\n}"
     "{||<exit>\n{task_effects}</exit>\n}"},
    {"hooks", 1, WITH_NEWER_RULES,
     "<exit>\n{in_task}{effects}<add field='@king.Log.sum' value='1'/></exit>\n"},
    {"ending", 1, 0,
     "{| for='{1..3}'| for='{1..3}'| until='{test}'| until='{test}' for='4'| for='Unit.v'}"
     "{|| fails='{test} and chance(0.5)'}"},

    {"accepts", 8, 0, ""},
    {"accepts", 1, WITH_COMMANDS, " accepts='{first|first second}'"},
    {"state_parts", 8, 0, "{hooks}"},
    {"state_parts", 1, WITH_COMMANDS,
     "{hooks}<instead command='first'>\n{with_arguments}{task_effects}</instead>\n"},
    {"go", 6, 0, "<go {destination} {guard}>{|{moved}|{moved}|{moved}{task_effects}}</go>\n"},
    {"go", 3, WITH_EVENTS,
     "<go {destination} "
     "on='{ping|pong|shout}'{with_event}{filters}>{moved}{|{task_effects}}</go>\n"},
    {"destination", 1, 0, "{to='{state}'|to='{state}'|to='{state}'|push='{state}'|pop='true'}"},
    {"guard", 4, 0, "when='{test}'"},
    {"guard", 3, 0, "after='{{1..4}|{1..4}|Unit.v}'{|| when='{test}'}"},
    {"guard", 1, 0, "when='chance(0.{1..5})'"},
    {"moved", 1, 0, "<add field='Log.transitions' value='1'/>\n"},

    {"composite", 3, 0, "<sequence>\n{children}</sequence>\n"},
    {"composite", 3, 0, "<selector{|| resume='true'}>\n{children}</selector>\n"},
    {"composite", 2, 0, "<parallel{| needs='{1..2}'}>\n{children}</parallel>\n"},
    {"done", 1, 0, "<done><add field='Log.tasks' value='1'/>\n{|{task_effects}}</done>\n"},
    {"children", 1, 0, "{node}{node}{|{node}}"},
    {"node", 7, 0,
     "<task{runs}{ending}>\n{hooks}"
     "{|{done}|{done}|{done}}</task>\n"},
    {"node", 2, 0, "<condition test='{test}'/>\n"},
    {"node", 3, NESTS | INNER_TASKS, "{composite}"},
    {"node", 2, NESTS, "<while test='{test}'>\n{node}</while>\n"},
    {"node", 2, NESTS, "{<invert>{node}</invert>|<succeed>{node}</succeed>|<fail>{node}</fail>}\n"},
    {"node", 1, NESTS, "<repeat{| times='{1..3}'}>\n{node}</repeat>\n"},
    {"node", 1, NESTS, "<retry{| times='{1..3}'}>\n{node}</retry>\n"},
    {"node", 2, NESTS | WITH_NEWER_RULES,
     "{<repeat times='{times}'>\n{node}</repeat>|<retry times='{times}'>\n{node}</retry>}\n"},
    {"times", 1, 0, "{0|-1|Unit.v|Unit.v % 3|tick % 4|random(3)}"},
    {"node", 1, NESTS, "<timeout ticks='{1..4}'>\n{node}</timeout>\n"},
    {"node", 1, NESTS, "<cooldown ticks='{1..5}'>\n{node}</cooldown>\n"},

    {"orders", 1, 0,
     "<orders name='Duties' requires='{requires}'{| max='{1..3}'}>\n{with_arguments}"
     "<order name='march'{order}</order>\n<order name='rest' priority='1'{order}</order>\n"
     "<order name='poke'{order}</order>\n</orders>\n"},
    {"order", 1, 0,
     "{runs}{ending}{|| ready='{test}'{| otherwise='drop'}}>\n{arguments}{hooks}"
     "<done><add field='Log.orders' value='1'/>\n{|{task_effects}}</done>\n"},

    {"goap", 1, 0,
     "<goap name='Agent' requires='{requires}' retry='{1..5}'{|| budget='{20..200}'}{|| "
     "steps='1'}>\n"
     "<fact name='fed'{| remember='3'}/><fact name='armed'/><fact name='rested' remember='2'/>\n"
     "<fact name='safe' sense='{test}'/>\n"
     "<fact name='alarmed' sense='{rarely}' remember='3'{| share='6'}/>\n"
     "<action name='arm' effect='armed'{offer}</action>\n"
     "<action name='hunt' pre='armed' effect='fed !armed'{{offer}|{action}}</action>\n"
     "<action name='graze' pre='{safe|!alarmed}' effect='fed'{offer}</action>\n"
     "<action name='sleep' pre='fed' effect='rested !fed'{action}</action>\n"
     "<action name='hide' effect='safe'{action}</action>\n"
     "<goal name='eat' want='fed' priority='{2|{in_task}{int}}'/>\n"
     "<goal name='relax' want='rested'/>\n"
     "<goal name='survive' want='safe' priority='if(Agent.alarmed, 3, Unit.v - 2)'/>\n</goap>\n"},
    {"action", 1, 0, "{| cost='{1..6}'| cost='1 + abs(Unit.v)'}{runs}{ending}>\n{hooks}"},
    {"offer", 1, 0,
     " offered-by='{Site|Site|Tag}'{| within='{6|15|40|Unit.reach * 3|32767}'}{| reserve='false'}"
     "{with_object}{| where='{object_test}'| where='{object_test} and {object_test}'}"
     "{| cost='{1..4}'| cost='distance(self, object)'| cost='distance(self, object)'| "
     "cost='{price}'}"
     "{runs}{ending}>\n{hooks}<done><add field='Log.objects' value='1'/>"
     "<add field='object.Log.sum' value='id(self)'/></done>\n"},
    {"object_test", 3, 0, "object.{Unit.v < 4|owner {=|!=} owner|Unit.v <= Unit.v|type != bee}"},
    {"object_test", 1, 0, "{object != self|Unit.v > 0|chance(0.7)|friends(owner, object.owner)}"},
    {"price", 2, 0, "{1 + distance(self, object) / 4|object.Unit.v|Unit.v + object.Unit.f}"},
    {"price", 1, 0, "{20 - distance(self, object)|random(5)|distance(object, Unit.ref)}"},

    {"layers", 1, 0,
     "<layers name='Detail' near='{boss|cow|Site}' hysteresis='{0..3}' check='{1..4}'>\n"
     "<layer name='close' within='{4..9}'/><layer name='far' within='{12..30}' every='{2..4}'/>\n"
     "<layer name='dormant' {frozen='true'|every='5'}/>{wake}</layers>\n"},
    {"wake", 1, 0, ""},
    {"wake", 2, WITH_EVENTS, "<wake event='ping' for='{1..3}'/>"},
    {0},
};
