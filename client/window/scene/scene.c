/* Keeping a scene: copying each tick, and working out its pieces. */
#include "scene/scene.h"

#include <string.h>
#include <xxhash.h>

#include "base/text.h"
#include "world/fog.h"

enum { LOWEST_LAYER = -9, HIGHEST_LAYER = 9, MOST_FLASHES = 1024, BARE_CELLS = 64 };

static uint64_t name_drawing(const tac_drawing *d)
{
    uint64_t name = key_with(0, (uint64_t)d->shape_count);
    for (const tac_look_shape *s = d->shapes; s < d->shapes + d->shape_count; s++) {
        const float sizes[] = {s->x, s->y, s->half_width, s->half_height, s->round};
        name = XXH3_64bits_withSeed(sizes, sizeof sizes, key_with(name, s->kind));
        name =
            XXH3_64bits_withSeed(s->points, sizeof *s->points * 2 * (size_t)s->point_count, name);
        name = XXH3_64bits_withSeed(&s->fill, sizeof s->fill, key_with(name, s->needs));
        name = XXH3_64bits_withSeed(&s->edge, sizeof s->edge, name);
    }
    return name;
}

tac_schema *schema_copy(const tac_schema *schema)
{
    tac_buffer bytes = {0};
    tac_schema_write(schema, &bytes);
    tac_schema *copy = tac_schema_read(tac_buffer_bytes(&bytes), NULL);
    TAC_ASSERT(copy);
    tac_buffer_free(&bytes);
    return copy;
}

scene *scene_of_bundle(const tac_schema *schema, const tac_bundle *bundle)
{
    scene *s = TAC_NEW(scene);
    s->schema = schema_copy(schema);
    tac_content_desc game = tac_bundle_desc(bundle);
    s->look = tac_look_read(&game, s->schema);
    s->now.world = tac_world_create(s->schema);
    s->before.world = tac_world_create(s->schema);
    s->camera = (camera){.zoom = 1, .port = {0, 0, 1280, 720}};
    s->extent = (box){0, 0, 1, 1};
    s->part = s->terrain.cell = 1;
    s->drawings = tac_allocate((size_t)schema->types.count, sizeof *s->drawings);
    for (int32_t t = 0; t < schema->types.count; t++)
        s->drawings[t] = name_drawing(drawing_of(s, t));
    for (int32_t layer = LOWEST_LAYER; layer <= HIGHEST_LAYER; layer++)
        for (int32_t t = 1; t < schema->types.count; t++)
            if (drawing_of(s, t)->layer == layer) TAC_APPEND(s->layered, t);
    for (int32_t seat = 1; seat <= TAC_MAX_SEATS; seat++) scene_name_seat(s, seat, NULL);
    return s;
}

static void free_cast(cast *c)
{
    tac_world_destroy(c->world);
    free(c->pieces.items);
    free(c->places.items);
}

void scene_destroy(scene *s)
{
    if (!s) return;
    free_cast(&s->now);
    free_cast(&s->before);
    notifier_free(&s->notifier);
    tac_look_destroy(s->look);
    tac_schema_destroy(s->schema);
    free(s->layered.items);
    free(s->recalled.items);
    free(s->flashes.items);
    free(s->drawings);
    free(s);
}

void scene_name_seat(scene *s, int32_t seat, const char *name)
{
    words given = name && *name ? words_of("%s", name) : words_of("Seat %d", seat);
    tac_text_copy_printable(s->names[seat - 1], sizeof *s->names, given.text, strlen(given.text));
    s->seat_names[seat - 1] = s->names[seat - 1];
}

void scene_set_viewer(scene *s, int32_t seat)
{
    if (seat == s->viewer) return;
    s->viewer = seat;
    /* A projection leaves alone the columns that its sight lacks. */
    tac_world_clear(s->now.world);
    tac_world_clear(s->before.world);
    s->now.pieces.count = s->before.pieces.count = s->terrain.columns = 0;
    notifier_free(&s->notifier);
}

