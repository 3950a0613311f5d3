/* Measuring, placing and drawing the widgets of a game's own panels. */
#include "play/hotkeys.h"
#include "screens/game_panels.h"

enum { CORNER = 8, LIFT = 12, SHORTEST_SCROLL = 60, SCROLL_BAR = 10 };

static const rgba dimmed = {150, 150, 156, 255};

static pen pen_of(const shown_widget *w, rgba owner)
{
    const look_widget *look = w->look;
    return (pen){look->size, ink_colour(look->fill, owner), look->is_bold ? FACE_BOLD : FACE_PLAIN,
                 (alignment)look->align};
}

static bool has_content(const widget_set *set, const shown_widget *w)
{
    return set->rows.items + w->end > w + 1;
}

/* The main axis is the one that a row or a column runs along. */
static float *main_of(point *p, const look_widget *look)
{
    return look->direction == TAC_DIRECTION_ROW ? &p->x : &p->y;
}

static point larger(point a, point b) { return (point){max_float(a.x, b.x), max_float(a.y, b.y)}; }
static point smaller(point a, point b) { return (point){min_float(a.x, b.x), min_float(a.y, b.y)}; }

/* --- Measuring. */

/* A list that shows nothing takes no room, and no gap. */
static bool takes_room(const widget_set *set, const shown_widget *w)
{
    return w->look->kind != TAC_WIDGET_LIST || has_content(set, w);
}

/* Lengths along the main axis. */
typedef struct content_lengths {
    float natural, least;
    int32_t count;
} content_lengths;

static content_lengths lengths_in(const widget_set *set, shown_widget *w)
{
    content_lengths sum = {0};
    EACH_CHILD(child, set, w)
    {
        if (!takes_room(set, child)) continue;
        float gap = sum.count++ ? w->look->gap : 0;
        sum.natural += gap + *main_of(&child->natural, w->look);
        sum.least += gap + *main_of(&child->least, w->look);
    }
    return sum;
}

/* A list can shrink: as a row to its widest item, and as a column to a strip that scrolls. */
static void measure_content(const widget_set *set, shown_widget *w)
{
    const look_widget *look = w->look;
    EACH_CHILD(child, set, w)
    {
        w->natural = larger(w->natural, child->natural);
        w->least = larger(w->least, child->least);
    }
    if (look->direction != TAC_DIRECTION_STACK) {
        content_lengths sum = lengths_in(set, w);
        float longest = *main_of(&w->natural, look);
        float natural = *main_of(&w->natural, look) = max_float(sum.natural, longest);
        *main_of(&w->least, look) =
            min_float(natural, look->kind != TAC_WIDGET_LIST          ? max_float(sum.least, 0)
                               : look->direction == TAC_DIRECTION_ROW ? longest
                                                                      : SHORTEST_SCROLL);
    }
    point padding = {2 * look->padding, 2 * look->padding};
    w->natural = point_add(w->natural, padding);
    w->least = point_add(w->least, padding);
}

static void measure(const widget_set *set, shown_widget *w, canvas *c)
{
    const look_widget *look = w->look;
    w->natural = w->least = (point){0};
    if (look->kind == TAC_WIDGET_LABEL) {
        pen p = pen_of(w, INK);
        w->least = w->natural =
            (point){text_width(c, p, w->text) + 1,
                    max_float(line_height(p),
                              look->width > 0 ? text_height(c, look->width, p, w->text) : 0)};
    } else if (look->kind == TAC_WIDGET_BUTTON && !has_content(set, w)) {
        w->least = w->natural =
            (point){text_width(c, (pen){look->size, .face = FACE_BOLD}, w->text) + 2 * look->size,
                    2.3F * look->size};
    } else {
        measure_content(set, w);
    }
    /* A list's width and height are the most that it takes. */
    bool is_list = look->kind == TAC_WIDGET_LIST;
    if (look->width > 0)
        w->natural.x = is_list ? min_float(w->natural.x, look->width) : look->width;
    if (look->height > 0)
        w->natural.y = is_list ? min_float(w->natural.y, look->height) : look->height;
    if (look->width > 0 && !is_list) w->least.x = look->width;
    if (look->height > 0 && !is_list) w->least.y = look->height;
    w->least = smaller(w->least, w->natural);
}

void widgets_measure(widget_set *set, canvas *c)
{
    if (set->measured_scale == c->scale) return;
    set->measured_scale = c->scale;
    /* A row comes before those that it holds, so this order measures them first. */
    for (int32_t row = set->rows.count - 1; row >= 0; row--) measure(set, &set->rows.items[row], c);
}

/* --- Drawing. */

/* What a widget inherits from those that hold it. */
typedef struct context {
    widget_pass *pass;
    widget_set *set;
    box uncovered; /* the part of the screen where no later item of a row lies over it */
    rgba tint;
} context;

