/* Adding <log>s and <assert>s all through a random game changes none of its hashes, and every way
 * of running it gives the same messages. Nor does a tracer change anything. TACTUS_SEEDS=N runs
 * that many seeds. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "compare.h"
#include "content/xml/markup.h"
#include "generate.h"
#include "support/game.h"

static bool starts_with_any(const char *text, const char *const *starts)
{
    for (; *starts; starts++)
        if (tac_starts_with(text, *starts)) return true;
    return false;
}

/* A text that is new, a read through a reference and a search each affect how a game is built. */
static void add_some_log(tac_rng *rng, tac_buffer *out)
{
    static const char *const logs[] = {
        "<log text='{tick} {if(tick > 2, \"late\", \"early\")}' when='tick % 3 = 0'/>",
        "<log text='{entity(9).Log.sum} {entity(9).Position.xy}' when='entity(8).Log.sum % 2 = "
        "0'/>",
        "<assert test='(entity(7).Log.sum + tick) % 4 != 0' text='{world.Log.sum}'/>",
        "<if test='tick % 4 = 1'><log text='{count(logged in Log where logged.Log.sum > "
        "0)}'/></if>",
    };
    tac_buffer_print(out, "%s", logs[tac_rng_between(rng, 0, TAC_COUNT(logs) - 1)]);
}

static void add_logs(const char *xml, uint64_t seed, tac_buffer *out)
{
    static const char *const before[] = {"<set ",    "<let ",      "<emit ",       "<remove",
                                         "<each ",   "<if ",       "</each>",      "</if>",
                                         "</on>",    "</enter>",   "</during>",    "</exit>",
                                         "</spawn>", "</command>", "</procedure>", NULL};
    static const char add[] = "<add field='";
    tac_rng rng = {seed};
    for (const char *at = xml; *at; tac_buffer_byte(out, (uint8_t)*at++)) {
        if (*at != '<') continue;
        if (starts_with_any(at, before) &&
            (!tac_rng_between(&rng, 0, 3) || tac_starts_with(at, "</spawn>")))
            add_some_log(&rng, out);
        if (!tac_starts_with(at, add) || tac_rng_between(&rng, 0, 3)) continue;
        /* The field that is about to be written shows the order of a loop's turns. */
        const char *field = at + strlen(add);
        const size_t length = strcspn(field, "'([");
        if (field[length] == '\'' && memchr(field, '.', length))
            tac_buffer_print(out, "<log text='{%.*s}'/>", (int)length, field);
    }
}

static comparison play(const char *xml, uint64_t seed, int32_t ticks, bool has_logs)
{
    tac_buffer report = {0};
    tac_content *content = load_xml(xml);
    comparison c = {content, seed, ticks, !has_logs, "Log.sum", .traces = has_logs};
    cr_expect(compare_ways(&c, &report), "seed %d: %s", (int)seed, tac_buffer_text(&report));
    tac_content_destroy(content);
    tac_buffer_free(&report);
    return c;
}

Test(logs, change_no_hash_and_come_in_one_order)
{
    enum { USUAL_SEEDS = 8, MOST_TICKS = 10 };
    const char *given = getenv("TACTUS_SEEDS");
    const uint64_t seeds = given ? strtoull(given, NULL, 10) : USUAL_SEEDS;
    comparison total = {0};
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        const uint32_t features = ((uint32_t)tac_mix64(seed) & WITH_EVERYTHING) | WITH_EACH |
                                  WITH_CHURN | WITH_NEWER_RULES | (seed % 2 ? WITH_LOOPS : 0);
        tac_buffer plain = {0};
        tac_buffer logged = {0};
        const int32_t ticks = tac_min(generate_game(seed, features, &plain), MOST_TICKS);
        add_logs(tac_buffer_text(&plain), seed, &logged);
        const comparison c = play(tac_buffer_text(&logged), seed, ticks, true);
        cr_expect_eq(c.digest, play(tac_buffer_text(&plain), seed, ticks, false).digest,
                     "seed %d: the logs changed the match", (int)seed);
        total.messages += c.messages;
        total.dropped_messages += c.dropped_messages;
        total.traced_steps += c.traced_steps;
        tac_buffer_free(&plain);
        tac_buffer_free(&logged);
    }
    cr_expect(total.messages > 1000 && total.dropped_messages && total.traced_steps > 100);
}
