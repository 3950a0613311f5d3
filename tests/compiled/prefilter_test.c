/* Rules that a prefilter tests give what the tree walker gives, even at the ends of each range. */
#include <criterion/criterion.h>

#include "base/random.h"
#include "compare.h"
#include "support/game.h"

enum { RULES = 40, TICKS = 12 };

static const char *pick(tac_rng *rng, const char *const *words, int32_t count)
{
    return words[tac_rng_between(rng, 0, count - 1)];
}
#define PICK(rng, words) pick(rng, words, TAC_COUNT(words))

static void print_term(tac_rng *rng, int32_t rule, tac_buffer *xml)
{
    static const char *const columns[] = {"Log.sum", "Log.found", "owner"};
    static const char *const signs[] = {"=", "!=", "&lt;", "&lt;=", ">", ">="};
    static const char *const numbers[] = {"0",    "1",        "-1",         "5",
                                          "tick", "Log.kind", "2147483647", "(-2147483647 - 1)"};
    const char *sides[] = {PICK(rng, columns), PICK(rng, numbers)};
    int32_t first = tac_rng_between(rng, 0, 1);
    tac_buffer_print(xml, tac_rng_between(rng, 0, 2) ? "(" : "not (");
    switch (tac_rng_between(rng, 0, 9)) {
    case 0: tac_buffer_print(xml, "R%d.enabled)", tac_rng_between(rng, 0, rule)); break;
    case 1: tac_buffer_print(xml, "Log.flag)"); break;
    case 2: tac_buffer_print(xml, "Log.sum %% 2 = 0)"); break;
    case 3: tac_buffer_print(xml, "tick %% 3 > 0)"); break;
    default: tac_buffer_print(xml, "%s %s %s)", sides[first], PICK(rng, signs), sides[!first]);
    }
}

static void print_game(tac_rng *rng, tac_buffer *xml)
{
    tac_buffer_print(xml,
                     "<game><components><component name='Log'>"
                     "<field name='sum' type='int'/><field name='found' type='int'/>"
                     "<field name='flag' type='bool'/><field name='runs' type='int'/>"
                     "<field name='kind' type='int' default='3' shared='true'/>"
                     "<set field='sum' to='random(-2, 12)'/><set field='flag' to='chance(0.5)'/>"
                     "<set field='found' to='2147483647 + random(-1, 2)'/></component>");
    for (int32_t rule = 0; rule < RULES; rule++)
        tac_buffer_print(xml,
                         "<component name='R%d' requires='Log'>"
                         "<set field='Log.runs' to='Log.runs * 3 + %d'/></component>",
                         rule, rule);
    tac_buffer_print(xml, "</components><types><type name='a'>");
    for (int32_t rule = 0; rule < RULES; rule++) {
        tac_buffer_print(xml, "<component class='R%d'><activation>", rule);
        for (int32_t left = tac_rng_between(rng, 1, rule % 8 ? 3 : 9); left; left--) {
            print_term(rng, rule, xml);
            if (left > 1) tac_buffer_print(xml, " and ");
        }
        tac_buffer_print(xml, "</activation></component>");
    }
    tac_buffer_print(xml, "</type><type name='b' extends='a'>"
                          "<component class='Log'><kind value='7'/></component></type></types>"
                          "<scenario name='s' min-seats='1'><spawn type='a' count='300' owner='1'/>"
                          "<spawn type='b' count='5'/></scenario></game>");
}

Test(prefilter, agrees_with_the_walker)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        tac_buffer xml = {0};
        tac_buffer report = {0};
        print_game(&(tac_rng){seed}, &xml);
        tac_content *content = load_xml(tac_buffer_text(&xml));
        comparison c = {content, seed, TICKS, .evidence = "Log.runs"};
        cr_expect(compare_ways(&c, &report), "seed %d: %s", (int)seed, tac_buffer_text(&report));
        cr_expect(c.has_evidence);
        tac_content_destroy(content);
        tac_buffer_free(&xml);
        tac_buffer_free(&report);
    }
}
