/* Showing what the selected entities have in their queues, and cancelling an item. */
#include "screens/match_view.h"

enum { CELL = 24, CELL_GAP = 2, ROWS = 4, COLUMN_GAP = 12, PADDING = 7, MORE_WIDTH = 44 };

int32_t queue_length(const scene *s, const actor *p)
{
    const int32_t field = p ? drawing_of(s, p->type)->queue : -1;
    return field < 0 ? 0 : tac_world_get(scene_world(s), p->id, field);
}

void queue_draw(match_view *mv, ui *u, const actor *p, box row)
{
    const scene *s = mv->scene;
    const look_drawing *d = drawing_of(s, p->type);
    const bool cancels = d->cancel_count && p->owner == mv->orders.seat;
    const char *tip = !cancels                 ? ""
                      : d->queue_position >= 0 ? "Click to cancel it."
                                               : "Click to cancel the last in the queue.";
    for (int32_t i = 0, count = queue_length(s, p); i < count && row.w >= row.h; i++) {
        const int32_t type = tac_world_get_item(scene_world(s), p->id, d->queue, i);
        if (type <= 0 || type >= s->type_count) continue;
        const box b = cut_left(&row, row.h, CELL_GAP);
        if (ui_blank_button(u, b, "Queued", cancels ? IS_PLAIN : IS_OFF))
            orders_press_queued(&mv->orders, s, p, i);
        portrait_draw(s, u->canvas, box_inset(b, b.h / 7, b.h / 7), type, p->owner, 1);
        ui_tip(u, b, drawing_of(s, type)->label, tip);
        const float progress = i ? 0 : clamp((float)scene_value(s, d->progress, p->id), 0, 1);
        if (progress > 0)
            canvas_fill(u->canvas, (box){b.x, b.y + b.h - 3, b.w * progress, 3}, CALM);
    }
}

void queues_panel(match_view *mv, ui *u, box room)
{
    const scene *s = mv->scene;
    const tac_ints *ids = &mv->selection.ids;
    int32_t count = 0;
    int32_t longest = 0;
    for (int32_t i = 0; i < ids->count; i++) {
        const int32_t length = queue_length(s, scene_actor(s, ids->items[i]));
        count += length > 0;
        longest = tac_max(longest, length);
    }
    const float usable = room.w - 2 * PADDING - MORE_WIDTH;
    const float width = min_float((float)((longest + 1) * (CELL + CELL_GAP) + COLUMN_GAP), usable);
    if (!count || width < 3 * CELL) return;
    const int32_t columns = tac_min((count + ROWS - 1) / ROWS, (int32_t)(usable / width));
    const int32_t hidden = tac_max(count - columns * ROWS, 0);
    room.w = (float)columns * width + (float)(2 * PADDING + (hidden ? MORE_WIDTH : -COLUMN_GAP));
    room = ui_panel(u, room, PADDING);
    if (hidden) text_print(u->canvas, room, pen_at(QUIET, ALIGN_RIGHT), "+%d", hidden);
    for (int32_t i = 0, shown = 0; shown < count - hidden; i++) {
        const actor *p = scene_actor(s, ids->items[i]);
        if (!queue_length(s, p)) continue;
        const int32_t column = shown / ROWS;
        box row = {room.x + (float)column * width,
                   room.y + (float)(shown++ % ROWS * (CELL + CELL_GAP)), width - COLUMN_GAP, CELL};
        const box b = cut_left(&row, CELL, CELL_GAP);
        portrait_draw(s, u->canvas, box_inset(b, 2, 2), p->type, p->owner, 1);
        ui_tip(u, b, drawing_of(s, p->type)->label, "");
        queue_draw(mv, u, p, row);
    }
}
