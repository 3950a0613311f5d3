/* The inspector's overlays: paths, vision, update layers and changes. */
#include <string.h>

#include "scene/scene.h"
#include <tactus/nav.h>

enum { MAX_OVERLAID = 4000 };

typedef struct fields {
    int32_t going, goal_x, goal_y, route, vision, sensor, sensed;
} fields;

static void draw_path(const scene *s, canvas *c, const fields *f, const actor *p, point at)
{
    const tac_world *world = scene_world(s);
    if (!tac_world_get(world, p->id, f->going)) return;
    int32_t corners = tac_world_get(world, p->id, f->route);
    rgba colour = colour_mixed(seat_colour(s, p->owner), WHITE, 0.5F);
    for (int32_t i = 0; i <= corners; i++) {
        point next = {from_fixed(tac_world_get(world, p->id, f->goal_x)),
                      from_fixed(tac_world_get(world, p->id, f->goal_y))};
        int32_t item = tac_world_get_item(world, p->id, f->route, i);
        point cell = {(float)tac_route_column(item) + 0.5F, (float)tac_route_row(item) + 0.5F};
        if (i < corners) next = point_scale(cell, s->terrain.cell);
        next = to_screen(&s->camera, next);
        canvas_line(c, at, next, 1.2F, colour_faded(colour, i < corners || !corners ? 0.8F : 0.4F));
        canvas_disc(c, next, i < corners ? 2 : 3.5F, colour);
        at = next;
    }
}

static void draw_vision(const scene *s, canvas *c, const fields *f, const actor *p, point at)
{
    const tac_world *world = scene_world(s);
    float vision = from_fixed(tac_world_get(world, p->id, f->vision)) * s->camera.zoom;
    float sensor = from_fixed(tac_world_get(world, p->id, f->sensor)) * s->camera.zoom;
    const actor *sensed = scene_actor(s, tac_world_get(world, p->id, f->sensed));
    if (vision > 1) canvas_ring(c, at, vision, 1, colour_faded(seat_colour(s, p->owner), 0.55F));
    if (sensor > 1) canvas_ring(c, at, sensor, 1, colour_faded(WHITE, 0.22F));
    if (sensed)
        canvas_line(c, at, to_screen(&s->camera, actor_position(s, sensed)), 1,
                    colour_faded(BAD, 0.8F));
}

static int32_t field_of(const tac_world *world, int32_t component, const char *name)
{
    return tac_world_field(world,
                           string_of("%s.%s", tac_component_name(world, component), name).text);
}

/* Returns the field that holds the current update layer of a type's entities, or -1. */
static int32_t layer_field(const scene *s, int32_t type)
{
    const tac_world *world = scene_world(s);
    for (int32_t i = 0, c; (c = tac_type_component(world, type, i)) >= 0; i++)
        if (field_of(world, c, "dt") >= 0 && field_of(world, c, "awake") >= 0)
            return field_of(world, c, "layer");
    return -1;
}

bool scene_has_layers(const scene *s)
{
    for (int32_t type = 1; type < s->type_count; type++)
        if (layer_field(s, type) >= 0) return true;
    return false;
}

static void draw_layer(const scene *s, canvas *c, const actor *p, point at, int32_t field)
{
    const rgba colours[] = {GOOD, ACCENT, BAD, DIM};
    int32_t layer = tac_max(tac_world_get(scene_world(s), p->id, field), 0);
    point badge = {at.x + p->half.x * s->camera.zoom + 5, at.y - p->half.y * s->camera.zoom - 3};
    canvas_disc(c, badge, 6.5F, colours[tac_min(layer, TAC_COUNT(colours) - 1)]);
    text_print(c, box_centred(badge, 16, 14), (pen){9, NIGHT, FACE_BOLD, ALIGN_MIDDLE}, "%d",
               layer + 1);
}

bool scene_changed(const scene *s, tac_entity id, int32_t field)
{
    if (!scene_had(s, id)) return false;
    int32_t value = tac_world_get(s->now.world, id, field);
    bool differs = value != tac_world_get(s->before.world, id, field);
    for (int32_t i = 0; !differs && tac_field_capacity(s->now.world, field) && i < value; i++)
        differs = tac_world_get_item(s->now.world, id, field, i) !=
                  tac_world_get_item(s->before.world, id, field, i);
    return differs;
}

static bool has_changed(const scene *s, const actor *p)
{
    const tac_world *world = scene_world(s);
    if (scene_has_before(s) && !scene_had(s, p->id)) return true;
    for (int32_t i = 0, c; (c = tac_type_component(world, p->type, i)) >= 0; i++) {
        int32_t count = 0;
        for (int32_t f = tac_component_fields(world, c, &count); count--; f++)
            if (!tac_field_shared(world, f) && scene_changed(s, p->id, f)) return true;
    }
    return false;
}

void overlays_draw(const scene *s, canvas *c, const bool shown[OVERLAY_COUNT])
{
    const tac_world *w = scene_world(s);
    fields f = {tac_world_field(w, "Travel.going"), tac_world_field(w, "Travel.x"),
                tac_world_field(w, "Travel.y"),     tac_world_field(w, "Travel.route"),
                tac_world_field(w, "Vision.range"), tac_world_field(w, "Sensor.range"),
                tac_world_field(w, "Sensor.target")};
    int32_t type = 0;
    int32_t layer = -1;
    if (!memchr(shown, true, OVERLAY_COUNT)) return;
    for (int32_t i = 0, drawn = 0; i < s->now.actors.count && drawn < MAX_OVERLAID; i++) {
        const actor *p = &s->now.actors.items[i];
        point at = to_screen(&s->camera, actor_position(s, p));
        if (!box_contains(box_inset(c->clip, -100, -100), at) || p->remembered) continue;
        drawn++;
        if (shown[OVERLAY_LAYERS] && p->type != type) layer = layer_field(s, type = p->type);
        if (shown[OVERLAY_PATHS]) draw_path(s, c, &f, p, at);
        if (shown[OVERLAY_VISION] && drawn < MAX_OVERLAID / 8) draw_vision(s, c, &f, p, at);
        if (shown[OVERLAY_LAYERS] && layer >= 0) draw_layer(s, c, p, at, layer);
        if (shown[OVERLAY_DIRTY] && has_changed(s, p)) actor_outline(s, c, p, 1.6F, ACCENT);
    }
}
