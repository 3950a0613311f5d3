/* Drawing a scene's pieces, with their links and bars, large or on the minimap. */
#include "scene/scene.h"

/* On the screen, so that nothing is lost from afar, and a seat's colour shows past the edge. */
#define SMALLEST_HALF 1.6F
#define SMALLEST_OWNED_HALF 3.4F
#define WIDEST_RANGE 20000.0F /* on the screen */
#define FLASH_SECONDS 0.45F

enum { MOST_LINKED = 200 }; /* of the pieces that are chosen */

static sprite sprite_of(const scene *s, int32_t type, int32_t owner, uint32_t conditions)
{
    return (sprite){drawing_of(s, type), s->drawings[type], seat_colour(owner), conditions};
}

static point half_on_screen(const scene *s, const piece *p)
{
    float smallest =
        p->owner && drawing_of(s, p->type)->selectable ? SMALLEST_OWNED_HALF : SMALLEST_HALF;
    return point_times(p->half, most(s->camera.zoom, smallest / most(p->half.x, p->half.y)));
}

static inline bool is_in_view(const canvas *c, point at, point half)
{
    float reach = 3 * most(half.x, half.y);
    return boxes_meet(box_round(at, 2 * reach, 2 * reach), c->clip);
}

void piece_outline(const scene *s, canvas *c, const piece *p, float width, tac_colour colour)
{
    point at = to_screen(&s->camera, piece_place(s, p));
    point half = half_on_screen(s, p);
    if (drawing_of(s, p->type)->size > 0)
        canvas_ring(c, at, half.x * 1.3F + 2, width, colour);
    else
        canvas_outline(c, box_round(at, 2 * half.x + 6, 2 * half.y + 6), 4, width, colour);
}

static void draw_links(const scene *s, canvas *c, const piece *p, bool chosen)
{
    const tac_drawing *d = drawing_of(s, p->type);
    tac_formula_scope outlook = scene_outlook(s, p->id, 0);
    for (int32_t i = 0; i < d->link_count; i++) {
        const tac_look_link *link = &d->links[i];
        if (link->always == chosen || !tac_formula_holds(link->when, &outlook)) continue;
        const piece *other = scene_piece(s, tac_formula_bits(link->to, &outlook, TAC_ENTITY));
        if (link->to && !other) continue;
        point to = other ? piece_place(s, other)
                         : (point){(float)tac_formula_value(link->x, &outlook),
                                   (float)tac_formula_value(link->y, &outlook)};
        tac_colour colour = ink_colour(link->fill, seat_colour(p->owner));
        to = to_screen(&s->camera, to);
        canvas_line(c, to_screen(&s->camera, piece_place(s, p)), to, 1.2F, colour);
        if (!other) canvas_disc(c, to, 3, colour);
    }
}

static void draw_range(const scene *s, canvas *c, int32_t type, point place,
                       tac_formula_scope outlook)
{
    float radius = (float)tac_formula_value(drawing_of(s, type)->range, &outlook) * s->camera.zoom;
    if (radius > 0)
        canvas_ring(c, to_screen(&s->camera, place), least(radius, WIDEST_RANGE), 1.5F,
                    colour_faded(WHITE, 0.6F));
}

static void draw_piece(const scene *s, canvas *c, const piece *p, point at, point half)
{
    point heading = p->facing;
    if (p->faced.x != heading.x || p->faced.y != heading.y) {
        point between = point_between(p->faced, p->facing, s->part);
        float length = point_length(between);
        if (length > 0.01F) heading = point_times(between, 1 / length);
    }
    sprite picture = sprite_of(s, p->type, p->owner, p->conditions);
    tac_colour tint = p->remembered ? HEX(0x9aa0ac) : WHITE;
    if (p->faint) tint.a = 130;
    sprite_put(c, &picture, at, half, heading, tint);
}

float bar_part(const tac_look_bar *bar, const tac_formula_scope *outlook)
{
    double full = tac_formula_holds(bar->when, outlook) ? tac_formula_value(bar->max, outlook) : 0;
    return full > 0 ? clamp((float)(tac_formula_value(bar->value, outlook) / full), 0, 1) : -1;
}

tac_colour bar_colour(const tac_look_bar *bar, float part, int32_t owner)
{
    if (bar->fill.kind != TAC_INK_FIXED || bar->fill.colour.a)
        return ink_colour(bar->fill, seat_colour(owner));
    return part > 0.5F ? colour_mixed(ACCENT, GOOD, 2 * part - 1)
                       : colour_mixed(BAD, ACCENT, 2 * part);
}

