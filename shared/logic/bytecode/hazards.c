/* Examines effects for the dependencies that hazards.h describes. */
#include "logic/bytecode/hazards.h"

#include "base/sort.h"

static bool is_own_write(const tac_effect *effect)
{
    return effect->kind == TAC_EFFECT_WRITE && !effect->entity;
}

static bool is_spawn(const tac_effect *effect)
{
    return effect->kind == TAC_EFFECT_SPAWN || effect->kind == TAC_EFFECT_BECOME;
}

/* The body of a spawn is left out, since it writes to the new entity. */
uint64_t tac_own_writes(const tac_effect *effects)
{
    uint64_t fields = 0;
    for (const tac_effect *effect = effects; effect; effect = effect->next) {
        if (is_own_write(effect)) fields |= tac_field_bit(effect->field);
        if (!is_spawn(effect)) fields |= tac_own_writes(effect->body);
        fields |= tac_own_writes(effect->otherwise);
    }
    return fields;
}

typedef struct sharing_hazards {
    bool found, spawns;
    uint64_t emits; /* a bit for each kind, modulo 64 */
} sharing_hazards;

/* A rule writes whole words of switches, so no other thread may be reading them. */
static void note_switch_read(void *context, const tac_expr *expr)
{
    ((sharing_hazards *)context)->found |= expr->node == TAC_NODE_ENABLED && expr->operands[0];
}

static void note_queueing_in_loop(void *context, const tac_effect *effect)
{
    ((sharing_hazards *)context)->found |= is_spawn(effect) || effect->kind == TAC_EFFECT_EMIT;
}

/* Two effects that fill one queue, or one in a loop, do so in an order that depends on where
 * batches end. At the queue's limit, that order would decide what is lost. */
static void note_queueing(void *context, const tac_effect *effect)
{
    sharing_hazards *h = context;
    uint64_t emits = effect->kind == TAC_EFFECT_EMIT ? UINT64_C(1) << effect->field % 64 : 0;
    h->found |= (is_spawn(effect) && h->spawns) || emits & h->emits;
    h->spawns |= is_spawn(effect);
    h->emits |= emits;
    if (effect->kind == TAC_EFFECT_LOOP)
        tac_effects_visit(effect->body, &(tac_visitor){NULL, note_queueing_in_loop, h});
}

bool tac_needs_one_thread(const tac_expr *rule, const tac_effect *const *lists, int32_t count)
{
    sharing_hazards h = {0};
    tac_expr_visit(rule, &(tac_visitor){note_switch_read, NULL, &h});
    for (int32_t i = 0; i < count; i++)
        tac_effects_visit(lists[i], &(tac_visitor){NULL, note_queueing, &h});
    return h.found;
}

/* A field or a queue that effects write to. Two effects with one destination must keep their order,
 * unless they commute: both add, both lower or both raise. */
typedef struct destination {
    int32_t key;
    int32_t commuting_op; /* or -1 */
} destination;

typedef struct each_hazards {
    int32_t candidate; /* the local that holds the candidate */
    const int32_t *position;
    TAC_ARRAY(destination) destinations;
    tac_ints own_reads, own_writes;
    bool needs_order, needs_walker;
    int32_t loop_depth; /* of the loops over lists and ranges round the effect being examined */
} each_hazards;

enum {
    SPAWNS,
    ORDERS,
    EVENTS,
    LOG,
    OWN_FIELD,
    QUEUED_FIELD,
    KINDS = QUEUED_FIELD + TAC_WRITE_OP_COUNT
};

/* The turns of a loop count as two effects. */
static void note_destination(each_hazards *h, int32_t kind, int32_t number, int32_t commuting_op)
{
    for (int turn = 0; turn <= (h->loop_depth > 0); turn++)
        TAC_APPEND(h->destinations, (destination){number * KINDS + kind, commuting_op});
}

