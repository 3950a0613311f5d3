/* Reading command scripts. The parser leaves a line at its first mistake, and goes on with the next
 * line. */
#include "match/script.h"

#include <string.h>

#include "base/fixed.h"
#include "base/sort.h"
#include "base/text.h"
#include "logic/vector_names.h"
#include "world/format.h"

enum { MAX_REPORTED_MISTAKES = 100, WORD_BYTES = 2 * TAC_MAX_NAME_BYTES };

typedef struct reader {
    tac_script *script;
    const tac_schema *schema;
    const char *text;
    int32_t at;
    tac_source_span span;  /* where the last word is */
    char word[WORD_BYTES]; /* that word, cut short if it is too long to be valid */
} reader;

#define MISTAKE(r, ...) (tac_script_diagnose((r)->script, (r)->span, false, __VA_ARGS__), false)

void tac_script_diagnose(tac_script *script, tac_source_span span, bool is_warning,
                         const char *format, ...)
{
    script->mistakes += !is_warning;
    if (script->mistakes > MAX_REPORTED_MISTAKES || !script->report) return;
    tac_buffer message = {0};
    tac_buffer excerpt = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&message, format, arguments);
    va_end(arguments);
    char *printable = tac_allocate(message.size + 1, 1);
    tac_text_copy_printable(printable, message.size + 1, (const char *)message.data, message.size);
    tac_source_span_excerpt(span, &excerpt);
    script->report(script->report_context,
                   &(tac_diagnostic){is_warning, span.source->name, tac_source_span_line(span),
                                     tac_source_span_column(span), printable,
                                     tac_buffer_text(&excerpt)});
    free(printable);
    tac_buffer_free(&message);
    tac_buffer_free(&excerpt);
}

static int32_t blank_size(const char *text)
{
    return *text == '\n' ? 0 : (int32_t)tac_space_size(text);
}

/* Skips blanks, and returns whether anything but a comment is left on the line. */
static bool more(reader *r)
{
    while (blank_size(r->text + r->at)) r->at += blank_size(r->text + r->at);
    return !strchr("\n#", r->text[r->at]);
}

static bool take(reader *r, char sign)
{
    bool found = more(r) && r->text[r->at] == sign;
    r->at += found;
    return found;
}

/* Reads the next word. If there is none it returns false, and `span` marks where one was
 * expected. */
static bool next_word(reader *r)
{
    more(r);
    int32_t start = r->at;
    while (!strchr("\n#=,", r->text[r->at]) && !blank_size(r->text + r->at)) r->at++;
    r->span = (tac_source_span){r->script->source, start, r->at - start};
    tac_text_copy_printable(r->word, sizeof r->word, r->text + start, (size_t)r->span.length);
    return r->at > start;
}

static bool word_as_int(const reader *r, int32_t *value)
{
    return tac_int_parse(r->text + r->span.offset, (size_t)r->span.length, value);
}

static bool read_number(reader *r, const char *what, int32_t low, int32_t high, int32_t *value)
{
    if (!next_word(r)) return MISTAKE(r, "expected %s", what);
    return (word_as_int(r, value) && *value >= low && *value <= high) ||
           MISTAKE(r, "expected %s, a whole number from %d to %d, not '%s'%s", what, low, high,
                   r->word, tac_text_hint(r->word, strlen(r->word)));
}

static bool expect_no_decimal_comma(reader *r)
{
    const char *at = r->text + r->at;
    if (*at != ',' || !r->at || !tac_is_digit(at[-1]) || !tac_is_digit(at[1])) return true;
    r->span = (tac_source_span){r->script->source, r->at, 1};
    return MISTAKE(r, TAC_DECIMAL_COMMA);
}

static bool expect_end(reader *r)
{
    if (!more(r)) return true;
    if (!expect_no_decimal_comma(r)) return false;
    next_word(r);
    return MISTAKE(r, "expected the end of the line");
}

