/* Anchoring a game's own panels, and drawing its objectives and its dialogue. */
#include "screens/game_panels.h"

#include "play/hotkeys.h"

enum {
    SPACING = 8,
    ANCHOR_COUNT = 9,
    TOP_LEFT = 0,
    TOP_RIGHT = 2,
    BOTTOM = 7,
    NARROWEST_CORNER = 170
};
enum { OBJECTIVES_WIDTH = 290, LINE_WIDTH = 640, PORTRAIT = 76, PADDING = 14 };

#define SPEECH ((pen){15, INK})

/* --- Objectives. */

static float objective_height(canvas *c, const shown_widget *w, float width)
{
    return max_float(text_height(c, width - 44, BODY, w->text), line_height(BODY));
}

static void draw_objective(canvas *c, shown_widget *w, box row)
{
    point mark = {row.x + 8, row.y + line_height(BODY) / 2};
    w->place = row;
    cut_left(&row, 24, 0);
    if (w->done || w->failed)
        icon_put(c, w->done ? ICON_TICK : TAC_ICON_CANCEL, mark, 6, w->done ? GOOD : BAD);
    else
        canvas_ring(c, mark, 5, 1.5F, ACCENT);
    pen p = w->done || w->failed ? QUIET : BODY;
    p.is_struck = w->failed;
    text_wrap(c, row, p, w->text);
}

/* Draws them at the top left of the area, and returns the height that they take. Those that do not
 * fit in half of it are counted. */
static float draw_objectives(widget_pass *pass, box room)
{
    canvas *c = pass->ui->canvas;
    widget_set *set = &pass->scene->widgets;
    const float width = min_float(OBJECTIVES_WIDTH, pass->top_left_width);
    int32_t shown = 0;
    int32_t left_out = 0;
    float height = 40;
    EACH_OUTERMOST(w, set)
    {
        if (w->look->kind != TAC_WIDGET_OBJECTIVE) continue;
        float more = objective_height(c, w, width) + 4;
        bool fits = !left_out && height + more < room.h / 2;
        height += fits ? more : 0;
        shown += fits;
        left_out += !fits;
    }
    if (!shown && !left_out) return 0;
    box b = {room.x, room.y, width, height};
    pass->ui->covered |= ui_over(pass->ui, b);
    canvas_rounded(c, b, 8, colour_faded(PANEL, 0.88F));
    b = box_inset(b, 10, 9);
    box heading = cut_top(&b, 20, 4);
    text_put(c, heading, pen_in(STRONG, ACCENT), "Objectives");
    if (left_out) text_print(c, heading, pen_at(SMALL, ALIGN_RIGHT), "and %d more", left_out);
    EACH_OUTERMOST(w, set)
    {
        if (w->look->kind == TAC_WIDGET_OBJECTIVE && shown-- > 0)
            draw_objective(c, w, cut_top(&b, objective_height(c, w, width), 4));
    }
    return height + SPACING;
}

/* --- Panels. */

/* Returns the width that the panels at the top right leave for the opposite corner. */
static float top_left_width(widget_set *set, box room)
{
    float taken = 0;
    EACH_OUTERMOST(w, set)
    {
        if (w->look->kind == TAC_WIDGET_PANEL && w->look->anchor == TOP_RIGHT)
            taken = max_float(taken, w->natural.x + SPACING);
    }
    return max_float(room.w - taken, NARROWEST_CORNER);
}

/* The panels of one anchor stand one under another. Returns the height that they take. */
static float draw_anchored(widget_pass *pass, box room, int32_t anchor)
{
    widget_set *set = &pass->scene->widgets;
    float total = -SPACING;
    EACH_OUTERMOST(w, set)
    {
        if (w->look->kind == TAC_WIDGET_PANEL && w->look->anchor == anchor)
            total += w->natural.y + SPACING;
    }
    if (total <= 0) return 0;
    const int32_t level = anchor / 3;
    const float squeeze = min_float(max_float(room.h, 0) / total, 1);
    float y = room.y + (room.h - total * squeeze) * (float)level / 2;
    EACH_OUTERMOST(w, set)
    {
        if (w->look->kind != TAC_WIDGET_PANEL || w->look->anchor != anchor) continue;
        float width = min_float(w->natural.x, room.w);
        widget_draw(pass, set, w,
                    (box){room.x + (room.w - width) * (float)(anchor % 3) / 2, y, width,
                          w->natural.y * squeeze});
        y += (w->natural.y + SPACING) * squeeze;
    }
    return total * squeeze + SPACING;
}

