/* Working out a look's formulas, and printing its phrases. */
#include <math.h>

#include "content/looks/look.h"
#include <tactus/fixed.h>

static int32_t whole(double value)
{
    return value > INT32_MIN && value < INT32_MAX ? (int32_t)value
           : value > 0                            ? INT32_MAX
                                                  : INT32_MIN;
}

int32_t tac_type_constant(const tac_schema *schema, int32_t type, int32_t field)
{
    if (type < 0 || type >= schema->types.count || field < 0) return 0;
    const tac_part *part =
        tac_type_part(&schema->types.items[type], schema->fields.items[field].component);
    return part ? tac_part_constant(schema, part, field)->value : 0;
}

bool tac_seats_are_friends(const tac_world *world, int32_t a, int32_t b)
{
    int32_t field = world->schema->team_field;
    int32_t team = tac_world_get(world, tac_world_seat(world, a), field);
    return a == b || (team && team == tac_world_get(world, tac_world_seat(world, b), field));
}

static int32_t read_member(const tac_formula *f, const tac_formula_scope *scope, int32_t of)
{
    const tac_world *world = scope->world;
    const tac_schema *schema = world->schema;
    bool stands_in = scope->previewed && f->operands[0]->op == TAC_FORMULA_SELF;
    bool of_type = stands_in || f->operands[0]->kind == TAC_TYPE;
    if (stands_in && f->op == TAC_FORMULA_OWNER) return scope->viewer;
    if (stands_in) of = scope->previewed;
    switch (f->op) {
    case TAC_FORMULA_FIELD:
        if (of_type) return tac_type_constant(schema, of, f->field);
        if (!f->operands[1]) return tac_world_get(world, of, f->field);
        return tac_list_get(world, of, f->field, whole(tac_formula_value(f->operands[1], scope)));
    case TAC_FORMULA_CONTAINS:
        for (int32_t i = of_type ? 0 : tac_world_get(world, of, f->field); i-- > 0;)
            if (tac_list_get(world, of, f->field, i) ==
                tac_formula_bits(f->operands[1], scope, schema->fields.items[f->field].kind))
                return true;
        return false;
    case TAC_FORMULA_ENABLED: return !of_type && tac_world_enabled(world, of, f->field);
    case TAC_FORMULA_HAS:
        if (!of_type) return tac_world_has(world, of, f->field);
        return of > 0 && of < schema->types.count &&
               tac_type_part(&schema->types.items[of], f->field);
    case TAC_FORMULA_OWNER: return tac_world_owner(world, of);
    case TAC_FORMULA_TYPE: return stands_in ? of : tac_world_type_of(world, of);
    case TAC_FORMULA_FRIENDS:
        return tac_seats_are_friends(world, of, whole(tac_formula_value(f->operands[1], scope)));
    default: return tac_world_seat(world, of);
    }
}

static double combine(tac_formula_op op, double a, double b)
{
    switch (op) {
    case TAC_FORMULA_OR: return a != 0 || b != 0;
    case TAC_FORMULA_AND: return a != 0 && b != 0;
    case TAC_FORMULA_EQUAL: return a == b;
    case TAC_FORMULA_NOT_EQUAL: return a != b;
    case TAC_FORMULA_LESS: return a < b;
    case TAC_FORMULA_LESS_OR_EQUAL: return a <= b;
    case TAC_FORMULA_GREATER: return a > b;
    case TAC_FORMULA_GREATER_OR_EQUAL: return a >= b;
    case TAC_FORMULA_PLUS: return a + b;
    case TAC_FORMULA_MINUS: return a - b;
    case TAC_FORMULA_TIMES: return fmax(fmin(a * b, 1e18), -1e18);
    case TAC_FORMULA_OVER: return fabs(b) < 1e-9 ? 0 : fmax(fmin(a / b, 1e18), -1e18);
    case TAC_FORMULA_MIN: return fmin(a, b);
    case TAC_FORMULA_MAX: return fmax(a, b);
    case TAC_FORMULA_ABS: return fabs(a);
    case TAC_FORMULA_FLOOR: return floor(a);
    case TAC_FORMULA_CEIL: return ceil(a) + 0; /* never a negative zero, which would print as one */
    case TAC_FORMULA_ROUND: return round(a) + 0;
    default: return b == 0 ? 0 : fmod(a, b);
    }
}