static int hex_digit(char c)
{
    c = tac_to_lower(c);
    return tac_is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* Reads a word, or any text in double quotes. Returns NULL after a mistake. */
static const char *read_text(reader *r, const char *what)
{
    if (!take(r, '"')) {
        if (!next_word(r) && !MISTAKE(r, "expected %s", what)) return NULL;
        uint32_t first = 0;
        tac_utf8_next(r->word, strlen(r->word), &first);
        if (tac_is_curly_quote(first) &&
            !MISTAKE(r, "this is a curly quote; use a straight one (\")"))
            return NULL;
        return tac_arena_text(&r->script->arena, r->text + r->span.offset, (size_t)r->span.length);
    }
    r->span = (tac_source_span){r->script->source, r->at - 1, 1};
    char *text = tac_arena_allocate(&r->script->arena, strcspn(r->text + r->at, "\n") + 1, 1);
    for (char *out = text; !strchr("\n", r->text[r->at]);) {
        const char *c = r->text + r->at++;
        if (*c == '"') return text;
        bool quoted = *c == '\\' && (c[1] == '"' || c[1] == '\\');
        bool coded = *c == '\\' && c[1] == 'x' && hex_digit(c[2]) >= 0 && hex_digit(c[3]) >= 0;
        *out++ = (char)(coded ? 16 * hex_digit(c[2]) + hex_digit(c[3]) : c[quoted]);
        r->at += coded ? 3 : quoted;
    }
    tac_script_diagnose(r->script, r->span, false, "this quote is never closed");
    return NULL;
}

static bool read_pair(reader *r, tac_param *pair)
{
    pair->name = read_text(r, "NAME=VALUE");
    if (!pair->name || (!take(r, '=') && !MISTAKE(r, "expected '=' and a value after this")))
        return false;
    pair->value = read_text(r, "a value");
    return pair->value != NULL;
}

static bool read_param(reader *r)
{
    tac_param param;
    if (!read_pair(r, &param)) return false;
    TAC_APPEND(r->script->params, param);
    return true;
}

static bool read_dependencies(reader *r)
{
    do {
        tac_param dependency;
        if (!read_pair(r, &dependency)) return false;
        TAC_APPEND(r->script->dependencies, dependency);
    } while (more(r));
    return true;
}

static bool read_hash(reader *r)
{
    enum { DIGITS = 16 };
    if (!read_number(r, "a tick", 0, TAC_MAX_TICK, &r->script->hash_tick)) return false;
    next_word(r);
    int32_t digits = 0;
    for (; hex_digit(r->word[digits]) >= 0; digits++)
        r->script->hash = r->script->hash << 4 | (uint64_t)hex_digit(r->word[digits]);
    return (digits == DIGITS && !r->word[digits]) ||
           MISTAKE(r, "expected a hash, of %d hexadecimal digits", DIGITS);
}

static bool read_seed(reader *r)
{
    next_word(r);
    return tac_unsigned_parse(r->text + r->span.offset, (size_t)r->span.length,
                              &r->script->setup.seed) ||
           MISTAKE(r, "expected a seed, a whole number from 0 to 2^64 - 1");
}

enum { SCENARIO, PARAM, SEED, SEATS, TICKS, NEEDS, HASH, DIRECTIVE_COUNT };
static const char *const directives[DIRECTIVE_COUNT] = {"scenario", "param", "seed", "seats",
                                                        "ticks",    "needs", "hash"};

static int directive_of(const char *word)
{
    int found = 0;
    while (found < DIRECTIVE_COUNT && strcmp(directives[found], word) != 0) found++;
    return found;
}

static bool read_directive(reader *r)
{
    tac_script *s = r->script;
    int directive = directive_of(r->word);
    const bool given[DIRECTIVE_COUNT + 1] = {
        s->setup.scenario,  false, s->setup.has_seed, s->setup.has_seats,
        s->setup.has_ticks, false, s->has_hash};
    if (given[directive]) return MISTAKE(r, "'%s' is given twice", r->word);
    take(r, '=');
    switch (directive) {
    case SCENARIO: return (s->setup.scenario = read_text(r, "a scenario's name")) != NULL;
    case PARAM: return read_param(r);
    case SEED: return s->setup.has_seed = read_seed(r);
    case SEATS:
        return s->setup.has_seats = read_number(r, "the seats", 0, TAC_MAX_SEATS, &s->setup.seats);
    case TICKS:
        return s->setup.has_ticks =
                   read_number(r, "the last tick", 0, TAC_MAX_TICK, &s->setup.ticks);
    case NEEDS: return read_dependencies(r);
    case HASH: return s->has_hash = read_hash(r);
    default: break;
    }
    tac_suggestion near = {.word = r->word};
    for (int i = 0; i < DIRECTIVE_COUNT; i++) tac_suggestion_consider(&near, directives[i]);
    return MISTAKE(
        r,
        "a line starts with a tick, or with scenario, param, seed, seats, ticks, needs or hash%s",
        tac_suggestion_phrase(&near));
}

/* A script that cannot be decoded has that one mistake, and no lines. */
static tac_script *decode(const tac_script_desc *desc)
{
    tac_script *script = TAC_NEW(tac_script);
    script->report = desc->report;
    script->report_context = desc->report_context;
    const char *name = desc->name ? desc->name : "script";
    const tac_source *source = tac_source_decode(&script->arena, name, desc->text, desc->converter);
    if (source->mistake) {
        tac_script_diagnose(script, tac_source_end(source), false, "%s", source->mistake);
        source = tac_source_decode(&script->arena, name, (tac_bytes){0}, NULL);
    }
    script->source = source;
    return script;
}

tac_script *tac_script_create(const tac_script_desc *desc)
{
    tac_script *script = decode(desc);
    const tac_source *source = script->source;
    reader r = {script, .text = source->text};
    for (; script->body_line < source->line_count; script->body_line++) {
        r.at = source->line_starts[script->body_line];
        if (!more(&r)) continue;
        if (tac_is_digit(r.text[r.at])) break;
        next_word(&r);
        if (read_directive(&r)) expect_end(&r);
    }
    script->setup.params = script->params.items;
    script->setup.param_count = script->params.count;
    return script;
}

const tac_script_setup *tac_script_setup_of(const tac_script *script) { return &script->setup; }

static bool read_entity_name(reader *r, tac_script_value *value)
{
    int32_t named = r->schema->names_component;
    *value =
        (tac_script_value){named < 0 ? -1 : tac_schema_field(r->schema, named, r->word + 1), true};
    if (value->number >= 0) return true;
    tac_suggestion near = {.word = r->word + 1};
    for (int32_t f = 0; f < r->schema->fields.count; f++)
        if (r->schema->fields.items[f].component == named)
            tac_suggestion_consider(&near, r->schema->fields.items[f].name);
    return MISTAKE(r, "the scenario names no entity '%s'%s", r->word + 1,
                   tac_suggestion_phrase(&near));
}

static bool read_value(reader *r, const tac_argument *argument, tac_script_value *value)
{
    *value = (tac_script_value){0};
    if (!next_word(r))
        return MISTAKE(r, "%s needs %s", argument->name, tac_value_wanted(argument->kind));
    if (argument->kind == TAC_ENTITY && r->word[0] == '@') return read_entity_name(r, value);
    if (argument->kind == TAC_FIXED
            ? tac_fixed_parse(r->text + r->span.offset, (size_t)r->span.length, &value->number)
            : word_as_int(r, &value->number))
        return true;
    tac_suggestion near = {.word = r->word};
    value->number = tac_value_named(r->schema, argument->kind, argument->labels, &near);
    return value->number >= 0 ||
           MISTAKE(r, "%s takes %s, not '%s'%s", argument->name, tac_value_wanted(argument->kind),
                   r->word, tac_suggestion_phrase(&near));
}

static bool read_units(reader *r, tac_script_line *line)
{
    static const tac_argument unit = {"units", TAC_ENTITY};
    do {
        tac_script_value value;
        if (!read_value(r, &unit, &value)) return false;
        if (line->unit_count++ == TAC_MAX_UNITS)
            return MISTAKE(r, "one command takes at most %d units", TAC_MAX_UNITS);
        TAC_APPEND(r->script->values, value);
    } while (take(r, ','));
    return true;
}

/* Reads the `=1,2` after a vector's name. */
static bool read_vector(reader *r, const tac_script_line *line, const int32_t halves[2],
                        bool *given)
{
    const tac_argument *arguments = r->schema->commands.items[line->kind].arguments;
    char name[WORD_BYTES];
    memcpy(name, r->word, sizeof name);
    if (given[halves[0]] || given[halves[1]]) return MISTAKE(r, "'%s' is given twice", name);
    for (int axis = 0; axis < 2; axis++) {
        given[halves[axis]] = true;
        if (!take(r, axis ? ',' : '='))
            return MISTAKE(r, "%s is a vector, so it takes an x and a y, as in %s=1.5,2", name,
                           name);
        if (!read_value(r, &arguments[halves[axis]],
                        &r->script->values.items[line->first_value + halves[axis]]))
            return false;
    }
    return true;
}

/* Reads one `name=value`. `given` has a flag for each argument, and then one for the units. */
static bool read_argument(reader *r, tac_script_line *line, bool *given)
{
    const tac_signature *signature = &r->schema->commands.items[line->kind];
    if (!expect_no_decimal_comma(r)) return false;
    if (!next_word(r)) return MISTAKE(r, "expected name=value; arguments are separated by spaces");
    int32_t halves[2];
    if (strcmp(r->word, "units") != 0 &&
        tac_find_vector_argument(signature->arguments, signature->argument_count, r->word, halves))
        return read_vector(r, line, halves, given);
    tac_suggestion near = {.word = r->word};
    int32_t a = 0;
    for (; a < signature->argument_count && strcmp(signature->arguments[a].name, r->word) != 0; a++)
        tac_suggestion_consider(&near, signature->arguments[a].name);
    bool is_units = a == signature->argument_count;
    if (signature->max_units) tac_suggestion_consider(&near, "units");
    if (!take(r, '=')) return MISTAKE(r, "expected name=value, not '%s'", r->word);
    if (is_units && (strcmp(r->word, "units") != 0 || !signature->max_units))
        return MISTAKE(r, "%s has no argument '%s'%s", signature->name, r->word,
                       tac_suggestion_phrase(&near));
    if (given[a]) return MISTAKE(r, "'%s' is given twice", r->word);
    given[a] = true;
    return is_units ? read_units(r, line)
                    : read_value(r, &signature->arguments[a],
                                 &r->script->values.items[line->first_value + a]);
}

static bool read_command(reader *r, tac_script_line line)
{
    if (!next_word(r)) return MISTAKE(r, "expected a command's name");
    line.kind = tac_schema_command(r->schema, r->word);
    line.span = r->span;
    tac_suggestion near = {.word = r->word};
    for (int32_t k = 0; line.kind < 0 && k < r->schema->commands.count; k++)
        tac_suggestion_consider(&near, r->schema->commands.items[k].name);
    if (line.kind < 0)
        return MISTAKE(r, "the game has no command '%s'%s", r->word, tac_suggestion_phrase(&near));

    const tac_signature *signature = &r->schema->commands.items[line.kind];
    line.first_value = r->script->values.count;
    for (int32_t a = 0; a < signature->argument_count; a++)
        TAC_APPEND(r->script->values, (tac_script_value){signature->arguments[a].default_value});
    bool given[TAC_MAX_ARGUMENTS + 1] = {0};
    while (more(r))
        if (!read_argument(r, &line, given)) return false;
    r->span = line.span;
    for (int32_t a = 0; a < signature->argument_count; a++)
        if (!given[a] && !signature->arguments[a].optional && !signature->arguments[a].has_default)
            return MISTAKE(r, "%s needs %s=", signature->name, signature->arguments[a].name);
    if (signature->max_units && !line.unit_count)
        return MISTAKE(r, "%s is given to units, so it needs units=", signature->name);
    TAC_APPEND(r->script->commands, line);
    r->script->setup.highest_seat = tac_max(r->script->setup.highest_seat, line.seat);
    return true;
}

static bool read_expectation(reader *r, tac_script_line line)
{
    if (!more(r)) return MISTAKE(r, "expected an expression after this");
    int32_t length = (int32_t)strcspn(r->text + r->at, "\n#");
    while (tac_is_space(r->text[r->at + length - 1])) length--;
    line.span = (tac_source_span){r->script->source, r->at, length};
    const char *text = tac_arena_text(&r->script->arena, r->text + r->at, (size_t)length);
    int32_t column = 1;
    tac_error error;
    line.query = tac_query_compile(r->script->content, text, &column, &error);
    if (line.query) {
        TAC_APPEND(r->script->expectations, line);
        return true;
    }
    int32_t at = 0;
    for (uint32_t code = 0; at < length && --column > 0;)
        at += (int32_t)tac_utf8_next(text + at, (size_t)(length - at), &code);
    r->span = (tac_source_span){r->script->source, r->at + at, 1};
    return MISTAKE(r, "%s", error.message);
}

static bool read_line(reader *r, int32_t max_seat)
{
    int32_t start = r->at;
    if (next_word(r) && directive_of(r->word) < DIRECTIVE_COUNT)
        return MISTAKE(r, "'%s' must come before the first line that has a tick", r->word);
    r->at = start;
    tac_script_line line = {0};
    if (!read_number(r, "a tick", 0, TAC_MAX_TICK, &line.tick)) return false;
    tac_source_span tick = r->span;
    r->script->setup.last_tick = tac_max(r->script->setup.last_tick, line.tick);
    if (next_word(r) && !strcmp(r->word, "expect")) return read_expectation(r, line);

    tac_suggestion near = {.word = r->word};
    tac_suggestion_consider(&near, "expect");
    if (!word_as_int(r, &line.seat))
        return MISTAKE(r, "expected a seat's number or 'expect' after the tick%s",
                       tac_suggestion_phrase(&near));
    if (line.seat < 1 || line.seat > max_seat)
        return MISTAKE(r, "there is no seat %d; seats count from 1, and this match has %s%d",
                       line.seat, max_seat == TAC_MAX_SEATS ? "at most " : "", max_seat);
    r->span = tick;
    if (!line.tick) return MISTAKE(r, "tick 0 is the scenario's; the first commands run in tick 1");
    return read_command(r, line);
}

static bool line_precedes(const void *left, const void *right)
{
    const tac_script_line *a = left;
    const tac_script_line *b = right;
    return a->tick != b->tick ? a->tick < b->tick : a->seat < b->seat;
}

bool tac_script_compile(tac_script *script, const tac_content *content, int32_t max_seat,
                        tac_error *error)
{
    TAC_ASSERT(!script->content);
    script->content = content;
    const tac_source *source = script->source;
    reader r = {script, tac_content_schema(content), source->text};
    for (int32_t line = script->body_line; line < source->line_count; line++) {
        r.at = source->line_starts[line];
        if (more(&r)) read_line(&r, max_seat);
    }
    tac_sort(script->commands.items, script->commands.count, sizeof(tac_script_line), line_precedes,
             NULL);
    tac_sort(script->expectations.items, script->expectations.count, sizeof(tac_script_line),
             line_precedes, NULL);
    return !script->mistakes ||
           TAC_FAIL(error, TAC_ERROR_CONTENT, "%s has %d mistake%s", source->name, script->mistakes,
                    script->mistakes == 1 ? "" : "s");
}

static void keep_first_mistake(void *context, const tac_diagnostic *mistake)
{
    tac_error *first = context;
    if (!first->status) tac_error_set(first, TAC_ERROR_CONTENT, "%s", mistake->message);
}

bool tac_commands_parse(tac_commands *commands, const tac_world *world, int32_t seat,
                        tac_bytes text, tac_error *error)
{
    tac_error mistake = {0};
    tac_script *script = decode(&(tac_script_desc){"", text, NULL, keep_first_mistake, &mistake});
    reader r = {script, world->schema, script->source->text};
    for (int32_t line = 0; line < script->source->line_count; line++) {
        r.at = script->source->line_starts[line];
        if (more(&r)) read_command(&r, (tac_script_line){.seat = seat});
    }
    for (int32_t i = 0; !mistake.status && i < script->commands.count; i++) {
        tac_command command = tac_script_command(script, &script->commands.items[i], world);
        tac_commands_add(commands, &command);
    }
    tac_script_destroy(script);
    if (mistake.status && error) *error = mistake;
    return !mistake.status;
}

void tac_script_destroy(tac_script *script)
{
    if (!script) return;
    for (int32_t i = 0; i < script->expectations.count; i++)
        tac_query_destroy(script->expectations.items[i].query);
    free(script->expectations.items);
    free(script->commands.items);
    free(script->params.items);
    free(script->dependencies.items);
    free(script->values.items);
    free(script->units.items);
    tac_arena_free(&script->arena);
    free(script);
}

tac_command tac_script_command(tac_script *script, const tac_script_line *line,
                               const tac_world *world)
{
    TAC_RESERVE(script->units, line->unit_count);
    tac_command command = {.kind = line->kind,
                           .seat = line->seat,
                           .argument_count =
                               world->schema->commands.items[line->kind].argument_count,
                           .unit_count = line->unit_count,
                           .units = script->units.items};
    for (int32_t i = 0; i < command.argument_count + command.unit_count; i++) {
        tac_script_value value = script->values.items[line->first_value + i];
        *(i < command.argument_count ? &command.arguments[i]
                                     : &script->units.items[i - command.argument_count]) =
            value.is_name ? tac_world_get(world, TAC_WORLD_ID, value.number) : value.number;
    }
    return command;
}
