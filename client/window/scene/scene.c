/* Keeping a scene up to date: copying each tick, and making its actors. */
#include "scene/scene.h"

#include <string.h>
#include <xxhash.h>

#include "base/arrays.h"
#include "base/sort.h"

enum { LOWEST_LAYER = -9, HIGHEST_LAYER = 9, MAX_FLASHES = 1024, BARE_CELLS = 64 };

static scene_frame create_frame(const tac_world *world)
{
    tac_view *view = tac_view_create(world, TAC_VIEWER_ALL);
    return (scene_frame){view, tac_view_world(view)};
}

/* Within a layer, the types that are sorted by y are drawn together, over the others. */
static int32_t rank_of(const scene *s, int32_t type)
{
    return 2 * drawing_of(s, type)->layer + drawing_of(s, type)->sorts_by_y;
}

scene *scene_create(const tac_world *world, const tac_bundle *bundle)
{
    scene *s = TAC_NEW(scene);
    s->now = create_frame(world);
    s->before = create_frame(world);
    s->replaced = create_frame(world);
    s->previous = &s->before;
    s->last_verified_id = INT32_MAX;
    s->look = look_load(bundle, s->now.world);
    s->notifier = tac_notifier_create(s->look->source, 0);
    s->effects = tac_notifier_create_for_effects(s->look->source, 0);
    s->effects_tick = -1;
    s->story.notifier = tac_notifier_create_for_story(s->look->source, 0);
    s->widgets.screen = tac_screen_create(s->look->source);
    s->scroll_offsets = tac_allocate((size_t)s->look->widget_count + 1, sizeof *s->scroll_offsets);
    s->has_map = tac_world_field(world, "Position.x") >= 0;
    s->tick_rate = tac_world_tick_rate(world);
    s->type_count = tac_world_type_count(world);
    s->velocity_fields[0] = tac_world_field(world, "Motion.vx");
    s->velocity_fields[1] = tac_world_field(world, "Motion.vy");
    s->has_fog = tac_world_has_fog(world);
    s->camera = (camera){.zoom = 1, .port = {0, 0, 1280, 720}};
    s->extent = (box){0, 0, 1, 1};
    s->fraction = s->predicted_fraction = s->terrain.cell = 1;
    for (int32_t rank = 2 * LOWEST_LAYER; rank <= 2 * HIGHEST_LAYER + 1; rank++)
        for (int32_t t = 1; t < s->type_count; t++)
            if (rank_of(s, t) == rank) TAC_APPEND(s->draw_order, t);
    for (int32_t seat = 1; seat <= TAC_MAX_SEATS; seat++) scene_name_seat(s, seat, NULL);
    for (int32_t seat = 0; seat <= TAC_MAX_SEATS; seat++) scene_colour_seat(s, seat, seat);
    return s;
}

scene *scene_of_match(tac_match *match)
{
    const tac_content *content = tac_sim_content(tac_match_sim(match));
    scene *s = scene_create(tac_match_world(match), tac_content_bundle(content));
    scene_show(s, tac_match_world(match));
    return s;
}

static void free_frame(scene_frame *c)
{
    tac_view_destroy(c->view);
    TAC_FREE(c->actors.items, c->buckets.items, c->spawned.items, c->sprites.items);
}

void scene_destroy(scene *s)
{
    if (!s) return;
    tac_notifier_destroy(s->notifier);
    tac_notifier_destroy(s->effects);
    story_free(&s->story);
    widget_set_free(&s->widgets);
    tac_buffer_free(&s->sort_scratch);
    look_destroy(s->look);
    free_frame(&s->now);
    free_frame(&s->before);
    free_frame(&s->replaced);
    tac_view_destroy(s->verified);
    TAC_FREE(s->notice_serials.items, s->draw_order.items, s->values.items, s->flashes.items,
             s->painting_order.items, s->particles.items, s->sounds.cues.items,
             s->sounds.cancelled.items, s->scroll_offsets, s);
}

void scene_name_seat(scene *s, int32_t seat, const char *name)
{
    TAC_ASSERT(seat >= 1 && seat <= TAC_MAX_SEATS);
    s->renamings++;
    s->seat_names[seat - 1] = tac_look_name_seat(
        s->look->source, seat, name && *name ? name : string_of("Player %d", seat).text);
}

void scene_colour_seat(scene *s, int32_t seat, int32_t colour)
{
    TAC_ASSERT(seat >= 0 && seat <= TAC_MAX_SEATS);
    s->colour_numbers[seat] = colour;
    s->colours[seat] = player_colour(colour);
}

