/* Evaluating a look's formulas, and printing its phrases. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "content/expr/formulas.h"
#include "content/looks/look.h"
#include "logic/events.h"
#include "logic/lists.h"

typedef struct evaluation {
    const tac_formula_scope *scope;
    tac_entity candidates[TAC_MAX_LOCALS]; /* of the searches in progress, by local */
} evaluation;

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

/* Any tree can be evaluated either way: as a real number, or as the integer that a field of its
 * kind would hold. The nodes of a formula's own operators work in the first way, and all others in
 * the second, exactly as in the tree walker (logic/walk.c). A NULL tree gives zero. */
static double real_value(evaluation *e, const tac_expr *expr);
static tac_long raw_value(evaluation *e, const tac_expr *expr);

static int32_t raw_operand(evaluation *e, const tac_expr *expr, int operand)
{
    return tac_int_saturate(raw_value(e, expr->operands[operand]));
}

static int32_t read_type(const tac_schema *schema, const tac_expr *expr, int32_t type)
{
    switch (expr->node) {
    case TAC_NODE_FIELD: return tac_type_constant(schema, type, expr->value);
    case TAC_NODE_HAS:
        return type > 0 && type < schema->types.count &&
               tac_type_part(&schema->types.items[type], expr->value);
    case TAC_NODE_TYPE: return type;
    default: return 0;
    }
}

static int32_t read_entity(evaluation *e, const tac_expr *expr)
{
    const tac_formula_scope *scope = e->scope;
    const tac_world *world = scope->world;
    const tac_expr *subject = expr->operands[0];
    if (scope->previewed && (!subject || subject->node == TAC_NODE_SELF) &&
        expr->node == TAC_NODE_ITEM)
        return tac_type_item(world->schema, expr, scope->previewed, raw_operand(e, expr, 1));
    if (scope->previewed && (!subject || subject->node == TAC_NODE_SELF))
        return expr->node == TAC_NODE_OWNER ? scope->viewer
                                            : read_type(world->schema, expr, scope->previewed);
    if (scope->event_values && expr->node == TAC_NODE_ITEM &&
        expr->operands[1]->node == TAC_NODE_INPUT && expr->operands[1]->value == TAC_INPUT_EVENT) {
        const tac_schema *schema = world->schema;
        int32_t first =
            schema->components.items[schema->fields.items[expr->value].component].first_field;
        return expr->value - first < TAC_SHOWN_ARGUMENTS + TAC_MAX_ARGUMENTS
                   ? scope->event_values[expr->value - first]
                   : 0;
    }
    int32_t of = subject ? whole(real_value(e, subject)) : scope->self;
    if (subject && subject->kind == TAC_TYPE) return read_type(world->schema, expr, of);
    switch (expr->node) {
    case TAC_NODE_FIELD: return tac_world_get(world, of, expr->value);
    case TAC_NODE_ITEM:
        return tac_world_get_item(world, of, expr->value, whole(real_value(e, expr->operands[1])));
    case TAC_NODE_PLACE:
        for (int32_t i = 0, item = raw_operand(e, expr, 1);
             i < tac_world_get(world, of, expr->value); i++)
            if (tac_world_get_item(world, of, expr->value, i) == item) return i + 1;
        return 0;
    case TAC_NODE_ENABLED: return tac_world_enabled(world, of, expr->value);
    case TAC_NODE_HAS: return tac_world_has(world, of, expr->value);
    case TAC_NODE_OWNER: return tac_world_owner(world, of);
    default: return tac_world_type_of(world, of);
    }
}

/* Whether an entity has a position within a search's radius of its centre. */
static bool is_within(const tac_world *world, tac_entity entity, const tac_fixed centre[2],
                      tac_fixed radius)
{
    const tac_schema *schema = world->schema;
    return tac_world_has(world, entity, schema->fields.items[schema->position[0]].component) &&
           tac_fixed_distance(centre[0], centre[1],
                              tac_world_get(world, entity, schema->position[0]),
                              tac_world_get(world, entity, schema->position[1])) <= radius;
}

/* Returns what a candidate adds to a sum, or its score. The score of `nearest` stops at 32 bits, so
 * a candidate that is that far away is measured again in 64, as the simulation does. */
