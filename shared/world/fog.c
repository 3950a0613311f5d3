/* Projecting a world through a seat's filter. */
#include <string.h>

#include "base/arrays.h"
#include "base/simd.h"
#include "world/projection.h"

enum { GATHERED_AT_ONCE = 64 }; /* values for which one test says whether any has changed */

static const tac_column *fog_columns(const tac_world *world, int32_t type)
{
    return world->schema->has_fog ? tac_world_column(world, type, world->schema->fog_field) : NULL;
}

uint64_t tac_world_hidden_from(const tac_world *world, tac_entity entity)
{
    const tac_place *place = tac_world_locate(world, entity);
    const tac_column *fog = place ? fog_columns(world, place->type) : NULL;
    if (!fog) return place ? 0 : UINT64_MAX;
    int32_t owner = world->tables[place->type].columns[TAC_COLUMN_OWNER].values[place->row];
    return tac_join_bits(fog[0].values[place->row], fog[1].values[place->row]) &
           ~tac_seat_bit(owner);
}

/* In the functions below, a layout with no `sources` keeps each entity in the row that it has. */
static int32_t source_row(const tac_row_layout *layout, int32_t row)
{
    if (row >= layout->rows) return -1;
    return layout->sources ? layout->sources[row] : row;
}

/* Entities that leave their rows leave the directory here. Those that come enter it later, when
 * every table's ids have been copied. */
static void project_ids(const tac_projection *p, int32_t type, const tac_row_layout *layout)
{
    const tac_table *from = &p->world->tables[type];
    tac_table *to = &p->into->tables[type];
    if (layout->rows > to->rows) tac_table_resize(p->into, type, layout->rows);
    for (int32_t row = 0; row < to->rows; row++) {
        int32_t source = source_row(layout, row);
        tac_entity before = to->columns[TAC_COLUMN_ID].values[row];
        tac_entity now = source < 0 ? 0 : from->columns[TAC_COLUMN_ID].values[source];
        if (before == now) continue;
        tac_directory_leave(p->into, (tac_place){before, type, row});
        if (before) tac_table_clear_row(p->into, type, row);
        tac_column_store(&to->columns[TAC_COLUMN_ID], (size_t)row, now);
    }
    tac_table_resize(p->into, type, layout->rows);
}

static void enter_ids(tac_world *into, int32_t type)
{
    tac_table *table = &into->tables[type];
    for (int32_t row = 0; row < table->rows; row++) {
        tac_entity *id = &table->columns[TAC_COLUMN_ID].values[row];
        if (!*id || tac_directory_enter(into, (tac_place){*id, type, row})) continue;
        *id = 0;
        tac_table_clear_row(into, type, row);
    }
}

/* Returns whether the column holds entities that fog may hide. */
static bool holds_references(const tac_projection *p, const tac_layout *column)
{
    return p->fog_seats && column->field >= 0 &&
           p->world->schema->fields.items[column->field].kind == TAC_ENTITY;
}

static void copy_values(const tac_projection *p, int32_t type, int32_t c)
{
    const tac_layout *column = &p->world->schema->types.items[type].columns[c];
    tac_table *to = &p->into->tables[type];
    const int32_t *ids = to->columns[TAC_COLUMN_ID].values;
    const int32_t *owners = to->columns[TAC_COLUMN_OWNER].values;
    const int32_t *values = p->world->tables[type].columns[c].values;
    const int32_t open = -(int32_t)!tac_view_filter_is_partial(p->filter, column);
    const int32_t seat = p->filter.seat ? p->filter.seat : -1;
    const bool refers = holds_references(p, column);
    int32_t *restrict held = to->columns[c].values;
    for (int32_t first = 0, rows = to->rows; first < rows; first += TAC_LANES) {
        int32_t shown[TAC_LANES];
        int32_t differs = 0;
        for (int32_t i = 0; i < TAC_LANES; i++)
            shown[i] = values[first + i] & -(int32_t)(ids[first + i] != 0) &
                       (open | -(int32_t)(owners[first + i] == seat));
        for (int32_t i = 0; refers && i < TAC_LANES; i++)
            if (shown[i]) shown[i] = tac_projected_reference(p, shown[i]);
        for (int32_t i = 0; i < TAC_LANES; i++) differs |= held[first + i] ^ shown[i];
        memcpy(held + first, shown, sizeof shown);
        to->columns[c].dirty[first / TAC_BLOCK] |= differs != 0;
    }
}

