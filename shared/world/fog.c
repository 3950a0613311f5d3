/* Projecting a world through a seat's filter. */
#include "world/fog.h"

#include <string.h>

#include "base/simd.h"

static uint64_t join_bits(int32_t low, int32_t high)
{
    return (uint64_t)(uint32_t)high << 32 | (uint32_t)low;
}

static const tac_column *fog_columns(const tac_world *world, int32_t type)
{
    return world->schema->has_fog ? tac_world_column(world, type, world->schema->fog_field) : NULL;
}

static uint64_t row_hidden_from(const tac_table *table, const tac_column *fog, int32_t row)
{
    int32_t owner = table->columns[TAC_COLUMN_OWNER].values[row];
    return join_bits(fog[0].values[row], fog[1].values[row]) & ~tac_seat_bit(owner);
}

uint64_t tac_world_hidden_from(const tac_world *world, tac_entity entity)
{
    const tac_place *place = tac_world_locate(world, entity);
    const tac_column *fog = place ? fog_columns(world, place->type) : NULL;
    return !place ? UINT64_MAX
           : fog  ? row_hidden_from(&world->tables[place->type], fog, place->row)
                  : 0;
}

typedef struct projection {
    tac_world *into;
    const tac_world *world;
    tac_view_filter filter;
    uint64_t seats; /* what is hidden from any of these is left out */
} projection;

static bool is_row_shown(const projection *p, int32_t type, const tac_column *fog, int32_t row)
{
    const tac_table *table = &p->world->tables[type];
    return table->columns[TAC_COLUMN_ID].values[row] &&
           !(fog && row_hidden_from(table, fog, row) & p->seats);
}

static void store(tac_column *column, size_t index, int32_t value)
{
    if (column->values[index] != value) tac_column_store(column, index, value);
}

/* Copies the ids that are shown, each to the same row. Entities that disappear leave the directory
 * here. Those that appear enter it later, when every table's ids have been copied. */
static void project_ids(const projection *p, int32_t type)
{
    const tac_table *from = &p->world->tables[type];
    tac_table *to = &p->into->tables[type];
    const tac_column *fog = fog_columns(p->world, type);
    int32_t rows = from->rows;
    while (rows && !is_row_shown(p, type, fog, rows - 1)) rows--;
    if (rows > to->rows) tac_table_resize(p->into, type, rows);
    for (int32_t row = 0; row < to->rows; row++) {
        tac_entity before = to->columns[TAC_COLUMN_ID].values[row];
        tac_entity now = row < rows && is_row_shown(p, type, fog, row)
                             ? from->columns[TAC_COLUMN_ID].values[row]
                             : 0;
        if (before == now) continue;
        tac_directory_leave(p->into, (tac_place){before, type, row});
        if (before) tac_table_clear_row(p->into, type, row);
        tac_column_store(&to->columns[TAC_COLUMN_ID], (size_t)row, now);
    }
    tac_table_resize(p->into, type, rows);
}

static void enter_ids(tac_world *into, int32_t type)
{
    tac_table *table = &into->tables[type];
    for (int32_t row = 0; row < table->rows; row++) {
        tac_entity *id = &table->columns[TAC_COLUMN_ID].values[row];
        if (*id && !tac_directory_enter(into, (tac_place){*id, type, row})) *id = 0;
    }
}

static bool holds_entities(const tac_schema *schema, const tac_layout *layout)
{
    const tac_field *field = layout->field < 0 ? NULL : &schema->fields.items[layout->field];
    return field && field->kind == TAC_ENTITY && (layout->is_items || !field->max);
}

/* Returns the entity, or 0 if it is hidden. A dead entity becomes 0 too, or else a seat could tell
 * when a hidden one has died. */
static int32_t reference(const projection *p, tac_entity entity)
{
    return !p->seats || !(tac_world_hidden_from(p->world, entity) & p->seats) ? entity : 0;
}

static bool may_read(const projection *p, const tac_table *to, const tac_layout *layout, size_t row)
{
    return to->columns[TAC_COLUMN_ID].values[row] &&
           (!tac_view_filter_is_partial(p->filter, layout) ||
            tac_view_filter_owns(p->filter, to, row));
}

static void project_values(const projection *p, int32_t type, int32_t c)
{
    const tac_layout *layout = &p->world->schema->types.items[type].columns[c];
    tac_table *to = &p->into->tables[type];
    const int32_t *ids = to->columns[TAC_COLUMN_ID].values;
    const int32_t *owners = to->columns[TAC_COLUMN_OWNER].values;
    const int32_t *values = p->world->tables[type].columns[c].values;
    const int32_t open = -(int32_t)!tac_view_filter_is_partial(p->filter, layout);
    const int32_t seat = p->filter.seat ? p->filter.seat : -1;
    const bool refers = holds_entities(p->world->schema, layout);
    int32_t *restrict held = to->columns[c].values;
    for (int32_t first = 0, rows = to->rows; first < rows; first += TAC_LANES) {
        int32_t shown[TAC_LANES];
        int32_t differs = 0;
        for (int32_t i = 0; i < TAC_LANES; i++)
            shown[i] = values[first + i] & -(int32_t)(ids[first + i] != 0) &
                       (open | -(int32_t)(owners[first + i] == seat));
        for (int32_t i = 0; refers && i < TAC_LANES; i++)
            if (shown[i]) shown[i] = reference(p, shown[i]);
        for (int32_t i = 0; i < TAC_LANES; i++) differs |= held[first + i] ^ shown[i];
        memcpy(held + first, shown, sizeof shown);
        to->columns[c].dirty[first / TAC_BLOCK] |= differs != 0;
    }
}

