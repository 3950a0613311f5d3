/* The tokens of an expression. */
#include "content/expr/syntax.h"
#include "content/xml/markup.h"

static const struct {
    const char *text;
    tac_token_kind kind;
} signs[] = {
    {"&&", TAC_TOKEN_AND},
    {"||", TAC_TOKEN_OR},
    {"==", TAC_TOKEN_EQUAL},
    {"!=", TAC_TOKEN_NOT_EQUAL},
    {"<=", TAC_TOKEN_LESS_OR_EQUAL},
    {">=", TAC_TOKEN_GREATER_OR_EQUAL},
    {"&", TAC_TOKEN_AND},
    {"|", TAC_TOKEN_OR},
    {"=", TAC_TOKEN_EQUAL},
    {"!", TAC_TOKEN_NOT},
    {"<", TAC_TOKEN_LESS},
    {">", TAC_TOKEN_GREATER},
    {"+", TAC_TOKEN_PLUS},
    {"-", TAC_TOKEN_MINUS},
    {"*", TAC_TOKEN_TIMES},
    {"/", TAC_TOKEN_OVER},
    {"%", TAC_TOKEN_MODULO},
    {"(", TAC_TOKEN_OPEN},
    {")", TAC_TOKEN_CLOSE},
    {"[", TAC_TOKEN_OPEN_INDEX},
    {"]", TAC_TOKEN_CLOSE_INDEX},
    {",", TAC_TOKEN_COMMA},
    {".", TAC_TOKEN_DOT},
};

const char *const tac_keywords[TAC_KEYWORD_COUNT] = {
    "true", "false", "none", "and", "or", "not", "tick", "self", "owner", "seat", "world", "dt"};

/* The first six may be written in any case. The rest may not, since "Seat" may name a component. */
tac_keyword tac_find_keyword(const char *word)
{
    int k = 0;
    while (k < TAC_KEYWORD_COUNT &&
           !(k <= TAC_KEYWORD_NOT ? tac_text_equal_ignoring_case(word, tac_keywords[k])
                                  : !strcmp(word, tac_keywords[k])))
        k++;
    return (tac_keyword)k;
}

bool tac_is_keyword(const char *word) { return tac_find_keyword(word) != TAC_KEYWORD_COUNT; }

static size_t name_length(const char *text)
{
    size_t length = 0;
    for (size_t step = 1; step; length += step)
        step = tac_name_span(text + length, tac_strnlen(text + length, 8));
    return length;
}

/* A number's token includes any letters that follow it, so that "12ab" is one bad number. */
static size_t number_length(const char *text)
{
    size_t length = name_length(text);
    return text[length] == '.' ? length + 1 + name_length(text + length + 1) : length;
}

static void stop(tac_parser *parser)
{
    parser->stopped = true;
    parser->token.kind = TAC_TOKEN_END;
}

static void report_character(tac_parser *parser, const char *at, tac_source_span spot)
{
    uint32_t code = 0;
    int size = (int)tac_utf8_next(at, tac_strnlen(at, 4), &code);
    const char *hint = tac_text_hint(at, (size_t)size);
    if (tac_is_curly_quote(code))
        hint = ", a curly quote; use a straight one (')";
    else if (code == '#' || code == '/' || code == '<')
        hint = "; a comment is written <!-- like this -->";
    else if (code == 0x2260 || code == 0x2264 || code == 0x2265)
        hint = "; write !=, <= or >=";
    else if (code == '\'' || code == '"')
        hint = ", which is never closed";
    else if (code == '$' || code == '@')
        hint = " with no name after it";
    TAC_MISTAKE(parser->resolver, spot, "did not expect '%.*s'%s", size, at, hint);
    stop(parser);
}

/* Returns the token's whole length. `trim` gets the bytes at each end that are not part of its
 * word, such as quotes. */
static size_t measure(const char *at, bool after_dot, tac_token_kind *kind, size_t trim[2])
{
    const char *closing = *at == '\'' || *at == '"' ? strchr(at + 1, *at) : NULL;
    if (closing) {
        *kind = TAC_TOKEN_QUOTED;
        trim[0] = trim[1] = 1;
        return (size_t)(closing + 1 - at);
    }
    if ((*at == '$' || *at == '@') && name_length(at + 1)) {
        *kind = *at == '$' ? TAC_TOKEN_PARAM : TAC_TOKEN_ENTITY;
        trim[0] = 1;
        return 1 + name_length(at + 1);
    }
    if (tac_starts_with(at, "//") || tac_starts_with(at, "/*") || tac_starts_with(at, "<!--"))
        return 0;
    *kind = tac_is_digit(at[*at == '.']) && !after_dot ? TAC_TOKEN_NUMBER : TAC_TOKEN_NAME;
    if (*kind == TAC_TOKEN_NUMBER) return number_length(at);
    for (int32_t i = 0; i < TAC_COUNT(signs); i++) {
        if (!tac_starts_with(at, signs[i].text)) continue;
        *kind = signs[i].kind;
        return strlen(signs[i].text);
    }
    return name_length(at);
}

