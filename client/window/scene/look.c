/* Reading a look's parts into structs. */
#include "scene/look.h"

#include <xxhash.h>

/* Each reader below names its arguments `look` and `part`, for these. */
#define NUMBER(name) ((float)tac_look_get_number(look->source, part, name))
#define INTEGER(name) ((int32_t)tac_look_get_number(look->source, part, name))
#define TEXT(name) tac_look_get_text(look->source, part, name)
#define FORMULA(name) tac_look_get_formula(look->source, part, name)
#define TYPES(name) tac_look_get_types(look->source, part, name)
#define LIST(name, count) tac_look_get_list(look->source, part, name, &(count))
#define INK_OF(name) ink_of(tac_look_get_number(look->source, part, name))

static look_ink ink_of(double number)
{
    if (number < 0) return (look_ink){(tac_ink_kind)-number};
    return (look_ink){TAC_INK_FIXED, colour_of_bits((uint32_t)number)};
}

/* Reads the children of `part` that are of one kind into a new array, and counts them. */
#define READ_ALL(array, count, kind, read)                                                         \
    ((array) = read_all(look, part, kind, &(count), sizeof *(array), read))

static void *read_all(game_look *look, int32_t parent, const char *kind, int32_t *count,
                      size_t size, void (*read)(game_look *, int32_t, void *))
{
    while (tac_look_part(look->source, parent, kind, *count)) ++*count;
    char *items = tac_arena_allocate(&look->arena, (size_t)*count, size);
    for (int32_t i = 0; i < *count; i++)
        read(look, tac_look_part(look->source, parent, kind, i), items + (size_t)i * size);
    return items;
}

static void read_shape(game_look *look, int32_t part, void *out)
{
    int32_t condition = INTEGER("condition");
    *(look_shape *)out = (look_shape){(tac_shape_kind)INTEGER("kind"),
                                      NUMBER("x"),
                                      NUMBER("y"),
                                      NUMBER("half-width"),
                                      NUMBER("half-height"),
                                      NUMBER("round"),
                                      tac_look_get_points(look->source, part),
                                      INTEGER("points"),
                                      INK_OF("fill"),
                                      INK_OF("edge"),
                                      condition < 0 ? 0 : 1U << condition};
}

static void read_condition(game_look *look, int32_t part, void *out)
{
    *(const tac_formula **)out = FORMULA("when");
}

static void read_bar(game_look *look, int32_t part, void *out)
{
    *(look_bar *)out = (look_bar){FORMULA("value"), FORMULA("max"), FORMULA("when"), TEXT("label"),
                                  INK_OF("fill")};
}

static void read_link(game_look *look, int32_t part, void *out)
{
    *(look_link *)out = (look_link){FORMULA("to"),   FORMULA("x"),   FORMULA("y"),
                                    FORMULA("when"), INK_OF("fill"), INTEGER("always")};
}

static void read_detail(game_look *look, int32_t part, void *out)
{
    *(look_detail *)out = (look_detail){part, FORMULA("when")};
}

static void read_action(game_look *look, int32_t part, void *out)
{
    *(look_action *)out = (look_action){part,
                                        INTEGER("command"),
                                        INTEGER("icon"),
                                        INTEGER("type"),
                                        INTEGER("target"),
                                        TEXT("label"),
                                        TYPES("for"),
                                        TYPES("on"),
                                        FORMULA("when"),
                                        FORMULA("enabled"),
                                        (tac_placing)INTEGER("ground"),
                                        (char)INTEGER("key"),
                                        INTEGER("menu"),
                                        INTEGER("point"),
                                        INTEGER("resigns"),
                                        {INTEGER("drag-x"), INTEGER("drag-y")}};
}

/* --- Pictures and sounds. */

static uint64_t hash_file(tac_bytes file)
{
    return hash_combine(0, XXH3_64bits(file.data, file.size));
}

static void read_picture(game_look *look, int32_t part, void *out)
{
    tac_bytes file = tac_look_get_bytes(look->source, part);
    *(png_picture *)out = (png_picture){file, INTEGER("width"), INTEGER("height"), hash_file(file)};
}

static void read_sheet(game_look *look, int32_t part, void *out)
{
    png_picture *whole = &look->pictures[INTEGER("picture")];
    int32_t mask = INTEGER("mask");
    picture_frame first = {whole, mask < 0 ? NULL : &look->pictures[mask],
                           .width = INTEGER("width"), .height = INTEGER("height"),
                           .smooth = INTEGER("smooth")};
    *(look_sheet *)out = (look_sheet){first, whole->width / first.width, INTEGER("frames")};
}

