/* Making, keeping and drawing markers. */
#include "screens/markers.h"

#include "play/hotkeys.h"

enum { MARKER_SECONDS = 8 };

void markers_add(markers *m, point place, rgba colour)
{
    m->items[m->count++ % MAX_MARKERS] = (marker){place, colour, MARKER_SECONDS};
}

void markers_age(markers *m, float seconds)
{
    for (marker *it = m->items; it < m->items + MAX_MARKERS; it++)
        it->seconds_left = max_float(it->seconds_left - seconds, 0);
}

void markers_draw(const markers *m, canvas *c, const camera *view, float radius)
{
    for (const marker *it = m->items; it < m->items + MAX_MARKERS; it++) {
        if (it->seconds_left <= 0) continue;
        const point at = to_screen(view, it->place);
        const float opacity = min_float(it->seconds_left, 1);
        const float pulse = fmodf(MARKER_SECONDS - it->seconds_left, 1);
        const rgba colour = colour_faded(it->colour, opacity);
        canvas_ring(c, at, radius * (0.5F + pulse), 2.5F, colour_faded(colour, 1 - pulse));
        canvas_disc(c, at, radius * 0.5F, colour_faded(WHITE, opacity));
        canvas_disc(c, at, radius * 0.5F - 1.5F, colour);
        icon_put(c, TAC_ICON_FLAG, at, radius * 0.28F, colour_faded(NIGHT, opacity));
    }
}

void markers_take_input(markers *m, ui *u, point place)
{
    if (!m->is_allowed) return;
    if (m->is_armed && hotkey_pressed(u, HOTKEY_ORDER)) m->is_armed = false;
    bool is_clicked = m->is_armed && hotkey_pressed(u, HOTKEY_SELECT);
    if (!is_clicked && !hotkey_pressed(u, HOTKEY_MARK)) return;
    /* Otherwise the same press would go on to drag the minimap. */
    if (is_clicked) u->pressed_at = (point){-1, -1};
    m->is_armed = false;
    m->has_request = true;
    m->requested = place;
}
