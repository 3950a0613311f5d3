/* Each mistake gets one message, with its cause and its exact place. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/random.h"
#include "games/games.h"
#include "support/game.h"
#include <tactus/kit.h>

static void write_down(void *log, const tac_diagnostic *d)
{
    tac_buffer_print(log, "%s:%d:%d: %s%s\n", d->file, d->line, d->column,
                     d->is_warning ? "warning: " : "", d->message);
}

/* A backquote in `marked` stands before the place where the one message must point. */
static void expect_one(const char *before, const char *marked, const char *after,
                       const char *message)
{
    tac_buffer xml = {0};
    tac_buffer log = {0};
    tac_buffer place = {0};
    int at = (int)strcspn(marked, "`");
    tac_buffer_print(&xml, "%s\n%.*s%s%s", before, at, marked, marked + at + 1, after);
    tac_buffer_print(&place, "game.xml:2:%d: ", at + 1);
    tac_content *content =
        try_xml(tac_buffer_text(&xml),
                (tac_content_desc){.report = write_down, .report_context = &log}, NULL);
    const char *text = tac_buffer_text(&log);
    bool right = !strncmp(text, tac_buffer_text(&place), place.size) && strstr(text, message) &&
                 strchr(text, '\n') == text + log.size - 1;
    cr_expect(right, "for %.200s\nexpected %s...%s\nbut got %s", marked, tac_buffer_text(&place),
              message, text);
    cr_expect_eq(content != NULL, !strncmp(message, "warning", 7), "%.200s", marked);
    tac_content_destroy(content);
    tac_buffer_free(&xml);
    tac_buffer_free(&log);
    tac_buffer_free(&place);
}

#define START                                                                                      \
    "<game><param name='size' default='3'/><components><component name='Other'><field name='n' "   \
    "type='int'/></component>"                                                                     \
    "<component name='Health'><field name='hp' type='int'/><field name='f' type='fixed'/><field "  \
    "name='who' type='entity'/>"                                                                   \
    "<field name='list' type='int' max='2'/><field name='most' type='int' shared='true'/><field "  \
    "name='mood' type='enum' values='calm angry'/>"
#define TYPE "</component></components><types><type name='t'><component class='Health' as='life'>"
#define END                                                                                        \
    "</component></type></types><scenario name='s'><spawn type='t' "                               \
    "name='boss'/></scenario></game>"

