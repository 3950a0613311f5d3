/* Reading <log> and <assert>. Nothing that they hold may change the game's results, so they draw no
 * random number and add no text to the schema. */
#include <string.h>

#include "content/loader/effects.h"

typedef struct reading {
    tac_environment *env;
    const tac_expr *index; /* the local by which a list's items are read */
    TAC_ARRAY(tac_log_piece) pieces;
    tac_exprs arguments;
    tac_buffer words; /* the text since the last value */
} reading;

static void refuse_draws(tac_environment *env, uint32_t draws, tac_source_span spot)
{
    if (env->draws != draws)
        TAC_MISTAKE(env->resolver, spot,
                    "a <log> or an <assert> cannot draw a random number, since it must not change "
                    "the match; draw it in a <let>, or test 'tick %% 10 = 0'");
    env->draws = draws;
}

static const tac_expr *read_test(tac_environment *env, const tac_xml *node, const char *name)
{
    const uint32_t draws = env->draws;
    const tac_expr *test = tac_parse_attribute(env, node, name, TAC_BOOL);
    refuse_draws(env, draws, tac_xml_get(node, name).spot);
    return test;
}

static void add_piece(reading *r, tac_log_piece piece)
{
    piece.text = tac_arena_duplicate(r->env->resolver->arena, tac_buffer_text(&r->words));
    r->words.size = 0;
    TAC_APPEND(r->pieces, piece);
    const tac_expr *parts[] = {piece.x, piece.y, piece.length};
    for (int32_t i = 0; i < TAC_COUNT(parts); i++)
        if (parts[i]) TAC_APPEND(r->arguments, parts[i]);
}

static void read_value(reading *r, tac_text text)
{
    tac_parser builder = tac_term_builder(r->env);
    const uint32_t draws = r->env->draws;
    tac_term term = tac_parse_unshaped(r->env, text);
    refuse_draws(r->env, draws, text.spot);
    const tac_expr *length = NULL;
    if (term.whole_list && term.expr) {
        const tac_sequence list = tac_list_sequence(&builder, term.source, term.spot);
        length = list.high;
        term = tac_sequence_item(&builder, list, r->index, term.spot);
    }
    term = tac_resolve_value(&builder, term);
    if (tac_result_of(builder.resolver, term))
        add_piece(r, (tac_log_piece){NULL, term.expr, term.y, length, term.labels});
}

/* Returns the length of an expression up to its closing brace, which may be missing. */
static size_t span_to_brace(const char *text)
{
    size_t length = 0;
    for (char quote = 0; text[length] && (quote || !strchr("{}", text[length])); length++)
        if (quote ? text[length] == quote : text[length] == '\'' || text[length] == '"')
            quote = (char)(quote ? 0 : text[length]);
    return length;
}

/* Reads an expression in braces, from the one at `at`. Returns where the text goes on, or NULL if
 * the rest cannot be read. */
static const char *read_braces(reading *r, tac_text_map *map, const char *at)
{
    tac_resolver *resolver = r->env->resolver;
    const int32_t index = (int32_t)(at - map->text.text);
    const tac_source_span brace = tac_text_map_spot(map, index, 1);
    const size_t length = span_to_brace(at + 1);
    if (*at == '}' || at[1 + length] != '}') {
        TAC_MISTAKE(resolver, brace, "this '%c' has no '%c'; for a plain brace, write '%c%c'", *at,
                    *at == '{' ? '}' : '{', *at, *at);
        return NULL;
    }
    if (!tac_has_room(resolver, brace, r->pieces.count, TAC_MAX_LOG_VALUES, "values in one text"))
        return NULL;
    tac_source_span spot = tac_text_map_spot(map, index + 1, 0);
    spot.length = tac_text_map_spot(map, index + 1 + (int32_t)length, 0).offset - spot.offset;
    read_value(r, (tac_text){tac_format_name(resolver, "%.*s", (int)length, at + 1), spot});
    return at + length + 2;
}

static void read_text(reading *r, tac_text text)
{
    tac_text_map map = {text};
    for (const char *at = text.text; at && *at;) {
        const bool is_brace = *at == '{' || *at == '}';
        if (is_brace && at[1] != *at) {
            at = read_braces(r, &map, at);
            continue;
        }
        tac_buffer_byte(&r->words, (uint8_t)(tac_is_space(*at) ? ' ' : *at));
        at += 1 + is_brace;
    }
    if (r->words.size) add_piece(r, (tac_log_piece){0});
}

static const char *printable_test(tac_resolver *resolver, tac_text test)
{
    char printable[TAC_LOG_TEXT_SIZE];
    tac_buffer source = {0};
    tac_print_source(&source, test.spot);
    tac_text_copy_printable(printable, sizeof printable, tac_buffer_text(&source), source.size);
    tac_buffer_free(&source);
    return tac_arena_duplicate(resolver->arena, printable);
}

bool tac_read_log(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_resolver *resolver = env->resolver;
    const int32_t mistakes = resolver->report->error_count;
    tac_log_format format = {0};
    resolver->is_in_log = true;
    effect->kind = TAC_EFFECT_LOG;
    effect->when = read_test(env, node, "when");
    if (node->element == TAC_XML_ASSERT) {
        format.test = printable_test(resolver, tac_xml_get(node, "test"));
        effect->value = read_test(env, node, "test");
        effect->when =
            tac_expr_both(resolver->arena, effect->when,
                          tac_make_test(resolver, TAC_OP_EQUAL, effect->value,
                                        tac_expr_constant(resolver->arena, TAC_BOOL, false)));
    }
    reading r = {env, tac_add_hidden_local(env, TAC_INT, node->spot)};
    if (r.index) read_text(&r, tac_xml_get(node, "text"));
    env->local_count = effect->local_count;
    resolver->is_in_log = false;

    format.pieces = TAC_ARENA_KEEP(resolver->arena, r.pieces);
    format.piece_count = r.pieces.count;
    effect->log = tac_arena_copy(resolver->arena, &format, 1, sizeof format);
    effect->arguments = TAC_ARENA_KEEP(resolver->arena, r.arguments);
    effect->argument_count = r.arguments.count;
    TAC_FREE(r.pieces.items, r.arguments.items);
    tac_buffer_free(&r.words);
    return resolver->report->error_count == mistakes;
}

static void warn_of_place(void *report, const tac_expr *expr)
{
    if (expr->node == TAC_NODE_LOCAL && expr->spot.source &&
        (expr->value == TAC_EVENT_X - TAC_EVENT_SENDER ||
         expr->value == TAC_EVENT_Y - TAC_EVENT_SENDER))
        tac_mistakes_warning(report, expr->spot,
                             "this reads as zero: an event records where it was sent from only if "
                             "a rule reads that, and a <log> or an <assert> does not count; use "
                             "sender.Position");
}

void tac_check_logged_places(tac_loader *loader)
{
    const tac_rules *rules = &loader->model->rules;
    for (int32_t e = 0; e < rules->event_count; e++)
        for (int32_t h = 0; !rules->events[e].located && h < rules->events[e].handler_count; h++)
            tac_effects_visit(rules->events[e].handlers[h].effect,
                              &(tac_visitor){warn_of_place, NULL, loader->report});
}
