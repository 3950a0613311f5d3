/* Saves what a macro's steps change, and puts it back. */
#include "logic/journal.h"

#include "logic/trace.h"
#include <string.h>

#include "logic/rules.h"

typedef enum entry_kind {
    SAVED_FIELD,  /* a value, or a list's length and then its items */
    SAVED_LENGTH, /* of a list that is pushed to */
    SAVED_ITEM,
    SAVED_ROW, /* each column's values; the row is free by the time that they are restored */
    TO_REMOVE,
} entry_kind;

typedef struct tac_journal_entry {
    entry_kind kind;
    tac_place place; /* the type and the row are set only for SAVED_ROW */
    int32_t field, index;
    int32_t first_value;
} entry;

void tac_journal_open(tac_run *run)
{
    TAC_ASSERT(!run->journal.is_open);
    tac_journal *journal = &run->journal;
    journal->is_open = true;
    journal->entries.count = journal->values.count = journal->event_queues.count = 0;
    TAC_EXTEND(journal->event_queues, run->events.queues, run->events.count);
    memcpy(journal->losses, run->changes.losses, sizeof journal->losses);
    journal->new_entity_count = run->dispatcher.new_entities.count;
    journal->overflow_count = run->changes.overflows.count;
    journal->logged_spawn_count = run->changes.spawn_log.count;
    journal->log = tac_logger_mark(&run->log);
    journal->traced_step_count = run->vm.trace ? run->vm.trace->steps.count : 0;
    journal->last_id = tac_world_get(run->world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    journal->id_span = tac_world_get(run->world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN);
}

void tac_journal_free(tac_journal *journal)
{
    TAC_FREE(journal->entries.items, journal->values.items, journal->event_queues.items);
}

static void begin_entry(tac_journal *journal, entry e)
{
    e.first_value = journal->values.count;
    TAC_APPEND(journal->entries, e);
}

void tac_journal_save_field(tac_journal *journal, const tac_world *world, tac_entity entity,
                            int32_t field)
{
    if (!journal->is_open) return;
    int32_t value = tac_world_get(world, entity, field);
    begin_entry(journal, (entry){SAVED_FIELD, {entity}, field});
    TAC_APPEND(journal->values, value);
    for (int32_t i = 0; world->schema->fields.items[field].max && i < value; i++)
        TAC_APPEND(journal->values, tac_world_get_item(world, entity, field, i));
}

/* A list may be long, so only the part that the write can change is saved. */
void tac_journal_save_write(tac_journal *journal, const tac_world *world, const tac_write *write)
{
    if (!journal->is_open) return;
    if (!world->schema->fields.items[write->field].max || write->op == TAC_WRITE_ERASE ||
        write->op == TAC_WRITE_CLEAR) {
        tac_journal_save_field(journal, world, write->entity, write->field);
    } else if (write->op == TAC_WRITE_PUSH) {
        begin_entry(journal, (entry){SAVED_LENGTH, {write->entity}, write->field});
        TAC_APPEND(journal->values, tac_world_get(world, write->entity, write->field));
    } else {
        begin_entry(journal, (entry){SAVED_ITEM, {write->entity}, write->field, write->index});
        TAC_APPEND(journal->values,
                   tac_world_get_item(world, write->entity, write->field, write->index));
    }
}

/* How many values a row has in one column: one, or a list's length. */
static int32_t values_in(const tac_world *world, tac_place place, int32_t column)
{
    return world->schema->types.items[place.type].columns[column].is_items
               ? world->tables[place.type].columns[column - 1].values[place.row]
               : 1;
}

static void save_row(tac_journal *journal, const tac_world *world, tac_place place)
{
    const tac_type *type = &world->schema->types.items[place.type];
    begin_entry(journal, (entry){SAVED_ROW, place});
    for (int32_t c = 0; c < type->column_count; c++) {
        const int32_t *values = world->tables[place.type].columns[c].values +
                                tac_offset(place.row, type->columns[c].stride);
        const int32_t count = values_in(world, place, c);
        TAC_EXTEND(journal->values, values, count);
    }
}

/* One entity may take the row that another has left. Entries are undone from the last, so all the
 * entities are removed before any is restored. */
void tac_journal_save_entities(tac_journal *journal, const tac_world *world,
                               const tac_entity *entities, int32_t count)
{
    for (int32_t i = 0; journal->is_open && i < count; i++) {
        const tac_place *place = entities[i] > 0 ? tac_world_locate(world, entities[i]) : NULL;
        if (place) save_row(journal, world, *place);
    }
    tac_journal_note_spawns(journal, entities, count);
}

void tac_journal_note_spawns(tac_journal *journal, const tac_entity *entities, int32_t count)
{
    for (int32_t i = 0; journal->is_open && i < count; i++)
        begin_entry(journal, (entry){TO_REMOVE, {entities[i]}});
}

static void restore_row(tac_world *world, tac_place place, const int32_t *saved)
{
    const tac_type *type = &world->schema->types.items[place.type];
    if (place.row >= world->tables[place.type].rows)
        tac_table_resize(world, place.type, place.row + 1);
    TAC_ASSERT(tac_directory_enter(world, place));
    for (int32_t c = 0; c < type->column_count; c++) {
        size_t first = tac_offset(place.row, type->columns[c].stride);
        for (int32_t i = 0, count = values_in(world, place, c); i < count; i++)
            tac_column_store(&world->tables[place.type].columns[c], first + (size_t)i, *saved++);
    }
}

static void restore_field(tac_world *world, const entry *e, const int32_t *saved)
{
    tac_entity entity = e->place.id;
    if (e->kind == SAVED_ITEM) {
        tac_list_set(world, entity, e->field, e->index, *saved);
    } else if (!world->schema->fields.items[e->field].max) {
        tac_world_set(world, entity, e->field, *saved);
    } else {
        tac_list_resize(world, entity, e->field, *saved);
        for (int32_t i = 0; e->kind == SAVED_FIELD && i < *saved; i++)
            tac_list_set(world, entity, e->field, i, saved[1 + i]);
    }
}

static void undo(tac_run *run, const entry *e)
{
    if (e->kind == TO_REMOVE) {
        tac_indexes_note_entity(&run->indexes, run->world, e->place.id);
        tac_world_remove(run->world, e->place.id);
        return;
    }
    const int32_t *saved = run->journal.values.items + e->first_value;
    if (e->kind == SAVED_ROW) {
        restore_row(run->world, e->place, saved);
        tac_indexes_note_entity(&run->indexes, run->world, e->place.id);
    } else {
        restore_field(run->world, e, saved);
        tac_indexes_note_write(run, e->place.id, e->field);
    }
}

void tac_journal_roll_back(tac_run *run)
{
    TAC_ASSERT(run->journal.is_open);
    tac_journal *journal = &run->journal;
    for (int32_t i = journal->entries.count - 1; i >= 0; i--) undo(run, &journal->entries.items[i]);
    tac_world_set(run->world, TAC_WORLD_ID, TAC_MATCH_LAST_ID, journal->last_id);
    tac_world_set(run->world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, journal->id_span);
    tac_directory_fit(run->world);
    run->dispatcher.new_entities.count = journal->new_entity_count;
    run->changes.overflows.count = journal->overflow_count;
    run->changes.spawn_log.count = journal->logged_spawn_count;
    tac_logger_roll_back(&run->log, journal->log);
    if (run->vm.trace) tac_trace_roll_back(run->vm.trace, journal->traced_step_count);

    for (int32_t kind = 0; kind < run->rules->event_count; kind++) {
        tac_event_queue before = journal->event_queues.items[kind];
        before.values.items = run->events.queues[kind].values.items; /* the array may have moved */
        before.values.capacity = run->events.queues[kind].values.capacity;
        run->events.queues[kind] = before;
    }
    memcpy(run->changes.losses, journal->losses, sizeof journal->losses);
    tac_journal_close(journal);
}
