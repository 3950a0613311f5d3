/* Parsing a look's formulas, with the tokens of the game's own expressions. */
#include <string.h>

#include "base/fixed.h"
#include "content/expr/syntax.h"
#include "content/looks/reader.h"
#include "logic/events.h"

enum { MAX_NODES = 256, COMPARISON = 3, TIGHTEST = 6 };

typedef struct reading {
    tac_look_reader *reader;
    const tac_schema *schema;
    tac_parser parser;
    tac_labels labels; /* of the latest value that had some */
    int32_t nodes;     /* which bounds the depth of parsing and of evaluating alike */
} reading;

static const tac_formula *keep(tac_look_reader *reader, tac_formula formula)
{
    return tac_arena_copy(reader->arena, &formula, 1, sizeof formula);
}

const tac_formula *tac_look_constant(tac_look_reader *reader, tac_kind kind, double number)
{
    return keep(reader, (tac_formula){TAC_FORMULA_NUMBER, kind, .number = number});
}

static tac_formula field_of(const tac_schema *schema, const tac_formula *of, int32_t field)
{
    const tac_field *f = &schema->fields.items[field];
    return (tac_formula){TAC_FORMULA_FIELD, f->max ? TAC_INT : f->kind, f->labels, .field = field,
                         .operands = {of}};
}

static const tac_formula *self(tac_look_reader *reader)
{
    return keep(reader, (tac_formula){TAC_FORMULA_SELF, TAC_ENTITY});
}

const tac_formula *tac_look_own_field(tac_look_reader *reader, int32_t field)
{
    return keep(reader, field_of(reader->schema, self(reader), field));
}

/* Stops the parser, so that one slip makes one message. */
static const tac_formula *refuse(reading *r, tac_text word, const char *what, const char *more)
{
    if (!r->parser.stopped)
        TAC_MISTAKE(r->reader->loader, word.spot, "%s '%s'%s", what, word.text, more);
    r->parser.stopped = true;
    r->parser.token.kind = TAC_TOKEN_END;
    return tac_look_constant(r->reader, TAC_INT, 0);
}

static bool has_room(reading *r)
{
    if (++r->nodes <= MAX_NODES) return true;
    refuse(r, r->parser.token.word, "the formula is longer than the limit of 256 terms, at", "");
    return false;
}

static tac_text take_name(reading *r)
{
    tac_text name = r->parser.token.word;
    if (!tac_accept(&r->parser, TAC_TOKEN_NAME)) tac_expected(&r->parser, "a name");
    return name;
}

static void expect(reading *r, tac_token_kind kind, const char *wanted)
{
    if (!tac_accept(&r->parser, kind)) tac_expected(&r->parser, wanted);
}

static const tac_formula *parse_binary(reading *r, int loosest);

static const tac_formula *parse_field(reading *r, const tac_formula *of, int32_t component)
{
    if (!tac_accept(&r->parser, TAC_TOKEN_DOT))
        return keep(r->reader,
                    (tac_formula){TAC_FORMULA_HAS, TAC_BOOL, .field = component, .operands = {of}});
    tac_text name = take_name(r);
    if (!strcmp(name.text, "enabled"))
        return keep(r->reader, (tac_formula){TAC_FORMULA_ENABLED, TAC_BOOL, .field = component,
                                             .operands = {of}});
    int32_t field = tac_schema_field(r->schema, component, name.text);
    if (field < 0) {
        const tac_component *c = &r->schema->components.items[component];
        tac_suggestion near = {.word = name.text};
        for (int32_t f = 0; f < c->field_count; f++)
            tac_suggestion_consider(&near, r->schema->fields.items[c->first_field + f].name);
        return refuse(r, name, "that component has no field", tac_suggestion_phrase(&near));
    }
    const tac_field *f = &r->schema->fields.items[field];
    if (f->send == TAC_SEND_NONE && !f->shared && of->kind == TAC_ENTITY)
        tac_report_warning(r->reader->loader->report, name.spot,
                           "%s is not sent to players, so in a live match it reads as zero here",
                           f->name);
    tac_formula formula = field_of(r->schema, of, field);
    if (f->max && tac_accept(&r->parser, TAC_TOKEN_OPEN_INDEX)) {
        formula.kind = f->kind;
        formula.operands[1] = parse_binary(r, 1);
        expect(r, TAC_TOKEN_CLOSE_INDEX, "']'");
    }
    return keep(r->reader, formula);
}

static const tac_formula *seat_entity(reading *r, const tac_formula *number)
{
    return keep(r->reader, (tac_formula){TAC_FORMULA_SEAT, TAC_ENTITY, .operands = {number}});
}