Test(mistakes, in_rules)
{
    static const char *const cases[][2] = {
        {"Health.`hpp < 40", "Health has no field 'hpp'; did you mean 'hp'?"},
        {"1 &lt; 2 &amp; 3 < 4 & <!-- x --> `Helth.hp > 1", "did you mean 'Health'?"},
        {"<![CDATA[ 1 < 2 && `health.hp > 1]]>", "did you mean 'Health'?"},
        {"`Other.n > 1", "'t' has no Other component"},
        {"@boss.`Other.n > 1", "'t' has no Other component"},
        {"`hp > 1", "did you mean 'Health.hp'?"},
        {"`size > 1", "did you mean '$size'?"},
        {"`$sise > 1", "did you mean 'size'?"},
        {"`@bos.life.hp > 1", "did you mean 'boss'?"},
        {"`Health.hp + 1", "expected true or false, but this is an int"},
        {"`true + 1 > 0", "expected a number"},
        {"Health.who = `3", "expected an entity, but this is an int"},
        {"Health.mood = `angyr", "did you mean 'angry'?"},
        {"`Health.list > 1", "list is a list"},
        {"Health.`hp[0] > 1", "hp is not a list"},
        {"`mni(1, 2) > 1", "did you mean 'min'?"},
        {"`abs(1, 2) > 1", "abs() takes 1 argument, not 2"},
        {"Health.hp > 1`,5", "decimal comma"},
        {"length((1`,5)) > 1", "or for a vector, put 'vector' before"},
        {"Health.hp > `99999999999", "out of range"},
        {"Health.f + `40000.0 > 1", "out of range"},
        {"(Health.hp > 1`", "expected ')'"},
        {"Health.hp > `> 1", "expected a value, but found '>'"},
        {"Health.hp `1", "expected an operator"},
        {"self.type = `\u2018t\u2019", "curly quote"},
        {"self.type = `big-Health.hp", "single quotes"},
        {"`seat.Health.hp > 0", "seat-type"},
        {"Health.f > `Health.hp / 2", "warning: an int divided by an int"},
        {"vector(Health.hp % 4, Health.hp / 4).y > `Health.hp / 2", "warning: an int divided"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        expect_one(START TYPE "<activation>", cases[i][0], "</activation>" END, cases[i][1]);
}

Test(mistakes, in_components)
{
    static const char *const cases[][2] = {
        {"<`feild name='x' type='int'/>", "did you mean 'field'?"},
        {"<field `nmae='x' type='int'/>", "did you mean 'name'?"},
        {"<`field name='x'/>", "needs the attribute 'type'"},
        {"<field name='x' type='`float'/><set field='x' to='1.5'/>", "did you mean 'fixed'?"},
        {"<field name='`hp' type='int'/>", "declared already, at game.xml:1"},
        {"<field name='`hit-points' type='int'/>", "hyphen"},
        {"<field name='`enabled' type='bool'/>", "reserved"},
        {"<field name='x' type='`text'/>", "must be shared"},
        {"<field name='x' type='int' shared='`yes'/>", "one of false true"},
        {"<field name='x' type='int' default='`tick'/>", "must be a constant"},
        {"<field name='x' type='int' max='`0'/>", "must be from 1"},
        {"<field name='x' type='int' max='1' default='1, `2'/>", "at most 1 items"},
        {"<set field='`hpp' to='1'/>", "did you mean 'hp'?"},
        {"<set field='hp' to='`Health.f'/>", "expected an int, but this is a fixed"},
        {"<set field='f' to='`Health.hp / 2'/>", "warning: an int divided by an int"},
        {"<set field='`most' to='1'/>", "shared by its whole type"},
        {"<set field='`Other.n' to='1'/>", "add requires=\"Other\" to Health"},
        {"<set field='`world.Match.winner' to='1'/>", "the engine's own"},
        {"<set field='`Health.enabled' to='true'/>", "not a field that can be written"},
        {"<push field='`hp' value='1'/>", "whole list"},
        {"<`else/>", "just after"},
        {"<if test='true'><let name='x' value='1'/></if><set field='hp' to='`x'/>",
         "nothing named 'x'"},
        {"<spawn type='`tt'/>", "did you mean 't'?"},
        {"<set field='hp' to=`1/>", "needs quotes"},
        {"<set field='hp' to='1'></`sett>", "expected </set>"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        expect_one(START, cases[i][0], TYPE END, cases[i][1]);
}

Test(mistakes, in_the_rest_of_a_game)
{
    static const char *const cases[][2] = {
        {"<types><type name='a' extends='`b'/><type name='b' extends='a'/></types>",
         "cycle: a -> b -> a"},
        {"<types><type name='a' extends='`a'/></types>", "cycle: a -> a"},
        {"<components><component name='A' requires='B'/><component name='B' "
         "requires='`A'/></components>",
         "cycle: A -> B -> A"},
        {"<components><component name='A' requires='Motion `Postion'/></components>",
         "did you mean 'Position'?"},
        {"<components><component name='A' phase='`behaviors'/></components>",
         "did you mean 'behaviours'?"},
        {"<include file='`game.xml'/>", "cycle: game.xml -> game.xml"},
        {"<include file='`gone.xml'/>", "gone.xml"},
        {"<`type name='a'/>", "<game> cannot hold <type>"},
        {"<types><type name='a'><component class='`Moton'/></type></types>",
         "did you mean 'Motion'?"},
        {"<types><type name='a'><component class='Motion'><`vz "
         "value='1'/></component></type></types>",
         "did you mean 'vx'?"},
        {"<types><type name='a'><component class='Motion' as='`my-motion'/></type></types>",
         "hyphen"},
        {"<types><type name='a'><component class='Motion'/><component "
         "class='`Motion'/></type></types>",
         "twice"},
        {"<types><type name='a'><component class='Motion'/></type><type name='b' "
         "extends='a'><component class='`Position' remove='true'/></type></types>",
         "Motion requires it"},
        {"<types><type name='a'><component class='Sensor'/><component "
         "class='Motion'><activation>`Sensor.dx > 0</activation></component></type>"
         "<type name='b' extends='a'><component class='Sensor' remove='true'/></type></types>",
         "'b' has no Sensor"},
        {"<types><type name='a'/></types><scenario name='s'><spawn type='a' count='2' "
         "name='`x'/></scenario>",
         "one entity"},
        {"<types><type name='a'/></types><scenario name='s'><spawn type='a' "
         "count='`3000000'/></scenario>",
         "limit of 2000000"},
        {"<types><type name='a'/></types><scenario name='s'><spawn type='a'><component "
         "class='`Motion'/></spawn></scenario>",
         "'a' has no Motion"},
        {"<commands><command name='c'><arg name='x' type='int' min='2' "
         "max='`1'/></command></commands>",
         "less than min"},
        {"<commands><command name='c'><set field='`Position.x' to='1'/></command></commands>",
         "no <units>"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        expect_one("<game>", cases[i][0], "</game>", cases[i][1]);
}

Test(mistakes, in_events_and_deciders)
{
    static const char *const cases[][2] = {
        {"<machine name='M'><state name='idle'><go to='`idel'/></state></machine>",
         "no state 'idel'; did you mean 'idle'?"},
        {"<machine name='M'><state name='a'><go to='a' on='`nose'/></state></machine>",
         "no event 'nose'; did you mean 'noise'?"},
        {"<machine name='M'><state name='a'/><`state name='b'><go to='a'/></state></machine>",
         "warning: nothing leads to the state 'b'"},
        {"<machine name='M'><state name='a'><`go when='true'/></state></machine>", "takes one of"},
        {"<scenario name='s'><trigger at='`0'/></scenario>", "warning: this never fires"},
        {"<scenario name='s'><trigger when='`Motion.vx = 0'/></scenario>",
         "'world' has no Motion component"},
        {"<orders name='O'><order name='go'/></orders><scenario name='s'><`issue "
         "order='go'/></scenario>",
         "warning: this order goes to 'world', which has no O"},
        {"<machine name='M'><state name='a'/><state name='`a'/></machine>", "declared already"},
        {"<machine name='M'><state name='a' runs='`Moton'/></machine>", "did you mean 'Motion'?"},
        {"<machine name='M'><state name='a' runs='B'/></machine><tree name='B'><task "
         "runs='`M'/></tree>",
         "cycle"},
        {"<machine name='`M' extend='true'><state name='a'/></machine>", "no machine to extend"},
        {"<machine name='M'><state name='a' transitions='`replce'/></machine>",
         "did you mean 'replace'?"},
        {"<scenario name='day'/><scenario name='`dai' extend='true'/>",
         "no scenario 'dai' to extend; did you mean 'day'?"},
        {"<scenario name='s'/><scenario name='s' extend='true' min-seats='`2'/>",
         "cannot be changed by an extension"},
        {"<scenario name='s' triggers='`replace'/>", "goes with extend"},
        {"<machine name='M'><state name='a' accepts='`go'/></machine>", "no command 'go'"},
        {"<tree name='B'><invert><task/><`task/></invert></tree>", "holds one node"},
        {"<goap name='G'><fact name='armed'/><action name='a' pre='`!armd'/></goap>",
         "no fact 'armd'; did you mean 'armed'?"},
        {"<goap name='G'><fact name='x'/><`goal name='win' want='x'/></goap>",
         "warning: no action serves the goal 'win'"},
        {"<goap name='G'><action name='a' cost='`-1'/></goap>", "not negative"},
        {"<goap name='G'><fact name='x'/><`action name='a' effect='x' runs='Motion'/></goap>",
         "warning: this action never ends"},
        {"<orders name='O'><order name='go'><done><issue order='`og'/></done></order></orders>",
         "did you mean 'go'?"},
        {"<components><component name='C'><emit event='noise'><`laud "
         "value='1'/></emit></component></components>",
         "did you mean 'loud'?"},
        {"<components><component name='C'><`drop/></component></components>", "here there is none"},
        {"<components><component name='C'><activate component='`C'/></component></components>",
         "has no timer"},
        {"<components><component name='C'><let name='n' value='count(z in "
         "`Nothing)'/></component></components>",
         "no component or type"},
        {"<layers name='L' near='Motion'><`layer name='a'/><layer name='b'/></layers>",
         "has 'within' but the last"},
        {"<scenario name='one'/><scenario name='s'><`trigger/></scenario>", "takes one of"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        expect_one(
            "<game><events><event name='noise'><arg name='loud' type='int'/></event></events>",
            cases[i][0], "</game>", cases[i][1]);
}

static bool loads_repeated(const char *before, const char *open, int count, const char *middle,
                           const char *close, const char *after)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "%s", before);
    for (int i = 0; i < count; i++) tac_buffer_print(&xml, "%s", open);
    tac_buffer_print(&xml, "%s", middle);
    for (int i = 0; i < count; i++) tac_buffer_print(&xml, "%s", close);
    tac_buffer_print(&xml, "%s", after);
    tac_error error;
    tac_content *content = try_xml(tac_buffer_text(&xml), (tac_content_desc){0}, &error);
    cr_assert(content || strstr(error.message, "limit"), "%s", error.message);
    if (content) {
        tac_sim *sim = start_sim(content, 1, 0);
        run_ticks(sim, 1);
        end_sim(sim);
    }
    tac_buffer_free(&xml);
    return content;
}

Test(limits, nesting_works_up_to_each_limit_and_is_refused_past_it)
{
    static const struct {
        const char *open, *close;
        int most;
    } cases[] = {{"(", ")", 256}, {"-(1 + ", ")", 256}, {"abs(", ")", 256}, {"1 + ", "", 4095}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        const int counts[] = {cases[i].most, cases[i].most + 1, 200000};
        for (int c = 0; c < 3; c++)
            cr_assert_eq(loads_repeated(START "<set field='hp' to='Health.hp + ", cases[i].open,
                                        counts[c] - (i == 3), "Health.hp", cases[i].close,
                                        "'/>" TYPE END),
                         c == 0, "%s %d", cases[i].open, counts[c]);
    }
    cr_assert(loads_repeated(START, "<if test='tick > 0'>", 60, "<set field='hp' to='1'/>", "</if>",
                             TYPE END));
    cr_assert_not(loads_repeated(START, "<if test='tick > 0'>", 61, "<set field='hp' to='1'/>",
                                 "</if>", TYPE END));
    cr_assert_not(loads_repeated(START "<set field='hp' to='", "if(0 < ", 40, "Health.hp",
                                 " < 2, 1, 0)", "'/>" TYPE END));
}

Test(mistakes, one_run_reports_them_all_in_order)
{
    tac_buffer log = {0};
    tac_error error;
    cr_assert_null(
        try_xml("<game>\n<scenario name='s'><spawn type='b'/></scenario>\n<types><type name='a' "
                "colour='red'>\n"
                "<component class='Motion'><activation>Motion.x > "
                "$y</activation></component></type></types></game>",
                (tac_content_desc){.report = write_down, .report_context = &log}, &error));
    cr_assert_str_eq(
        tac_buffer_text(&log),
        "game.xml:2:33: there is no type 'b'\n"
        "game.xml:3:23: <type> has no attribute 'colour'; it takes name, extends, extend\n"
        "game.xml:4:46: Motion has no field 'x'; did you mean 'vx'?\n"
        "game.xml:4:50: there is no parameter 'y'\n");
    cr_assert_str_eq(error.message, "game.xml:2:33: there is no type 'b'");
    tac_buffer_free(&log);
}

/* Words of the shipped games are swapped and dropped. Whatever still loads is run, so that the
 * sanitizers can find any fault. */
Test(mistakes, a_mangled_game_is_refused_or_runs)
{
    for (const tac_shipped_game *game = tac_shipped_games; game->name; game++) {
        tac_file *files = tac_allocate((size_t)game->file_count, sizeof *files);
        int32_t loaded = 0;
        size_t bytes = 1;
        for (int32_t f = 0; f < game->file_count; f++) bytes += game->files[f].bytes.size;
        int32_t seeds =
            tac_min(1200, (int32_t)(36000000 / bytes)); /* a large game is slower to load */
        for (int32_t seed = 0; seed < seeds; seed++) {
            tac_rng rng = {(uint64_t)seed};
            memcpy(files, game->files, (size_t)game->file_count * sizeof *files);
            tac_file *victim = &files[seed % game->file_count];
            const char *text = (const char *)victim->bytes.data;
            int32_t words[2][2];
            for (int w = 0; w < 2; w++) {
                words[w][0] = words[w][1] =
                    tac_rng_between(&rng, 1, (int32_t)victim->bytes.size - 20);
                while (words[w][0] && !strchr(" \".<>(", text[words[w][0] - 1])) words[w][0]--;
                while (words[w][1] < (int32_t)victim->bytes.size &&
                       !strchr(" \".=/>)", text[words[w][1]]))
                    words[w][1]++;
            }
            tac_buffer mangled = {0};
            tac_buffer_print(&mangled, "%.*s%.*s%.*s", words[0][0], text, words[1][1] - words[1][0],
                             text + words[1][0], (int)victim->bytes.size - words[0][1],
                             text + words[0][1]);
            victim->bytes = tac_buffer_bytes(&mangled);
            tac_bundle bundle = {.files = {files, game->file_count}};
            tac_error error = {0};
            tac_content *content = tac_content_load(
                &(tac_content_desc){tac_bundle_files(&bundle), .natives = tac_kit()}, &error);
            tac_sim *sim =
                content ? tac_sim_create(
                              &(tac_sim_desc){content,
                                              .seats = tac_max(tac_content_min_seats(content), 1)},
                              &error)
                        : NULL;
            if (sim)
                run_ticks(sim, 3);
            else
                cr_assert_neq(error.status, TAC_OK, "%s, seed %d", game->name, seed);
            loaded += sim != NULL;
            tac_sim_destroy(sim);
            tac_content_destroy(content);
            tac_buffer_free(&mangled);
        }
        cr_assert(loaded > seeds / 60 && loaded < seeds * 5 / 6, "%d loaded", loaded);
        free(files);
    }
}

Test(mistakes, with_lists_vectors_spawns_and_procedures)
{
    static const char *const cases[][2] = {
        {"<each name='c' in='`list'/>", "did you mean 'Health.list'?"},
        {"<each name='c' in='`Health.hp'><set field='hp' to='c'/></each>",
         "'in' takes a component, a type, a list such as"},
        {"<each name='c' in='`1..5'/>", "a range such as range(5)"},
        {"<each name='c' in='`range(1, 9, 2)'/>", "write range(high)"},
        {"<each name='c' in='`range(65537)'/>", "the limit of 65536 numbers"},
        {"<each name='c' in='range(`Health.f)'/>", "convert it with int()"},
        {"<each name='c' in='Health.list `where c > 1'/>", "attributes of their own"},
        {"<each name='c' in='t' index='`i'><set field='hp' to='i'/></each>",
         "'index' is for a list or a range"},
        {"<set field='hp' to='count(c in `list where c > 1)'/>", "did you mean 'Health.list'?"},
        {"<set field='hp' to='`range(3)'/>", "a range can stand only after 'in'"},
        {"<set field='hp' to='`Health.mood'/>", "convert it with int()"},
        {"<set field='mood' to='`Health.hp'/>", "as in suit(n)"},
        {"<take name='c' field='`Health.who.Health.list'/><set field='hp' to='c'/>",
         "only on this entity's own list"},
        {"<shuffle field='`@boss.Health.list'/>", "or in a command"},
        {"<shuffle field='`hp'/>", "<shuffle> works on a whole list"},
        {"<`sort field='list' by='c'/>", "'name' and 'by' go together"},
        {"<push field='`t.Health.list' value='1'/>", "a type's list"},
        {"<set field='`owner' to='2'/>", "<become owner=\"...\"/>"},
        {"<set field='`Health.who.owner' to='2'/>", "<become owner=\"...\" entity="},
        {"<`become/>", "'type', 'owner' or both"},
        {"<become owner='`Health.who'/>", "take its .owner"},
        {"<field name='v' type='vector'/><set field='v' to='`Position'/>",
         "the vector Position.xy"},
        {"<become owner='`65'/>", "a seat from 1 to 64"},
        {"<spawn type='t' name='s'/><set field='who' to='`s'/>", "nest the effects that use it"},
        {"<spawn type='t' name='s'/><set field='`s.Health.hp' to='1'/>",
         "nest the effects that use it"},
        {"<spawn type='t'><let name='a' value='1'/><`component class='Health'/></spawn>",
         "come before its effects"},
        {"<field name='v' type='vector'/><set field='f' to='`Health.v'/>",
         "take its .x, its .y or its length()"},
        {"<field name='v' type='vector'/><set field='v' to='`0'/>", "make one with vector(x, y)"},
        {"<field name='v' type='vector'/><set field='v' to='`Health.who'/>", ".Position.xy"},
        {"<field name='v' type='vector'/><set field='v' to='Health.v + `1'/>", "expected a vector"},
        {"<field name='v' type='vector'/><set field='v' to='`Health.v * Health.v'/>", "dot(a, b)"},
        {"<field name='v' type='vector'/><set field='v' to='(1`, 2)'/>", "'vector' before the '('"},
        {"<field name='v' type='vector'/><set field='v' to='1, 2`, 3'/>", "only an x and a y"},
        {"<field name='v' type='vector'/><remove when='`Health.v > 1'/>", "compare a length()"},
        {"<field name='v' type='vector'/><set field='f' to='Health.v.`length'/>", "length(v)"},
        {"<field name='v' type='vector'/><raise field='`v' to='1, 2'/>", "v is a vector"},
        {"<field name='v' type='vector' default='`1'/>", "make one with vector(x, y)"},
        {"<field name='v' type='vector'/><field name='`v' type='int'/>", "a vector named 'v' too"},
        {"<field name='v' type='vector' max='2'/><`sort field='v'/>", "say what to sort them by"},
        {"<let name='a' value='1`,5'/>", "decimal comma"},
        {"<let name='a' value='1'/><set field='`a' to='2'/>", "cannot be changed"},
        {"<each name='c' in='Health.list'><add field='`c' value='2'/></each>", "cannot be changed"},
        {"<set field='hp' to='sum(Health`.list)'/>", "a name for each item"},
        {"<remove when='3 `in Health.list'/>", "contains(list, item)"},
        {"<`while test='true'/>", "a loop is <each"},
        {"<`step after='2'/>", "at the end of a <trigger>"},
        {"<call procedure='heal' `by='1'/>", "goes inside, as <by value="},
        {"<call procedure='`hael'/>", "did you mean 'heal'?"},
        {"<`call procedure='heal'/>", "needs the argument <by value="},
        {"<call procedure='heal'><`bye value='1'/></call>", "did you mean 'by'?"},
        {"<set field='hp' to='`heal(1)'/>", "run it with <call"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        expect_one(START, cases[i][0],
                   "</component><procedure name='heal' of='by'><add field='hp' "
                   "value='by'/></procedure><component name='Last'>" TYPE END,
                   cases[i][1]);

    static const char *const games[][2] = {
        {"<procedure name='p'><call procedure='`p'/></procedure><scenario name='s'><call "
         "procedure='p'/></scenario>",
         "would call itself"},
        {"<procedure name='p'><end winner='`a'/></procedure><scenario name='s'><let name='a' "
         "value='1'/><call procedure='p'/></scenario>",
         "add it to the procedure's 'of'"},
        {"<scenario name='s'><trigger at='1'><step/><`end/></trigger></scenario>",
         "<step>s come last"},
        {"<scenario name='s'><trigger at='1'><let name='a' value='1'/><step><end "
         "winner='`a'/></step></trigger></scenario>",
         "keep it in a field of the world"},
        {"<commands><command name='c'><arg name='a' type='int' min='1' "
         "default='`0'/></command></commands>",
         "from the argument's min to its max"},
        {"<commands><command name='c'><arg name='a' type='int' "
         "default='`tick'/></command></commands>",
         "must be a constant"},
        {"<inputs><button name='b'/></inputs><commands><command name='c'><`become "
         "owner='1'/></command></commands>",
         "a seat's own entity cannot change its owner"},
        {"<param name='p' type='`vector' default='1, 2'/>", "declare two"},
        {"<components><component name='C'><`each name='i' "
         "in='range(5000)'/></component></components><types><type name='t'><component "
         "class='C'/></type></types>",
         "warning: this loop is long"},
    };
    for (int32_t i = 0; i < TAC_COUNT(games); i++)
        expect_one("<game>", games[i][0], "</game>", games[i][1]);
}
