/* The tree walker's effects: performs them for one entity. */
#include "logic/deciders/orders.h"
#include "logic/rules.h"
#include "logic/trace.h"

/* Evaluates something that the effect stores, and reports it if it overflows. NULL gives 0. */
static int32_t stored(tac_scope *scope, const tac_effect *effect, const tac_expr *expr)
{
    if (!expr || !expr->is_long) return tac_evaluate_or(scope, expr, 0);
    return tac_changes_fit(&scope->run->changes, scope->run->world, tac_evaluate_long(scope, expr),
                           &effect->spot, scope->self);
}

/* Makes all of the effect's write but its value. */
static tac_write write_of(tac_scope *scope, const tac_effect *effect)
{
    tac_write write = {effect->op, scope->self, .field = effect->field,
                       .place = effect->saturates ? &effect->spot : NULL};
    write.entity = tac_evaluate_or(scope, effect->entity, scope->self);
    write.index = tac_evaluate_or(scope, effect->index, 0);
    return write;
}

/* Applies a write at once if it is to self or is a command's, and otherwise queues it. */
static void submit(tac_scope *scope, tac_write write, bool own)
{
    if (scope->direct) tac_journal_save_write(&scope->run->journal, scope->run->world, &write);
    if (own || scope->direct)
        tac_write_apply(&scope->run->changes, scope->run->world, &write);
    else
        tac_changes_write(&scope->run->changes, write);
    if (scope->direct) tac_indexes_note_write(scope->run, write.entity, write.field);
}

static void perform_write(tac_scope *scope, const tac_effect *effect)
{
    tac_run *run = scope->run;
    tac_write write = write_of(scope, effect);
    tac_long amount = effect->saturates ? tac_evaluate_long(scope, effect->value) : 0;
    if (!effect->saturates) {
        write.value = write.entity ? stored(scope, effect, effect->value) : 0;
    } else if (scope->direct || !effect->entity) {
        tac_write_add_at_once(&run->changes, run->world, &write, amount);
    } else {
        write.value = tac_int_wrap(amount);
        tac_changes_carry(&run->changes, write, tac_long_carry(amount));
    }
    size_t row = 0;
    tac_column *own =
        effect->entity || scope->direct ? NULL : tac_own_column(scope, effect->field, &row);
    if (own)
        tac_column_store(own, row, tac_write_combine(write.op, own->values[row], write.value));
    else
        submit(scope, write, !effect->entity);
}

static void perform_let(tac_scope *scope, const tac_effect *effect)
{
    tac_long value = tac_evaluate_long(scope, effect->value);
    scope->locals[effect->local_count] = tac_int_wrap(value);
    if (effect->value->is_long) scope->locals[effect->local_count + 1] = tac_long_carry(value);
}

static void give_values(tac_scope *scope, const tac_effect *effect)
{
    for (const tac_effect *write = effect->body; write; write = write->next) {
        tac_write given = write_of(scope, write);
        given.value = stored(scope, write, write->value);
        tac_changes_spawn_write(&scope->run->changes, given);
    }
}

static void perform_become(tac_scope *scope, const tac_effect *effect)
{
    tac_entity entity = tac_evaluate_or(scope, effect->entity, scope->self);
    int32_t type = tac_evaluate_or(scope, effect->value, 0);
    int32_t owner = tac_evaluate_or(scope, effect->owner, 0);
    if (tac_changes_become_as(&scope->run->changes, scope->run->world, effect, scope->self, entity,
                              type, owner))
        give_values(scope, effect);
}

static void perform_each(tac_scope *scope, const tac_effect *effect)
{
    tac_ints *found = &scope->run->vm.found;
    const tac_expr *filter = NULL;
    int32_t first = tac_find_for_each(scope, effect->value, &filter);
    bool skipped_plans = scope->skips_plans;
    scope->skips_plans |= effect->value->has_shadowing;
    for (int32_t i = first, end = found->count; i < end; i++) {
        scope->locals[effect->local_count] = found->items[i];
        if (tac_evaluate_or(scope, filter, true)) tac_perform(scope, effect->body);
    }
    found->count = first;
    scope->skips_plans = skipped_plans;
}

static void perform_emit(tac_scope *scope, const tac_effect *effect)
{
    tac_entity target = tac_evaluate_or(scope, effect->entity, 0);
    int32_t delay = tac_evaluate_or(scope, effect->count, 0);
    int32_t count = !effect->entity || target; /* a target of none must not broadcast */
    int32_t *event = tac_events_append(scope->run, effect->field, &count);
    if (!count) return;
    tac_event_fill(scope->run, effect->field, event, scope->self, scope->owner, target, delay,
                   scope->sequence);
    for (int32_t a = 0; a < effect->argument_count; a++)
        event[TAC_EVENT_ARGUMENTS + a] = stored(scope, effect, effect->arguments[a]);
}

static void perform_issue(tac_scope *scope, const tac_effect *effect)
{
    tac_order_request request = {effect, effect->appends, scope->self,
                                 tac_evaluate_or(scope, effect->entity, scope->self)};
    request.priority = tac_evaluate_or(scope, effect->value, 0);
    request.start = tac_evaluate_or(scope, effect->count, 0);
    for (int32_t a = 0; a < effect->argument_count; a++)
        request.arguments[a] = stored(scope, effect, effect->arguments[a]);
    TAC_APPEND(scope->run->deciders.orders, request);
}