static void stop_predicting(scene *s)
{
    tac_view_destroy(s->verified);
    s->verified = NULL;
    s->last_verified_id = INT32_MAX;
}

void scene_set_viewer(scene *s, int32_t seat)
{
    TAC_ASSERT(seat >= 0 && seat <= TAC_MAX_SEATS);
    if (seat == s->viewer) return;
    s->viewer = seat;
    tac_view_set_viewer(s->now.view, seat ? seat : TAC_VIEWER_ALL);
    tac_view_set_viewer(s->before.view, seat ? seat : TAC_VIEWER_ALL);
    tac_view_set_viewer(s->replaced.view, seat ? seat : TAC_VIEWER_ALL);
    stop_predicting(s);
    s->now.spawned.count = s->before.spawned.count = 0;
    s->now.actors.count = s->before.actors.count = s->terrain.columns = s->notice_count = 0;
    s->terrain.has_tiles = false;
    tac_notifier_destroy(s->notifier);
    s->notifier = tac_notifier_create(s->look->source, seat);
    tac_notifier_destroy(s->effects);
    s->effects = tac_notifier_create_for_effects(s->look->source, seat);
    tac_notifier_destroy(s->story.notifier);
    s->story.notifier = tac_notifier_create_for_story(s->look->source, seat);
    s->painting_order.count = 0;
    scene_drop_effects(s);
}

const actor *scene_actor(const scene *s, tac_entity id) { return frame_actor(&s->now, id); }

static const actor *actor_numbered(const scene *s, double id)
{
    return id > 0 && id < INT32_MAX ? scene_actor(s, (tac_entity)(id + 0.5)) : NULL;
}

const actor *scene_actor_of(const scene *s, const tac_formula *formula, tac_entity self)
{
    return actor_numbered(s, scene_value(s, formula, self));
}

const actor *scene_followed(const scene *s, int32_t seat)
{
    double id = 0;
    tac_entity self = tac_world_seat(s->now.world, seat);
    if (seat) tac_formula_evaluate(s->look->camera.follows, s->now.world, seat, &self, 1, 0, &id);
    return actor_numbered(s, id);
}

static tac_values values_of(const tac_world *world, int32_t type, const char *name)
{
    int32_t field = tac_world_field(world, name);
    return field < 0 ? (tac_values){0} : tac_world_values(world, type, field);
}

static float number_at(tac_values v, int32_t row, float otherwise)
{
    return v.values ? from_fixed(v.values[tac_offset(row, v.stride)]) : otherwise;
}

static point half_size_of(const scene *s, const look_drawing *d, float width, float height)
{
    if (d->size > 0) return (point){d->size, d->size};
    return (point){width > 0 ? width / 2 : s->terrain.cell / 2,
                   height > 0 ? height / 2 : s->terrain.cell / 2};
}

point scene_type_half(const scene *s, int32_t type)
{
    TAC_ASSERT(type >= 0 && type < s->type_count);
    int32_t width =
        tac_field_default(s->now.world, type, tac_world_field(s->now.world, "Area.width"));
    int32_t height =
        tac_field_default(s->now.world, type, tac_world_field(s->now.world, "Area.height"));
    return half_size_of(s, drawing_of(s, type), from_fixed(width), from_fixed(height));
}

/* Evaluates a type's conditions a column at a time, for its actors, which begin at `first`. */
static void evaluate_conditions(scene *s, int32_t type, actor *first)
{
    const look_drawing *d = drawing_of(s, type);
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(s->now.world, type, &rows);
    TAC_RESERVE(s->values, rows);
    for (int32_t i = d->faint ? -1 : 0; i < d->condition_count; i++) {
        tac_formula_evaluate(i < 0 ? d->faint : d->conditions[i], s->now.world, s->viewer, ids,
                             rows, 0, s->values.items);
        actor *p = first;
        for (int32_t row = 0; row < rows; row++) {
            if (!ids[row]) continue;
            if (i < 0)
                p->faint = s->values.items[row] != 0;
            else
                p->conditions |= (uint32_t)(s->values.items[row] != 0) << i;
            p++;
        }
    }
}

