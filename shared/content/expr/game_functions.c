/* A game's own functions. Each call reads the body afresh with its arguments in place, so a call
 * costs what the written-out expression would, and `self` is the caller's. */
#include <string.h>

#include "content/expr/syntax.h"

enum { MOST_NESTED_CALLS = 16, CALL_BYTES = 128 };

bool tac_may_expand(tac_environment *env, size_t body_bytes, tac_source_span spot)
{
    tac_resolver *resolver = env->resolver;
    if (resolver->expanded_bytes > TAC_MAX_EXPANDED_BYTES) return false;
    resolver->expanded_bytes += CALL_BYTES + body_bytes;
    if (env->call_depth == MOST_NESTED_CALLS) {
        resolver->expanded_bytes = TAC_MAX_EXPANDED_BYTES + 1;
        TAC_MISTAKE(resolver, spot,
                    "calls are nested deeper than the limit of %d; a function cannot call itself",
                    MOST_NESTED_CALLS);
    } else if (resolver->expanded_bytes > TAC_MAX_EXPANDED_BYTES) {
        TAC_MISTAKE(resolver, spot, "written out, the calls come to more than the limit of %d MiB",
                    TAC_MAX_EXPANDED_BYTES >> 20);
    }
    return resolver->expanded_bytes <= TAC_MAX_EXPANDED_BYTES;
}

/* Parses a function's body with its arguments in scope. The caller's locals keep their numbers,
 * since the arguments may read them, but the body cannot name them. */
static tac_term expand(tac_parser *parser, const tac_xml *node, const tac_term *arguments,
                       int32_t count, tac_commas commas, tac_source_span spot)
{
    tac_environment inner = *parser->env;
    tac_text_map names = {tac_xml_get(node, "of")};
    int32_t wanted = 0;
    inner.call_depth++;
    if (!inner.call.text) inner.call = (tac_text){tac_xml_get(node, "name").text, spot};
    inner.formula = NULL;
    inner.caller = NULL;
    inner.absent_names = NULL;
    for (int32_t i = 0; i < inner.local_count; i++) inner.locals[i].name = "";
    for (tac_text name = {0}; tac_text_next_word(parser->resolver->arena, &names, &name);
         wanted++) {
        if (wanted >= tac_min(count, TAC_MAX_CALL_ARGUMENTS)) continue;
        if (!tac_add_local(&inner, name, (tac_shape){0})) return TAC_BAD_TERM;
        inner.locals[inner.local_count - 1].argument = &arguments[wanted];
    }
    if (wanted != count || count > TAC_MAX_CALL_ARGUMENTS) {
        if (wanted == count)
            TAC_MISTAKE(parser->resolver, node->spot, "a function has at most %d arguments",
                        TAC_MAX_CALL_ARGUMENTS);
        else
            TAC_MISTAKE(parser->resolver, spot, "%s() takes %d argument%s, not %d%s",
                        tac_xml_get(node, "name").text, wanted, wanted == 1 ? "" : "s", count,
                        count > wanted && commas.doubtful.source ? "; " TAC_DECIMAL_COMMA : "");
        return TAC_BAD_TERM;
    }
    tac_term result = tac_parse_body(&inner, node->content, parser->depth);
    parser->env->draws = inner.draws;
    result.spot = spot;
    if (result.expr && !result.y && !result.whole_list && !inner.on_view) {
        tac_expr root = *result.expr;
        root.call = tac_arena_copy(parser->resolver->arena, &spot, 1, sizeof spot);
        result.expr = tac_arena_copy(parser->resolver->arena, &root, 1, sizeof root);
    }
    /* A call is not a field that can be written. A whole list keeps its source, since contains()
     * and find() need to know which list it is. */
    if (!result.whole_list) result.source = (tac_target){0};
    return result;
}

bool tac_parse_game_call(tac_parser *parser, tac_text name, tac_term *term)
{
    int32_t number = tac_model_find(parser->resolver->model, TAC_NAMES_FUNCTION, name.text);
    if (number < 0) return false;
    const tac_xml *node = parser->resolver->model->functions[number];
    tac_term arguments[TAC_MAX_CALL_ARGUMENTS];
    tac_commas commas = {0};
    int32_t count = tac_parse_arguments(parser, arguments, &commas);
    tac_source_span spot = tac_span(parser, name.spot);
    for (int32_t i = 0; i < tac_min(count, TAC_MAX_CALL_ARGUMENTS); i++) {
        arguments[i].stands_for_length |= arguments[i].whole_list && parser->env->formula;
        arguments[i].is_function_argument = true;
    }
    *term = !parser->stopped && node->content.text &&
                    tac_may_expand(parser->env, strlen(node->content.text), spot)
                ? expand(parser, node, arguments, count, commas, spot)
                : TAC_BAD_TERM;
    return true;
}