/* A full bar is shown only on what is chosen, and so is any on what nobody owns and never moves. */
static void draw_bars(const scene *s, canvas *c, const piece *p, point at, point half, bool chosen)
{
    const tac_drawing *d = drawing_of(s, p->type);
    if (!chosen && (half.x < 3.5F || p->remembered || (!p->owner && !d->turns))) return;
    tac_formula_scope outlook = scene_outlook(s, p->id, 0);
    float width = clamp(2.2F * half.x, 12, 90);
    float height = clamp(half.x / 4, 2, 4);
    box b = {at.x - width / 2, at.y - half.y * (d->size > 0 ? 1.3F : 1) - height - 5, width,
             height};
    for (int32_t i = 0; i < d->bar_count; i++) {
        const tac_look_bar *bar = &d->bars[i];
        float part = bar_part(bar, &outlook);
        if (part < 0 || (part == 1 && !chosen)) continue;
        canvas_strip(c, box_inset(b, -1, -1), colour_faded(NIGHT, 0.85F));
        canvas_strip(c, (box){b.x, b.y, b.w * part, b.h}, bar_colour(bar, part, p->owner));
        b.y -= height + 2;
    }
}

static void draw_flashes(const scene *s, canvas *c)
{
    for (int32_t i = 0; i < s->flashes.count; i++) {
        const flash *f = &s->flashes.items[i];
        float age = ((float)(scene_tick(s) - f->tick) + s->part) / (float)s->schema->tick_rate /
                    FLASH_SECONDS;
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
    bool *is_chosen = tac_allocate((size_t)s->now.pieces.count + 1, sizeof *is_chosen);
    ground_draw(s, c);
    fog_draw(s, c, box_to_screen(&s->camera, s->extent));
    for (int32_t i = 0; i < chosen->count; i++) {
        const piece *p = scene_piece(s, chosen->items[i]);
        if (!p) continue;
        is_chosen[p - s->now.pieces.items] = true;
        if (chosen->count <= MOST_LINKED) {
            draw_links(s, c, p, true);
            draw_range(s, c, p->type, piece_place(s, p), scene_outlook(s, p->id, 0));
        }
        piece_outline(s, c, p, 1.6F, !s->viewer || p->owner == s->viewer ? WHITE : ACCENT);
    }
    for (int pass = 0; pass < 2; pass++) {
        EACH_PIECE(p, s)
        {
            point at = to_screen(&s->camera, piece_place(s, p));
            point half = half_on_screen(s, p);
            if (!is_in_view(c, at, half)) continue;
            if (pass == 0) {
                draw_piece(s, c, p, at, half);
            } else {
                draw_links(s, c, p, false);
                draw_bars(s, c, p, at, half, is_chosen[p - s->now.pieces.items]);
            }
        }
    }
    draw_flashes(s, c);
    free(is_chosen);
}

/* What has an owner has its colour, and anything else that of its own last solid shape. */
static tac_colour dot_colour(const scene *s, const piece *p)
{
    const tac_drawing *d = drawing_of(s, p->type);
    for (int32_t i = d->shape_count - 1; !p->owner && i >= 0; i--)
        if (!d->shapes[i].needs && d->shapes[i].fill.colour.a == 255)
            return colour_mixed(d->shapes[i].fill.colour, BLACK, 0.15F);
    return seat_colour(p->owner);
}

box minimap_draw(const scene *s, canvas *c, box b)
{
    camera small = {box_middle(s->extent), .port = b};
    small.zoom = zoom_to_fit(&small, s->extent);
    box map = box_to_screen(&small, s->extent);
    box clip = c->clip;
    c->clip = box_within(map, clip);
    ground_draw_small(s, c, map);
    fog_draw(s, c, map);
    EACH_PIECE(p, s)
    {
        point size = point_times(p->half, 2 * small.zoom);
        if (drawing_of(s, p->type)->selectable)
            canvas_strip(
                c, box_round(to_screen(&small, p->to), most(size.x, 2.4F), most(size.y, 2.4F)),
                dot_colour(s, p));
    }
    c->clip = clip;
    return map;
}

void portrait_draw(const scene *s, canvas *c, box b, int32_t type, int32_t owner, float opacity)
{
    sprite picture = sprite_of(s, type, owner, 0);
    float half = least(b.w, b.h) / 2 / (0.3F + 0.7F * picture.drawing->reach);
    point heading = picture.drawing->turns ? (point){0.7071F, -0.7071F} : (point){1, 0};
    picture.flat = true;
    bool bare = true;
    for (int32_t i = 0; i < picture.drawing->shape_count; i++)
        bare &= picture.drawing->shapes[i].needs != 0;
    picture.conditions = bare;
    /* A quad that is turned is not clipped. */
    if (box_within(b, c->clip).h > b.h - 1)
        sprite_put(c, &picture, box_middle(b), (point){half, half}, heading,
                   colour_faded(WHITE, opacity));
}

void ghost_draw(const scene *s, canvas *c, point place, int32_t type, int32_t owner)
{
    piece p = {0,
               type,
               owner,
               .faced = {1, 0},
               .facing = {1, 0},
               .half = scene_type_half(s, type),
               .faint = true};
    tac_formula_scope outlook = scene_outlook(s, 0, 0);
    outlook.viewer = owner;
    outlook.previewed = type;
    draw_range(s, c, type, place, outlook);
    draw_piece(s, c, &p, to_screen(&s->camera, place), half_on_screen(s, &p));
}
