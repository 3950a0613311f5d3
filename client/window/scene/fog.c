/* Shading the ground that the viewer's team cannot see. This only affects the picture, since hidden
 * entities are not in the scene at all. */
#include "scene/scene.h"

enum { FINEST = 256, SHADE = 125 };

/* `middle` and `radius` are in texels. */
static void light(atlas *a, const tile *t, point middle, float radius)
{
    int32_t right = (int32_t)clamp(middle.x + radius + 1, -1, (float)t->w);
    int32_t bottom = (int32_t)clamp(middle.y + radius + 1, -1, (float)t->h);
    for (int32_t y = (int32_t)clamp(middle.y - radius - 2, -1, FINEST); y <= bottom; y++) {
        rgba *row = atlas_row(a, t, y);
        for (int32_t x = (int32_t)clamp(middle.x - radius - 2, -1, FINEST); x <= right; x++) {
            if (!row[x].a) continue;
            float out =
                point_length((point){(float)x + 0.5F - middle.x, (float)y + 0.5F - middle.y}) -
                radius;
            uint8_t shade = (uint8_t)(SHADE * clamp(out / 2.5F + 0.5F, 0, 1));
            if (shade < row[x].a) row[x] = premultiplied((rgba){8, 12, 22, shade});
        }
    }
}

static void paint(const scene *s, atlas *a, const tile *t)
{
    const tac_world *world = scene_world(s);
    int32_t range = tac_world_field(world, "Vision.range");
    int32_t vision = tac_field_component(world, range);
    bool friends[TAC_MAX_SEATS + 1] = {0};
    for (int32_t seat = 1; seat <= s->seats; seat++)
        friends[seat] = tac_seats_are_friends(world, seat, s->viewer);
    for (int32_t y = -1; y <= t->h; y++)
        for (int32_t x = -1; x <= t->w; x++)
            atlas_row(a, t, y)[x] = premultiplied((rgba){8, 12, 22, SHADE});

    /* This holds the largest radius lit from each block of texels, so most units in a crowd are
     * skipped. */
    float *lit = tac_allocate(FINEST * FINEST / 4, sizeof *lit);
    float texels = (float)t->w / s->extent.w;
    for (int32_t i = 0; range >= 0 && i < s->now.actors.count; i++) {
        const actor *p = &s->now.actors.items[i];
        if (p->owner < 0 || p->owner > TAC_MAX_SEATS || !friends[p->owner] ||
            !tac_world_enabled(world, p->id, vision))
            continue;
        point at = point_scale(point_subtract(p->to, (point){s->extent.x, s->extent.y}), texels);
        float radius = from_fixed(tac_world_get(world, p->id, range)) * texels;
        float *done = &lit[(int32_t)clamp(at.y, 0, FINEST - 1) / 2 * (FINEST / 2) +
                           (int32_t)clamp(at.x, 0, FINEST - 1) / 2];
        if (radius > *done) light(a, t, at, radius);
        *done = max_float(*done, radius);
    }
    free(lit);
}

void fog_draw(const scene *s, canvas *c, box to)
{
    if (!s->viewer || !s->has_fog) return;
    float texels = FINEST / max_float(s->extent.w, s->extent.h);
    tile t;
    if (atlas_region(&c->atlas, REGION_FOG, s->revision,
                     (int32_t)max_float(s->extent.w * texels, 1),
                     (int32_t)max_float(s->extent.h * texels, 1), &t))
        paint(s, &c->atlas, &t);
    canvas_copy(c, canvas_pixels(c, to), box_of_tile(&t), WHITE);
}
