/* Panels, buttons, tips and scrolling. */
#include "draw/ui.h"

#include <string.h>

#include "base/text.h"

void ui_begin(ui *u, input in, double now)
{
    in.pointer = point_scale(in.pointer, 1 / u->canvas->scale);
    u->moved = point_subtract(in.pointer, u->in.pointer);
    if (in.kind == INPUT_TEXT && u->drops_text) in.kind = INPUT_NONE;
    u->drops_text &= !in.kind;
    u->in = in;
    u->elapsed = clamp((float)(now - u->now), 0, 0.25F);
    u->now = now;
    if (in.kind == INPUT_PRESS || in.kind == INPUT_RELEASE)
        u->held[in.code] = in.kind == INPUT_PRESS;
    if (in.kind == INPUT_PRESS && in.code == BUTTON_LEFT) u->pressed_at = in.pointer;
    u->blocked = u->covered = u->focus_drawn = false;
    u->tip_title.text[0] = '\0';
    u->controls.count = 0;
}

void ui_end(ui *u)
{
    if (!u->focus_drawn) u->focus = NULL;
    if (!*u->tip_title.text) return;
    canvas *c = u->canvas;
    float w = min_float(max_float(text_width(c, STRONG, u->tip_title.text),
                                  text_width(c, QUIET, u->tip.text)),
                        270) +
              1;
    box b = {0, 0, w + 20, text_height(c, w, QUIET, u->tip.text) + 34};
    b.x = clamp(box_centre(u->tip_for).x - b.w / 2, 8, c->bounds.w - b.w - 8);
    b.y = u->tip_for.y > b.h + 12 ? u->tip_for.y - b.h - 8 : u->tip_for.y + u->tip_for.h + 8;
    canvas_rounded(c, b, 6, WELL);
    canvas_outline(c, b, 6, 1, RULE);
    b = box_inset(b, 10, 7);
    text_put(c, cut_top(&b, 20, 0), STRONG, u->tip_title.text);
    text_wrap(c, b, QUIET, u->tip.text);
}

bool ui_take(ui *u, input_kind kind, int32_t code)
{
    if (u->blocked || u->in.kind != kind || u->in.code != code) return false;
    u->in.kind = INPUT_NONE;
    return true;
}

bool ui_key(ui *u, int32_t key)
{
    return !u->focus && !u->in.control && !u->in.repeats && ui_take(u, INPUT_KEY, key);
}

bool ui_over(const ui *u, box b)
{
    return !u->blocked && box_contains(box_intersection(b, u->canvas->clip), u->in.pointer);
}

static void list_control(ui *u, box b, const char *label)
{
    ui_control control = {.place = box_intersection(b, u->canvas->clip)};
    u->covered |= ui_over(u, b);
    if (u->blocked || control.place.h <= 0) return;
    tac_text_copy_printable(control.label, sizeof control.label, label, strlen(label));
    TAC_APPEND(u->controls, control);
}

bool ui_clicked(ui *u, box b, const char *label)
{
    list_control(u, b, label);
    if (!ui_over(u, b) || !box_contains(b, u->pressed_at) ||
        !ui_take(u, INPUT_RELEASE, BUTTON_LEFT))
        return false;
    u->doubled =
        u->in.clicks > 1 && b.x == u->clicked.x && b.y == u->clicked.y && b.h == u->clicked.h;
    u->clicked = b;
    return true;
}

bool ui_dragged(ui *u, box b, const char *label)
{
    list_control(u, b, label);
    return !u->blocked && box_contains(b, u->pressed_at) &&
           (u->held[BUTTON_LEFT] || ui_take(u, INPUT_RELEASE, BUTTON_LEFT));
}

void ui_tip(ui *u, box b, const char *title, const char *text)
{
    if (!ui_over(u, b)) return;
    u->tip_title = string_of("%s", title);
    u->tip = string_of("%s", text);
    u->tip_for = b;
}

box ui_panel(ui *u, box b, float padding)
{
    u->covered |= ui_over(u, b);
    canvas_rounded(u->canvas, b, 8, PANEL);
    canvas_outline(u->canvas, b, 8, 1, RULE);
    return box_inset(b, padding, padding);
}

