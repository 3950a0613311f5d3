/* Expressions. An input is [text]. It is tried as a query, as each kind of value and as a rule in a
 * small game, and as a formula of that game's look. */
#include <string.h>

#include "content/query.h"
#include "fuzz.h"
#include <tactus/kit.h>

/* With places for effects, a rule and a drawing's parts. */
static const char game[] =
    "<game seat-type='player'>"
    "<components><component name='Probe' requires='A'>%s</component></components>"
    "<types><type name='ant'><component class='A' as='a'/><component class='Sensor'/>"
    "<component class='Probe'><activation>%s</activation></component></type>"
    "<type name='player'><component class='A'/></type></types>"
    "<look><draw type='ant'>%s</draw></look>"
    "<param name='p' default='3'/><enum name='Mood' values='calm cross'/>"
    "<function name='twice' of='n'>2 * n</function>"
    "<components><component name='A'><field name='i' type='int' default='7'/>"
    "<field name='f' type='fixed' default='-2.5'/><field name='b' type='bool'/>"
    "<field name='e' type='entity'/><field name='t' type='type'/><field name='m' type='Mood'/>"
    "<field name='l' type='int' max='4' default='1, 2'/>"
    "<field name='v' type='vector' default='3, -4'/><field name='path' type='vector' max='2' "
    "default='1, 2'/>"
    "<field name='s' type='text' shared='true' default='x'/></component></components>"
    "<world><component class='A'/></world>"
    "<scenario name='s'><map generate='ridges' size='48' cell-size='4'/>"
    "<spawn type='ant' name='queen' owner='1'/><spawn type='ant' count='9' per-seat='true'>"
    "<component class='A'><i value='index * index * index * 8388608 - 1'/><e value='@queen'/>"
    "<f value='index * 8191.75 - 32767'/><b value='index %% 2 = 0'/></component>"
    "<component class='Position'><x value='index * 9'/></component></spawn></scenario></game>";

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    (void)games;
    static const char *const texts[] = {
        "A.i + a.i * 3 - tick / $p % 5",
        "-A.f * .5 / (A.i - 1) + dt",
        "A.b & !(A.i >= 2 || A.f < 1.5) or not Probe.enabled and TRUE",
        "A.e.A.i != @queen.A.l[1] && seat.A.m == cross",
        "min(A.i, 3) + max(A.f, 1, 2) + abs(A.i) + clamp(A.f, -1, 1) + sign(A.f)",
        "if(A.b, floor(A.f), ceil(A.f)) + round(A.f) + int(A.f) + fixed(A.i)",
        "sqrt(A.f) + sin(A.f) * cos(A.i) + atan2(A.f, 1)",
        "random(10) + random(-1.0, A.f) > 2 | chance(0.5)",
        "alive(A.e) & has(A.e, A) & self.type = ant & A.e.owner = owner",
        "distance(self, @queen) + distance(1, 2, A.f, Position.x)",
        "length(A.l) + A.l[A.i] + twice(A.i) + id(self)",
        "find(A.l, A.i)",
        "twice(A.l / 3) + me.A.i * (A.m = cross) + self.type.A.f + not Probe",
        "$p * ceil(it.A.f)",
        "if(A.b, min($p, A.f, 2), round(abs(A.f)))",
        "contains(A.l, 2) & A.s = 'x' & A.t = none",
        "count(z in ant within 20 where z.A.i > A.i) + sum(u in A where u.owner = 1, u.A.f)",
        "nearest(b in ant within 9 at (1, A.f)).A.i",
        "best(f in A within 5 of @queen, random()).A.i",
        "blocked(Position.x, A.f) & present(1) | blocked(1, 2, 3, A.f) & friends(1, A.i)",
        "20 <= ant.A.i < pi() * A.t.A.f | sees(1, self) | inside(self, A.e)",
        "world.A.i = 7 & seat(1).A.b & entity(3).A.f < 0",
        "sum(c in A.l where c > 1, c * A.f) + best(i in range(-2, 5), random())",
        "count(c in A.t.A.l)",
        "nearest(p in A.path within 9 at A.v).x + int(Mood(A.i)) + find(A.path, A.v)",
        "length(normalize(A.v - Position.xy) * 2 + limit(rotate(A.v, A.f), 3) / 2) + angle(-A.v)",
        "dot(sum(z in ant within 9, z.A.v), direction(1)) < cross(A.v, if(A.b, A.v, vector(1, 2)))",
    };
    for (int32_t i = 0; i < TAC_COUNT(texts); i++) {
        tac_buffer *seed = fuzz_seeds_add(seeds);
        tac_pack_array(seed, 1);
        tac_pack_bytes(seed, (tac_bytes){(const uint8_t *)texts[i], strlen(texts[i])});
    }
}

static tac_content *load(const char *effects, const char *rule, const char *drawing)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, game, effects, rule, drawing);
    tac_bundle bundle = {{&(tac_file){"game.xml", tac_buffer_bytes(&xml)}, 1}};
    tac_content *content =
        tac_content_load(&(tac_content_desc){tac_bundle_files(&bundle), .natives = tac_kit(),
                                             .report = fuzz_check_diagnostic},
                         NULL);
    tac_buffer_free(&xml);
    return content;
}

static bool play(tac_content *content)
{
    if (content) fuzz_play(content);
    tac_content_destroy(content);
    return content != NULL;
}

static bool ask(const char *text)
{
    tac_content *content = load("", "true", "");
    TAC_ASSERT(content);
    tac_query *query = tac_query_compile(content, text, NULL, NULL);
    if (query) {
        tac_sim *sim = fuzz_start(content, true);
        tac_buffer why = {0};
        tac_query_holds(query, tac_sim_world(sim));
        tac_query_explain(query, tac_sim_world(sim), &why);
        tac_buffer_free(&why);
        tac_sim_destroy(sim);
    }
    tac_query_destroy(query);
    tac_content_destroy(content);
    return query != NULL;
}

static bool run(const fuzz_games *games, tac_items input)
{
    (void)games;
    tac_bytes bytes = tac_items_bytes(&input);
    tac_arena arena = {0};
    const char *text = tac_arena_text(&arena, (const char *)bytes.data, bytes.size);
    tac_buffer element = {0};
    bool accepted = play(load("<add field='A.i' value='1'/>", text, ""));
    for (const char *field = "if"; *field && !accepted; field++, element.size = 0) {
        tac_buffer_print(&element, "<set field='A.%c' to=\"%s\"/>", *field, text);
        accepted = play(load(tac_buffer_text(&element), "true", ""));
    }
    tac_buffer_print(&element, "<detail text=\"{%s}\"/>", text);
    accepted |= play(load("", "true", tac_buffer_text(&element)));
    accepted |= ask(text);
    tac_buffer_free(&element);
    tac_arena_free(&arena);
    return accepted;
}

const fuzz_target fuzz_expression = {"expression", sow, run};
