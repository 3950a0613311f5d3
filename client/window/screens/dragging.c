/* Orders that are given by dragging a line on the map, such as to build a wall. */
#include "screens/match_view.h"

enum { MOST_GHOSTS = 256 };

static void draw_ghosts(const match_view *mv, ui *u, point from, point to)
{
    const scene *s = mv->scene;
    const look_action *armed = mv->orders.armed;
    const point half = scene_type_half(s, armed->type);
    const float across = half.x > 0 ? fabsf(to.x - from.x) / (2 * half.x) : 0;
    const float down = half.y > 0 ? fabsf(to.y - from.y) / (2 * half.y) : 0;
    const int32_t steps = (int32_t)min_float(roundf(max_float(across, down)), MOST_GHOSTS);
    for (int32_t i = 0; i < steps; i++) {
        const point place =
            placement_snap(s, armed->type, point_lerp(from, to, (float)i / (float)steps));
        const box b = box_centred(place, 2 * half.x, 2 * half.y);
        const bool clear = placement_is_clear(s, armed->type, armed->ground, place);
        if (clear) ghost_draw(s, u->canvas, place, armed->type, mv->orders.seat);
        canvas_fill(u->canvas, box_to_screen(&s->camera, b),
                    colour_faded(clear ? GOOD : BAD, clear ? 0.15F : 0.45F));
    }
}

static void draw_drag(const match_view *mv, ui *u, point to)
{
    const scene *s = mv->scene;
    const int32_t type = mv->orders.armed->type;
    const point from = mv->orders.drag_start;
    if (type)
        draw_ghosts(mv, u, placement_snap(s, type, from), placement_snap(s, type, to));
    else
        canvas_line(u->canvas, to_screen(&s->camera, from), to_screen(&s->camera, to), 2, ACCENT);
}

void dragging_take_input(match_view *mv, ui *u, aim at)
{
    orders *o = &mv->orders;
    if (!o->armed || o->armed->drag_arguments[0] < 0) {
        o->is_dragging = false;
    } else if (!u->covered && hotkey_pressed(u, HOTKEY_SELECT)) {
        u->pressed_at = (point){-1, -1};
        o->is_dragging = true;
        o->drag_start = at.place;
    } else if (o->is_dragging && hotkey_held(u, HOTKEY_SELECT)) {
        draw_drag(mv, u, at.place);
    } else if (o->is_dragging) {
        orders_aim(o, &mv->selection, mv->scene, at);
        o->is_dragging = false;
    }
}