static void add_actors(scene *s, int32_t type)
{
    const tac_world *world = s->now.world;
    const look_drawing *d = drawing_of(s, type);
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(world, type, &rows);
    if (!rows) return;
    const int32_t *owners = tac_world_owners(world, type);
    int32_t first = s->now.actors.count;
    tac_values x = values_of(world, type, "Position.x");
    tac_values y = values_of(world, type, "Position.y");
    tac_values width = values_of(world, type, "Area.width");
    tac_values height = values_of(world, type, "Area.height");
    tac_values angle = values_of(world, type, "Pose.angle");
    tac_values scale = values_of(world, type, "Pose.scale");
    for (int32_t row = 0; x.values && row < rows; row++) {
        if (!ids[row]) continue;
        int32_t *bucket = &s->now.buckets.items[ids[row] & (s->now.buckets.count - 1)];
        actor p = {ids[row], ids[row], type, owners[row], *bucket};
        p.to = (point){number_at(x, row, 0), number_at(y, row, 0)};
        p.half =
            point_scale(half_size_of(s, d, number_at(width, row, 0), number_at(height, row, 0)),
                        max_float(number_at(scale, row, 1), 0.01F));
        p.facing = !d->turns && !d->faces && !d->flips ? (point){1, 0}
                   : angle.values                      ? point_at_angle(number_at(angle, row, 0))
                                                       : (point){0};
        TAC_APPEND(s->now.actors, p);
        *bucket = s->now.actors.count;
    }
    if (s->now.actors.count == first) return;
    evaluate_conditions(s, type, &s->now.actors.items[first]);
    scene_choose_animations(s, type, &s->now.actors.items[first]);
}

static void find_painting_order(scene *s)
{
    const actor *actors = s->now.actors.items;
    int32_t count = s->painting_order.count = s->now.actors.count;
    TAC_RESERVE(s->painting_order, count);
    keyed_actor *order = s->painting_order.items;
    for (int32_t first = 0, end = 0; first < count; first = end) {
        int32_t rank = rank_of(s, actors[first].type);
        bool sorts = drawing_of(s, actors[first].type)->sorts_by_y;
        for (; end < count && rank_of(s, actors[end].type) == rank; end++)
            order[end] = (keyed_actor){
                sorts ? (int32_t)(clamp(actors[end].to.y, -32767, 32767) * 65536) : 0, end};
        if (sorts)
            tac_sort_by_key(order + first, end - first, sizeof *order, (tac_sort_key){0},
                            &s->sort_scratch);
    }
}

static void mark_remembered(scene *s)
{
    int32_t count = 0;
    const tac_entity *remembered = tac_view_remembered(s->now.view, &count);
    for (int32_t i = 0; i < count; i++) {
        actor *p = frame_actor(&s->now, remembered[i]);
        if (p) p->remembered = true;
    }
}

/* With no map, the extent covers the actors. It only grows, so that the zoom stays steady. */
static void fit_extent_to_actors(scene *s)
{
    for (int32_t i = 0; i < s->now.actors.count; i++) {
        const actor *p = &s->now.actors.items[i];
        box room = box_centred(p->to, 16 * p->half.x, 16 * p->half.y);
        s->extent = s->begun || i ? box_union(s->extent, room) : room;
    }
    if (!s->begun) s->terrain.cell = max_float(s->extent.w, s->extent.h) / BARE_CELLS;
}

static void read_terrain(scene *s)
{
    const tac_world *world = s->now.world;
    terrain *t = &s->terrain;
    tac_values blocked = values_of(world, TAC_WORLD_TYPE, "Terrain.blocked");
    int32_t columns = tac_world_get(world, TAC_WORLD_ID, tac_world_field(world, "Terrain.width"));
    int32_t rows = tac_world_get(world, TAC_WORLD_ID, tac_world_field(world, "Terrain.height"));
    float cell = number_at(values_of(world, TAC_WORLD_TYPE, "Terrain.cell_size"), 0, 0);
    int64_t count = ((int64_t)columns + 31) / 32 * rows;
    const rgba colours[] = {s->look->ground, s->look->patches, s->look->blocked};
    t->key = hash_combine(0, XXH3_64bits(colours, sizeof colours));
    t->columns = 0;
    t->has_tiles = false;
    if (!blocked.lengths || columns <= 0 || rows <= 0 || cell <= 0 || count > *blocked.lengths)
        return;
    *t = (terrain){
        columns, rows, cell, blocked.values,
        hash_combine(t->key, XXH3_64bits(blocked.values, (size_t)count * sizeof(int32_t)))};
    const tac_tile_map *tiles = s->look->tiles;
    t->has_tiles = tiles && tiles->grid.width == columns && tiles->grid.height == rows;
    t->differs_from_tiles = t->has_tiles && memcmp(t->blocked, tiles->grid.blocked,
                                                   (size_t)count * sizeof(int32_t)) != 0;
    s->extent = (box){0, 0, (float)columns * cell, (float)rows * cell};
}

