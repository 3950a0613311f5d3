/* Gathering entities, commands and events into columns. */
#include <tactus/dataset.h>

#include <string.h>

#include "base/arrays.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include <tactus/view.h>

enum {
    DEFAULT_MAX_VALUES = 1 << 28,
    EVENT_COLUMNS = TAC_EVENTS_ARGUMENT + TAC_MAX_ARGUMENTS,
};

typedef struct stored_column {
    tac_ints values, items;
} stored_column;

struct tac_dataset {
    tac_dataset_desc desc; /* its arrays are those below */
    tac_ints fields, kinds;
    stored_column *columns;
    int32_t column_count;
    int64_t value_count;
    tac_ints rows; /* the rows that are being copied from one table or list */
    tac_event_list *events;
    tac_view *view; /* NULL until it is needed */
};

tac_dataset *tac_dataset_create(const tac_dataset_desc *desc)
{
    TAC_ASSERT(desc->kind <= TAC_DATASET_SHOWN_EVENTS && desc->max_values >= 0);
    TAC_ASSERT(desc->field_count >= 0 && desc->kind_count >= 0);
    TAC_ASSERT(desc->viewer >= 0 && desc->viewer <= TAC_MAX_SEATS);
    tac_dataset *dataset = TAC_NEW(tac_dataset);
    dataset->desc = *desc;
    if (!desc->max_values) dataset->desc.max_values = DEFAULT_MAX_VALUES;
    for (int32_t i = 0; i < desc->field_count; i++) TAC_APPEND(dataset->fields, desc->fields[i]);
    for (int32_t i = 0; i < desc->kind_count; i++) TAC_APPEND(dataset->kinds, desc->kinds[i]);
    dataset->desc.fields = dataset->fields.items;
    dataset->desc.kinds = dataset->kinds.items;
    dataset->column_count =
        desc->kind == TAC_DATASET_ENTITIES   ? TAC_DATASET_FIELD + desc->field_count
        : desc->kind == TAC_DATASET_COMMANDS ? TAC_DATASET_ARGUMENT + TAC_MAX_ARGUMENTS
                                             : TAC_DATASET_EVENT + EVENT_COLUMNS;
    dataset->columns = tac_allocate((size_t)dataset->column_count, sizeof(stored_column));
    dataset->events = tac_event_list_create();
    return dataset;
}

void tac_dataset_destroy(tac_dataset *dataset)
{
    if (!dataset) return;
    for (int32_t c = 0; c < dataset->column_count; c++)
        TAC_FREE(dataset->columns[c].values.items, dataset->columns[c].items.items);
    tac_event_list_destroy(dataset->events);
    tac_view_destroy(dataset->view);
    TAC_FREE(dataset->columns, dataset->fields.items, dataset->kinds.items, dataset->rows.items);
    free(dataset);
}

void tac_dataset_clear(tac_dataset *dataset)
{
    for (int32_t c = 0; c < dataset->column_count; c++)
        dataset->columns[c].values.count = dataset->columns[c].items.count = 0;
    dataset->value_count = 0;
}

static bool keeps_kind(const tac_dataset *dataset, int32_t kind)
{
    for (int32_t i = 0; i < dataset->kinds.count; i++)
        if (dataset->kinds.items[i] == kind) return true;
    return !dataset->kinds.count;
}

/* Counts some more rows and items toward the limit, unless they would pass it. */
static bool admit(tac_dataset *dataset, int32_t rows, int64_t items, tac_error *error)
{
    int64_t total = dataset->value_count + (int64_t)rows * dataset->column_count + items;
    if (total > dataset->desc.max_values)
        return TAC_FAIL(error, TAC_ERROR_LIMIT,
                        "a table holds at most %d values; ask for fewer ticks or fewer rows",
                        dataset->desc.max_values);
    dataset->value_count = total;
    return true;
}

/* Appends the values of the chosen rows to a column. A stride of 0 repeats one value. */
static void gather(tac_dataset *dataset, int32_t to, const int32_t *values, size_t stride)
{
    tac_ints *out = &dataset->columns[to].values;
    const int32_t *rows = dataset->rows.items;
    const int32_t count = dataset->rows.count;
    TAC_RESERVE(*out, out->count + count);
    int32_t *end = out->items + out->count;
    for (int32_t i = 0; i < count; i++) end[i] = values[(size_t)rows[i] * stride];
    out->count += count;
}

