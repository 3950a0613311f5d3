/* What the inspector can lay over a scene: paths, sight, update layers and changes. */
#include <string.h>

#include "nav/nav.h"
#include "scene/scene.h"

enum { MOST_OVERLAID = 4000 };

typedef struct fields {
    int32_t going, goal_x, goal_y, route, vision, sensor, sensed;
} fields;

static void draw_path(const scene *s, canvas *c, const fields *f, const piece *p, point at)
{
    const tac_world *world = scene_world(s);
    if (!tac_world_get(world, p->id, f->going)) return;
    int32_t corners = tac_world_get(world, p->id, f->route);
    tac_colour colour = colour_mixed(seat_colour(p->owner), WHITE, 0.5F);
    for (int32_t i = 0; i <= corners; i++) {
        point next = {from_fixed(tac_world_get(world, p->id, f->goal_x)),
                      from_fixed(tac_world_get(world, p->id, f->goal_y))};
        tac_cell cell = tac_cell_unpack(tac_world_get_item(world, p->id, f->route, i));
        if (i < corners)
            next =
                point_times((point){(float)cell.x + 0.5F, (float)cell.y + 0.5F}, s->terrain.cell);
        next = to_screen(&s->camera, next);
        canvas_line(c, at, next, 1.2F, colour_faded(colour, i < corners || !corners ? 0.8F : 0.4F));
        canvas_disc(c, next, i < corners ? 2 : 3.5F, colour);
        at = next;
    }
}

static void draw_sight(const scene *s, canvas *c, const fields *f, const piece *p, point at)
{
    const tac_world *world = scene_world(s);
    float vision = from_fixed(tac_world_get(world, p->id, f->vision)) * s->camera.zoom;
    float sensor = from_fixed(tac_world_get(world, p->id, f->sensor)) * s->camera.zoom;
    const piece *sensed = scene_piece(s, tac_world_get(world, p->id, f->sensed));
    if (vision > 1) canvas_ring(c, at, vision, 1, colour_faded(seat_colour(p->owner), 0.55F));
    if (sensor > 1) canvas_ring(c, at, sensor, 1, colour_faded(WHITE, 0.22F));
    if (sensed)
        canvas_line(c, at, to_screen(&s->camera, piece_place(s, sensed)), 1,
                    colour_faded(BAD, 0.8F));
}

/* The field in which a type's update layers keep their choice, or -1. */
static int32_t layer_field(const scene *s, int32_t type)
{
    const tac_type *t = &s->schema->types.items[type];
    for (const tac_part *part = t->parts; part < t->parts + t->part_count; part++)
        if (tac_schema_field(s->schema, part->component, "dt") >= 0 &&
            tac_schema_field(s->schema, part->component, "awake") >= 0)
            return tac_schema_field(s->schema, part->component, "layer");
    return -1;
}

bool scene_has_layers(const scene *s)
{
    for (int32_t type = 1; type < s->schema->types.count; type++)
        if (layer_field(s, type) >= 0) return true;
    return false;
}

static void draw_layer(const scene *s, canvas *c, const piece *p, point at, int32_t field)
{
    const tac_colour colours[] = {GOOD, ACCENT, BAD, DIM};
    int32_t layer = tac_max(tac_world_get(scene_world(s), p->id, field), 0);
    point badge = {at.x + p->half.x * s->camera.zoom + 5, at.y - p->half.y * s->camera.zoom - 3};
    canvas_disc(c, badge, 6.5F, colours[tac_min(layer, TAC_COUNT(colours) - 1)]);
    text_print(c, box_round(badge, 16, 14), (pen){9, NIGHT, FACE_BOLD, ALIGN_MIDDLE}, "%d",
               layer + 1);
}

bool scene_changed(const scene *s, tac_entity id, int32_t field)
{
    if (!scene_had(s, id)) return false;
    int32_t value = tac_world_get(s->now.world, id, field);
    bool differs = value != tac_world_get(s->before.world, id, field);
    for (int32_t i = 0; !differs && s->schema->fields.items[field].max && i < value; i++)
        differs = tac_world_get_item(s->now.world, id, field, i) !=
                  tac_world_get_item(s->before.world, id, field, i);
    return differs;
}

static bool has_changed(const scene *s, const piece *p)
{
    const tac_type *type = &s->schema->types.items[p->type];
    if (scene_has_before(s) && !scene_had(s, p->id)) return true;
    for (const tac_layout *column = type->columns; column < type->columns + type->column_count;
         column++)
        if (column->field >= 0 && !column->is_items && scene_changed(s, p->id, column->field))
            return true;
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
    for (int32_t i = 0, drawn = 0; i < s->now.pieces.count && drawn < MOST_OVERLAID; i++) {
        const piece *p = &s->now.pieces.items[i];
        point at = to_screen(&s->camera, piece_place(s, p));
        if (!box_has(box_inset(c->clip, -100, -100), at) || p->remembered) continue;
        drawn++;
        if (p->type != type) layer = layer_field(s, type = p->type);
        if (shown[OVERLAY_PATHS]) draw_path(s, c, &f, p, at);
        if (shown[OVERLAY_SIGHT] && drawn < MOST_OVERLAID / 8) draw_sight(s, c, &f, p, at);
        if (shown[OVERLAY_LAYERS] && layer >= 0) draw_layer(s, c, p, at, layer);
        if (shown[OVERLAY_DIRTY] && has_changed(s, p)) piece_outline(s, c, p, 1.6F, ACCENT);
    }
}