static void read_particles(game_look *look, int32_t part, void *out)
{
    look_particles *p = out;
    int32_t sheet = INTEGER("sheet");
    *p = (look_particles){NUMBER("rate"),
                          FORMULA("when"),
                          {NUMBER("x"), NUMBER("y")},
                          NUMBER("radius"),
                          NUMBER("life"),
                          NUMBER("speed"),
                          NUMBER("spread"),
                          NUMBER("direction"),
                          NUMBER("drag"),
                          NUMBER("gravity"),
                          NUMBER("size"),
                          NUMBER("end-size"),
                          INK_OF("fill"),
                          INK_OF("end-fill"),
                          INTEGER("fades"),
                          sheet < 0 ? NULL : &look->sheets[sheet]};
    p->frames = LIST("frames", p->frame_count);
}

static void read_clip(game_look *look, int32_t part, void *out)
{
    tac_bytes file = tac_look_get_bytes(look->source, part);
    *(look_clip *)out = (look_clip){file, NUMBER("seconds"), hash_file(file)};
}

static void read_sound(game_look *look, int32_t part, void *out)
{
    look_sound *sound = out;
    *sound = (look_sound){.limit = INTEGER("limit"),
                          INTEGER("command"),
                          NUMBER("volume"),
                          NUMBER("vary"),
                          INTEGER("placed"),
                          TYPES("for"),
                          FORMULA("when")};
    sound->clips = LIST("clips", sound->clip_count);
}

static void read_music(game_look *look, int32_t part, void *out)
{
    *(look_music *)out =
        (look_music){&look->clips[INTEGER("clip")], NUMBER("volume"), FORMULA("when")};
}

/* A tile may be turned on its side, and its offset is scaled as it is. */
static point reach_of_tiles(const tac_tile_map *map)
{
    point cell = {(float)map->cell_width, (float)map->cell_height};
    float reach = 0;
    for (const tac_tile *t = map->tiles; t < map->tiles + map->tile_count; t++) {
        float side = (float)tac_max(t->frames->width, t->frames->height);
        float scale = t->fits_cell ? max_float(cell.x, cell.y) /
                                         (float)tac_min(t->frames->width, t->frames->height)
                                   : 1;
        reach =
            max_float(reach, scale * (side + max_float(fabsf(t->offset_x), fabsf(t->offset_y))));
    }
    return (point){reach / cell.x + 0.5F, reach / cell.y + 0.5F};
}

static uint64_t hash_tiles(const game_look *look)
{
    const tac_tile_map *map = look->tiles;
    const int32_t sizes[] = {map->grid.width, map->cell_width, map->cell_height,
                             map->draws_leftward, map->draws_upward};
    uint64_t key = XXH3_64bits(sizes, sizeof sizes);
    for (int32_t i = 0; i < look->picture_count; i++)
        key = hash_combine(key, look->pictures[i].key);
    for (const tac_tile *t = map->tiles; t < map->tiles + map->tile_count; t++) {
        const float fit[] = {t->offset_x, t->offset_y, t->fits_cell, t->keeps_aspect};
        key = XXH3_64bits_withSeed(t->frames, sizeof *t->frames,
                                   XXH3_64bits_withSeed(fit, sizeof fit, key));
    }
    for (const tac_tile_layer *l = map->layers; l < map->layers + map->layer_count; l++) {
        const float offset[] = {l->offset_x, l->offset_y};
        size_t area = l->cells ? tac_offset(map->grid.height, map->grid.width) : 0;
        key = XXH3_64bits_withSeed(offset, sizeof offset, hash_combine(key, l->tint));
        key = XXH3_64bits_withSeed(l->cells, area * sizeof *l->cells, key);
        key = XXH3_64bits_withSeed(l->objects, (size_t)l->object_count * sizeof *l->objects, key);
    }
    return key;
}

static void read_media(game_look *look, int32_t part)
{
    READ_ALL(look->pictures, look->picture_count, "picture", read_picture);
    READ_ALL(look->sheets, look->sheet_count, "sheet", read_sheet);
    READ_ALL(look->particles, look->particles_count, "particles", read_particles);
    READ_ALL(look->clips, look->clip_count, "clip", read_clip);
    READ_ALL(look->sounds, look->sound_count, "sound", read_sound);
    READ_ALL(look->music, look->music_count, "music", read_music);
    look->tiles = tac_look_tiles(look->source);
    if (!look->tiles) return;
    look->tile_reach = reach_of_tiles(look->tiles);
    look->tiles_key = hash_tiles(look);
}

