/* Executes the instructions that perform an effect for some rows of a batch. Earlier instructions
 * have computed the effect's values. */
#include <string.h>

#include "logic/bytecode/instructions.h"
#include "logic/deciders/orders.h"
#include "logic/rules.h"
#include "logic/walk.h"

static tac_write write_of(const tac_effect *effect, tac_entity writer, tac_entity entity,
                          int32_t index, int32_t value)
{
    return (tac_write){effect->op,
                       writer,
                       entity,
                       effect->field,
                       index,
                       value,
                       effect->saturates ? &effect->spot : NULL};
}

void tac_exec_queue(tac_batch *shared, const tac_instruction *instruction, tac_lanes lanes)
{
    const tac_batch batch = *shared; /* copies, which no store can alias */
    const tac_write common = write_of(instruction->effect, 0, 0, 0, 0);
    const tac_operand in[] = {tac_batch_in(shared, instruction, 0),
                              tac_batch_in(shared, instruction, 1),
                              tac_batch_in(shared, instruction, 2)};
    const tac_entity *ids = tac_batch_column(shared, TAC_COLUMN_ID);
    tac_write *restrict writes = tac_changes_append(&batch.run->changes, common.op, lanes.count);
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        writes[i] =
            (tac_write){common.op,    ids[tac_batch_row(&batch, lane)], tac_operand_at(in[0], lane),
                        common.field, tac_operand_at(in[1], lane),      tac_operand_at(in[2], lane),
                        common.place};
    }
    if (!common.place) return;
    const tac_operand carries = batch.operands[*instruction->arguments];
    for (int32_t i = 0; (carries.step || *carries.values) && i < lanes.count; i++)
        tac_changes_carry(&batch.run->changes, writes[i], tac_operand_at(carries, lanes.items[i]));
}

void tac_exec_apply(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    tac_world *world = batch->run->world;
    const tac_effect *effect = instruction->effect;
    const tac_operand indexes = tac_batch_in(batch, instruction, 1);
    const tac_operand values = tac_batch_in(batch, instruction, 2);
    const tac_entity *ids = tac_batch_column(batch, TAC_COLUMN_ID);
    bool is_list = world->schema->fields.items[effect->field].max;
    tac_column *column = tac_world_column(world, batch->type, effect->field);
    for (int32_t i = 0; column && i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        size_t row = (size_t)tac_batch_row(batch, lane);
        tac_write write = write_of(effect, ids[row], ids[row], tac_operand_at(indexes, lane),
                                   tac_operand_at(values, lane));
        if (effect->saturates)
            tac_write_add_at_once(
                &batch->run->changes, world, &write,
                tac_long_join(write.value,
                              tac_operand_at(batch->operands[*instruction->arguments], lane)));
        if (is_list)
            tac_write_apply_to_list(&batch->run->changes, world, column, (int32_t)row, &write);
        else
            tac_column_store(column, row,
                             tac_write_combine(write.op, column->values[row], write.value));
    }
    if (!is_list || !batch->rows) return;
    tac_batch_store(batch);
    tac_batch_load(batch); /* for the list's length */
}

/* Copies an operand's value for each lane to every `size`th item of `members`. */
static void spread(int32_t *restrict members, size_t size, tac_operand from, tac_lanes lanes)
{
    for (int32_t i = 0; i < lanes.count; i++)
        members[(size_t)i * size] = tac_operand_at(from, lanes.items[i]);
}

static void locate_events(const tac_batch *batch, int32_t *events, size_t size, tac_lanes lanes)
{
    tac_batch_store(batch);
    for (int axis = 0; axis < 2; axis++) {
        const tac_fixed *position =
            tac_world_values(batch->run->world, batch->type, batch->run->rules->position[axis])
                .values;
        for (int32_t i = 0; position && i < lanes.count; i++)
            events[(size_t)i * size + TAC_EVENT_X + (size_t)axis] =
                position[tac_batch_row(batch, lanes.items[i])];
    }
}

/* Does for a batch what tac_event_fill does for one event, with the look-ups made once. */
void tac_exec_emit(tac_batch *shared, const tac_instruction *instruction, tac_lanes lanes)
{
    const tac_batch batch = *shared; /* a copy, which no store can alias */
    const tac_effect *effect = instruction->effect;
    const tac_event_rule *rule = &batch.run->rules->events[effect->field];
    const size_t size = (size_t)tac_event_size(rule);
    int32_t room = lanes.count;
    int32_t *restrict events = tac_events_append(batch.run, effect->field, &room);
    if (!room) return;
    lanes.count = room;

    const int32_t *owners = tac_batch_column(shared, TAC_COLUMN_OWNER);
    const tac_entity *ids = tac_batch_column(shared, TAC_COLUMN_ID);
    const tac_operand targets = tac_batch_in(shared, instruction, 0);
    const tac_operand delays = tac_batch_in(shared, instruction, 1);
    const int32_t tick = batch.run->world->tick;
    const int32_t fresh[TAC_EVENT_SERIAL] = {[TAC_EVENT_DUE] = tick, [TAC_EVENT_TYPE] = batch.type};
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        int32_t row = tac_batch_row(&batch, lane);
        int32_t *event = memcpy(events + (size_t)i * size, fresh, sizeof fresh);
        event[TAC_EVENT_SENDER] = tac_max(ids[row], 0);
        event[TAC_EVENT_TARGET] = tac_operand_at(targets, lane);
        event[TAC_EVENT_OWNER] = owners[row];
        event[TAC_EVENT_SERIAL] = tac_batch_sequence(&batch, lane);
    }
    for (int32_t a = 0; a < effect->argument_count; a++)
        spread(events + TAC_EVENT_ARGUMENTS + a, size, batch.operands[instruction->arguments[a]],
               lanes);

    int32_t longest = 0;
    for (int32_t i = 0; effect->count && i < lanes.count; i++) {
        int32_t delay = tac_max(tac_operand_at(delays, lanes.items[i]), 0);
        events[(size_t)i * size + TAC_EVENT_DUE] = tac_int_saturate((int64_t)tick + delay);
        longest = tac_max(longest, delay);
    }
    if (rule->located) locate_events(shared, events, size, lanes);
    /* Sequence numbers rise within a batch, so only its first and last need be noted. */
    tac_event_queue *queue = &batch.run->events.queues[effect->field];
    tac_event_queue_note(queue, tac_batch_sequence(shared, lanes.items[0]), longest);
    tac_event_queue_note(queue, tac_batch_sequence(shared, lanes.items[lanes.count - 1]), longest);
}

