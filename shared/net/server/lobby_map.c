/* Describing the coming match's map for the lobby. The description holds the ground, which every
 * view has, and places. It holds no seed, no owner, and nothing in the order of the seats. */
#include "base/sort.h"
#include "content/content.h"
#include "logic/rules.h"
#include "logic/terrain.h"
#include "net/server/room.h"

static int32_t terrain_value(const tac_world *world, int32_t first_field, tac_terrain_field field)
{
    return tac_world_get(world, TAC_WORLD_ID, first_field + (int32_t)field);
}

/* Each cell of the result is the first of the `step` by `step` cells that it stands for. */
static void add_ground(const tac_world *world, int32_t first_field, tac_lobby_map *map,
                       tac_buffer *blocked)
{
    int32_t width = terrain_value(world, first_field, TAC_TERRAIN_WIDTH);
    int32_t height = terrain_value(world, first_field, TAC_TERRAIN_HEIGHT);
    int64_t cell_size = terrain_value(world, first_field, TAC_TERRAIN_CELL_SIZE);
    /* A resumed match has whatever state its replay gave it. */
    if (width <= 0 || height <= 0 || cell_size <= 0 ||
        ((int64_t)width + 31) / 32 * height >
            terrain_value(world, first_field, TAC_TERRAIN_BLOCKED))
        return;
    int32_t step = (tac_max(width, height) - 1) / TAC_LOBBY_MAP_SIDE + 1;
    if (cell_size * step > INT32_MAX) return;
    map->width = (width - 1) / step + 1;
    map->height = (height - 1) / step + 1;
    map->cell_size = (tac_fixed)(cell_size * step);
    const int32_t *words =
        tac_world_values(world, TAC_WORLD_TYPE, first_field + TAC_TERRAIN_BLOCKED).values;
    for (int32_t y = 0; y < map->height; y++) {
        const int32_t *row = words + tac_offset(y * step, tac_terrain_words(width));
        for (int32_t x = 0; x < map->width; x++) {
            if (x % 8 == 0) tac_buffer_byte(blocked, 0);
            uint32_t bit = (uint32_t)row[x * step / 32] >> x * step % 32 & 1;
            blocked->data[blocked->size - 1] |= (uint8_t)(bit << x % 8);
        }
    }
    map->blocked = tac_buffer_bytes(blocked);
}

static void add_starts(const tac_world *world, int32_t first_field, tac_lobby_map *map)
{
    int32_t count = tac_min(terrain_value(world, first_field, TAC_TERRAIN_START_X), TAC_MAX_SEATS);
    for (int32_t i = 0; i < count; i++)
        map->marks[map->mark_count++] = (tac_map_mark){
            tac_world_get_item(world, TAC_WORLD_ID, first_field + TAC_TERRAIN_START_X, i),
            tac_world_get_item(world, TAC_WORLD_ID, first_field + TAC_TERRAIN_START_Y, i)};
}

/* A type whose entities do not all fit is left out, since the first rows may be one seat's. */
static void add_entities(const tac_world *world, int32_t type, tac_lobby_map *map)
{
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(world, type, &rows);
    const int32_t *owners = tac_world_owners(world, type);
    tac_values x = tac_world_values(world, type, world->schema->position[0]);
    tac_values y = tac_world_values(world, type, world->schema->position[1]);
    int32_t count = map->mark_count;
    for (int32_t row = 0; x.values && y.values && row < rows; row++) {
        if (!ids[row] || owners[row]) continue;
        if (count == TAC_LOBBY_MAP_MARKS) return;
        map->marks[count++] = (tac_map_mark){x.values[tac_offset(row, x.stride)],
                                             y.values[tac_offset(row, y.stride)], type};
    }
    map->mark_count = count;
}

static bool mark_precedes(const void *first, const void *second)
{
    const tac_map_mark *a = first;
    const tac_map_mark *b = second;
    if (a->type != b->type) return a->type < b->type;
    return a->y != b->y ? a->y < b->y : a->x < b->x;
}

tac_shared_buffer *tac_reports_make_map(const tac_room *room)
{
    const tac_world *world = room->match.world;
    tac_lobby_map *map = TAC_NEW(tac_lobby_map);
    tac_buffer blocked = {0};
    const tac_map_rule *rule = tac_content_rules(room->match.content)->map;
    if (rule) add_ground(world, rule->first_field, map, &blocked);
    if (rule && map->width && tac_permissions_show_starts(room))
        add_starts(world, rule->first_field, map);
    for (int32_t type = 1; map->width && type < tac_world_type_count(world); type++)
        if (tac_permissions_show_on_map(room, type)) add_entities(world, type, map);
    tac_sort(map->marks, map->mark_count, sizeof *map->marks, mark_precedes, NULL);
    tac_shared_buffer *message =
        tac_shared_buffer_of_record(TAC_MESSAGE_MAP, &tac_lobby_map_form, map);
    tac_buffer_free(&blocked);
    free(map);
    return message;
}