/* --- Dialogue. */

/* Draws a line at the bottom of the area. `asked` is the row of `set` that holds its answers, which
 * stand in a row if they fit and otherwise in a column. */
static void draw_line(widget_pass *pass, box room, const shown_widget *said, widget_set *set,
                      shown_widget *asked)
{
    ui *u = pass->ui;
    canvas *c = u->canvas;
    const float width = min_float(LINE_WIDTH, room.w);
    const float inner = width - 2 * PADDING - (said->type ? PORTRAIT + PADDING : 0.0F) - 20;
    const bool is_row = asked->natural.x <= inner;
    float answers = is_row && asked->natural.y > 0 ? asked->natural.y + SPACING : 0;
    EACH_CHILD(answer, set, asked) answers += is_row ? 0 : answer->natural.y + SPACING;
    const float speech = text_height(c, inner, SPEECH, said->text);
    const float height =
        max_float((*said->speaker ? 24.0F : 0) + speech + answers, said->type ? PORTRAIT : 0) +
        2 * PADDING;
    const box plate = {box_centre(room).x - width / 2, room.y + room.h - height, width, height};
    box b = ui_panel(u, plate, PADDING);
    if (said->type) {
        box frame = cut_left(&b, PORTRAIT, PADDING);
        frame.h = PORTRAIT;
        canvas_rounded(c, frame, 6, WELL);
        widget_draw_subject(pass->scene, c, said, box_inset(frame, 8, 8), 1);
    }
    b.w = inner;
    if (*said->speaker)
        text_put(c, cut_top(&b, 20, 4), (pen){14, ACCENT, FACE_BOLD}, said->speaker);
    text_wrap(c, cut_top(&b, speech, SPACING), SPEECH, said->text);
    const shown_widget *pressed = pass->pressed;
    EACH_CHILD(answer, set, asked)
    {
        box cell = is_row ? cut_left(&b, answer->natural.x, SPACING)
                          : cut_top(&b, answer->natural.y, SPACING);
        widget_draw(pass, set, answer, (box){cell.x, cell.y, cell.w, answer->natural.y});
    }
    pass->line = said;
    pass->bottom_top = plate.y;
    if (!pass->queued) return;
    pass->closes_line = pass->pressed != pressed && pass->pressed->enabled;
    pass->closes_line |= ui_icon_button(u, (box){plate.x + plate.w - 28, plate.y + 6, 22, 22},
                                        TAC_ICON_CANCEL, "Dismiss", IS_FLAT);
    pass->closes_line |= pass->takes_space && answers == 0 && hotkey_pressed(u, HOTKEY_ALERT);
}

/* A line that needs no event waits behind those that are queued, since it lasts. */
static void draw_dialogue(widget_pass *pass, box room)
{
    scene *s = pass->scene;
    if (s->story.lines.count) {
        story_line *line = pass->queued = s->story.lines.items;
        widget_set_update(&line->answers, s, scene_shown_seat(s));
        widgets_measure(&line->answers, pass->ui->canvas);
        draw_line(pass, room, line->said.rows.items, &line->answers, line->answers.rows.items);
        return;
    }
    EACH_OUTERMOST(w, &s->widgets)
    {
        if (w->look->kind == TAC_WIDGET_DIALOGUE && !pass->line)
            draw_line(pass, room, w, &s->widgets, w);
    }
}

void game_panels_draw(widget_pass *pass, box room)
{
    scene *s = pass->scene;
    if (!s->look->widget_count) return;
    widget_set_update(&s->widgets, s, scene_shown_seat(s));
    widgets_measure(&s->widgets, pass->ui->canvas);
    pass->top_left_width = top_left_width(&s->widgets, room);
    pass->top_left_height = draw_objectives(pass, room);
    box above_panels = room;
    for (int32_t anchor = 0; anchor < ANCHOR_COUNT; anchor++) {
        box area = room;
        if (anchor == TOP_LEFT) cut_top(&area, pass->top_left_height, 0);
        float height = draw_anchored(pass, area, anchor);
        if (anchor == TOP_LEFT) pass->top_left_height += height;
        if (anchor == BOTTOM) cut_bottom(&above_panels, min_float(height, room.h / 2), 0);
    }
    if (above_panels.h < room.h) pass->bottom_top = above_panels.y + above_panels.h;
    draw_dialogue(pass, above_panels);
}