static const tac_formula *parse_member(reading *r, const tac_formula *of, tac_text name)
{
    int32_t component = tac_schema_component(r->schema, name.text);
    tac_formula owner = {TAC_FORMULA_OWNER, TAC_INT, .is_seat = true, .operands = {of}};
    if (of->is_seat) return parse_member(r, seat_entity(r, of), name);
    if (of->kind != TAC_ENTITY && of->kind != TAC_TYPE)
        return refuse(r, name, "only an entity, a type or a seat has members such as", "");
    if (component >= 0) return parse_field(r, of, component);
    if (of->kind == TAC_ENTITY && !strcmp(name.text, "owner")) return keep(r->reader, owner);
    if (of->kind == TAC_ENTITY && !strcmp(name.text, "seat"))
        return seat_entity(r, keep(r->reader, owner));
    if (of->kind == TAC_ENTITY && !strcmp(name.text, "type"))
        return keep(r->reader, (tac_formula){TAC_FORMULA_TYPE, TAC_TYPE, .operands = {of}});
    tac_suggestion near = {.word = name.text};
    for (int32_t c = 0; c < r->schema->components.count; c++)
        tac_suggestion_consider(&near, r->schema->components.items[c].name);
    for (int32_t l = 0; l < r->labels.count; l++)
        tac_suggestion_consider(&near, r->labels.names[l]);
    return refuse(r, name, "there is no component, type or value", tac_suggestion_phrase(&near));
}

/* An event's arguments are lists in the world, as are its sender, target and place. */
static const tac_formula *event_value(reading *r, const char *name)
{
    int32_t event = r->reader->event;
    int32_t field = event < 0 ? -1 : tac_schema_field(r->schema, event, name);
    if (field < 0) return NULL;
    const tac_field *f = &r->schema->fields.items[field];
    return keep(r->reader, (tac_formula){TAC_FORMULA_ARGUMENT, f->kind, f->labels, .field = field});
}

static const tac_formula *parse_contains(reading *r, tac_text word)
{
    tac_formula list = *parse_binary(r, 1);
    if (list.op != TAC_FORMULA_FIELD || list.operands[1] ||
        !r->schema->fields.items[list.field].max)
        return refuse(r, word, "a list must come first in", "");
    r->labels = list.labels;
    expect(r, TAC_TOKEN_COMMA, "','");
    list.operands[1] = parse_binary(r, 1);
    expect(r, TAC_TOKEN_CLOSE, "')'");
    list.op = TAC_FORMULA_CONTAINS;
    list.kind = TAC_BOOL;
    return keep(r->reader, list);
}

/* From just after the opening bracket. */
static const tac_formula *parse_call(reading *r, tac_text word)
{
    static const struct {
        const char *name;
        tac_formula_op op;
        int32_t count;
    } functions[] = {
        {"contains", TAC_FORMULA_CONTAINS, 2},
        {"friends", TAC_FORMULA_FRIENDS, 2},
        {"if", TAC_FORMULA_IF, 3},
        {"min", TAC_FORMULA_MIN, 2},
        {"max", TAC_FORMULA_MAX, 2},
        {"abs", TAC_FORMULA_ABS, 1},
        {"floor", TAC_FORMULA_FLOOR, 1},
        {"ceil", TAC_FORMULA_CEIL, 1},
        {"round", TAC_FORMULA_ROUND, 1},
    };
    int32_t f = 0;
    while (f < TAC_COUNT(functions) && strcmp(word.text, functions[f].name) != 0) f++;
    if (f == TAC_COUNT(functions))
        return refuse(r, word, "a look has no function",
                      "; there are: contains, friends, if, min, max, abs, floor, ceil, round");
    tac_formula call = {functions[f].op,
                        functions[f].op == TAC_FORMULA_FRIENDS ? TAC_BOOL : TAC_INT};
    if (call.op == TAC_FORMULA_CONTAINS) return parse_contains(r, word);
    for (int32_t i = 0; i < functions[f].count; i++) {
        if (i) expect(r, TAC_TOKEN_COMMA, "','");
        call.operands[i] = parse_binary(r, 1);
    }
    while ((call.op == TAC_FORMULA_MIN || call.op == TAC_FORMULA_MAX) &&
           tac_accept(&r->parser, TAC_TOKEN_COMMA))
        call = (tac_formula){call.op, TAC_INT,
                             .operands = {keep(r->reader, call), parse_binary(r, 1)}};
    expect(r, TAC_TOKEN_CLOSE, "')'");
    if (call.op == TAC_FORMULA_IF) {
        call.kind = call.operands[1]->kind;
        call.labels = call.operands[1]->labels;
    }
    return keep(r->reader, call);
}