/* --- Entities. */

static bool keeps_type(const tac_dataset *dataset, const tac_world *world, int32_t type)
{
    for (int32_t f = 0; f < dataset->fields.count; f++)
        if (!tac_type_has(world, type, tac_field_component(world, dataset->fields.items[f])))
            return false;
    return keeps_kind(dataset, type) && (type != TAC_WORLD_TYPE || dataset->fields.count);
}

static int64_t count_items(const tac_dataset *dataset, const tac_world *world, int32_t type)
{
    int64_t count = 0;
    for (int32_t f = 0; f < dataset->fields.count; f++) {
        tac_values list = tac_world_values(world, type, dataset->fields.items[f]);
        for (int32_t i = 0; list.lengths && i < dataset->rows.count; i++)
            count += list.lengths[list.stride ? dataset->rows.items[i] : 0];
    }
    return count;
}

static void gather_field(tac_dataset *dataset, int32_t to, tac_values field)
{
    gather(dataset, to, field.lengths ? field.lengths : field.values, field.stride != 0);
    for (int32_t i = 0; field.lengths && i < dataset->rows.count; i++) {
        size_t row = field.stride ? (size_t)dataset->rows.items[i] : 0;
        TAC_EXTEND(dataset->columns[to].items, field.values + row * (size_t)field.stride,
                   field.lengths[row]);
    }
}

static bool add_type(tac_dataset *dataset, const tac_world *world, int32_t type, tac_error *error)
{
    int32_t row_count = 0;
    const tac_entity *ids = tac_world_ids(world, type, &row_count);
    const int32_t *owners = tac_world_owners(world, type);
    if (!row_count || !keeps_type(dataset, world, type)) return true;
    const tac_entity world_id = TAC_WORLD_ID;
    if (type == TAC_WORLD_TYPE) ids = &world_id;
    dataset->rows.count = 0;
    for (int32_t row = 0; row < row_count; row++)
        if (ids[row] && (!dataset->desc.filters_owner || owners[row] == dataset->desc.owner))
            TAC_APPEND(dataset->rows, row);
    if (!dataset->rows.count) return true;
    if (!admit(dataset, dataset->rows.count, count_items(dataset, world, type), error))
        return false;

    gather(dataset, TAC_DATASET_TICK, &(int32_t){tac_world_tick(world)}, 0);
    gather(dataset, TAC_DATASET_ID, ids, 1);
    gather(dataset, TAC_DATASET_TYPE, &type, 0);
    gather(dataset, TAC_DATASET_OWNER, owners, 1);
    for (int32_t f = 0; f < dataset->fields.count; f++)
        gather_field(dataset, TAC_DATASET_FIELD + f,
                     tac_world_values(world, type, dataset->fields.items[f]));
    return true;
}

bool tac_dataset_add_world(tac_dataset *dataset, const tac_world *world, tac_error *error)
{
    const tac_dataset_desc *desc = &dataset->desc;
    TAC_ASSERT(desc->kind == TAC_DATASET_ENTITIES || desc->kind == TAC_DATASET_SHOWN_EVENTS);
    if (desc->viewer && !dataset->view) dataset->view = tac_view_create(world, desc->viewer);
    if (desc->viewer) world = tac_view_update(dataset->view, world);
    if (desc->kind == TAC_DATASET_SHOWN_EVENTS) {
        tac_event_list_read(dataset->events, world);
        return tac_dataset_add_events(dataset, dataset->events, tac_world_tick(world), error);
    }
    for (int32_t type = 0; type < tac_world_type_count(world); type++)
        if (!add_type(dataset, world, type, error)) return false;
    return true;
}

/* --- Events. */

bool tac_dataset_add_events(tac_dataset *dataset, const tac_event_list *events, int32_t tick,
                            tac_error *error)
{
    TAC_ASSERT(dataset->desc.kind >= TAC_DATASET_EVENTS);
    const int32_t *kinds = tac_event_list_column(events, TAC_EVENTS_KIND);
    dataset->rows.count = 0;
    for (int32_t row = 0, count = tac_event_list_count(events); row < count; row++)
        if (keeps_kind(dataset, kinds[row])) TAC_APPEND(dataset->rows, row);
    if (!dataset->rows.count) return true;
    if (!admit(dataset, dataset->rows.count, 0, error)) return false;
    gather(dataset, TAC_DATASET_TICK, &tick, 0);
    for (int32_t c = 0; c < EVENT_COLUMNS; c++)
        gather(dataset, TAC_DATASET_EVENT + c, tac_event_list_column(events, c), 1);
    return true;
}