/* XML has taken the comments out of an element's text, but leaves those in an attribute. */
static const char *skip_space(const char *at)
{
    for (;;) {
        const char *comment_end = tac_starts_with(at, "<!--") ? strstr(at + 4, "-->") : NULL;
        if (!comment_end && !tac_space_size(at)) return at;
        at = comment_end ? comment_end + 3 : at + tac_space_size(at);
    }
}

tac_token tac_take(tac_parser *parser)
{
    tac_token taken = parser->token;
    if (parser->stopped) return taken;
    parser->previous = taken.word.spot;
    const char *at = skip_space(parser->map.text.text + parser->index);

    tac_token_kind kind = TAC_TOKEN_END;
    size_t trim[2] = {0};
    size_t length = *at ? measure(at, taken.kind == TAC_TOKEN_DOT, &kind, trim) : 0;
    int32_t index = (int32_t)(at - parser->map.text.text);
    tac_text word = {
        tac_arena_text(&parser->resolver->report->arena, at + trim[0], length - trim[0] - trim[1]),
        tac_text_map_spot(&parser->map, index, (int32_t)length)};
    if (kind == TAC_TOKEN_NAME && taken.kind != TAC_TOKEN_DOT) {
        if (tac_text_equal_ignoring_case(word.text, "and")) kind = TAC_TOKEN_AND;
        if (tac_text_equal_ignoring_case(word.text, "or")) kind = TAC_TOKEN_OR;
        if (tac_text_equal_ignoring_case(word.text, "not")) kind = TAC_TOKEN_NOT;
    }
    parser->index = index + (int32_t)length;
    parser->token = (tac_token){kind, word};
    if (*at && !length) report_character(parser, at, word.spot);
    return taken;
}

bool tac_accept(tac_parser *parser, tac_token_kind kind)
{
    if (parser->token.kind != kind) return false;
    tac_take(parser);
    return true;
}

static bool at_comma_between_digits(const tac_parser *parser)
{
    const char *after = parser->map.text.text + parser->index;
    return parser->token.kind == TAC_TOKEN_COMMA && parser->index > 1 && tac_is_digit(after[0]) &&
           tac_is_digit(after[-2]);
}

bool tac_accept_comma(tac_parser *parser, tac_commas *seen)
{
    if (parser->token.kind != TAC_TOKEN_COMMA) return false;
    if (at_comma_between_digits(parser) && !seen->doubtful.source)
        seen->doubtful = parser->token.word.spot;
    seen->spaced |= tac_space_size(parser->map.text.text + parser->index) > 0;
    return tac_accept(parser, TAC_TOKEN_COMMA);
}

void tac_warn_of_commas(tac_parser *parser, tac_commas seen)
{
    if (seen.doubtful.source && seen.spaced)
        tac_mistakes_warning(
            parser->resolver->report, seen.doubtful,
            "this is read as two numbers; put a space after the comma, or if it is "
            "a decimal comma, write a point");
}

static const char *keyword_in_lower_case(const char *word)
{
    static const char *const keywords[] = {"in", "within", "of", "at", "where"};
    for (int32_t i = 0; i < TAC_COUNT(keywords); i++)
        if (tac_text_equal_ignoring_case(word, keywords[i]) && strcmp(word, keywords[i]) != 0)
            return keywords[i];
    return NULL;
}

void tac_expected(tac_parser *parser, const char *wanted)
{
    if (parser->stopped) return;
    tac_text found = parser->token.word;
    tac_suggestion near = {.word = found.text, .best = keyword_in_lower_case(found.text)};
    if (parser->token.kind == TAC_TOKEN_END)
        TAC_MISTAKE(parser->resolver, found.spot, "expected %s, but the expression ends here",
                    wanted);
    else if (at_comma_between_digits(parser))
        TAC_MISTAKE(parser->resolver, found.spot, TAC_DECIMAL_COMMA);
    else if (!strcmp(found.text, "in"))
        TAC_MISTAKE(parser->resolver, found.spot,
                    "expected %s, but found 'in'; to test for an item, write contains(list, item)",
                    wanted);
    else
        TAC_MISTAKE(parser->resolver, found.spot, "expected %s, but found '%s'%s", wanted,
                    found.text, tac_suggestion_phrase(&near));
    stop(parser);
}

void tac_expect(tac_parser *parser, tac_token_kind kind, const char *wanted)
{
    if (!tac_accept(parser, kind)) tac_expected(parser, wanted);
}

tac_source_span tac_span(const tac_parser *parser, tac_source_span first)
{
    first.length =
        tac_max(first.length, parser->previous.offset + parser->previous.length - first.offset);
    return first;
}
