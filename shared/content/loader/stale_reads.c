/* Warning of a read that cannot see an earlier write in the same effects, because one of the two
 * goes through a reference.
 *
 * It goes through the effects in order, and through each loop twice. Two references are the same if
 * they have the same value number: a hash of the tree, in which a local stands for its value, and a
 * field of self for its latest write. */
#include "base/random.h"
#include "content/loader/effects.h"
#include "logic/trace.h"

/* These bound the work for one list of effects. Past them, stale reads go unreported. */
enum { MOST_WRITES = 256, MOST_NODES = 200000, MOST_GUARDS = 8, FIELD_VERSIONS = 256 };

/* The conditions round an effect, as value numbers. A negated one has all its bits flipped. */
typedef struct guards {
    uint64_t items[MOST_GUARDS];
    int32_t count;
} guards;

typedef struct earlier_write {
    const tac_effect *effect;
    uint64_t entity, index;
    guards guards;
    bool is_reported;
} earlier_write;

typedef struct checker {
    tac_resolver *resolver;
    bool is_world; /* self is the world */
    uint64_t self;
    uint64_t locals[TAC_MAX_LOCALS];
    uint64_t versions[FIELD_VERSIONS]; /* by field of self; fields may share one */
    uint64_t unique;
    guards guards;
    const tac_effect *effect; /* that is being checked */
    int32_t repeated_from;    /* in a second turn, the writes before this one are of the first */
    int32_t first_in_loop;    /* and this is the first of them */
    TAC_ARRAY(earlier_write) writes;
    int32_t nodes_left;
} checker;

static uint64_t unique_number(checker *c) { return tac_mix64(++c->unique); }

static bool exclude_each_other(const guards *a, const guards *b)
{
    for (int32_t i = 0; i < a->count; i++)
        for (int32_t j = 0; j < b->count; j++)
            if (a->items[i] == ~b->items[j]) return true;
    return false;
}

static bool would_change(const earlier_write *write, const tac_expr *read, uint64_t index)
{
    const tac_write_op op = write->effect->op;
    if (read->node == TAC_NODE_PLACE) return true;
    if (read->node == TAC_NODE_FIELD) return tac_write_resizes(op) || !write->effect->index;
    return tac_write_resizes(op) ? op != TAC_WRITE_PUSH : write->index == index;
}

static const char *field_name(const checker *c, int32_t number)
{
    const tac_model *model = c->resolver->model;
    for (int32_t i = 0; i < model->components.count; i++) {
        const tac_component_decl *component = &model->components.items[i];
        for (int32_t f = 0; f < component->field_count; f++)
            if (component->fields[f].number == number)
                return tac_format_name(c->resolver, "%s.%s", component->name,
                                       component->fields[f].field.name);
    }
    return "the field";
}

static bool holds(const tac_expr *expr, const tac_expr *part)
{
    if (!expr || expr->size < part->size) return false;
    for (int i = 0; i < TAC_OPERANDS; i++)
        if (holds(expr->operands[i], part)) return true;
    return tac_expr_equal(expr, part);
}

/* An expression that also reads the amount of a queued add is allowing for it, as `hp <= damage`
 * does after -damage has been added. */
static bool allows_for(const tac_effect *reader, const tac_effect *write)
{
    const tac_expr *amount = write->value;
    if (write->op != TAC_WRITE_ADD || !amount) return false;
    while (tac_expr_is_op(amount, TAC_OP_TO_FIXED) ||
           (tac_expr_is_op(amount, TAC_OP_SUBTRACT) &&
            amount->operands[0]->node == TAC_NODE_CONSTANT && !amount->operands[0]->value))
        amount = amount->operands[amount->op == TAC_OP_SUBTRACT];
    return amount->node != TAC_NODE_CONSTANT && reader->kind != TAC_EFFECT_LOG &&
           (holds(reader->when, amount) || holds(reader->value, amount));
}

static bool is_of_earlier_turn(const checker *c, int32_t write)
{
    return write >= c->first_in_loop && write < c->repeated_from;
}

static const char *advice(const checker *c, const earlier_write *write, const tac_expr *read,
                          bool is_across_turns)
{
    const bool deals = write->effect->op == TAC_WRITE_ERASE && read->node == TAC_NODE_ITEM;
    if (c->is_world && write->entity == c->self)
        return tac_format_name(
            c->resolver, "Here the world is self, so drop 'world.' and write %s%s",
            field_name(c, read->value),
            deals ? "; or read and remove the item with one <take>" : " in both places");
    if (deals) return "Use <take>, in a command or in a component of the list's own entity";
    if (write->effect->op == TAC_WRITE_SET && write->effect->spot.offset == c->effect->spot.offset)
        return "To build on the value, use <add>, <raise> or <lower>, which combine";
    return is_across_turns
               ? "Keep the running value in a field of self, which changes at once, or "
                 "work it out from the loop's index"
               : "Keep the new value in a <let>, and use that in both places; or if the old "
                 "one is meant, read it first";
}