static point notice_place(const tac_notifier *notifier, int32_t row)
{
    return (point){from_fixed(tac_notifier_column(notifier, TAC_NOTICES_X)[row]),
                   from_fixed(tac_notifier_column(notifier, TAC_NOTICES_Y)[row])};
}

game_notice game_notice_at(const tac_notifier *notifier, int32_t row, int32_t tick)
{
    point place = notice_place(notifier, row);
    return (game_notice){(tac_notice_kind)tac_notifier_column(notifier, TAC_NOTICES_KIND)[row],
                         tick,
                         tac_notifier_column(notifier, TAC_NOTICES_SEAT)[row],
                         place.x != 0 || place.y != 0,
                         place,
                         string_of("%s", tac_notifier_text(notifier, row))};
}

static void gather_flashes(scene *s)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < s->flashes.count; i++) {
        int32_t age = scene_tick(s) - s->flashes.items[i].tick;
        if (age >= (s->verified ? 0 : 1) && age < s->tick_rate)
            s->flashes.items[kept++] = s->flashes.items[i];
    }
    s->flashes.count = kept;
    const int32_t *kinds = tac_notifier_column(s->notifier, TAC_NOTICES_KIND);
    const int32_t *sizes = tac_notifier_column(s->notifier, TAC_NOTICES_SIZE);
    const int32_t *fills = tac_notifier_column(s->notifier, TAC_NOTICES_FILL);
    for (int32_t i = 0; i < s->notice_count && s->flashes.count < MAX_FLASHES; i++)
        if (kinds[i] == TAC_NOTICE_FLASH)
            TAC_APPEND(s->flashes, (flash){notice_place(s->notifier, i), from_fixed(sizes[i]),
                                           colour_of_bits((uint32_t)fills[i]), scene_tick(s),
                                           s->notice_serials.items[i]});
}

/* Copies a world into `now`, and makes its actors. What was there goes to `previous`. */
static void read_world(scene *s, const tac_world *world, scene_frame *previous)
{
    s->is_continuous =
        s->begun && scene_has_before(s) && tac_world_tick(world) == scene_tick(s) + 1;
    scene_frame spare = *previous;
    *previous = s->now;
    s->now = spare;
    s->previous = previous;
    (s->estimates_fog ? tac_view_estimate : tac_view_update)(s->now.view, world);
    s->seats = tac_world_seat_count(s->now.world);
    s->now.verified_tick = tac_world_tick(scene_verified_world(s));

    read_terrain(s);
    s->revision = hash_combine(hash_combine(s->revision, s->terrain.key),
                               (uint64_t)scene_tick(s) << 8 | (uint64_t)s->viewer);
    s->now.actors.count = s->now.sprites.count = 0;
    s->now.buckets.count = 1;
    while (s->now.buckets.count < 2 * tac_world_entity_count(s->now.world))
        s->now.buckets.count *= 2;
    TAC_RESERVE(s->now.buckets, s->now.buckets.count);
    memset(s->now.buckets.items, 0, (size_t)s->now.buckets.count * sizeof(int32_t));
    for (int32_t i = 0; i < s->draw_order.count; i++) add_actors(s, s->draw_order.items[i]);
    mark_remembered(s);
    find_painting_order(s);
    if (!s->terrain.columns) fit_extent_to_actors(s);
    s->begun = true;
}

/* `serials` has one for each event that the notifier was given, or is NULL. */
static void take_notices(scene *s, int32_t count, const int32_t *serials)
{
    const int32_t *events = tac_notifier_column(s->notifier, TAC_NOTICES_EVENT);
    s->notice_count = count;
    s->notice_serials.count = 0;
    for (int32_t i = 0; i < count; i++)
        TAC_APPEND(s->notice_serials, serials && events[i] >= 0 ? serials[events[i]] : 0);
    gather_flashes(s);
}

void scene_show(scene *s, const tac_world *world)
{
    stop_predicting(s);
    read_world(s, world, &s->before);
    scene_link_actors(s, NULL);
    take_notices(s, tac_notifier_update(s->notifier, s->now.world), NULL);
    scene_take_effects(s, NULL);
}