static tac_long candidate_value(evaluation *e, const tac_expr *search, tac_entity id)
{
    const tac_world *world = e->scope->world;
    const int32_t *position = world->schema->position;
    const tac_expr *term = search->operands[TAC_SEARCH_VALUE];
    const tac_expr *from[2];
    tac_long value = term ? raw_value(e, term) : 1;
    if (value != TAC_FAR_SCORE || search->node != TAC_NODE_BEST ||
        !tac_expr_is_closeness(term, search->value, position, from))
        return value;
    tac_long dx = tac_world_get(world, id, position[0]) - raw_value(e, from[0]);
    tac_long dy = tac_world_get(world, id, position[1]) - raw_value(e, from[1]);
    return -tac_long_apply(TAC_OP_LENGTH, dx, dy, 0);
}

/* There is no index outside the simulation, so this goes through every candidate. */
static tac_long search(evaluation *e, const tac_expr *expr)
{
    const tac_world *world = e->scope->world;
    const tac_expr *const *operands = expr->operands;
    tac_fixed radius = raw_operand(e, expr, TAC_SEARCH_RADIUS);
    tac_fixed centre[2] = {raw_operand(e, expr, TAC_SEARCH_CENTRE),
                           raw_operand(e, expr, TAC_SEARCH_CENTRE_Y)};
    if (operands[TAC_SEARCH_RADIUS] && !operands[TAC_SEARCH_CENTRE_Y]) {
        tac_entity middle = centre[0];
        if (!tac_world_type_of(world, middle)) return 0;
        for (int axis = 0; axis < 2; axis++)
            centre[axis] = tac_world_get(world, middle, world->schema->position[axis]);
    }
    uint64_t total = 0;
    tac_entity best = 0;
    tac_long best_score = 0;
    for (int32_t type = 1; type < world->schema->types.count; type++) {
        int32_t component = expr->source.component;
        if (component ? !tac_type_part(&world->schema->types.items[type], component)
                      : type != expr->source.type)
            continue;
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, type, &rows);
        for (int32_t row = 0; row < rows; row++) {
            tac_entity id = e->candidates[expr->value] = ids[row];
            if (!id || (operands[TAC_SEARCH_RADIUS] && !is_within(world, id, centre, radius)) ||
                (operands[TAC_SEARCH_FILTER] && !raw_value(e, operands[TAC_SEARCH_FILTER])))
                continue;
            tac_long value = candidate_value(e, expr, id);
            total += (uint64_t)value;
            if (best && (value < best_score || (value == best_score && id > best))) continue;
            best = id;
            best_score = value;
        }
    }
    if (expr->node == TAC_NODE_BEST) return best;
    int32_t low = tac_int_wrap((uint32_t)total);
    return expr->is_long ? tac_long_join(low, tac_carry_of_bits(total)) : low;
}

static tac_long loop(evaluation *e, const tac_expr *expr)
{
    const tac_expr *filter = expr->operands[TAC_SEARCH_FILTER];
    const tac_expr *term = expr->operands[TAC_SEARCH_VALUE];
    const int32_t high = raw_operand(e, expr, TAC_LOOP_HIGH);
    tac_loop_result result = {0};
    for (int32_t count = raw_operand(e, expr, TAC_LOOP_LOW); count < high; count++) {
        e->candidates[expr->value] = count;
        if (!filter || raw_value(e, filter))
            tac_loop_result_add(&result, count, term ? raw_value(e, term) : 1);
    }
    return tac_loop_result_of(expr, result);
}

static tac_long operate(evaluation *e, const tac_expr *expr)
{
    tac_long a = raw_value(e, expr->operands[0]);
    if (expr->op == TAC_OP_AND && !a) return false;
    tac_long b = expr->op == TAC_OP_SELECT && !a ? 0 : raw_value(e, expr->operands[1]);
    tac_long c = expr->op == TAC_OP_SELECT && a ? 0 : raw_value(e, expr->operands[2]);
    if (!expr->needs_64_bits) return tac_op_apply(expr->op, (int32_t)a, (int32_t)b, (int32_t)c);
    tac_long value = tac_long_apply(expr->op, a, b, c);
    return expr->is_long ? value : tac_int_saturate(value);
}

static tac_long to_raw(double value, tac_kind kind, bool is_long)
{
    if (kind == TAC_BOOL) return value != 0;
    value = round(value * (kind == TAC_FIXED ? TAC_ONE : 1));
    return is_long ? (tac_long)fmax(fmin(value, 9e18), -9e18) : whole(value);
}