static void report(checker *c, int32_t number, const tac_expr *read)
{
    const earlier_write *write = &c->writes.items[number];
    const tac_source_span spot = write->effect->spot;
    const bool is_across_turns = is_of_earlier_turn(c, number);
    tac_mistakes_warning(
        c->resolver->report, read->spot,
        "this reads the value from before the <%.*s> at %s%s: %s. %s", spot.length,
        spot.source->text + spot.offset, tac_format_place(c->resolver, spot),
        is_across_turns ? ", on an earlier turn of the loop" : "",
        write->effect->entity
            ? "a write through a reference waits until the component has finished"
            : "a read through a reference sees the values from before the component began",
        advice(c, write, read, is_across_turns));
    for (int32_t i = 0; i < c->writes.count; i++) {
        earlier_write *other = &c->writes.items[i];
        other->is_reported |=
            (other->effect->spot.source == spot.source &&
             other->effect->spot.offset == spot.offset) ||
            (other->effect->field == read->value && other->entity == write->entity);
    }
}

static void check_read(checker *c, const tac_expr *read, uint64_t entity, uint64_t index)
{
    for (int32_t i = c->writes.count - 1; i >= 0 && read->spot.source; i--) {
        const earlier_write *write = &c->writes.items[i];
        if (write->effect->field != read->value || write->entity != entity || write->is_reported ||
            (!write->effect->entity && !read->operands[0]) || !would_change(write, read, index) ||
            exclude_each_other(&write->guards, &c->guards) ||
            (!is_of_earlier_turn(c, i) && allows_for(c->effect, write->effect)))
            continue;
        report(c, i, read);
        return;
    }
}

/* Checks the reads in a tree, and returns its value number. */
static uint64_t check_expr(checker *c, const tac_expr *expr)
{
    if (!expr) return 0;
    if (c->nodes_left <= 0) return unique_number(c);
    c->nodes_left--;
    if (expr->node == TAC_NODE_LOCAL) return c->locals[expr->value];
    if (expr->node == TAC_NODE_SELF || (c->is_world && expr->node == TAC_NODE_CONSTANT &&
                                        expr->kind == TAC_ENTITY && expr->value == TAC_WORLD_ID))
        return c->self;
    const bool binds = tac_expr_binds(expr);
    const uint64_t outer = binds ? c->locals[expr->value] : 0;
    if (binds) c->locals[expr->value] = tac_mix64(~(uint64_t)expr->value);
    uint64_t number =
        tac_mix64((uint64_t)expr->node << 48 ^ (uint64_t)expr->op << 32 ^ (uint32_t)expr->value) ^
        expr->site ^ ((uint64_t)expr->source.type << 16 | (uint16_t)expr->source.component);
    uint64_t operands[TAC_OPERANDS];
    for (int i = 0; i < TAC_OPERANDS; i++) {
        operands[i] = check_expr(c, expr->operands[i]);
        number = tac_mix64(number + operands[i]);
    }
    if (binds) c->locals[expr->value] = outer;
    if (tac_expr_reads_field(expr)) {
        check_read(c, expr, expr->operands[0] ? operands[0] : c->self, operands[1]);
        if (!expr->operands[0]) number += c->versions[expr->value % FIELD_VERSIONS];
    }
    /* These are numbered so that a test and its opposite can be told. */
    const bool negates = tac_expr_is_op(expr, TAC_OP_EQUAL) &&
                         expr->operands[1]->kind == TAC_BOOL &&
                         expr->operands[1]->node == TAC_NODE_CONSTANT && !expr->operands[1]->value;
    if (negates) return ~operands[0];
    if (expr->node != TAC_NODE_OP || expr->op < TAC_OP_EQUAL || expr->op > TAC_OP_LESS_OR_EQUAL)
        return number;
    if (expr->op == TAC_OP_LESS) return tac_mix64(tac_mix64(operands[0]) + operands[1]);
    if (expr->op == TAC_OP_LESS_OR_EQUAL) return ~tac_mix64(tac_mix64(operands[1]) + operands[0]);
    number = tac_mix64(tac_mix64(operands[0]) + tac_mix64(operands[1]));
    return expr->op == TAC_OP_EQUAL ? number : ~number;
}

static void check_effects(checker *c, const tac_effect *effects);