void scene_verify(scene *s, const tac_world *world)
{
    TAC_ASSERT(s->viewer);
    if (!s->verified) s->verified = tac_view_create(world, s->viewer);
    tac_view_update(s->verified, world);
}

static void drop_cancelled_flashes(scene *s, const tac_predictor *predictor)
{
    int32_t count = 0;
    const int32_t *cancelled = tac_predictor_read(predictor, TAC_PREDICTOR_CANCELLED, &count);
    while (count--) {
        int32_t kept = 0;
        for (int32_t i = 0; i < s->flashes.count; i++)
            if (s->flashes.items[i].serial != cancelled[count])
                s->flashes.items[kept++] = s->flashes.items[i];
        s->flashes.count = kept;
    }
}

void scene_predict(scene *s, const tac_world *world, const tac_predictor *predictor)
{
    TAC_ASSERT(s->verified && predictor);
    int32_t count = 0;
    s->last_verified_id = tac_predictor_status_of(predictor).last_verified_id;
    read_world(s, world, tac_world_tick(world) == scene_tick(s) ? &s->replaced : &s->before);
    scene_link_actors(s, predictor);
    take_notices(s,
                 tac_notifier_update_predicted(s->notifier, scene_verified_world(s), s->now.world,
                                               tac_predictor_events(predictor)),
                 tac_predictor_read(predictor, TAC_PREDICTOR_EVENT_SERIAL, &count));
    drop_cancelled_flashes(s, predictor);
    scene_take_effects(s, predictor);
}

void scene_go_home(scene *s, int32_t seat)
{
    const actor *largest = NULL;
    for (int32_t i = 0; seat && i < s->now.actors.count; i++) {
        const actor *p = &s->now.actors.items[i];
        if (p->owner == seat && (!largest || p->half.x > largest->half.x)) largest = p;
    }
    float whole = 0.96F * zoom_to_fit(&s->camera, s->extent);
    s->camera.centre = box_centre(s->extent);
    s->camera.zoom = whole;
    if (!largest || s->look->span <= 0 || 1280 / s->look->span < whole) return;
    s->camera.centre = largest->to;
    s->camera.zoom = 1280 / s->look->span;
    if (s->terrain.columns) camera_fill(&s->camera, s->extent);
}

/* This picks the nearest actor in the topmost layer. The slack makes small actors easy to hit. */
const actor *scene_pick(const scene *s, point screen)
{
    point at = to_world(&s->camera, screen);
    float slack = 4 / s->camera.zoom;
    const actor *best = NULL;
    float nearest = 0;
    for (int32_t i = 0; i < s->now.actors.count; i++) {
        const actor *p = &s->now.actors.items[i];
        box b = drawing_of(s, p->type)->target;
        point middle = {box_centre(b).x * (p->heads_left ? -p->half.x : p->half.x),
                        box_centre(b).y * p->half.y};
        point off = point_subtract(point_add(actor_position(s, p), middle), at);
        if (fabsf(off.x) > p->half.x * b.w / 2 + slack ||
            fabsf(off.y) > p->half.y * b.h / 2 + slack || !drawing_of(s, p->type)->selectable)
            continue;
        if (best && drawing_of(s, p->type)->layer == drawing_of(s, best->type)->layer &&
            point_length(off) > nearest)
            continue;
        best = p;
        nearest = point_length(off);
    }
    return best;
}

short_string scene_phrase(const scene *s, int32_t part, tac_entity self)
{
    short_string said;
    tac_look_format(s->look->source, part, s->now.world, s->viewer, self, said.text,
                    sizeof said.text);
    return said;
}

static int compare_ids(const void *a, const void *b)
{
    tac_entity first = *(const tac_entity *)a;
    tac_entity second = *(const tac_entity *)b;
    return (first > second) - (first < second);
}

void ids_sort_unique(tac_ints *ids)
{
    if (ids->count) qsort(ids->items, (size_t)ids->count, sizeof *ids->items, compare_ids);
    int32_t kept = 0;
    for (int32_t i = 0; i < ids->count; i++)
        if (!kept || ids->items[i] != ids->items[kept - 1]) ids->items[kept++] = ids->items[i];
    ids->count = kept;
}

bool ids_contain(const tac_ints *ids, tac_entity id)
{
    int32_t low = tac_lower_bound(ids->items, ids->count, sizeof id, id);
    return low < ids->count && ids->items[low] == id;
}
