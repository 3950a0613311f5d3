/* Drawing a scene's actors, with their links and bars, on the map or the minimap. */
#include "scene/scene.h"

/* The least half-sizes on the screen. They keep everything visible when zoomed out, and leave room
 * for a seat's colour inside the outline. */
#define SMALLEST_HALF 1.6F
#define SMALLEST_OWNED_HALF 3.4F
#define WIDEST_RANGE 20000.0F /* on the screen */
#define TEXT_REACH 16.0F      /* how far text is taken to extend, in units of its drawing */
#define FLASH_SECONDS 0.45F

enum { MAX_LINKED = 200 }; /* a larger selection shows no links or ranges */
enum { FAINT = 130 };      /* the opacity of a faint actor, out of 255 */

static inline point half_on_screen(const scene *s, const actor *p)
{
    float smallest =
        p->owner && drawing_of(s, p->type)->selectable ? SMALLEST_OWNED_HALF : SMALLEST_HALF;
    return point_scale(p->half,
                       max_float(s->camera.zoom, smallest / max_float(p->half.x, p->half.y)));
}

static inline bool is_in_view(const canvas *c, const look_drawing *d, point at, point half)
{
    float reach =
        (d->caption_count ? TEXT_REACH : max_float(1.5F * d->reach, 3)) * max_float(half.x, half.y);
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
        rgba colour = ink_colour(link->fill, seat_colour(s, p->owner));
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
    rgba tint = p->remembered ? HEX(0x9aa0ac) : WHITE;
    if (p->faint) tint.a = FAINT;
    drawing_put(s, c, &(drawing_pose){p->type, p->owner, p->id, p, at, half, heading, tint});
}

/* Sorting by y visits the actors out of their order in memory, so they are fetched ahead. */
static void draw_actors(const scene *s, canvas *c)
{
    enum { AHEAD = 6 };
    const keyed_actor *order = s->painting_order.items;
    const actor *actors = s->now.actors.items;
    for (int32_t i = 0; i < s->painting_order.count; i++) {
        if (s->now.sprites.count && i + 2 * AHEAD < s->painting_order.count) {
            tac_fetch_ahead(&actors[order[i + 2 * AHEAD].index], sizeof *actors);
            tac_fetch_ahead(&s->now.sprites.items[actors[order[i + AHEAD].index].first_sprite],
                            sizeof(sprite_state));
        }
        const actor *p = &actors[order[i].index];
        point at = to_screen(&s->camera, actor_position(s, p));
        point half = half_on_screen(s, p);
        if (is_in_view(c, drawing_of(s, p->type), at, half)) draw_actor(s, c, p, at, half);
    }
}

float bar_fraction(const scene *s, const look_bar *bar, tac_entity self)
{
    double full = scene_holds(s, bar->when, self) ? scene_value(s, bar->max, self) : 0;
    return full > 0 ? clamp((float)(scene_value(s, bar->value, self) / full), 0, 1) : -1;
}

rgba bar_colour(const look_bar *bar, float part, rgba owner)
{
    if (bar->fill.kind != TAC_INK_FIXED || bar->fill.colour.a) return ink_colour(bar->fill, owner);
    return part > 0.5F ? colour_mixed(ACCENT, GOOD, 2 * part - 1)
                       : colour_mixed(BAD, ACCENT, 2 * part);
}

/* Unless an actor is selected, its full bars are hidden, and so are all the bars of scenery. */
static void draw_bars(const scene *s, canvas *c, const actor *p, point at, point half, bool chosen)
{
    const look_drawing *d = drawing_of(s, p->type);
    if (!chosen && (half.x < 3.5F || p->remembered || (!p->owner && !d->turns && !d->flips)))
        return;
    float width = clamp(2.2F * half.x, 12, 90);
    float height = clamp(half.x / 4, 2, 4);
    box b = {at.x - width / 2,
             at.y - half.y * max_float(d->size > 0 ? 1.3F : 1, -d->bounds.y) - height - 5, width,
             height};
    for (int32_t i = 0; i < d->bar_count; i++) {
        const look_bar *bar = &d->bars[i];
        float part = bar_fraction(s, bar, p->id);
        if (part < 0 || (part == 1 && !chosen)) continue;
        canvas_strip(c, box_inset(b, -1, -1), colour_faded(NIGHT, 0.85F));
        canvas_strip(c, (box){b.x, b.y, b.w * part, b.h},
                     bar_colour(bar, part, seat_colour(s, p->owner)));
        b.y -= height + 2;
    }
}

static void draw_flashes(const scene *s, canvas *c)
{
    float fraction = scene_fraction(s);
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
    draw_actors(s, c);
    particles_draw(s, c);
    EACH_ACTOR(p, s)
    {
        const look_drawing *d = drawing_of(s, p->type);
        point at = to_screen(&s->camera, actor_position(s, p));
        point half = half_on_screen(s, p);
        if ((!d->link_count && !d->bar_count) || !is_in_view(c, d, at, half)) continue;
        draw_links(s, c, p, false);
        draw_bars(s, c, p, at, half, is_chosen[p - s->now.actors.items]);
    }
    draw_flashes(s, c);
    free(is_chosen);
}

static int32_t brightness(rgba c) { return (c.r + c.g + c.b) * c.a; }

/* A minimap dot has its owner's colour, or if there is no owner, that of its first sprite's picture
 * or its last opaque shape. A shape that is darker than its edge gives the edge's colour. */
rgba unowned_colour(const canvas *c, const look_drawing *d)
{
    if (d->sprite_count) return picture_mean_colour(c, d->sprites->sheet->first.picture);
    for (int32_t i = d->shape_count - 1; i >= 0; i--) {
        rgba fill = d->shapes[i].fill.colour;
        rgba edge = d->shapes[i].edge.colour;
        if (!d->shapes[i].needs && fill.a == 255)
            return colour_mixed(brightness(edge) > brightness(fill) ? edge : fill, BLACK, 0.15F);
    }
    return player_colour(0);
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
    int32_t type = 0;
    rgba unowned = {0};
    EACH_ACTOR(p, s)
    {
        if (!p->owner && p->type != type)
            unowned = unowned_colour(c, drawing_of(s, type = p->type));
        point size = point_scale(p->half, 2 * small.zoom);
        if (drawing_of(s, p->type)->selectable)
            canvas_strip(c,
                         box_centred(to_screen(&small, p->to), max_float(size.x, 2.4F),
                                     max_float(size.y, 2.4F)),
                         p->owner ? seat_colour(s, p->owner) : unowned);
    }
    c->clip = clip;
    return map;
}

void ghost_draw(const scene *s, canvas *c, point place, int32_t type, int32_t owner)
{
    TAC_ASSERT(type >= 0 && type < s->type_count);
    actor p = {0, type, owner, .half = scene_type_half(s, type)};
    draw_range(s, c, place,
               tac_formula_preview(drawing_of(s, type)->range, scene_world(s), owner, type));
    drawing_put(s, c,
                &(drawing_pose){type,
                                owner,
                                .middle = to_screen(&s->camera, place),
                                half_on_screen(s, &p),
                                {1, 0},
                                {255, 255, 255, FAINT}});
}