static void draw(context x, shown_widget *w, box b);

static rgba tinted(context x, rgba colour) { return colour_multiplied(colour, x.tint); }

static void draw_plate(context x, const shown_widget *w, box b, rgba fill)
{
    canvas *c = x.pass->ui->canvas;
    rgba edge = ink_colour(w->look->edge, seat_colour(x.pass->scene, w->owner));
    if (fill.a) canvas_rounded(c, b, CORNER, tinted(x, fill));
    if (edge.a) canvas_outline(c, b, CORNER, 1.5F, tinted(x, edge));
}

/* Returns the box of a child that has this size, aligned on both axes. */
static box aligned(box b, point size, tac_align align)
{
    float part = (float)align / 2;
    size = smaller(size, (point){b.w, b.h});
    return (box){b.x + (b.w - size.x) * part, b.y + (b.h - size.y) * part, size.x, size.y};
}

/* Draws a row or a column from the start of the box. Each child gives up `shrink` of the length
 * that it can spare, and each gap is `overlap` shorter. */
static void draw_in_line(context x, shown_widget *w, box b, float shrink, float overlap)
{
    const look_widget *look = w->look;
    const bool is_row = look->direction == TAC_DIRECTION_ROW;
    const box uncovered = x.uncovered;
    const shown_widget *end = x.set->rows.items + w->end;
    EACH_CHILD(child, x.set, w)
    {
        if (!takes_room(x.set, child)) continue;
        point size = child->natural;
        float *length = main_of(&size, look);
        *length -= shrink * (*length - *main_of(&child->least, look));
        box cell = is_row ? cut_left(&b, *length, look->gap - overlap)
                          : cut_top(&b, *length, look->gap - overlap);
        x.uncovered = uncovered;
        if (x.set->rows.items + child->end < end && is_row)
            x.uncovered.w = min_float(uncovered.w, b.x - uncovered.x);
        else if (x.set->rows.items + child->end < end)
            x.uncovered.h = min_float(uncovered.h, b.y - uncovered.y);
        draw(x, child, aligned(cell, size, look->align));
    }
}

static void draw_scrolling(context x, shown_widget *w, box b, float shrink, float length)
{
    ui *u = x.pass->ui;
    const box clip = u->canvas->clip;
    float *offset = &x.pass->scene->scroll_offsets[w->look - x.pass->scene->look->widgets];
    scroll state = {*offset, length};
    /* The scroll bar stands to the right of the content, in the padding or the gap. */
    b.w += SCROLL_BAR;
    box inside = ui_scroll_begin(u, b, &state);
    u->canvas->clip = box_intersection(b, clip);
    draw_in_line(x, w, inside, shrink, 0);
    inside.y += length;
    ui_scroll_end(u, b, &state, inside);
    u->canvas->clip = clip;
    *offset = state.offset;
}

/* Content that is too long first shrinks its lists. Then a row overlaps, and a column scrolls. */
static void draw_content(context x, shown_widget *w, box b)
{
    const look_widget *look = w->look;
    b = box_inset(b, look->padding, look->padding);
    if (look->direction == TAC_DIRECTION_STACK) {
        EACH_CHILD(child, x.set, w) draw(x, child, aligned(b, child->natural, look->align));
        return;
    }
    const bool is_row = look->direction == TAC_DIRECTION_ROW;
    const content_lengths sum = lengths_in(x.set, w);
    const float spare = look->kind == TAC_WIDGET_LIST ? 0 : sum.natural - sum.least;
    float excess = sum.natural - (is_row ? b.w : b.h);
    const float shrink = excess > 0 && spare > 0 ? min_float(excess / spare, 1) : 0;
    excess -= shrink * spare;
    if (excess < 0 && look->kind == TAC_WIDGET_BUTTON) *(is_row ? &b.x : &b.y) -= excess / 2;
    if (excess > 1 && !is_row)
        draw_scrolling(x, w, b, shrink, b.h + excess);
    else
        draw_in_line(x, w, b, shrink,
                     excess > 0 && sum.count > 1 ? excess / (float)(sum.count - 1) : 0);
}

static bool can_press(const widget_pass *pass)
{
    return pass->player && pass->player == scene_shown_seat(pass->scene);
}

/* A dimmed button can still be pressed, since the server's refusal gives the best explanation. A
 * button that has content and no plate rises under the pointer. */
