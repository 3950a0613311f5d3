/* The objects that say where each seat starts. */
#include "base/fixed.h"
#include "content/maps/tiled.h"

/* Returns 0 if the object does not name a seat. */
static int32_t seat_of(tac_tiled *tiled, const tac_map_object *start)
{
    int32_t seat = 0;
    for (int32_t i = 0; i < start->property_count; i++) {
        tac_text name = start->properties[i].name;
        tac_text value = start->properties[i].value;
        if (strcmp(name.text, "seat") != 0 && strcmp(name.text, "owner") != 0) {
            TAC_TILED_WARNING(tiled, name.spot, "a start has no property '%s'; it takes 'seat'",
                              name.text);
        } else if (start->properties[i].is_default && !strcmp(value.text, "0")) {
            continue;
        } else if (!tac_int_parse(value.text, strlen(value.text), &seat) || seat < 1 ||
                   seat > TAC_MAX_SEATS) {
            TAC_TILED_MISTAKE(tiled, value.spot, "%s is '%.20s', but must be from 1 to %d",
                              name.text, value.text, TAC_MAX_SEATS);
            seat = 0;
        }
    }
    return seat;
}

static void check_ground(tac_tiled *tiled, const tac_map_object *start)
{
    const tac_map *map = tiled->map;
    if (!tac_map_holds(map, start->centre))
        TAC_TILED_MISTAKE(tiled, start->spot, "this start is outside the map");
    else if (tac_map_blocked(map, (int32_t)(start->centre.x / TAC_MAP_CELL),
                             (int32_t)(start->centre.y / TAC_MAP_CELL)))
        TAC_TILED_MISTAKE(tiled, start->spot, "this start is on blocked ground");
}

/* Starts that name no seat take the free seats, in the order of the file. */
void tac_tiled_find_starts(tac_tiled *tiled)
{
    tac_map *map = tiled->map;
    const tac_map_object *by_seat[TAC_MAX_SEATS] = {0};
    const tac_map_object *unseated[TAC_MAX_SEATS] = {0};
    int32_t unseated_count = 0;
    for (const tac_map_object *o = map->objects; o && o < map->objects + map->object_count; o++) {
        if (!tac_map_is_start(o)) continue;
        if (map->start_count == TAC_MAX_SEATS) {
            TAC_TILED_MISTAKE(tiled, o->spot, "this is more than the limit of %d starts",
                              TAC_MAX_SEATS);
            break;
        }
        check_ground(tiled, o);
        int32_t seat = seat_of(tiled, o);
        if (seat && by_seat[seat - 1]) {
            TAC_TILED_MISTAKE(tiled, o->spot, "seat %d has a start already, on line %d", seat,
                              tac_source_span_line(by_seat[seat - 1]->spot));
            seat = 0;
        }
        *(seat ? &by_seat[seat - 1] : &unseated[unseated_count++]) = o;
        map->start_count++;
    }
    map->starts = TAC_ARENA_NEW(tiled->reader->arena, tac_map_point, map->start_count);
    for (int32_t s = 0, next = 0, gap = 0; s < TAC_MAX_SEATS; s++) {
        if (!by_seat[s] && next < unseated_count) by_seat[s] = unseated[next++];
        if (!by_seat[s] && !gap) gap = s + 1;
        if (by_seat[s] && gap)
            TAC_TILED_MISTAKE(tiled, by_seat[s]->spot, "this start is for seat %d, but %d has none",
                              s + 1, gap);
        else if (by_seat[s])
            map->starts[s] = by_seat[s]->centre;
    }
}