static tac_long raw_value(evaluation *e, const tac_expr *expr)
{
    if (!expr) return 0;
    const tac_formula_scope *scope = e->scope;
    switch (expr->node) {
    case TAC_NODE_CONSTANT: return expr->value;
    case TAC_NODE_OP: return operate(e, expr);
    case TAC_NODE_TICK: return scope->world->tick;
    case TAC_NODE_SELF: return scope->self;
    case TAC_NODE_LOCAL: return e->candidates[expr->value];
    case TAC_NODE_INPUT:
        return expr->value == TAC_INPUT_TARGET   ? scope->target
               : expr->value == TAC_INPUT_VIEWER ? scope->viewer
                                                 : scope->event;
    case TAC_NODE_REAL: return to_raw(real_value(e, expr), expr->kind, expr->is_long);
    case TAC_NODE_SUM:
    case TAC_NODE_BEST: return search(e, expr);
    case TAC_NODE_LOOP_SUM:
    case TAC_NODE_LOOP_BEST: return loop(e, expr);
    case TAC_NODE_RANGE_END:
        return tac_range_end(raw_operand(e, expr, TAC_LOOP_LOW),
                             raw_operand(e, expr, TAC_LOOP_HIGH));
    case TAC_NODE_TYPE_ITEM:
        return tac_type_item(scope->world->schema, expr, raw_operand(e, expr, 0),
                             raw_operand(e, expr, 1));
    default: return read_entity(e, expr);
    }
}

static double combine(tac_real_op op, double a, double b)
{
    switch (op) {
    case TAC_REAL_OR: return a != 0 || b != 0;
    case TAC_REAL_AND: return a != 0 && b != 0;
    case TAC_REAL_EQUAL: return a == b;
    case TAC_REAL_NOT_EQUAL: return a != b;
    case TAC_REAL_LESS: return a < b;
    case TAC_REAL_LESS_OR_EQUAL: return a <= b;
    case TAC_REAL_GREATER: return a > b;
    case TAC_REAL_GREATER_OR_EQUAL: return a >= b;
    case TAC_REAL_PLUS: return a + b;
    case TAC_REAL_MINUS: return a - b;
    case TAC_REAL_TIMES: return fmax(fmin(a * b, 1e18), -1e18);
    case TAC_REAL_OVER: return fabs(b) < 1e-9 ? 0 : fmax(fmin(a / b, 1e18), -1e18);
    case TAC_REAL_MIN: return fmin(a, b);
    case TAC_REAL_MAX: return fmax(a, b);
    case TAC_REAL_ABS: return fabs(a);
    case TAC_REAL_FLOOR: return floor(a);
    /* Adding zero turns a negative zero, which would print as "-0", into zero. */
    case TAC_REAL_CEIL: return ceil(a) + 0;
    case TAC_REAL_ROUND: return round(a) + 0;
    default: return b == 0 ? 0 : fmod(a, b);
    }
}

static double real_value(evaluation *e, const tac_expr *expr)
{
    if (!expr) return 0;
    if (expr->node != TAC_NODE_REAL) {
        /* Most operands are constants or fields, so those do not go through raw_value. */
        tac_long raw = expr->node == TAC_NODE_CONSTANT ? expr->value
                       : tac_expr_reads_entity(expr)   ? read_entity(e, expr)
                                                       : raw_value(e, expr);
        return (double)raw * (expr->kind == TAC_FIXED ? 1.0 / TAC_ONE : 1);
    }
    tac_real_op op = (tac_real_op)expr->value;
    double first = real_value(e, expr->operands[0]);
    if (op == TAC_REAL_IF) return real_value(e, expr->operands[first != 0 ? 1 : 2]);
    if (op == TAC_REAL_AND && first == 0) return 0;
    double second = real_value(e, expr->operands[1]);
    if (op == TAC_REAL_FRIENDS)
        return tac_seats_are_friends(e->scope->world, whole(first), whole(second));
    return combine(op, first, second);
}

/* The other candidates are not cleared, since each is written before it is read. */
static void begin(evaluation *e, const tac_formula_scope *scope)
{
    static const int32_t none[TAC_LIST_LOCALS];
    e->scope = scope;
    memcpy(e->candidates, scope->locals ? scope->locals : none, sizeof none);
}

double tac_formula_value(const tac_formula *formula, const tac_formula_scope *scope)
{
    if (!formula) return 0;
    evaluation e;
    begin(&e, scope);
    return real_value(&e, formula->expr);
}