static void gather_values(const tac_projection *p, int32_t type, int32_t c,
                          const tac_row_layout *layout)
{
    const tac_layout *column = &p->world->schema->types.items[type].columns[c];
    const int32_t *values = p->world->tables[type].columns[c].values;
    const int32_t *from =
        tac_view_filter_is_partial(p->filter, column) ? layout->own : layout->from;
    const int32_t *to = layout->to;
    tac_column *target = &p->into->tables[type].columns[c];
    if (holds_references(p, column)) {
        for (int32_t i = 0; i < layout->count; i++)
            tac_column_update(target, (size_t)to[i],
                              values[from[i]] ? tac_projected_reference(p, values[from[i]]) : 0);
        return;
    }
    int32_t *restrict held = target->values;
    for (int32_t first = 0; first < layout->count; first += GATHERED_AT_ONCE) {
        int32_t end = tac_min(first + GATHERED_AT_ONCE, layout->count);
        int32_t differs = 0;
        for (int32_t i = first; i < end; i++) {
            differs |= held[to[i]] ^ values[from[i]];
            held[to[i]] = values[from[i]];
        }
        if (differs)
            tac_column_mark(target, (size_t)to[first], (size_t)(to[end - 1] - to[first]) + 1);
    }
}

/* Returns the seats, as bits, whose rows of a partial column are shown. */
static uint64_t shown_owners(const tac_projection *p, const tac_layout *column)
{
    return column->send == TAC_SEND_TEAM ? tac_view_filter_allies(p->filter, p->world)
                                         : tac_seat_bit(p->filter.seat);
}

static void project_team_values(const tac_projection *p, int32_t type, int32_t c,
                                const tac_row_layout *layout)
{
    const tac_layout *column = &p->world->schema->types.items[type].columns[c];
    const tac_column *from = p->world->tables[type].columns;
    const uint64_t owners = shown_owners(p, column);
    const bool refers = holds_references(p, column);
    for (int32_t n = 0; n < layout->count; n++) {
        int32_t source = layout->sources ? layout->from[n] : n;
        int32_t value = tac_seat_bit(from[TAC_COLUMN_OWNER].values[source]) & owners
                            ? from[c].values[source]
                            : 0;
        tac_column_update(&p->into->tables[type].columns[c],
                          (size_t)(layout->sources ? layout->to[n] : n),
                          refers && value ? tac_projected_reference(p, value) : value);
    }
}

static void project_lists(const tac_projection *p, int32_t type, int32_t c,
                          const tac_row_layout *layout)
{
    const tac_layout *column = &p->world->schema->types.items[type].columns[c];
    const tac_table *table = &p->world->tables[type];
    const tac_column *from = &table->columns[c];
    tac_column *to = &p->into->tables[type].columns[c];
    const bool is_partial = tac_view_filter_is_partial(p->filter, column);
    const uint64_t owners = is_partial ? shown_owners(p, column) : 0;
    const bool refers = holds_references(p, column);
    for (int32_t n = 0; n < layout->count; n++) {
        int32_t row = layout->sources ? layout->to[n] : n;
        int32_t source = layout->sources ? layout->from[n] : n;
        bool may_read =
            !is_partial || tac_seat_bit(table->columns[TAC_COLUMN_OWNER].values[source]) & owners;
        int32_t length = may_read ? from[0].values[source] : 0;
        int32_t before = to[0].values[row];
        if (!length && !before) continue;
        const int32_t *items = from[1].values + tac_offset(source, column[1].stride);
        size_t first = tac_offset(row, column[1].stride);
        if (length == before && !refers &&
            !memcmp(items, to[1].values + first, (size_t)length * sizeof *items))
            continue;
        for (int32_t i = 0; i < length; i++)
            tac_column_update(to + 1, first + (size_t)i,
                              refers ? tac_projected_reference(p, items[i]) : items[i]);
        for (int32_t i = length; i < before; i++) tac_column_update(to + 1, first + (size_t)i, 0);
        tac_column_update(to, (size_t)row, length);
    }
}

