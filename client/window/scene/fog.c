/* Shading the ground that the viewer's team cannot see. This is only a picture: what is hidden has
 * been left out of the scene already. */
#include "scene/scene.h"

enum { FINEST = 256, SHADE = 125 };

/* `middle` and `radius` are in texels. */
static void light(atlas *a, const tile *t, point middle, float radius)
{
    int32_t right = (int32_t)clamp(middle.x + radius + 1, -1, (float)t->w);
    int32_t bottom = (int32_t)clamp(middle.y + radius + 1, -1, (float)t->h);
    for (int32_t y = (int32_t)clamp(middle.y - radius - 2, -1, FINEST); y <= bottom; y++) {
        tac_colour *row = atlas_row(a, t, y);
        for (int32_t x = (int32_t)clamp(middle.x - radius - 2, -1, FINEST); x <= right; x++) {
            if (!row[x].a) continue;
            float out =
                point_length((point){(float)x + 0.5F - middle.x, (float)y + 0.5F - middle.y}) -
                radius;
            uint8_t shade = (uint8_t)(SHADE * clamp(out / 2.5F + 0.5F, 0, 1));
            if (shade < row[x].a) row[x] = premultiplied((tac_colour){8, 12, 22, shade});
        }
    }
}

static void paint(const scene *s, atlas *a, const tile *t)
{
    const tac_world *world = scene_world(s);
    int32_t range = tac_world_field(world, "Vision.range");
    bool friends[TAC_MAX_SEATS + 1] = {0};
    for (int32_t seat = 1; seat <= s->seats; seat++)
        friends[seat] = tac_seats_are_friends(world, seat, s->viewer);
    for (int32_t y = -1; y <= t->h; y++)
        for (int32_t x = -1; x <= t->w; x++)
            atlas_row(a, t, y)[x] = premultiplied((tac_colour){8, 12, 22, SHADE});

    /* In a crowd, most would light just what a neighbour has. */
    float *lit = tac_allocate(FINEST * FINEST / 4, sizeof *lit);
    float texels = (float)t->w / s->extent.w;
    for (int32_t i = 0; range >= 0 && i < s->now.pieces.count; i++) {
        const piece *p = &s->now.pieces.items[i];
        if (p->owner < 0 || p->owner > TAC_MAX_SEATS || !friends[p->owner] ||
            !tac_world_enabled(world, p->id, s->schema->fields.items[range].component))
            continue;
        point at = point_times(point_less(p->to, (point){s->extent.x, s->extent.y}), texels);
        float radius = from_fixed(tac_world_get(world, p->id, range)) * texels;
        float *done = &lit[(int32_t)clamp(at.y, 0, FINEST - 1) / 2 * (FINEST / 2) +
                           (int32_t)clamp(at.x, 0, FINEST - 1) / 2];
        if (radius > *done) light(a, t, at, radius);
        *done = most(*done, radius);
    }
    free(lit);
}

void fog_draw(const scene *s, canvas *c, box to)
{
    if (!s->viewer || !s->schema->has_fog) return;
    float texels = FINEST / most(s->extent.w, s->extent.h);
    tile t;
    if (atlas_sheet(&c->atlas, SHEET_FOG, s->showing, (int32_t)most(s->extent.w * texels, 1),
                    (int32_t)most(s->extent.h * texels, 1), &t))
        paint(s, &c->atlas, &t);
    canvas_copy(c, canvas_pixels(c, to), box_of_tile(&t), WHITE);
}