/* Returns the lists that say which seats each item of a presentation event's list is hidden from,
 * or NULL if the list is not an event's. */
static const tac_column *hidden_lists_of(const projection *p, int32_t type,
                                         const tac_layout *layout)
{
    const tac_schema *schema = p->world->schema;
    if (type != TAC_WORLD_TYPE || !p->seats) return NULL;
    int32_t component = schema->fields.items[layout->field].component;
    int32_t field = tac_schema_field(schema, component, TAC_HIDDEN_EVENTS);
    const tac_component *event = &schema->components.items[component];
    for (int32_t i = 0; i < 2; i++)
        if (field < 0 || field + i >= event->first_field + event->field_count ||
            schema->fields.items[field + i].shared ||
            schema->fields.items[field + i].max != layout[1].stride)
            return NULL;
    return tac_world_column(p->world, type, field);
}

static void project_lists(const projection *p, int32_t type, int32_t c)
{
    const tac_layout *layout = &p->world->schema->types.items[type].columns[c];
    const tac_column *from = &p->world->tables[type].columns[c];
    tac_table *to = &p->into->tables[type];
    const tac_column *hidden = *from->values ? hidden_lists_of(p, type, layout) : NULL;
    bool refers = holds_entities(p->world->schema, layout + 1);
    for (size_t row = 0; row < (size_t)to->rows; row++) {
        int32_t length = may_read(p, to, layout, row) ? from[0].values[row] : 0;
        int32_t before = to->columns[c].values[row];
        size_t first = row * (size_t)layout[1].stride;
        if (!length && !before) continue;
        if (length == before && !hidden && !refers &&
            !memcmp(from[1].values + first, to->columns[c + 1].values + first,
                    (size_t)length * sizeof(int32_t)))
            continue;
        int32_t kept = 0;
        for (int32_t i = 0; i < length; i++) {
            if (hidden && join_bits(hidden[1].values[i], hidden[3].values[i]) & p->seats) continue;
            int32_t value = from[1].values[first + (size_t)i];
            store(&to->columns[c + 1], first + (size_t)kept++,
                  refers ? reference(p, value) : value);
        }
        for (int32_t i = kept; i < before; i++) store(&to->columns[c + 1], first + (size_t)i, 0);
        store(&to->columns[c], row, kept);
    }
}

static void project_columns(const projection *p, int32_t number)
{
    const tac_type *type = &p->world->schema->types.items[number];
    for (int32_t c = TAC_COLUMN_OWNER; p->into->tables[number].rows && c < type->column_count;
         c++) {
        if (type->columns[c].is_items || !tac_view_filter_has_column(p->filter, &type->columns[c]))
            continue;
        bool is_list = c + 1 < type->column_count && type->columns[c + 1].is_items;
        (is_list ? project_lists : project_values)(p, number, c);
    }
}

/* A world without Match.last_id is a view, to which the fog has been applied already. */
static bool has_fog_to_apply(const tac_world *world, tac_view_filter filter)
{
    return world->schema->has_fog && !filter.everything && !filter.spectator &&
           tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
}

void tac_world_project_except(tac_world *into, const tac_world *world, tac_view_filter filter,
                              const bool *kept)
{
    TAC_ASSERT(world->schema->fields.count == into->schema->fields.count &&
               world->schema->types.count == into->schema->types.count);
    projection p = {into, world, filter};
    if (has_fog_to_apply(world, filter))
        p.seats = filter.seat ? tac_seat_bit(filter.seat) : UINT64_MAX;
    int32_t type_count = world->schema->types.count;
    tac_world_clear_dirty(into);
    into->tick = world->tick;
    for (int32_t type = 0; type < type_count; type++)
        if (!kept || !kept[type]) project_ids(&p, type);
    project_columns(&p, TAC_WORLD_TYPE);
    if (kept)
        tac_world_set(into, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, into->directory_mask + 1);
    else
        tac_directory_fit(into);
    for (int32_t type = TAC_WORLD_TYPE + 1; type < type_count; type++) {
        if (kept && kept[type]) continue;
        enter_ids(into, type);
        project_columns(&p, type);
    }
}

void tac_world_project(tac_world *into, const tac_world *world, tac_view_filter filter)
{
    tac_world_project_except(into, world, filter, NULL);
}

const tac_world *tac_world_under_fog(tac_world **fogged, const tac_world *world,
                                     tac_view_filter filter)
{
    if (!has_fog_to_apply(world, filter)) return world;
    if (!*fogged) *fogged = tac_world_create(world->schema);
    tac_world_project(*fogged, world, filter);
    return *fogged;
}