static void note_write(each_hazards *h, const tac_effect *write)
{
    tac_write_op op = write->op;
    bool commutes = op != TAC_WRITE_SET && op != TAC_WRITE_ERASE && op != TAC_WRITE_PUSH &&
                    !(write->saturates && !write->entity);
    bool is_to_candidate = write->entity && write->entity->node == TAC_NODE_LOCAL &&
                           write->entity->value == h->candidate;
    h->needs_order |= !commutes && !is_to_candidate;
    if (!write->entity) TAC_APPEND(h->own_writes, write->field);
    /* Queued writes are applied one op after another. */
    note_destination(h, write->entity ? QUEUED_FIELD + (int32_t)op : OWN_FIELD, write->field,
                     commutes ? (int32_t)op : -1);
}

static void note_effects(each_hazards *h, const tac_effect *effects)
{
    for (const tac_effect *effect = effects; effect; effect = effect->next) {
        bool issues = effect->kind == TAC_EFFECT_ISSUE || effect->kind == TAC_EFFECT_CANCEL;
        if (effect->kind == TAC_EFFECT_WRITE) note_write(h, effect);
        if (is_spawn(effect) || issues) note_destination(h, issues ? ORDERS : SPAWNS, 0, -1);
        if (effect->kind == TAC_EFFECT_EMIT) note_destination(h, EVENTS, effect->field, -1);
        if (effect->kind == TAC_EFFECT_LOG) note_destination(h, LOG, 0, -1);
        for (int axis = 0; effect->kind == TAC_EFFECT_EMIT && axis < 2; axis++)
            TAC_APPEND(h->own_reads, h->position[axis]);
        h->needs_order |= is_spawn(effect) || issues || effect->kind == TAC_EFFECT_EMIT ||
                          effect->kind == TAC_EFFECT_LOG;
        h->needs_walker |= tac_effect_shadows(effect) || effect->kind == TAC_EFFECT_END ||
                           effect->kind == TAC_EFFECT_SEND;
        h->loop_depth += effect->kind == TAC_EFFECT_LOOP;
        if (!is_spawn(effect)) note_effects(h, effect->body);
        h->loop_depth -= effect->kind == TAC_EFFECT_LOOP;
        note_effects(h, effect->otherwise);
    }
}

static void note_own_read(void *context, const tac_expr *expr)
{
    if (tac_expr_reads_field(expr) && !expr->operands[0])
        TAC_APPEND(((each_hazards *)context)->own_reads, expr->value);
}

void tac_fields_intersect(tac_ints *fields, tac_ints others)
{
    tac_sort(fields->items, fields->count, sizeof(int32_t), tac_int_precedes, NULL);
    tac_sort(others.items, others.count, sizeof(int32_t), tac_int_precedes, NULL);
    int32_t count = 0;
    for (int32_t i = 0; i < fields->count; i++) {
        int32_t field = fields->items[i];
        int32_t at = tac_lower_bound(others.items, others.count, sizeof field, field);
        if (at < others.count && others.items[at] == field &&
            (!count || fields->items[count - 1] != field))
            fields->items[count++] = field;
    }
    fields->count = count;
}

tac_each_form tac_each_form_of(const tac_effect *each, const int32_t position[2])
{
    TAC_ASSERT(each->kind == TAC_EFFECT_EACH);
    each_hazards h = {each->local_count, position};
    const tac_visitor reads = {note_own_read, NULL, &h};
    note_effects(&h, each->body);
    tac_effects_visit(each->body, &reads);
    tac_expr_visit(each->value->operands[TAC_SEARCH_FILTER], &reads);
    h.needs_walker |= each->value->has_shadowing;
    tac_fields_intersect(&h.own_writes, h.own_reads);
    bool needs_rounds = h.own_writes.count;

    const destination *all = h.destinations.items;
    tac_sort(h.destinations.items, h.destinations.count, sizeof *all, tac_int_precedes, NULL);
    for (int32_t i = 1; i < h.destinations.count; i++)
        needs_rounds |= all[i].key == all[i - 1].key &&
                        (all[i].commuting_op < 0 || all[i].commuting_op != all[i - 1].commuting_op);
    TAC_FREE(h.destinations.items, h.own_reads.items, h.own_writes.items);
    return h.needs_walker  ? TAC_EACH_ONE_BY_ONE
           : needs_rounds  ? TAC_EACH_IN_ROUNDS
           : h.needs_order ? TAC_EACH_IN_ORDER
                           : TAC_EACH_ANY_ORDER;
}