static void draw_button(context x, shown_widget *w, box b)
{
    ui *u = x.pass->ui;
    const look_widget *look = w->look;
    const box target = box_intersection(b, x.uncovered);
    const bool is_usable = can_press(x.pass);
    const bool is_lit = is_usable && w->enabled && ui_over(u, target);
    const bool is_held = is_lit && u->held[BUTTON_LEFT];
    const bool is_plain = !has_content(x.set, w);
    rgba fill = ink_colour(look->fill, seat_colour(x.pass->scene, w->owner));
    if (is_plain && !fill.a) fill = RAISED;
    if (!w->enabled || (is_plain && !is_usable)) x.tint = tinted(x, dimmed);
    if (is_lit && !fill.a) b.y -= is_held ? LIFT / 2.0F : LIFT;
    draw_plate(x, w, b, is_lit ? colour_mixed(fill, is_held ? BLACK : WHITE, 0.14F) : fill);
    if (is_plain)
        text_put(u->canvas, b,
                 (pen){look->size, tinted(x, 3 * fill.r + 6 * fill.g + fill.b > 1500 ? NIGHT : INK),
                       FACE_BOLD, ALIGN_MIDDLE},
                 w->text);
    else
        draw_content(x, w, b);

    if (ui_over(u, target)) {
        const short_string key = game_key_name(u, look->part);
        if (*key.text || *w->about) ui_tip(u, target, with_key(w->text, key).text, w->about);
    }
    if (is_usable && target.w > 0 && ui_clicked(u, target, w->text)) x.pass->pressed = w;
}

static void draw_bar(context x, const shown_widget *w, box b)
{
    canvas *c = x.pass->ui->canvas;
    rgba fill = bar_colour(&(look_bar){.fill = w->look->fill}, w->fullness,
                           seat_colour(x.pass->scene, w->owner));
    canvas_rounded(c, b, 4, tinted(x, WELL));
    if (*w->text) fill = colour_mixed(fill, BLACK, 0.4F);
    if (w->fullness > 0)
        canvas_rounded(c, (box){b.x, b.y, b.w * w->fullness, b.h}, 4, tinted(x, fill));
    text_put(c, b, (pen){clamp(b.h * 0.65F, 8, 64), tinted(x, INK), FACE_BOLD, ALIGN_MIDDLE},
             w->text);
}

void widget_draw_subject(const scene *s, canvas *c, const shown_widget *w, box b, float opacity)
{
    if (w->entity && tac_world_alive(scene_world(s), w->entity))
        entity_portrait_draw(s, c, b, w->entity);
    else if (w->type)
        portrait_draw(s, c, b, w->type, w->subject_owner, opacity);
}

static void draw_picture(context x, const shown_widget *w, box b)
{
    const scene *s = x.pass->scene;
    canvas *c = x.pass->ui->canvas;
    if (!w->picture) {
        widget_draw_subject(s, c, w, b, (float)x.tint.r / 255);
        return;
    }
    drawing_put(s, c,
                &(drawing_pose){.owner = w->owner,
                                .middle = box_centre(b),
                                {w->look->size, w->look->size},
                                .tint = x.tint,
                                .flat = true,
                                .values = w->picture});
}

static void draw(context x, shown_widget *w, box b)
{
    canvas *c = x.pass->ui->canvas;
    w->place = box_intersection(box_intersection(b, x.uncovered), c->clip);
    if (!boxes_overlap(b, c->clip)) return;
    switch (w->look->kind) {
    case TAC_WIDGET_LABEL: {
        pen p = pen_of(w, seat_ink(x.pass->scene, w->owner));
        p.colour = tinted(x, p.colour);
        if (w->look->width > 0)
            text_wrap(c, b, p, w->text);
        else
            text_put(c, b, p, w->text);
        break;
    }
    case TAC_WIDGET_PICTURE: draw_picture(x, w, b); break;
    case TAC_WIDGET_BAR: draw_bar(x, w, b); break;
    case TAC_WIDGET_BUTTON: draw_button(x, w, b); break;
    default:
        draw_plate(x, w, b, ink_colour(w->look->fill, seat_colour(x.pass->scene, w->owner)));
        draw_content(x, w, b);
    }
}

/* A key works even for a button that is scrolled out of sight, and prefers one that is enabled. */
static void take_key(widget_pass *pass, const widget_set *set, const shown_widget *w)
{
    ui *u = pass->ui;
    const shown_widget *found = NULL;
    if (!u->in.kind || !can_press(pass)) return;
    for (const shown_widget *end = set->rows.items + w->end; w < end; w++)
        if (w->look->kind == TAC_WIDGET_BUTTON && game_key_matches(u, w->look->part) &&
            (!found || (w->enabled && !found->enabled)))
            found = w;
    if (found && game_key_pressed(u, found->look->part)) pass->pressed = found;
}

void widget_draw(widget_pass *pass, widget_set *set, shown_widget *w, box b)
{
    TAC_ASSERT(set->measured_scale > 0);
    for (shown_widget *inner = w; inner < set->rows.items + w->end; inner++)
        inner->place = (box){0};
    pass->ui->covered |= ui_over(pass->ui, b);
    draw((context){pass, set, pass->ui->canvas->bounds, WHITE}, w, b);
    take_key(pass, set, w);
}
