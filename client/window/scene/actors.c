/* Drawing a scene's actors, with their links and bars, on the map or the minimap. */
#include "scene/scene.h"

/* The least half-sizes on the screen. They keep everything visible when zoomed out, and leave room
 * for a seat's colour inside the outline. */
#define SMALLEST_HALF 1.6F
#define SMALLEST_OWNED_HALF 3.4F
#define WIDEST_RANGE 20000.0F /* on the screen */
#define FLASH_SECONDS 0.45F

enum { MAX_LINKED = 200 }; /* a larger selection shows no links or ranges */

static sprite sprite_of(const scene *s, int32_t type, int32_t owner, uint32_t conditions)
{
    const look_drawing *d = drawing_of(s, type);
    return (sprite){d->shapes,         d->shape_count,     d->reach,
                    s->drawings[type], seat_colour(owner), conditions};
}

static point half_on_screen(const scene *s, const actor *p)
{
    float smallest =
        p->owner && drawing_of(s, p->type)->selectable ? SMALLEST_OWNED_HALF : SMALLEST_HALF;
    return point_scale(p->half,
                       max_float(s->camera.zoom, smallest / max_float(p->half.x, p->half.y)));
}

static inline bool is_in_view(const canvas *c, point at, point half)
{
    float reach = 3 * max_float(half.x, half.y);
    return boxes_overlap(box_centred(at, 2 * reach, 2 * reach), c->clip);
}

void actor_outline(const scene *s, canvas *c, const actor *p, float width, rgba colour)
{
    point at = to_screen(&s->camera, actor_position(s, p));
    point half = half_on_screen(s, p);
    if (drawing_of(s, p->type)->size > 0)
        canvas_ring(c, at, half.x * 1.3F + 2, width, colour);
    else
        canvas_outline(c, box_centred(at, 2 * half.x + 6, 2 * half.y + 6), 4, width, colour);
}

static void draw_links(const scene *s, canvas *c, const actor *p, bool chosen)
{
    const look_drawing *d = drawing_of(s, p->type);
    for (int32_t i = 0; i < d->link_count; i++) {
        const look_link *link = &d->links[i];
        if (link->always == chosen || !scene_holds(s, link->when, p->id)) continue;
        const actor *other = scene_actor_of(s, link->to, p->id);
        if (link->to && !other) continue;
        point to = other ? actor_position(s, other)
                         : (point){(float)scene_value(s, link->x, p->id),
                                   (float)scene_value(s, link->y, p->id)};
        rgba colour = ink_colour(link->fill, seat_colour(p->owner));
        to = to_screen(&s->camera, to);
        canvas_line(c, to_screen(&s->camera, actor_position(s, p)), to, 1.2F, colour);
        if (!other) canvas_disc(c, to, 3, colour);
    }
}

static void draw_range(const scene *s, canvas *c, point place, double range)
{
    float radius = (float)range * s->camera.zoom;
    if (radius > 0)
        canvas_ring(c, to_screen(&s->camera, place), min_float(radius, WIDEST_RANGE), 1.5F,
                    colour_faded(WHITE, 0.6F));
}

static void draw_actor(const scene *s, canvas *c, const actor *p, point at, point half)
{
    point heading = p->facing;
    if (p->faced.x != heading.x || p->faced.y != heading.y) {
        point between = point_lerp(p->faced, p->facing, actor_fraction(s, p));
        float length = point_length(between);
        if (length > 0.01F) heading = point_scale(between, 1 / length);
    }
    sprite picture = sprite_of(s, p->type, p->owner, p->conditions);
    rgba tint = p->remembered ? HEX(0x9aa0ac) : WHITE;
    if (p->faint) tint.a = 130;
    sprite_put(c, &picture, at, half, heading, tint);
}

float bar_fraction(const scene *s, const look_bar *bar, tac_entity self)
{
    double full = scene_holds(s, bar->when, self) ? scene_value(s, bar->max, self) : 0;
    return full > 0 ? clamp((float)(scene_value(s, bar->value, self) / full), 0, 1) : -1;
}

rgba bar_colour(const look_bar *bar, float part, int32_t owner)
{
    if (bar->fill.kind != TAC_INK_FIXED || bar->fill.colour.a)
        return ink_colour(bar->fill, seat_colour(owner));
    return part > 0.5F ? colour_mixed(ACCENT, GOOD, 2 * part - 1)
                       : colour_mixed(BAD, ACCENT, 2 * part);
}

/* Unless an actor is selected, its full bars are hidden, and so are all the bars of scenery. */
static void draw_bars(const scene *s, canvas *c, const actor *p, point at, point half, bool chosen)
{
    const look_drawing *d = drawing_of(s, p->type);
    if (!chosen && (half.x < 3.5F || p->remembered || (!p->owner && !d->turns))) return;
    float width = clamp(2.2F * half.x, 12, 90);
    float height = clamp(half.x / 4, 2, 4);
    box b = {at.x - width / 2, at.y - half.y * (d->size > 0 ? 1.3F : 1) - height - 5, width,
             height};
    for (int32_t i = 0; i < d->bar_count; i++) {
        const look_bar *bar = &d->bars[i];
        float part = bar_fraction(s, bar, p->id);
        if (part < 0 || (part == 1 && !chosen)) continue;
        canvas_strip(c, box_inset(b, -1, -1), colour_faded(NIGHT, 0.85F));
        canvas_strip(c, (box){b.x, b.y, b.w * part, b.h}, bar_colour(bar, part, p->owner));
        b.y -= height + 2;
    }
}