/* Returns the branch of any if()s that is taken. The branches need not be of one kind. */
static const tac_expr *chosen_branch(evaluation *e, const tac_expr *expr)
{
    while (expr->node == TAC_NODE_REAL && expr->value == TAC_REAL_IF)
        expr = expr->operands[real_value(e, expr->operands[0]) != 0 ? 1 : 2];
    return expr;
}

/* Returns the number of the seat that a tree names, or 0 if its value is not a seat or a seat's
 * entity. seat(n) names one even in a game whose seats have no entities. */
static int32_t named_seat(evaluation *e, const tac_expr *expr)
{
    const tac_world *world = e->scope->world;
    int32_t seat = whole(real_value(e, expr));
    if (expr->node == TAC_NODE_ITEM && expr->value == TAC_MATCH_ENTITIES) {
        seat = whole(real_value(e, expr->operands[1]) + 1);
    } else if (expr->kind == TAC_ENTITY) {
        int32_t owner = tac_world_owner(world, seat);
        seat = owner && tac_world_seat(world, owner) == seat ? owner : 0;
    } else if (expr->node != TAC_NODE_OWNER &&
               (expr->node != TAC_NODE_INPUT || expr->value != TAC_INPUT_VIEWER)) {
        return 0;
    }
    return seat > 0 && seat <= TAC_MAX_SEATS ? seat : 0;
}

int32_t tac_formula_seat(const tac_formula *formula, const tac_formula_scope *scope)
{
    evaluation e;
    begin(&e, scope);
    const tac_expr *expr = chosen_branch(&e, formula->expr);
    int32_t seat = named_seat(&e, expr);
    if (seat) return seat;
    seat = whole(real_value(&e, expr));
    if (expr->kind == TAC_ENTITY) seat = tac_world_owner(scope->world, seat);
    return seat > 0 && seat <= TAC_MAX_SEATS ? seat : 0;
}

int32_t tac_formula_bits(const tac_formula *formula, const tac_formula_scope *scope, tac_kind kind)
{
    return (int32_t)to_raw(tac_formula_value(formula, scope), kind, false);
}

void tac_formula_evaluate(const tac_formula *formula, const tac_world *world, int32_t viewer,
                          const tac_entity *entities, int32_t count, tac_entity target,
                          double *values)
{
    tac_formula_scope scope = {world, 0, target, viewer};
    evaluation e;
    begin(&e, &scope);
    for (int32_t i = 0; i < count; i++) {
        scope.self = entities[i];
        values[i] = formula ? real_value(&e, formula->expr) : 0;
    }
}

double tac_formula_preview(const tac_formula *formula, const tac_world *world, int32_t viewer,
                           int32_t type)
{
    return tac_formula_value(formula,
                             &(tac_formula_scope){world, .viewer = viewer, .previewed = type});
}

static void print_value(const tac_look *look, const tac_formula *f, const tac_formula_scope *scope,
                        tac_buffer *out)
{
    const tac_schema *schema = look->schema;
    evaluation e;
    begin(&e, scope);
    const tac_expr *expr = chosen_branch(&e, f->expr);
    double value = real_value(&e, expr);
    int32_t number = whole(value);
    tac_kind kind = expr->kind;
    int32_t type = kind == TAC_ENTITY ? tac_world_type_of(scope->world, number) : number;
    int32_t seat = f->is_seat ? number : named_seat(&e, expr);
    if (seat > 0 && seat <= TAC_MAX_SEATS && look->seat_names[seat - 1])
        tac_buffer_print(out, "%s", look->seat_names[seat - 1]);
    else if (seat > 0 && kind == TAC_ENTITY)
        tac_buffer_print(out, "Seat %d", seat);
    else if (kind == TAC_TEXT && expr->node == TAC_NODE_CONSTANT && expr->site)
        tac_buffer_print(out, "%s", look->texts.items[expr->site - 1]);
    else if (kind == TAC_ENTITY || kind == TAC_TYPE)
        tac_buffer_print(out, "%s",
                         type > 0 && type < schema->types.count ? look->drawings[type].label
                                                                : "nothing");
    else if (kind == TAC_ENUM && number >= 0 && number < f->labels.count)
        tac_print_as_words(out, f->labels.names[number], !out->size);
    else if (kind == TAC_TEXT)
        tac_buffer_print(out, "%s", tac_world_text(scope->world, number));
    else if (kind == TAC_BOOL)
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