static const tac_formula *parse_word(reading *r, tac_text word)
{
    static const struct {
        const char *word;
        tac_formula formula;
    } words[] = {
        {"self", {TAC_FORMULA_SELF, TAC_ENTITY}},
        {"target", {TAC_FORMULA_TARGET, TAC_ENTITY}},
        {"me", {TAC_FORMULA_VIEWER, TAC_INT, .is_seat = true}},
        {"tick", {TAC_FORMULA_TICK, TAC_INT}},
        {"world", {TAC_FORMULA_NUMBER, TAC_ENTITY, .number = TAC_WORLD_ID}},
        {"none", {TAC_FORMULA_NUMBER, TAC_ENTITY}},
        {"false", {TAC_FORMULA_NUMBER, TAC_BOOL}},
        {"true", {TAC_FORMULA_NUMBER, TAC_BOOL, .number = 1}},
    };
    if (tac_accept(&r->parser, TAC_TOKEN_OPEN)) return parse_call(r, word);
    const tac_formula *argument = event_value(r, word.text);
    if (argument) return argument;
    int32_t label = tac_labels_find(r->labels, word.text);
    if (label >= 0 && r->parser.token.kind != TAC_TOKEN_DOT)
        return tac_look_constant(r->reader, TAC_INT, label);
    for (int32_t i = 0; i < TAC_COUNT(words); i++)
        if (!strcmp(word.text, words[i].word)) return keep(r->reader, words[i].formula);
    if (r->reader->in_drawing && !strcmp(word.text, "it"))
        return keep(r->reader,
                    (tac_formula){TAC_FORMULA_TYPE, TAC_TYPE, .operands = {self(r->reader)}});
    if (!r->reader->type && !strcmp(word.text, "it"))
        return refuse(r, word, "only a <draw>, and a button or a click that gives a type, have",
                      "");
    int32_t type =
        !strcmp(word.text, "it") ? r->reader->type : tac_schema_type(r->schema, word.text);
    return type > 0 ? tac_look_constant(r->reader, TAC_TYPE, type)
                    : parse_member(r, self(r->reader), word);
}

/* A name that only another scenario gives is none. */
static const tac_formula *parse_named(reading *r, tac_text name)
{
    int32_t named = r->schema->names_component;
    int32_t field = named < 0 ? -1 : tac_schema_field(r->schema, named, name.text);
    const tac_formula *world = tac_look_constant(r->reader, TAC_ENTITY, TAC_WORLD_ID);
    if (field >= 0) return keep(r->reader, field_of(r->schema, world, field));
    if (r->reader->is_checking)
        tac_resolve(r->reader->loader->resolver, TAC_NAMES_ENTITY, name, "entity");
    return tac_look_constant(r->reader, TAC_ENTITY, 0);
}

static const tac_formula *parse_param(reading *r, tac_text name)
{
    const tac_model *model = r->reader->loader->model;
    int32_t place = tac_resolve(r->reader->loader->resolver, TAC_NAMES_PARAM, name, "parameter");
    if (place < 0 || model->params.items[place].broken)
        return tac_look_constant(r->reader, TAC_INT, 0);
    tac_param_decl param = model->params.items[place];
    switch (param.shape.kind) {
    case TAC_FIXED: return tac_look_constant(r->reader, TAC_INT, (double)param.value / TAC_ONE);
    case TAC_INT:
    case TAC_BOOL: return tac_look_constant(r->reader, param.shape.kind, param.value);
    default:
        return refuse(r, name, "a look reads only numbers and truth values, unlike the parameter",
                      "");
    }
}

static const tac_formula *parse_number(reading *r, tac_text word)
{
    int32_t value = 0;
    bool is_fixed = strchr(word.text, '.');
    if (!(is_fixed ? tac_fixed_parse : tac_int_parse)(word.text, strlen(word.text), &value))
        return refuse(r, word, "a number cannot be", "");
    return tac_look_constant(r->reader, TAC_INT, is_fixed ? (double)value / TAC_ONE : value);
}

static const tac_formula *binary(reading *r, tac_formula_op op, const tac_formula *a,
                                 const tac_formula *b)
{
    return keep(r->reader,
                (tac_formula){op, op < TAC_FORMULA_PLUS ? TAC_BOOL : TAC_INT, .operands = {a, b}});
}