static void perform_send(tac_scope *scope, const tac_effect *effect)
{
    tac_entity unit = tac_evaluate_or(scope, effect->entity, 0);
    tac_command command = {effect->field, .argument_count = effect->argument_count,
                           .unit_count = effect->entity != NULL, .units = &unit};
    if (!scope->run->outbox || (effect->entity && !unit)) return;
    for (int32_t a = 0; a < effect->argument_count; a++)
        command.arguments[a] = stored(scope, effect, effect->arguments[a]);
    tac_commands_add(scope->run->outbox, &command);
}

static void capture_locals(tac_scope *scope, const tac_effect *spawn)
{
    const tac_continuation *continuation = spawn->continuation;
    int32_t *locals = tac_changes_capture(&scope->run->changes, continuation->number, scope->owner,
                                          spawn->local_count + TAC_CONTINUATION_LOCALS);
    for (int32_t local = 0; local < spawn->local_count; local++)
        if (continuation->locals >> local & 1) locals[local] = scope->locals[local];
    locals[spawn->local_count + TAC_CONTINUATION_INDEX] = scope->locals[spawn->local_count];
}

static void perform_spawn(tac_scope *scope, const tac_effect *effect)
{
    tac_changes *changes = &scope->run->changes;
    int32_t count = tac_evaluate_or(scope, effect->count, 1);
    uint32_t repeat = scope->repeat;
    for (int32_t i = 0; i < count; i++) {
        scope->repeat = tac_spawn_repeat(repeat, i);
        scope->locals[effect->local_count] = i;
        int32_t type = tac_evaluate(scope, effect->value);
        if (!tac_changes_spawn(changes, scope->run->world, scope->self, type,
                               tac_evaluate_or(scope, effect->owner, scope->owner), effect->site))
            break;
        give_values(scope, effect);
        if (effect->continuation) capture_locals(scope, effect);
    }
    scope->repeat = repeat;
}

/* The first <end> decides the winner. Within one component, that of the lowest id does. */
static void perform_end(tac_scope *scope, const tac_effect *effect)
{
    const tac_world *world = scope->run->world;
    if (tac_world_ended(world)) return;
    int32_t winner = tac_evaluate_or(scope, effect->value, 0);
    if (winner < 0 || winner > tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_SEATS)) winner = 0;
    submit(scope,
           (tac_write){TAC_WRITE_SET, scope->self, TAC_WORLD_ID, TAC_MATCH_WINNER, 0, winner},
           false);
    submit(scope, (tac_write){TAC_WRITE_SET, scope->self, TAC_WORLD_ID, TAC_MATCH_ENDED, 0, true},
           false);
}

void tac_perform_one(tac_scope *scope, const tac_effect *effect)
{
    switch (effect->kind) {
    case TAC_EFFECT_WRITE: perform_write(scope, effect); break;
    case TAC_EFFECT_LET: perform_let(scope, effect); break;
    case TAC_EFFECT_IF: tac_perform(scope, effect->body); break;
    case TAC_EFFECT_SPAWN: perform_spawn(scope, effect); break;
    case TAC_EFFECT_REMOVE: {
        tac_entity entity = tac_evaluate_or(scope, effect->entity, scope->self);
        TAC_APPEND(scope->run->changes.removals, entity);
        break;
    }
    case TAC_EFFECT_EACH: perform_each(scope, effect); break;
    case TAC_EFFECT_LOOP: tac_perform_loop(scope, effect); break;
    case TAC_EFFECT_SHUFFLE:
    case TAC_EFFECT_SORT: tac_perform_reorder(scope, effect); break;
    case TAC_EFFECT_BECOME: perform_become(scope, effect); break;
    case TAC_EFFECT_EMIT: perform_emit(scope, effect); break;
    case TAC_EFFECT_CHANGE:
        scope->event[TAC_EVENT_SENDER + effect->field] = scope->locals[effect->field] =
            stored(scope, effect, effect->value);
        break;
    case TAC_EFFECT_DROP: scope->event[TAC_EVENT_STATE] = TAC_EVENT_DROPPED; break;
    case TAC_EFFECT_LOG: tac_perform_log(scope, effect); break;
    case TAC_EFFECT_ISSUE:
    case TAC_EFFECT_CANCEL: perform_issue(scope, effect); break;
    case TAC_EFFECT_SEND: perform_send(scope, effect); break;
    case TAC_EFFECT_END: perform_end(scope, effect); break;
    }
}

void tac_perform(tac_scope *scope, const tac_effect *effects)
{
    if (__builtin_expect(scope->run->vm.trace != NULL, false)) {
        tac_trace_effects(scope, effects);
        return;
    }
    for (const tac_effect *effect = effects; effect; effect = effect->next) {
        tac_vm_at_line(&scope->run->vm, &effect->spot, true);
        if (tac_evaluate_or(scope, effect->when, true))
            tac_perform_one(scope, effect);
        else
            tac_perform(scope, effect->otherwise);
    }
}