static void project_table(const tac_projection *p, int32_t number, bool crowded)
{
    const tac_schema *schema = p->world->schema;
    const tac_type *type = &schema->types.items[number];
    int32_t rows = p->world->tables[number].rows;
    /* Every seat sees each entity of a type that fog cannot hide, so those rows are no secret. */
    tac_row_layout layout = {rows, .count = rows};
    if (p->fog_seats && rows && number != TAC_WORLD_TYPE && fog_columns(p->world, number))
        layout = tac_projection_lay_out(p, number, crowded);
    project_ids(p, number, &layout);

    for (int32_t c = TAC_COLUMN_OWNER; layout.rows && c < type->column_count; c++) {
        if (type->columns[c].is_items || !tac_view_filter_has_column(p->filter, &type->columns[c]))
            continue;
        if (number == TAC_WORLD_TYPE && p->viewers && tac_is_seat_list(schema, c))
            tac_project_seat_list(p, c);
        else if (c + 1 < type->column_count && type->columns[c + 1].is_items)
            project_lists(p, number, c, &layout);
        else if (type->columns[c].send == TAC_SEND_TEAM && p->viewers)
            project_team_values(p, number, c, &layout);
        else if (layout.sources)
            gather_values(p, number, c, &layout);
        else
            copy_values(p, number, c);
    }
}

/* A world that has entities but no Match.last_id is a view, which has been filtered already. */
static bool is_view(const tac_world *world)
{
    return !world->tables[TAC_WORLD_TYPE].rows ||
           (world->entity_count && !tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID));
}

static tac_projection begin(tac_world *into, const tac_world *world, tac_view_filter filter)
{
    tac_projection p = {into, world, filter};
    tac_world_clear_dirty(into);
    into->tick = world->tick;
    if (filter.everything || filter.spectator) return p;
    p.viewers = filter.seat ? tac_seat_bit(filter.seat) : filter.team ? filter.team : UINT64_MAX;
    if (world->schema->has_fog && !is_view(world)) p.fog_seats = p.viewers;
    return p;
}

void tac_world_project_except(tac_world *into, const tac_world *world, tac_view_filter filter,
                              const bool *kept)
{
    TAC_ASSERT(world->schema->fields.count == into->schema->fields.count &&
               world->schema->types.count == into->schema->types.count);
    const tac_projection p = begin(into, world, filter);
    const int32_t type_count = world->schema->types.count;
    const bool crowded = p.fog_seats && tac_projection_is_crowded(&p);
    for (int32_t type = 0; type < type_count; type++)
        if (!kept || !kept[type]) project_table(&p, type, crowded);
    if (kept)
        tac_world_set(into, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, into->directory_mask + 1);
    else if (p.fog_seats)
        tac_world_set(into, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, tac_projection_id_span(&p));
    tac_directory_fit(into);
    for (int32_t type = TAC_WORLD_TYPE + 1; type < type_count; type++)
        if (!kept || !kept[type]) enter_ids(into, type);
}

void tac_world_project(tac_world *into, const tac_world *world, tac_view_filter filter)
{
    tac_world_project_except(into, world, filter, NULL);
}

/* Without fog only a few lists differ, so the result borrows every other column from `world`. */
static const tac_world *overlay_seat_lists(tac_filtered *cache, const tac_world *world,
                                           tac_view_filter filter)
{
    const tac_schema *schema = world->schema;
    const int32_t column_count = schema->types.items[TAC_WORLD_TYPE].column_count;
    const tac_projection p = begin(cache->projection, world, filter);
    tac_table_resize(p.into, TAC_WORLD_TYPE, 1);
    cache->tables.count = cache->columns.count = 0;
    TAC_EXTEND(cache->tables, world->tables, schema->types.count);
    TAC_EXTEND(cache->columns, world->tables[TAC_WORLD_TYPE].columns, column_count);
    for (int32_t c = 0; c < column_count; c++) {
        if (!tac_is_seat_list(schema, c)) continue;
        tac_project_seat_list(&p, c);
        memcpy(cache->columns.items + c, p.into->tables[TAC_WORLD_TYPE].columns + c,
               2 * sizeof(tac_column));
    }
    cache->tables.items[TAC_WORLD_TYPE].columns = cache->columns.items;
    cache->overlay = *world;
    cache->overlay.tables = cache->tables.items;
    return &cache->overlay;
}

const tac_world *tac_world_filter(tac_filtered *cache, const tac_world *world,
                                  tac_view_filter filter)
{
    const tac_schema *schema = world->schema;
    if (filter.everything || filter.spectator ||
        !(schema->has_fog || tac_schema_has_seat_lists(schema)) || is_view(world))
        return world;
    if (!cache->projection) cache->projection = tac_world_create(schema);
    if (!schema->has_fog) return overlay_seat_lists(cache, world, filter);
    tac_world_project(cache->projection, world, filter);
    return cache->projection;
}

void tac_filtered_free(tac_filtered *cache)
{
    tac_world_destroy(cache->projection);
    free(cache->tables.items);
    free(cache->columns.items);
    *cache = (tac_filtered){0};
}
