/* A one-line text field. The caret is always between whole characters. */
#include <string.h>

#include "base/text.h"
#include "draw/ui.h"

void ui_focus(ui *u, const char *text)
{
    u->focus = text;
    u->focus_drawn = true;
    u->caret = text ? strlen(text) : 0;
    u->all_selected = u->caret;
}

static bool continues(char byte) { return ((uint8_t)byte & 0xc0) == 0x80; }

static size_t before(const char *text, size_t at)
{
    while (at && continues(text[--at])) {
    }
    return at;
}

static size_t after(const char *text, size_t at)
{
    while (text[at] && continues(text[++at])) {
    }
    return at;
}

/* If all of the text is selected, this erases all of it. */
static void erase(ui *u, char *text, size_t from, size_t to)
{
    if (u->all_selected) to = strlen(text);
    u->caret = u->all_selected ? 0 : from;
    memmove(text + u->caret, text + to, strlen(text + to) + 1);
}

static void insert(ui *u, char *text, size_t size, const char *typed)
{
    short_string clean;
    erase(u, text, u->caret, u->caret);
    size_t room = size - strlen(text);
    tac_text_copy_printable(clean.text, room < sizeof clean.text ? room : sizeof clean.text, typed,
                            strcspn(typed, "\r\n"));
    size_t length = strlen(clean.text);
    memmove(text + u->caret + length, text + u->caret, strlen(text + u->caret) + 1);
    memcpy(text + u->caret, clean.text, length);
    u->caret += length;
}

static bool edit(ui *u, char *text, size_t size)
{
    int32_t key = u->in.kind == INPUT_KEY ? u->in.code : 0;
    if (u->caret > strlen(text)) u->caret = strlen(text);
    if (u->in.kind == INPUT_TEXT)
        insert(u, text, size, u->in.text);
    else if (!key)
        return false;
    switch (key) {
    case KEY_BACKSPACE: erase(u, text, before(text, u->caret), u->caret); break;
    case KEY_DELETE: erase(u, text, u->caret, after(text, u->caret)); break;
    case KEY_LEFT: u->caret = before(text, u->caret); break;
    case KEY_RIGHT: u->caret = after(text, u->caret); break;
    case KEY_HOME: u->caret = 0; break;
    case KEY_END: u->caret = strlen(text); break;
    case KEY_ESCAPE:
    case KEY_ENTER: u->focus = NULL; break;
    default: break;
    }
    /* A printing key's event comes just before its text, which must replace the selection. */
    if (key < ' ' || key >= KEY_DELETE) u->all_selected = false;
    u->all_selected |= key == 'a' && u->in.control;
    u->in.kind = INPUT_NONE;
    return key == KEY_ENTER;
}

static short_string as_shown(const char *text, size_t length, int flags)
{
    short_string shown = string_of("%.*s", (int)length, text);
    if (flags & FIELD_SECRET) memset(shown.text, '*', strlen(shown.text));
    return shown;
}

bool ui_field(ui *u, box b, const char *label, char *text, size_t size, int flags)
{
    canvas *c = u->canvas;
    TAC_ASSERT(text);
    if (ui_clicked(u, b, label)) {
        bool again = u->focus == text;
        ui_focus(u, text);
        u->all_selected &= !again;
    }
    if (u->focus == text && u->in.kind == INPUT_PRESS && !ui_over(u, b)) u->focus = NULL;
    bool entered = u->focus == text && !u->blocked && edit(u, text, size);
    bool focused = u->focus == text && !u->blocked;
    u->focus_drawn |= focused;
    canvas_rounded(c, b, 5, WELL);
    canvas_outline(c, b, 5, 1, focused ? ACCENT : RULE);

    pen p = flags & FIELD_CODE ? CODE : BODY;
    box line = box_inset(b, 8, 0);
    if (!*text && !(flags & FIELD_LABELLED))
        text_put(c, line, pen_in(p, colour_faded(DIM, 0.7F)), label);
    box clip = c->clip;
    c->clip = box_intersection(box_inset(b, 6, 0), clip);
    float caret = focused ? text_width(c, p, as_shown(text, u->caret, flags).text) : 0;
    line.x -= max_float(caret - line.w, 0);
    short_string shown = as_shown(text, strlen(text), flags);
    line.w = text_width(c, p, shown.text);
    if (focused && u->all_selected)
        canvas_fill(c, box_inset(line, 0, b.h / 2 - 8), colour_faded(CALM, 0.35F));
    text_put(c, line, p, shown.text);
    if (focused) canvas_fill(c, (box){line.x + caret, b.y + b.h / 2 - 8, 1, 16}, ACCENT);
    c->clip = clip;
    return entered;
}