/* --- Drawings. */

static void read_animation(game_look *look, int32_t part, void *out)
{
    look_animation *a = out;
    *a = (look_animation){
        .rate = NUMBER("rate"), INTEGER("loop"), INTEGER("stagger"), FORMULA("when")};
    a->frames = LIST("frames", a->frame_count);
}

static void read_caption(game_look *look, int32_t part, void *out)
{
    *(look_caption *)out = (look_caption){part,           {NUMBER("x"), NUMBER("y")},
                                          NUMBER("size"), INK_OF("fill"),
                                          INK_OF("edge"), FORMULA("when")};
}

static look_sprite read_sprite(game_look *look, int32_t part, const look_drawing *d,
                               const look_shape *shape)
{
    bool fills_area = d->size == 0 && INTEGER("fills-area");
    return (look_sprite){&look->sheets[INTEGER("sheet")],
                         FORMULA("frame"),
                         d->animations + INTEGER("first-animation"),
                         INTEGER("animations"),
                         {shape->x, shape->y},
                         fills_area ? (point){1, 1}
                                    : (point){shape->half_width, shape->half_height},
                         shape->fill,
                         INTEGER("flips")};
}

static void add_to_run(look_piece *run, const look_shape *s)
{
    const float sizes[] = {s->x, s->y, s->half_width, s->half_height, s->round, run->shapes.reach};
    uint64_t name =
        XXH3_64bits_withSeed(sizes, sizeof sizes, hash_combine(run->shapes.name, s->kind));
    name = XXH3_64bits_withSeed(s->points, sizeof *s->points * 2 * (size_t)s->point_count, name);
    name = XXH3_64bits_withSeed(&s->fill, sizeof s->fill, hash_combine(name, s->needs));
    run->shapes.name = XXH3_64bits_withSeed(&s->edge, sizeof s->edge, name);
    run->shapes.shape_count++;
    run->conditions |= s->needs;
    run->is_conditional &= s->needs != 0;
}

static void find_pieces(game_look *look, int32_t part, look_drawing *d)
{
    for (int32_t i = 0; i < d->shape_count; i++)
        d->sprite_count += d->shapes[i].kind == TAC_SHAPE_SPRITE;
    look_piece *pieces = TAC_ARENA_NEW(&look->arena, look_piece, 2 * d->sprite_count + 1);
    look_sprite *sprite = TAC_ARENA_NEW(&look->arena, look_sprite, d->sprite_count);
    d->pieces = pieces;
    d->sprites = sprite;
    for (int32_t i = 0; i < d->shape_count; i++) {
        const look_shape *shape = &d->shapes[i];
        if (shape->kind == TAC_SHAPE_SPRITE) {
            *sprite = read_sprite(look, tac_look_part(look->source, part, "shape", i), d, shape);
            d->flips |= sprite->flips;
            pieces[d->piece_count++] =
                (look_piece){sprite++, .conditions = shape->needs, .is_conditional = shape->needs};
            continue;
        }
        if (!i || shape[-1].kind == TAC_SHAPE_SPRITE)
            pieces[d->piece_count++] =
                (look_piece){.shapes = {shape, 0, d->reach}, .is_conditional = true};
        add_to_run(&pieces[d->piece_count - 1], shape);
    }
    d->rotates = d->turns || (d->faces && !d->flips);
    d->bounds = d->target = (box){-1, -1, 2, 2};
    for (const look_sprite *s = d->sprites; !d->rotates && s < sprite; s++) {
        d->bounds = box_union(d->bounds, box_centred(s->middle, 2 * s->half.x, 2 * s->half.y));
        d->target = box_union(d->target, box_centred(s->middle, 2 * min_float(s->half.x, 1),
                                                     2 * min_float(s->half.y, 1)));
    }
}