/* --- Replays. */

static bool add_simulated_events(tac_dataset *dataset, tac_replay *replay, tac_timeline *timeline,
                                 int32_t tick, tac_error *error)
{
    if (tick == tac_replay_first_tick(replay)) return true;
    tac_match *match = tac_timeline_simulate(timeline, tick - 1, error);
    if (!match) return false;
    tac_frame frame;
    tac_sim_list_events(tac_match_sim(match), dataset->events);
    bool stepped = tac_replay_frame(replay, tick, &frame, error) && tac_match_step(match, error);
    tac_sim_list_events(tac_match_sim(match), NULL);
    if (!stepped) return false;
    if (tac_match_hash(match) != frame.hash)
        return TAC_FAIL(error, TAC_ERROR_DIFFERENT,
                        "this build computes tick %d differently from the recording", tick);
    return tac_dataset_add_events(dataset, dataset->events, tick, error);
}

static bool add_commands(tac_dataset *dataset, tac_replay *replay, int32_t tick, tac_error *error)
{
    tac_frame frame;
    if (!tac_replay_frame(replay, tick, &frame, error)) return false;
    for (int32_t i = 0; i < frame.command_count; i++) {
        const tac_command *command = &frame.commands[i];
        if (!keeps_kind(dataset, command->kind)) continue;
        if (!admit(dataset, 1, command->unit_count, error)) return false;
        int32_t row[TAC_DATASET_ARGUMENT + TAC_MAX_ARGUMENTS] = {
            [TAC_DATASET_TICK] = tick,
            [TAC_DATASET_COMMAND] = command->kind,
            [TAC_DATASET_SEAT] = command->seat,
            [TAC_DATASET_REFUSAL] = (int32_t)frame.refusals[i],
            [TAC_DATASET_UNITS] = command->unit_count,
        };
        for (int32_t a = 0; a < tac_min(command->argument_count, TAC_MAX_ARGUMENTS); a++)
            row[TAC_DATASET_ARGUMENT + a] = command->arguments[a];
        for (int32_t c = 0; c < TAC_COUNT(row); c++) TAC_APPEND(dataset->columns[c].values, row[c]);
        TAC_EXTEND(dataset->columns[TAC_DATASET_UNITS].items, command->units, command->unit_count);
    }
    return true;
}

static bool add_tick(tac_dataset *dataset, tac_replay *replay, tac_timeline *timeline, int32_t tick,
                     tac_error *error)
{
    if (dataset->desc.kind == TAC_DATASET_COMMANDS)
        return add_commands(dataset, replay, tick, error);
    if (dataset->desc.kind == TAC_DATASET_EVENTS)
        return add_simulated_events(dataset, replay, timeline, tick, error);
    const tac_world *world = tac_timeline_seek(timeline, tick, error);
    return world && tac_dataset_add_world(dataset, world, error);
}

bool tac_dataset_add_replay(tac_dataset *dataset, tac_replay *replay, tac_timeline *timeline,
                            int32_t first, int32_t last, int32_t every, tac_error *error)
{
    TAC_ASSERT(every >= 1);
    if (!tac_replay_has_tick(replay, first, error) || !tac_replay_has_tick(replay, last, error))
        return false;
    for (int64_t tick = first; tick <= last; tick += every)
        if (!add_tick(dataset, replay, timeline, (int32_t)tick, error)) return false;
    return true;
}

/* --- Reading. */

static const stored_column *column_of(const tac_dataset *dataset, int32_t column)
{
    TAC_ASSERT(column >= 0 && column < dataset->column_count);
    return &dataset->columns[column];
}

int32_t tac_dataset_row_count(const tac_dataset *dataset)
{
    return dataset->columns[TAC_DATASET_TICK].values.count;
}

const int32_t *tac_dataset_column(const tac_dataset *dataset, int32_t column)
{
    return column_of(dataset, column)->values.items;
}

const int32_t *tac_dataset_items(const tac_dataset *dataset, int32_t column, int32_t *count)
{
    *count = column_of(dataset, column)->items.count;
    return column_of(dataset, column)->items.items;
}
