/* Text fields, of one line or of several. The caret is always between whole characters. */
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

void ui_refocus(ui *u, const char *text)
{
    u->focus = text;
    u->focus_drawn = true;
    u->all_selected = false;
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
    else if (!key || (u->in.repeats && (key == KEY_ENTER || key == KEY_ESCAPE)))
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

/* --- Several lines. The font has a fixed width, so a row holds a number of characters. */

enum { AREA_LINE = 16, AREA_PADDING = 6 };

/* Returns where the row that begins at `start` ends, before its newline if it has one. A line that
 * is too long is broken after a space, if it has one. */
static size_t row_end(const char *text, size_t start, int32_t columns)
{
    size_t at = start;
    size_t space = 0;
    for (; text[at] && text[at] != '\n' && columns-- > 0; at = after(text, at))
        if (text[at] == ' ' && at > start && text[at - 1] != ' ') space = at + 1;
    return text[at] && text[at] != '\n' && space ? space : at;
}

typedef struct text_spot {
    int32_t row, column;
} text_spot;

static text_spot spot_of(const char *text, size_t offset, int32_t columns)
{
    text_spot spot = {0};
    size_t start = 0;
    for (size_t end; end = row_end(text, start, columns), text[end]; spot.row++) {
        const size_t next = end + (text[end] == '\n');
        if (offset < next) break;
        start = next;
    }
    for (; start < offset; start = after(text, start)) spot.column++;
    return spot;
}

/* Returns the offset in the text that is nearest to a spot. */
static size_t offset_of(const char *text, text_spot spot, int32_t columns)
{
    size_t at = 0;
    size_t end = row_end(text, 0, columns);
    for (; spot.row > 0 && text[end]; spot.row--) {
        at = end + (text[end] == '\n');
        end = row_end(text, at, columns);
    }
    /* The end of a row that wraps is the start of the next. */
    if (text[end] && text[end] != '\n') end = before(text, end);
    for (; spot.column > 0 && at < end; spot.column--) at = after(text, at);
    return at;
}

static void insert_newline(ui *u, char *text, size_t size)
{
    erase(u, text, u->caret, u->caret);
    u->all_selected = false;
    if (strlen(text) + 1 >= size) return;
    memmove(text + u->caret + 1, text + u->caret, strlen(text + u->caret) + 1);
    text[u->caret++] = '\n';
}

/* Pasted text keeps its lines, and a tab becomes two spaces. */
static void insert_lines(ui *u, char *text, size_t size, const char *typed)
{
    while (*typed && strlen(text) + 1 < size) {
        size_t length = strcspn(typed, "\r\n\t");
        if (length >= sizeof(short_string) / 2) length = before(typed, sizeof(short_string) / 2);
        if (length || *typed == '\t')
            insert(u, text, size, length ? string_of("%.*s", (int)length, typed).text : "  ");
        else if (*typed == '\n')
            insert_newline(u, text, size);
        u->all_selected &= *typed == '\r';
        typed += length ? length : 1;
    }
}

/* A new line is indented as the one before. */
static void break_line(ui *u, char *text, size_t size)
{
    size_t start = u->all_selected ? 0 : u->caret;
    while (start && text[start - 1] != '\n') start--;
    const size_t indent = u->all_selected ? 0 : strspn(text + start, " ");
    const size_t kept = indent < u->caret - start ? indent : u->caret - start;
    insert_lines(u, text, size, string_of("\n%*s", (int)kept, "").text);
}

static bool edit_lines(ui *u, char *text, size_t size, int32_t columns)
{
    const int32_t key = u->in.kind == INPUT_KEY ? u->in.code : 0;
    if (u->caret > strlen(text)) u->caret = strlen(text);
    text_spot spot = spot_of(text, u->caret, columns);
    if (u->in.kind == INPUT_TEXT || key == KEY_TAB) {
        insert_lines(u, text, size, key ? "\t" : u->in.text);
    } else if (key == KEY_ENTER && !u->in.control) {
        break_line(u, text, size);
    } else if (key >= KEY_UP && key <= KEY_END && !u->in.control) {
        spot.row += (key == KEY_DOWN) - (key == KEY_UP);
        spot.column = key == KEY_HOME ? 0 : key == KEY_END ? columns : spot.column;
        u->caret = offset_of(text, spot, columns);
    } else {
        return edit(u, text, size);
    }
    u->all_selected = false;
    u->in.kind = INPUT_NONE;
    return false;
}

static void draw_rows(ui *u, box *rows, const char *text, int32_t columns, bool is_selected)
{
    for (size_t start = 0, end = 0;; start = end + (text[end] == '\n')) {
        end = row_end(text, start, columns);
        box row = cut_top(rows, AREA_LINE, 0);
        if (boxes_overlap(row, u->canvas->clip)) {
            short_string shown = string_of("%.*s", (int)(end - start), text + start);
            for (char *tab = shown.text; (tab = strchr(tab, '\t'));) *tab = ' ';
            row.w = text_width(u->canvas, CODE, shown.text);
            if (is_selected) canvas_fill(u->canvas, row, colour_faded(CALM, 0.35F));
            text_put(u->canvas, row, CODE, shown.text);
        }
        if (!text[end]) return;
    }
}

bool ui_text_area(ui *u, box b, const char *label, char *text, size_t size, scroll *s)
{
    canvas *c = u->canvas;
    TAC_ASSERT(text);
    const box inside = box_inset(b, 8, AREA_PADDING);
    const float advance = max_float(text_width(c, CODE, "0000000000") / 10, 1);
    /* A row must fit a short_string, even if its characters take two bytes each. */
    const int32_t columns = (int32_t)clamp((inside.w - 12) / advance, 1, 150);
    if (ui_clicked(u, (box){b.x, b.y, b.w - 14, b.h}, label)) {
        ui_refocus(u, text);
        u->caret =
            offset_of(text,
                      (text_spot){(int32_t)((u->in.pointer.y - inside.y + s->offset) / AREA_LINE),
                                  (int32_t)lroundf((u->in.pointer.x - inside.x) / advance)},
                      columns);
    }
    if (u->focus == text && u->in.kind == INPUT_PRESS && !ui_over(u, b)) u->focus = NULL;
    const bool is_typing =
        u->focus == text && !u->blocked && (u->in.kind == INPUT_KEY || u->in.kind == INPUT_TEXT);
    const bool entered = is_typing && edit_lines(u, text, size, columns);
    const bool focused = u->focus == text && !u->blocked;
    u->focus_drawn |= focused;
    canvas_rounded(c, b, 5, WELL);
    canvas_outline(c, b, 5, 1, focused ? ACCENT : RULE);

    if (focused && u->caret > strlen(text)) u->caret = strlen(text);
    const text_spot caret = spot_of(text, focused ? u->caret : 0, columns);
    const float caret_y = (float)(caret.row * AREA_LINE);
    if (is_typing) {
        s->height = max_float(s->height, caret_y + AREA_LINE);
        s->offset = clamp(s->offset, caret_y + AREA_LINE - inside.h, caret_y);
    }
    box rows = ui_scroll_begin(u, inside, s);
    if (focused)
        canvas_fill(c,
                    (box){rows.x + (float)caret.column * advance, rows.y + caret_y, 1, AREA_LINE},
                    ACCENT);
    draw_rows(u, &rows, text, columns, focused && u->all_selected);
    ui_scroll_end(u, inside, s, rows);
    return entered;
}