static void read_drawing(game_look *look, int32_t part, void *out)
{
    look_drawing *d = out;
    *d = (look_drawing){TEXT("label"),    TEXT("about"),    NUMBER("size"),   NUMBER("reach"),
                        INTEGER("layer"), INTEGER("queue"), INTEGER("turns"), INTEGER("selectable"),
                        FORMULA("faces"), FORMULA("faint"), FORMULA("range"), FORMULA("progress")};
    READ_ALL(d->shapes, d->shape_count, "shape", read_shape);
    READ_ALL(d->conditions, d->condition_count, "condition", read_condition);
    READ_ALL(d->bars, d->bar_count, "bar", read_bar);
    READ_ALL(d->links, d->link_count, "link", read_link);
    READ_ALL(d->details, d->detail_count, "detail", read_detail);
    READ_ALL(d->cancel, d->cancel_count, "button", read_action);
    READ_ALL(d->animations, d->animation_count, "animation", read_animation);
    READ_ALL(d->captions, d->caption_count, "text", read_caption);
    d->queue_position = INTEGER("queue-position");
    d->first_stream = INTEGER("first-particles");
    d->stream_count = INTEGER("particles");
    d->sorts_by_y = INTEGER("y-sort");
    find_pieces(look, part, d);
}

/* --- The interface. */

static void read_figure(game_look *look, int32_t part, void *out)
{
    *(look_figure *)out =
        (look_figure){part,           TEXT("label"),    FORMULA("of"),    INK_OF("fill").colour,
                      INTEGER("top"), INTEGER("table"), INTEGER("world"), INTEGER("allies")};
}

static void read_widget(game_look *look, int32_t part, void *out)
{
    look_widget *w = out;
    *w = (look_widget){part,
                       (tac_widget_kind)INTEGER("kind"),
                       INTEGER("anchor"),
                       (tac_widget_direction)INTEGER("direction"),
                       (tac_align)INTEGER("align"),
                       NUMBER("gap"),
                       NUMBER("padding"),
                       NUMBER("width"),
                       NUMBER("height"),
                       NUMBER("size"),
                       NUMBER("seconds"),
                       INK_OF("fill"),
                       INK_OF("edge"),
                       INTEGER("bold"),
                       INTEGER("of-entity"),
                       FORMULA("value"),
                       FORMULA("max"),
                       FORMULA("done"),
                       FORMULA("failed"),
                       FORMULA("subject"),
                       FORMULA("enabled")};
    READ_ALL(w->drawing, w->drawing_count, "drawing", read_drawing);
    if (w->kind == TAC_WIDGET_BUTTON) read_action(look, part, &w->action);
    w->action.enabled = NULL;
}

static void read_shortcut(game_look *look, int32_t part, void *out)
{
    *(look_shortcut *)out = (look_shortcut){TEXT("label"),        TYPES("for"),   FORMULA("where"),
                                            (char)INTEGER("key"), INTEGER("all"), part};
}

static void read_binding(game_look *look, int32_t part, void *out)
{
    *(look_binding *)out = (look_binding){INTEGER("input"), (tac_control)INTEGER("control"),
                                          NUMBER("sign"), NUMBER("reach")};
}

game_look *look_load(const tac_bundle *bundle, const tac_world *world)
{
    game_look *look = TAC_NEW(game_look);
    int32_t part = TAC_LOOK_ROOT;
    look->source = tac_look_load(bundle, world);
    *look = (game_look){look->source,
                        TEXT("title"),
                        NUMBER("span"),
                        INK_OF("fill").colour,
                        INK_OF("patches").colour,
                        INK_OF("blocked").colour,
                        INTEGER("rocks"),
                        INTEGER("panels")};
    read_media(look, part);
    READ_ALL(look->drawings, look->drawing_count, "drawing", read_drawing);
    READ_ALL(look->figures, look->figure_count, "figure", read_figure);
    READ_ALL(look->buttons, look->button_count, "button", read_action);
    READ_ALL(look->clicks, look->click_count, "click", read_action);
    READ_ALL(look->gifts, look->gift_count, "gift", read_action);
    look->marker_sound = INTEGER("marker-sound");
    READ_ALL(look->shortcuts, look->shortcut_count, "shortcut", read_shortcut);
    READ_ALL(look->widgets, look->widget_count, "widget", read_widget);
    READ_ALL(look->bindings, look->binding_count, "binding", read_binding);
    part = tac_look_part(look->source, TAC_LOOK_ROOT, "camera", 0);
    look->camera = (look_camera){FORMULA("follows"), NUMBER("span"), NUMBER("smoothing")};
    return look;
}

void look_destroy(game_look *look)
{
    for (int32_t i = 0; i < look->picture_count; i++) free(look->pictures[i].pixels);
    tac_look_destroy(look->source);
    tac_arena_free(&look->arena);
    free(look);
}