void tac_exec_issue(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    const tac_entity *ids = tac_batch_column(batch, TAC_COLUMN_ID);
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        tac_order_request request = {instruction->effect,
                                     instruction->effect->appends,
                                     ids[tac_batch_row(batch, lane)],
                                     tac_operand_at(tac_batch_in(batch, instruction, 0), lane),
                                     tac_operand_at(tac_batch_in(batch, instruction, 1), lane),
                                     tac_operand_at(tac_batch_in(batch, instruction, 2), lane)};
        for (int32_t a = 0; a < instruction->argument_count; a++)
            request.arguments[a] = tac_operand_at(batch->operands[instruction->arguments[a]], lane);
        TAC_APPEND(batch->run->deciders.orders, request);
    }
}

void tac_exec_remove(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    tac_ints *removals = &batch->run->changes.removals;
    TAC_RESERVE(*removals, removals->count + lanes.count);
    spread(removals->items + removals->count, 1, tac_batch_in(batch, instruction, 0), lanes);
    removals->count += lanes.count;
}

/* `slots` has a slot for each local that the spawn's continuation reads. */
static void capture_locals(const tac_batch *batch, const tac_instruction *instruction,
                           const int32_t *slots, int32_t lane)
{
    const tac_effect *spawn = instruction->effect;
    int32_t *locals =
        tac_changes_capture(&batch->run->changes, spawn->continuation->number,
                            tac_batch_column(batch, TAC_COLUMN_OWNER)[tac_batch_row(batch, lane)],
                            spawn->local_count + TAC_CONTINUATION_LOCALS);
    for (uint64_t left = spawn->continuation->locals; left; left &= left - 1)
        locals[__builtin_ctzll(left)] = tac_operand_at(batch->operands[*slots++], lane);
    locals[spawn->local_count + TAC_CONTINUATION_INDEX] =
        tac_operand_at(tac_batch_in(batch, instruction, 2), lane);
}

/* Queues a spawn or a change of type. Once one copy of a spawn has failed, its later copies are
 * skipped. */
void tac_exec_create(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    tac_changes *changes = &batch->run->changes;
    const tac_world *world = batch->run->world;
    const tac_entity *ids = tac_batch_column(batch, TAC_COLUMN_ID);
    const tac_operand in[] = {tac_batch_in(batch, instruction, 0),
                              tac_batch_in(batch, instruction, 1),
                              tac_batch_in(batch, instruction, 2)};
    const tac_continuation *continuation = instruction->effect->continuation;
    const int32_t write_count = instruction->argument_count -
                                (continuation ? __builtin_popcountll(continuation->locals) : 0);
    const bool spawns = instruction->code == TAC_CODE_SPAWN;
    const uint32_t site = instruction->effect->site;
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        if (batch->spawn_failed && spawns && tac_operand_at(in[2], lane)) continue;
        tac_entity self = ids[tac_batch_row(batch, lane)];
        int32_t type = tac_operand_at(in[0], lane);
        int32_t second = tac_operand_at(in[1], lane);
        batch->spawn_failed =
            spawns ? !tac_changes_spawn(changes, world, self, type, second, site)
                   : !tac_changes_become_as(changes, world, instruction->effect, self, second, type,
                                            tac_operand_at(in[2], lane));
        if (batch->spawn_failed) continue;
        tac_write *writes = tac_changes_spawn_writes(changes, write_count);
        const int32_t *slot = instruction->arguments;
        for (const tac_effect *value = instruction->effect->body; value; value = value->next)
            *writes++ = write_of(value, 0, 0, 0, tac_operand_at(batch->operands[*slot++], lane));
        if (continuation) capture_locals(batch, instruction, slot, lane);
    }
}

void tac_exec_walk(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    tac_scope scope;
    tac_batch_store(batch);
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t lane = lanes.items[i];
        tac_scope_enter_row(&scope, batch->run, batch->type, tac_batch_row(batch, lane));
        scope.sequence = tac_batch_sequence(batch, lane);
        for (int32_t local = 0; local < instruction->argument_count; local++)
            scope.locals[local] =
                tac_operand_at(batch->operands[instruction->arguments[local]], lane);
        if (instruction->effect)
            tac_perform_one(&scope, instruction->effect);
        else
            batch->operands[instruction->slots.out].values[lane] =
                tac_evaluate(&scope, instruction->expr);
    }
    tac_batch_load(batch);
}
