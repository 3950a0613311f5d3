/* Expands the templates of the grammar. */
#include "grammar.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct span {
    const char *begin, *end;
} span;

static void expand_span(generator *g, span text);

/* The first `wanted` that is not inside braces, or the end. */
static const char *find_outside_braces(span text, char wanted)
{
    int32_t depth = 0;
    for (const char *c = text.begin; c < text.end; c++) {
        if (depth == 0 && *c == wanted) return c;
        depth += (*c == '{') - (*c == '}');
    }
    return text.end;
}

static bool is_candidate(const generator *g, const production *p, span symbol)
{
    size_t length = (size_t)(symbol.end - symbol.begin);
    if (*p->symbol != *symbol.begin || strlen(p->symbol) != length) return false;
    if (memcmp(p->symbol, symbol.begin, length) != 0) return false;
    if ((p->needs & NESTS) && g->scope.depth >= MAX_DEPTH) return false;
    return allows(g, p->needs & ~(uint32_t)NESTS);
}

static const production *choose_production(generator *g, span symbol)
{
    static const production *const tables[] = {expression_grammar, search_grammar,   effect_grammar,
                                               decider_grammar,    scenario_grammar, frame_grammar,
                                               loop_grammar,       vector_grammar};
    const production *chosen = NULL;
    int32_t total = 0;
    for (int32_t t = 0; t < TAC_COUNT(tables); t++) {
        for (const production *p = tables[t]; p->symbol; p++) {
            if (!is_candidate(g, p, symbol)) continue;
            total += p->weight;
            if (roll(g, 1, total) <= p->weight) chosen = p;
        }
    }
    if (!chosen)
        cr_assert_fail("nothing produces {%.*s} here", (int)(symbol.end - symbol.begin),
                       symbol.begin);
    return chosen;
}

static void expand_symbol(generator *g, span symbol)
{
    const production *p = choose_production(g, symbol);
    if (p->write) {
        p->write(g);
        return;
    }
    scope outer = g->scope;
    if (p->needs & NESTS) g->scope.depth++;
    expand(g, p->text);
    g->scope = outer;
}

static void expand_choice(generator *g, span choices)
{
    span chosen = choices;
    for (int32_t seen = 1; choices.begin <= choices.end; seen++) {
        const char *bar = find_outside_braces(choices, '|');
        if (one_in(g, seen)) chosen = (span){choices.begin, bar};
        choices.begin = bar + 1;
    }
    expand_span(g, chosen);
}

static void expand_braces(generator *g, span inside)
{
    if (find_outside_braces(inside, '|') != inside.end) {
        expand_choice(g, inside);
    } else if (*inside.begin >= 'a') {
        expand_symbol(g, inside);
    } else {
        char *dots = NULL;
        int32_t low = (int32_t)strtol(inside.begin, &dots, 10);
        int32_t high = (int32_t)strtol(dots + 2, NULL, 10);
        tac_buffer_print(g->out, "%d", roll(g, low, high));
    }
}

static void expand_span(generator *g, span text)
{
    while (text.begin < text.end) {
        if (*text.begin != '{') {
            tac_buffer_byte(g->out, (uint8_t)*text.begin++);
            continue;
        }
        const char *close = find_outside_braces((span){text.begin + 1, text.end}, '}');
        if (close == text.end) cr_assert_fail("a brace is not closed in %s", text.begin);
        expand_braces(g, (span){text.begin + 1, close});
        text.begin = close + 1;
    }
}

void expand(generator *g, const char *text) { expand_span(g, (span){text, text + strlen(text)}); }

void expandf(generator *g, const char *format, ...)
{
    tac_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&text, format, arguments);
    va_end(arguments);
    expand(g, tac_buffer_text(&text));
    tac_buffer_free(&text);
}