static piece *piece_in(const cast *c, tac_entity id)
{
    if (id <= 0 || !c->places.count) return NULL;
    int32_t place = c->places.items[id & (c->places.count - 1)];
    return place < c->pieces.count && c->pieces.items[place].id == id ? &c->pieces.items[place]
                                                                      : NULL;
}

const piece *scene_piece(const scene *s, tac_entity id) { return piece_in(&s->now, id); }

static tac_values values_of(const tac_world *world, int32_t type, const char *name)
{
    int32_t field = tac_world_field(world, name);
    return field < 0 ? (tac_values){0} : tac_world_values(world, type, field);
}

static float number_at(tac_values v, int32_t row, float otherwise)
{
    return v.values ? from_fixed(v.values[tac_offset(row, v.stride)]) : otherwise;
}

static point sized(const scene *s, const tac_drawing *d, float width, float height)
{
    if (d->size > 0) return (point){d->size, d->size};
    return (point){width > 0 ? width / 2 : s->terrain.cell / 2,
                   height > 0 ? height / 2 : s->terrain.cell / 2};
}

point scene_type_half(const scene *s, int32_t type)
{
    int32_t width = tac_type_constant(s->schema, type, tac_world_field(s->now.world, "Area.width"));
    int32_t height =
        tac_type_constant(s->schema, type, tac_world_field(s->now.world, "Area.height"));
    return sized(s, drawing_of(s, type), from_fixed(width), from_fixed(height));
}

static void add_pieces(scene *s, int32_t type)
{
    const tac_world *world = s->now.world;
    const tac_drawing *d = drawing_of(s, type);
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(world, type, &rows);
    if (!rows) return;
    tac_values x = values_of(world, type, "Position.x");
    tac_values y = values_of(world, type, "Position.y");
    tac_values width = values_of(world, type, "Area.width");
    tac_values height = values_of(world, type, "Area.height");
    tac_values angle = values_of(world, type, "Pose.angle");
    tac_values scale = values_of(world, type, "Pose.scale");
    for (int32_t row = 0; x.values && row < rows; row++) {
        if (!ids[row]) continue;
        tac_formula_scope outlook = scene_outlook(s, ids[row], 0);
        piece p = {ids[row], type, world->tables[type].columns[TAC_COLUMN_OWNER].values[row]};
        p.to = (point){number_at(x, row, 0), number_at(y, row, 0)};
        p.half = point_times(sized(s, d, number_at(width, row, 0), number_at(height, row, 0)),
                             most(number_at(scale, row, 1), 0.01F));
        p.facing = !d->turns && !d->faces ? (point){1, 0}
                   : angle.values         ? point_at_angle(number_at(angle, row, 0))
                                          : (point){0};
        p.faint = d->faint && tac_formula_holds(d->faint, &outlook);
        for (int32_t i = 0; i < d->condition_count; i++)
            p.conditions |= (uint32_t)tac_formula_holds(d->conditions[i], &outlook) << i;
        s->now.places.items[p.id & world->directory_mask] = s->now.pieces.count;
        TAC_APPEND(s->now.pieces, p);
    }
}

/* Toward where it is going or, at rest, what it faces. It turns over a few ticks, so that being
 * jostled does not spin it. */
static point turned(const scene *s, const piece *p, const piece *was, bool smooth)
{
    const tac_drawing *d = drawing_of(s, p->type);
    point way = point_less(p->to, p->from);
    float length = point_length(way);
    if (length < p->half.x * 0.03F) {
        tac_formula_scope outlook = scene_outlook(s, p->id, 0);
        const piece *faced =
            d->faces ? scene_piece(s, tac_formula_bits(d->faces, &outlook, TAC_ENTITY)) : NULL;
        way = faced ? point_less(faced->to, p->to) : (point){0};
        length = point_length(way);
    }
    if (length == 0) return was ? was->facing : point_at_angle((float)(p->id % 8) * 2.4F);
    way = point_times(way, 1 / length);
    if (!was || !smooth || !d->selectable) return way;
    point between = point_between(was->facing, way, 0.55F);
    return point_times(between, 1 / point_length(between));
}

