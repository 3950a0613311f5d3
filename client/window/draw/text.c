/* Laying out text. Most characters are cached in the atlas one by one. A run of a script that needs
 * shaping is cached whole. */
#include "draw/text.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { KEY_TEXT = 4, LONGEST_RUN = 96, WIDEST_TILE = 1024 };

#define REPLACEMENT "\xef\xbf\xbd"
#define ELLIPSIS "\xe2\x80\xa6"

/* The scripts from Hebrew to Khmer need shaping. */
static bool needs_shaping(uint32_t code) { return code >= 0x590 && code < 0x1800; }
static bool is_mark(uint32_t code)
{
    return (code >= 0x300 && code < 0x370) || code == 0x200c || code == 0x200d;
}

/* Returns how many bytes at the start of the text are rendered together, or 0 if they are
 * invalid. */
static size_t piece_length(const char *text, const char *end)
{
    uint32_t first = 0;
    size_t length = tac_utf8_next(text, (size_t)(end - text), &first);
    if (!length || first < ' ') return 0;
    while (text + length < end && length < LONGEST_RUN) {
        size_t space = needs_shaping(first) && text[length] == ' ';
        const char *at = text + length + space;
        uint32_t code = 0;
        size_t size = at < end ? tac_utf8_next(at, (size_t)(end - at), &code) : 0;
        if (!size || !(is_mark(code) || (needs_shaping(first) && code >> 7 == first >> 7))) break;
        length += space + size;
    }
    return length;
}

/* Returns the tile of the next glyph or run, and moves past it. If the atlas is full, the tile is
 * empty. */
static tile take_piece(canvas *c, pen p, const char **text, const char *end)
{
    char piece[LONGEST_RUN + 8] = REPLACEMENT;
    size_t length = piece_length(*text, end);
    if (length) {
        memcpy(piece, *text, length);
        piece[length] = '\0';
    }
    *text += length ? length : 1;
    int32_t pixels = (int32_t)(p.size * c->scale + 0.5F);
    uint64_t key = hash_combine(hash_combine(hash_combine(0, KEY_TEXT), (uint64_t)pixels), p.face);
    for (const char *at = piece; *at; at++) key = hash_combine(key, (uint8_t)*at);
    const tile *found = atlas_find(&c->atlas, key);
    if (found) return *found;

    glyph_bitmap set = c->fonts.set(c->fonts.context, piece, pixels, p.face);
    tile *t = atlas_add(&c->atlas, key, tac_min(set.w, WIDEST_TILE), set.h);
    if (!t) return (tile){.advance = set.advance};
    *t = (tile){t->x, t->y, t->w, t->h, set.left, set.top, set.advance};
    for (int32_t y = 0; y < t->h; y++)
        for (int32_t x = 0; x < t->w; x++)
            memset(atlas_row(&c->atlas, t, y) + x, set.coverage[y * set.w + x], sizeof(rgba));
    return *t;
}

/* Sets `end` to the end of as much of the text as fits the width, and returns that part's width. */
static float fit(canvas *c, pen p, const char *text, const char **end, float room)
{
    float width = 0;
    while (text < *end) {
        const char *start = text;
        float next = width + (float)take_piece(c, p, &text, *end).advance / c->scale;
        if (next > room + 0.01F) {
            *end = start;
            break;
        }
        width = next;
    }
    return width;
}

float text_width(canvas *c, pen p, const char *text)
{
    const char *end = text + strlen(text);
    return fit(c, p, text, &end, INFINITY);
}

static void set_line(canvas *c, box b, pen p, const char *text, const char *end)
{
    if (b.y > c->clip.y + c->clip.h || b.y + b.h < c->clip.y) return;
    float x = roundf(b.x * c->scale);
    float baseline = roundf((b.y + b.h / 2 + p.size * 0.36F) * c->scale);
    while (text < end) {
        tile t = take_piece(c, p, &text, end);
        canvas_copy(c, (box){x + (float)t.left, baseline + (float)t.top, (float)t.w, (float)t.h},
                    (box){(float)t.x, (float)t.y, (float)t.w, (float)t.h}, p.colour);
        x += (float)t.advance;
    }
}

float text_put(canvas *c, box b, pen p, const char *text)
{
    static const char ellipsis[] = ELLIPSIS;
    const char *end = text + strlen(text);
    float width = fit(c, p, text, &end, b.w);
    float dots = *end ? text_width(c, p, ellipsis) : 0;
    if (*end) width = fit(c, p, text, &end, b.w - dots);
    b.x += (b.w - width - dots) * (float)p.align / 2;
    set_line(c, b, p, text, end);
    b.x += width;
    if (*end) set_line(c, b, p, ellipsis, ellipsis + strlen(ellipsis));
    return width + dots;
}

static float flow(canvas *c, box b, pen p, const char *text, bool draws)
{
    box line = {b.x, b.y, b.w, line_height(p)};
    while (*text) {
        const char *stop = text + strcspn(text, "\n");
        const char *end = stop;
        fit(c, p, text, &end, b.w);
        const char *space = end;
        while (end < stop && space > text && *space != ' ') space--;
        if (space > text + strspn(text, " ")) end = space;
        if (end == text && end < stop) take_piece(c, p, &end, stop);
        line.x = b.x + (p.align ? (b.w - fit(c, p, text, &end, INFINITY)) * (float)p.align / 2 : 0);
        if (draws) set_line(c, line, p, text, end);
        if (draws && p.is_struck)
            canvas_fill(c, (box){line.x, line.y + line.h / 2, fit(c, p, text, &end, INFINITY), 1},
                        p.colour);
        text = end + (*end == ' ' || *end == '\n');
        line.y += line.h;
    }
    return line.y - b.y;
}

float text_wrap(canvas *c, box b, pen p, const char *text) { return flow(c, b, p, text, true); }

float text_height(canvas *c, float width, pen p, const char *text)
{
    return flow(c, (box){.w = width}, p, text, false);
}

float text_print(canvas *c, box b, pen p, const char *format, ...)
{
    short_string w;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(w.text, sizeof w.text, format, arguments);
    va_end(arguments);
    return text_put(c, b, p, w.text);
}

short_string string_of(const char *format, ...)
{
    short_string w;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(w.text, sizeof w.text, format, arguments);
    va_end(arguments);
    return w;
}

short_string string_of_name(const char *name)
{
    tac_buffer text = {0};
    tac_print_as_words(&text, name, true);
    short_string said = string_of("%s", tac_buffer_text(&text));
    tac_buffer_free(&text);
    return said;
}

short_string string_of_time(int32_t ticks, int32_t tick_rate)
{
    TAC_ASSERT(tick_rate > 0);
    int32_t s = ticks / tick_rate;
    return s >= 3600 ? string_of("%d:%02d:%02d", s / 3600, s / 60 % 60, s % 60)
                     : string_of("%d:%02d", s / 60, s % 60);
}

short_string string_of_number(double value)
{
    double size = fabs(value);
    if (size >= 999999.5) return string_of("%.1fM", value / 1e6);
    if (size >= 999.5) return string_of("%ld,%03ld", lround(value) / 1000, lround(size) % 1000);
    return string_of("%.*f", size < 10 && value != floor(value), value);
}