box ui_dialog(ui *u, float w, float h, const char *title)
{
    u->blocked = false;
    u->covered = true;
    canvas_fill(u->canvas, u->canvas->bounds, colour_faded(NIGHT, 0.62F));
    box b = box_centred(box_centre(u->canvas->bounds), w, h);
    b = ui_panel(u, b, 24);
    text_put(u->canvas, cut_top(&b, 26, 14), HEADING, title);
    return b;
}

bool ui_blank_button(ui *u, box b, const char *label, int state)
{
    bool lit = !(state & IS_OFF) && ui_over(u, b);
    rgba fill = state & IS_OFF    ? colour_mixed(PANEL, RAISED, 0.45F)
                : state & IS_MAIN ? ACCENT
                : state & IS_ON   ? colour_mixed(PANEL, ACCENT, 0.13F)
                                  : RAISED;
    if (lit) fill = colour_mixed(fill, u->held[BUTTON_LEFT] ? BLACK : WHITE, 0.06F);
    if (lit || !(state & IS_FLAT) || state & IS_ON) canvas_rounded(u->canvas, b, 5, fill);
    if (state & IS_ON) canvas_outline(u->canvas, b, 5, 1, ACCENT);
    return !(state & IS_OFF) && ui_clicked(u, b, label);
}

static rgba ink_for(int state)
{
    return state & IS_OFF    ? colour_faded(DIM, 0.55F)
           : state & IS_MAIN ? NIGHT
           : state & IS_ON   ? ACCENT
                             : INK;
}

bool ui_button(ui *u, box b, const char *label, int state)
{
    bool clicked = ui_blank_button(u, b, label, state);
    pen p = {b.h < 26 ? 12 : 13, ink_for(state), state & IS_MAIN ? FACE_BOLD : FACE_PLAIN,
             ALIGN_MIDDLE};
    text_put(u->canvas, box_inset(b, 3, 0), p, label);
    return clicked;
}

bool ui_icon_button(ui *u, box b, int32_t which, const char *label, int state)
{
    bool clicked = ui_blank_button(u, b, label, state);
    icon_put(u->canvas, which, box_centre(b), min_float(b.w, b.h) * 0.29F, ink_for(state));
    return clicked;
}

int32_t ui_stepper(ui *u, box b, const char *label, const char *value, bool usable)
{
    int32_t step = 0;
    canvas_rounded(u->canvas, b, 5, WELL);
    if (usable) {
        float w = min_float(b.h, 26);
        step -= ui_icon_button(u, cut_left(&b, w, 0), ICON_LEFT, string_of("%s -", label).text,
                               IS_FLAT);
        step += ui_icon_button(u, cut_right(&b, w, 0), ICON_RIGHT, string_of("%s +", label).text,
                               IS_FLAT);
    }
    text_put(u->canvas, b, pen_at(BODY, ALIGN_MIDDLE), value);
    return step;
}

box ui_cut_button(ui *u, box *row, const char *label, alignment end)
{
    return (end == ALIGN_LEFT ? cut_left : cut_right)(row,
                                                      text_width(u->canvas, STRONG, label) + 16, 6);
}

box ui_scroll_begin(ui *u, box b, scroll *s)
{
    if (ui_over(u, b) && ui_take(u, INPUT_WHEEL, 0)) s->offset -= 54 * u->in.amount;
    box track = {b.x + b.w - 6, b.y, 10, b.h};
    if (s->height > b.h && ui_dragged(u, track, "Scroll"))
        s->offset = (u->in.pointer.y - b.y) / b.h * s->height - b.h / 2;
    s->offset = clamp(s->offset, 0, max_float(s->height - b.h, 0));
    u->canvas->clip = b;
    return (box){b.x, b.y - s->offset, b.w - (s->height > b.h ? 10.0F : 0), b.h};
}

void ui_scroll_end(ui *u, box b, scroll *s, box rest)
{
    s->height = rest.y - (b.y - s->offset);
    if (s->height > b.h)
        canvas_rounded(u->canvas,
                       (box){b.x + b.w - 4, b.y + b.h * s->offset / s->height, 4,
                             max_float(b.h * b.h / s->height, 8)},
                       2, RULE);
    u->canvas->clip = u->canvas->bounds;
}