static void join_up(scene *s, bool adjacent)
{
    for (int32_t i = 0; i < s->now.pieces.count; i++) {
        piece *p = &s->now.pieces.items[i];
        const piece *was = piece_in(&s->before, p->id);
        bool glides = was && adjacent && point_length(point_less(p->to, was->to)) < 12 * p->half.x;
        p->from = glides ? was->to : p->to;
        if (p->facing.x == 0 && p->facing.y == 0) p->facing = turned(s, p, was, s->flowing);
        p->faced =
            glides && s->flowing && drawing_of(s, p->type)->selectable ? was->facing : p->facing;
    }
    for (int32_t i = 0; i < s->recalled.count; i++) {
        piece *p = piece_in(&s->now, s->recalled.items[i]);
        if (p) p->remembered = true;
    }
}

/* It only grows, so that the view does not breathe. */
static void survey_bare_ground(scene *s)
{
    for (int32_t i = 0; i < s->now.pieces.count; i++) {
        const piece *p = &s->now.pieces.items[i];
        box room = box_round(p->to, 16 * p->half.x, 16 * p->half.y);
        s->extent = s->begun || i ? box_over(s->extent, room) : room;
    }
    if (!s->begun) s->terrain.cell = most(s->extent.w, s->extent.h) / BARE_CELLS;
}

static void survey(scene *s)
{
    const tac_world *world = s->now.world;
    terrain *t = &s->terrain;
    tac_values blocked = values_of(world, TAC_WORLD_TYPE, "Terrain.blocked");
    int32_t columns = tac_world_get(world, TAC_WORLD_ID, tac_world_field(world, "Terrain.width"));
    int32_t rows = tac_world_get(world, TAC_WORLD_ID, tac_world_field(world, "Terrain.height"));
    float cell = number_at(values_of(world, TAC_WORLD_TYPE, "Terrain.cell_size"), 0, 0);
    int64_t count = ((int64_t)columns + 31) / 32 * rows;
    const tac_colour colours[] = {s->look->ground, s->look->patches, s->look->blocked};
    t->key = key_with(0, XXH3_64bits(colours, sizeof colours));
    t->columns = 0;
    if (!blocked.lengths || columns <= 0 || rows <= 0 || cell <= 0 || count > *blocked.lengths)
        return;
    *t = (terrain){columns, rows, cell, blocked.values,
                   key_with(t->key, XXH3_64bits(blocked.values, (size_t)count * sizeof(int32_t)))};
    s->extent = (box){0, 0, (float)columns * cell, (float)rows * cell};
}

static void gather_flashes(scene *s)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < s->flashes.count; i++) {
        int32_t age = scene_tick(s) - s->flashes.items[i].tick;
        if (age > 0 && age < s->schema->tick_rate) s->flashes.items[kept++] = s->flashes.items[i];
    }
    s->flashes.count = kept;
    for (int32_t i = 0; i < s->notifier.tidings.count && s->flashes.count < MOST_FLASHES; i++) {
        const tiding *t = &s->notifier.tidings.items[i];
        if (t->reaction->size)
            TAC_APPEND(s->flashes, (flash){t->place, t->size, t->reaction->colour, t->tick});
    }
}