double tac_formula_value(const tac_formula *f, const tac_formula_scope *scope)
{
    if (!f) return 0;
    double scale = f->kind == TAC_FIXED ? 1.0 / TAC_ONE : 1;
    switch (f->op) {
    case TAC_FORMULA_NUMBER: return f->number;
    case TAC_FORMULA_SELF: return scope->self;
    case TAC_FORMULA_TARGET: return scope->target;
    case TAC_FORMULA_VIEWER: return scope->viewer;
    case TAC_FORMULA_TICK: return scope->world->tick;
    case TAC_FORMULA_ARGUMENT:
        return tac_list_get(scope->world, TAC_WORLD_ID, f->field, scope->event) * scale;
    default: break;
    }
    double first = tac_formula_value(f->operands[0], scope);
    if (f->op < TAC_FORMULA_OR) return read_member(f, scope, whole(first)) * scale;
    if (f->op == TAC_FORMULA_IF) return tac_formula_value(f->operands[first != 0 ? 1 : 2], scope);
    if (f->op == TAC_FORMULA_AND && first == 0) return 0;
    return combine(f->op, first, tac_formula_value(f->operands[1], scope));
}

int32_t tac_formula_bits(const tac_formula *formula, const tac_formula_scope *scope, tac_kind kind)
{
    double value = tac_formula_value(formula, scope);
    return kind == TAC_BOOL ? value != 0 : whole(round(value * (kind == TAC_FIXED ? TAC_ONE : 1)));
}

void tac_print_as_words(tac_buffer *out, const char *name, bool capital)
{
    for (const char *c = name; *c; c++) {
        bool raised = capital && c == name && *c >= 'a' && *c <= 'z';
        tac_buffer_byte(out, (uint8_t)(*c == '-' || *c == '_' ? ' '
                                       : raised               ? *c - 'a' + 'A'
                                                              : *c));
    }
}

static void print_value(const tac_look *look, const tac_formula *f, const tac_formula_scope *scope,
                        tac_buffer *out)
{
    const tac_schema *schema = look->schema;
    double value = tac_formula_value(f, scope);
    int32_t number = whole(value);
    int32_t type = f->kind == TAC_ENTITY ? tac_world_type_of(scope->world, number) : number;
    bool named = f->is_seat && scope->seat_names && number > 0 && number <= TAC_MAX_SEATS &&
                 scope->seat_names[number - 1];
    if (named)
        tac_buffer_print(out, "%s", scope->seat_names[number - 1]);
    else if (f->kind == TAC_ENTITY || f->kind == TAC_TYPE)
        tac_buffer_print(out, "%s",
                         type > 0 && type < schema->types.count ? look->drawings[type].label
                                                                : "nothing");
    else if (f->kind == TAC_ENUM && number >= 0 && number < f->labels.count)
        tac_print_as_words(out, f->labels.names[number], !out->size);
    else if (f->kind == TAC_TEXT)
        tac_buffer_print(out, "%s", tac_world_text(scope->world, number));
    else if (f->kind == TAC_BOOL)
        tac_buffer_print(out, "%s", number ? "yes" : "no");
    else
        tac_buffer_print(out, "%.*f", fabs(value) < 10 && value != floor(value), value);
}

void tac_phrase_print(const tac_look *look, tac_phrase phrase, const tac_formula_scope *scope,
                      tac_buffer *out)
{
    for (int32_t i = 0; i < phrase.count; i++) {
        tac_buffer_print(out, "%s", phrase.parts[i].text);
        if (phrase.parts[i].formula) print_value(look, phrase.parts[i].formula, scope, out);
    }
}