static void check_write(checker *c, const tac_effect *effect)
{
    earlier_write write = {effect, effect->entity ? check_expr(c, effect->entity) : c->self,
                           check_expr(c, effect->index), c->guards};
    check_expr(c, effect->value);
    if (effect->field < 0) return;
    if (!effect->entity) c->versions[effect->field % FIELD_VERSIONS] = unique_number(c);
    /* Many of a planner's facts share a field, so a write to one says nothing of a read. */
    if (effect->op > TAC_WRITE_PUSH || !effect->spot.source || (!effect->entity && !c->is_world))
        return;
    for (int32_t i = 0; i < c->writes.count; i++)
        write.is_reported |= c->writes.items[i].effect == effect && c->writes.items[i].is_reported;
    if (c->writes.count < MOST_WRITES) TAC_APPEND(c->writes, write);
}

static void check_turn(checker *c, const tac_effect *loop)
{
    for (int32_t i = 0; i <= loop->argument_count; i++)
        c->locals[loop->local_count + i] = unique_number(c);
    c->effect = loop;
    if (loop->value) check_expr(c, loop->value->operands[TAC_SEARCH_FILTER]);
    check_effects(c, loop->body);
}

static void check_loop(checker *c, const tac_effect *loop)
{
    check_expr(c, loop->index);
    check_expr(c, loop->count);
    for (int i = 0; loop->value && i < TAC_OPERANDS; i++)
        if (i != TAC_SEARCH_FILTER) check_expr(c, loop->value->operands[i]);
    const int32_t first = c->writes.count;
    check_turn(c, loop);
    if (c->writes.count == first) return;
    const int32_t outer_first = c->first_in_loop;
    const int32_t outer_from = c->repeated_from;
    c->first_in_loop = first;
    c->repeated_from = c->writes.count;
    check_turn(c, loop);
    c->first_in_loop = outer_first;
    c->repeated_from = outer_from;
}

/* A continuation runs once the writes before it have been applied. */
static void check_continuation(checker *outer, const tac_effect *spawn)
{
    checker c = *outer;
    memset(&c.writes, 0, sizeof c.writes);
    c.first_in_loop = c.repeated_from = 0;
    for (int32_t i = 0; i < TAC_CONTINUATION_LOCALS; i++)
        c.locals[spawn->local_count + i] = unique_number(&c);
    check_effects(&c, spawn->continuation->effects);
    outer->nodes_left = c.nodes_left;
    free(c.writes.items);
}

static void check_effect(checker *c, const tac_effect *effect)
{
    if (effect->kind == TAC_EFFECT_WRITE) {
        check_write(c, effect);
    } else if (effect->kind == TAC_EFFECT_LET) {
        c->locals[effect->local_count] = check_expr(c, effect->value);
    } else if (effect->kind == TAC_EFFECT_IF) {
        check_effects(c, effect->body);
    } else if (effect->kind == TAC_EFFECT_EACH || effect->kind == TAC_EFFECT_LOOP) {
        check_loop(c, effect);
    } else {
        const tac_expr *parts[] = {effect->entity, effect->value, effect->count, effect->owner};
        for (int32_t i = 0; i < TAC_COUNT(parts); i++) check_expr(c, parts[i]);
        for (int32_t a = 0; a < effect->argument_count; a++) check_expr(c, effect->arguments[a]);
        for (const tac_effect *write = effect->body; write; write = write->next)
            check_expr(c, write->value);
        if (effect->continuation) check_continuation(c, effect);
    }
}

static void check_effects(checker *c, const tac_effect *effects)
{
    for (const tac_effect *effect = effects; effect && c->nodes_left > 0; effect = effect->next) {
        c->nodes_left--;
        c->effect = effect;
        const uint64_t when = check_expr(c, effect->when);
        const int32_t depth = c->guards.count;
        /* An <else> could not be told from its <if> without a guard, so it is then left out. */
        const bool is_guarded = effect->when && depth < MOST_GUARDS;
        if (is_guarded) c->guards.items[c->guards.count++] = when;
        check_effect(c, effect);
        if (is_guarded) {
            c->guards.items[depth] = ~when;
            check_effects(c, effect->otherwise);
        }
        c->guards.count = depth;
    }
}

void tac_check_stale_reads(const tac_environment *env, const tac_effect *effects)
{
    checker c = {env->resolver, env->self_type_count == 1 && env->self_types[0] == TAC_WORLD_TYPE,
                 .nodes_left = MOST_NODES};
    c.self = unique_number(&c);
    for (int32_t i = 0; i < TAC_MAX_LOCALS; i++) c.locals[i] = unique_number(&c);
    check_effects(&c, effects);
    free(c.writes.items);
}