static void draw_flashes(const scene *s, canvas *c)
{
    float fraction = s->verified ? s->predicted_fraction : s->fraction;
    for (int32_t i = 0; i < s->flashes.count; i++) {
        const flash *f = &s->flashes.items[i];
        float age =
            ((float)(scene_tick(s) - f->tick) + fraction) / (float)s->tick_rate / FLASH_SECONDS;
        float radius = clamp(f->size * s->camera.zoom * (0.5F + 0.7F * age), 1, 1000);
        if (age >= 1) continue;
        canvas_disc(c, to_screen(&s->camera, f->place), radius,
                    colour_faded(f->colour, 0.3F * (1 - age)));
        canvas_ring(c, to_screen(&s->camera, f->place), radius, 2,
                    colour_faded(f->colour, 1 - age));
    }
}

void scene_draw(const scene *s, canvas *c, const tac_ints *chosen)
{
    const tac_ints none = {0};
    if (!chosen) chosen = &none;
    bool *is_chosen = tac_allocate((size_t)s->now.actors.count + 1, sizeof *is_chosen);
    ground_draw(s, c);
    fog_draw(s, c, box_to_screen(&s->camera, s->extent));
    for (int32_t i = 0; i < chosen->count; i++) {
        const actor *p = scene_actor(s, chosen->items[i]);
        if (!p) continue;
        is_chosen[p - s->now.actors.items] = true;
        if (chosen->count <= MAX_LINKED) {
            draw_links(s, c, p, true);
            draw_range(s, c, actor_position(s, p),
                       scene_value(s, drawing_of(s, p->type)->range, p->id));
        }
        actor_outline(s, c, p, 1.6F, !s->viewer || p->owner == s->viewer ? WHITE : ACCENT);
    }
    for (int pass = 0; pass < 2; pass++) {
        EACH_ACTOR(p, s)
        {
            point at = to_screen(&s->camera, actor_position(s, p));
            point half = half_on_screen(s, p);
            if (!is_in_view(c, at, half)) continue;
            if (pass == 0) {
                draw_actor(s, c, p, at, half);
            } else {
                draw_links(s, c, p, false);
                draw_bars(s, c, p, at, half, is_chosen[p - s->now.actors.items]);
            }
        }
    }
    draw_flashes(s, c);
    free(is_chosen);
}

/* A minimap dot has its owner's colour, or if there is no owner, that of the last opaque shape. */
static rgba dot_colour(const scene *s, const actor *p)
{
    const look_drawing *d = drawing_of(s, p->type);
    for (int32_t i = d->shape_count - 1; !p->owner && i >= 0; i--)
        if (!d->shapes[i].needs && d->shapes[i].fill.colour.a == 255)
            return colour_mixed(d->shapes[i].fill.colour, BLACK, 0.15F);
    return seat_colour(p->owner);
}

box minimap_draw(const scene *s, canvas *c, box b)
{
    camera small = {box_centre(s->extent), .port = b};
    small.zoom = zoom_to_fit(&small, s->extent);
    box map = box_to_screen(&small, s->extent);
    box clip = c->clip;
    c->clip = box_intersection(map, clip);
    ground_draw_small(s, c, map);
    fog_draw(s, c, map);
    EACH_ACTOR(p, s)
    {
        point size = point_scale(p->half, 2 * small.zoom);
        if (drawing_of(s, p->type)->selectable)
            canvas_strip(c,
                         box_centred(to_screen(&small, p->to), max_float(size.x, 2.4F),
                                     max_float(size.y, 2.4F)),
                         dot_colour(s, p));
    }
    c->clip = clip;
    return map;
}

void portrait_draw(const scene *s, canvas *c, box b, int32_t type, int32_t owner, float opacity)
{
    TAC_ASSERT(type >= 0 && type < s->type_count);
    sprite picture = sprite_of(s, type, owner, 0);
    float half = min_float(b.w, b.h) / 2 / (0.3F + 0.7F * picture.reach);
    point heading = drawing_of(s, type)->turns ? (point){0.7071F, -0.7071F} : (point){1, 0};
    picture.flat = true;
    bool bare = true;
    for (int32_t i = 0; i < picture.shape_count; i++) bare &= picture.shapes[i].needs != 0;
    picture.conditions = bare;
    /* A rotated quad is not clipped, so a portrait is drawn only if all of it is visible. */
    if (box_intersection(b, c->clip).h > b.h - 1)
        sprite_put(c, &picture, box_centre(b), (point){half, half}, heading,
                   colour_faded(WHITE, opacity));
}

void ghost_draw(const scene *s, canvas *c, point place, int32_t type, int32_t owner)
{
    TAC_ASSERT(type >= 0 && type < s->type_count);
    actor p = {0,
               type,
               owner,
               .faced = {1, 0},
               .facing = {1, 0},
               .half = scene_type_half(s, type),
               .faint = true};
    draw_range(s, c, place,
               tac_formula_preview(drawing_of(s, type)->range, scene_world(s), owner, type));
    draw_actor(s, c, &p, to_screen(&s->camera, place), half_on_screen(s, &p));
}