static const tac_formula *parse_operand(reading *r)
{
    tac_token first = r->parser.token;
    const tac_formula *value = tac_look_constant(r->reader, TAC_INT, 0);
    if (!has_room(r)) return value;
    if (tac_accept(&r->parser, TAC_TOKEN_MINUS))
        return binary(r, TAC_FORMULA_MINUS, value, parse_binary(r, TIGHTEST));
    if (tac_accept(&r->parser, TAC_TOKEN_NOT))
        return binary(r, TAC_FORMULA_EQUAL, value, parse_binary(r, COMPARISON));
    if (tac_accept(&r->parser, TAC_TOKEN_NUMBER)) return parse_number(r, first.word);
    if (tac_accept(&r->parser, TAC_TOKEN_OPEN)) {
        value = parse_binary(r, 1);
        expect(r, TAC_TOKEN_CLOSE, "')'");
    } else if (tac_accept(&r->parser, TAC_TOKEN_NAME) || tac_accept(&r->parser, TAC_TOKEN_QUOTED)) {
        value = parse_word(r, first.word);
    } else if (tac_accept(&r->parser, TAC_TOKEN_ENTITY)) {
        value = parse_named(r, first.word);
    } else if (tac_accept(&r->parser, TAC_TOKEN_PARAM)) {
        value = parse_param(r, first.word);
    } else {
        tac_expected(&r->parser, "a value");
    }
    while (tac_accept(&r->parser, TAC_TOKEN_DOT) && has_room(r))
        value = parse_member(r, value, take_name(r));
    if (value->kind == TAC_ENUM) r->labels = value->labels;
    return value;
}

static int precedence(tac_token_kind kind)
{
    return kind >= TAC_TOKEN_TIMES   ? 5
           : kind >= TAC_TOKEN_PLUS  ? 4
           : kind >= TAC_TOKEN_EQUAL ? COMPARISON
           : kind == TAC_TOKEN_AND   ? 2
                                     : kind == TAC_TOKEN_OR;
}

static const tac_formula *parse_binary(reading *r, int loosest)
{
    const tac_formula *left = parse_operand(r);
    while (precedence(r->parser.token.kind) >= loosest) {
        tac_token op = tac_take(&r->parser);
        const tac_formula *right = parse_binary(r, precedence(op.kind) + 1);
        left = binary(r, (tac_formula_op)(TAC_FORMULA_OR + op.kind - TAC_TOKEN_OR), left, right);
        if (precedence(op.kind) == COMPARISON && precedence(r->parser.token.kind) == COMPARISON)
            refuse(r, r->parser.token.word, "join two comparisons with 'and' before", "");
    }
    return left;
}

const tac_formula *tac_look_parse(tac_look_reader *reader, tac_text text, tac_labels labels)
{
    if (!text.text) return NULL;
    int32_t label = tac_labels_find(labels, text.text);
    int32_t type = tac_schema_type(reader->schema, text.text);
    if (label >= 0) return tac_look_constant(reader, TAC_INT, label);
    if (type > 0 && reader->event < 0) return tac_look_constant(reader, TAC_TYPE, type);
    reading r = {
        reader, reader->schema, {.resolver = reader->loader->resolver, .map = {text}}, labels};
    tac_take(&r.parser);
    const tac_formula *formula = parse_binary(&r, 1);
    if (r.parser.token.kind != TAC_TOKEN_END) tac_expected(&r.parser, "an operator");
    return r.parser.stopped ? NULL : formula;
}

const tac_formula *tac_look_formula(tac_look_reader *reader, const tac_xml *node, const char *name)
{
    return tac_look_parse(reader, tac_xml_get(node, name), (tac_labels){0});
}

const tac_formula *tac_look_condition(tac_look_reader *reader, const tac_xml *node,
                                      const char *name)
{
    const tac_formula *formula = tac_look_formula(reader, node, name);
    return formula || !tac_xml_get(node, name).text ? formula
                                                    : tac_look_constant(reader, TAC_BOOL, 0);
}

tac_phrase tac_look_phrase(tac_look_reader *reader, const tac_xml *node, const char *name)
{
    tac_text_map map = {tac_xml_get(node, name)};
    TAC_ARRAY(struct tac_phrase_part) parts = {0};
    for (const char *at = map.text.text; at && *at;) {
        size_t plain = strcspn(at, "{");
        struct tac_phrase_part part = {tac_arena_text(reader->arena, at, plain)};
        at += plain;
        if (*at) {
            size_t length = strcspn(++at, "}");
            tac_text inner = {
                tac_arena_text(reader->arena, at, length),
                tac_text_map_spot(&map, (int32_t)(at - map.text.text), (int32_t)length)};
            if (at[length])
                part.formula = tac_look_parse(reader, inner, (tac_labels){0});
            else
                TAC_MISTAKE(reader->loader, inner.spot, "this '{' is never closed");
            at += length + (at[length] != '\0');
        }
        TAC_APPEND(parts, part);
    }
    tac_phrase phrase = {TAC_ARENA_KEEP(reader->arena, parts), parts.count};
    free(parts.items);
    return phrase;
}