void scene_show(scene *s, const tac_world *world, bool projected)
{
    s->flowing = s->begun && scene_has_before(s) && world->tick == scene_tick(s) + 1;
    cast spare = s->before;
    s->before = s->now;
    s->now = spare;
    tac_world *copy = s->now.world;
    tac_world_project(copy, world,
                      s->viewer && !projected ? tac_view_filter_of_seat(s->schema, s->viewer)
                                              : TAC_FILTER_ALL);
    s->recalled.count = 0;
    if (s->viewer) tac_world_recall(copy, s->viewer, &s->recalled);
    s->seats = tac_min(tac_world_get(copy, TAC_WORLD_ID, TAC_MATCH_SEATS), TAC_MAX_SEATS);

    survey(s);
    s->showing = key_with(key_with(s->showing, s->terrain.key),
                          (uint64_t)copy->tick << 8 | (uint64_t)s->viewer);
    s->now.pieces.count = 0;
    s->now.places.count = copy->directory_mask + 1;
    TAC_RESERVE(s->now.places, s->now.places.count);
    memset(s->now.places.items, 0, (size_t)s->now.places.count * sizeof(int32_t));
    for (int32_t i = 0; i < s->layered.count; i++) add_pieces(s, s->layered.items[i]);
    join_up(s, scene_has_before(s));
    if (!s->terrain.columns) survey_bare_ground(s);
    notifier_listen(&s->notifier, s->look, scene_outlook(s, 0, 0));
    gather_flashes(s);
    s->begun = true;
}

void scene_go_home(scene *s, int32_t seat)
{
    const piece *largest = NULL;
    for (int32_t i = 0; seat && i < s->now.pieces.count; i++) {
        const piece *p = &s->now.pieces.items[i];
        if (p->owner == seat && (!largest || p->half.x > largest->half.x)) largest = p;
    }
    float whole = 0.96F * zoom_to_fit(&s->camera, s->extent);
    s->camera.centre = box_middle(s->extent);
    s->camera.zoom = whole;
    if (!largest || s->look->span <= 0 || 1280 / s->look->span < whole) return;
    s->camera.centre = largest->to;
    s->camera.zoom = 1280 / s->look->span;
    if (s->terrain.columns) camera_fill(&s->camera, s->extent);
}

/* The nearest of the topmost. Whatever is small can still be hit. */
const piece *scene_pick(const scene *s, point screen)
{
    point at = to_world(&s->camera, screen);
    float slack = 4 / s->camera.zoom;
    const piece *best = NULL;
    float nearest = 0;
    for (int32_t i = 0; i < s->now.pieces.count; i++) {
        const piece *p = &s->now.pieces.items[i];
        point off = point_less(piece_place(s, p), at);
        if (fabsf(off.x) > p->half.x + slack || fabsf(off.y) > p->half.y + slack ||
            !drawing_of(s, p->type)->selectable)
            continue;
        if (best && drawing_of(s, p->type)->layer == drawing_of(s, best->type)->layer &&
            point_length(off) > nearest)
            continue;
        best = p;
        nearest = point_length(off);
    }
    return best;
}

words scene_phrase(const scene *s, tac_phrase phrase, tac_entity self)
{
    tac_buffer text = {0};
    tac_formula_scope outlook = scene_outlook(s, self, 0);
    tac_phrase_print(s->look, phrase, &outlook, &text);
    words said = words_of("%s", tac_buffer_text(&text));
    tac_buffer_free(&text);
    return said;
}

static int compare_ids(const void *a, const void *b)
{
    tac_entity first = *(const tac_entity *)a;
    tac_entity second = *(const tac_entity *)b;
    return (first > second) - (first < second);
}

void ids_put_in_order(tac_ints *ids)
{
    if (ids->count) qsort(ids->items, (size_t)ids->count, sizeof *ids->items, compare_ids);
    int32_t kept = 0;
    for (int32_t i = 0; i < ids->count; i++)
        if (!kept || ids->items[i] != ids->items[kept - 1]) ids->items[kept++] = ids->items[i];
    ids->count = kept;
}

bool ids_have(const tac_ints *ids, tac_entity id)
{
    int32_t low = 0;
    for (int32_t high = ids->count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (ids->items[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ids->count && ids->items[low] == id;
}
