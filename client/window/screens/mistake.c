/* Showing a mistake in a game: its message, and under that the source and a mark at the place. */
#include <string.h>

#include "screens/match_view.h"

enum { PADDING = 12, HEADING_HEIGHT = 20, EXCERPT_LINE = 16 };

typedef struct mistake_lines {
    short_string message, source, mark;
} mistake_lines;

static short_string take_line(tac_bytes *rest)
{
    const uint8_t *end = memchr(rest->data, '\n', rest->size);
    const size_t length = end ? (size_t)(end - rest->data) : rest->size;
    const short_string line = string_of("%.*s", (int)length, (const char *)rest->data);
    *rest = (tac_bytes){rest->data + length + (end != NULL), rest->size - length - (end != NULL)};
    return line;
}

static void drop_first(short_string *line)
{
    size_t size = *line->text != '\0';
    while (((uint8_t)line->text[size] & 0xc0) == 0x80) size++;
    memmove(line->text, line->text + size, strlen(line->text + size) + 1);
}

/* The excerpt loses its start, as far as is needed for the mark to fit the width. */
static mistake_lines split(const tac_buffer *mistake, canvas *c, float width)
{
    tac_bytes rest = tac_buffer_bytes(mistake);
    mistake_lines lines;
    lines.message = take_line(&rest);
    lines.source = take_line(&rest);
    lines.mark = take_line(&rest);
    while (*lines.mark.text == ' ' &&
           (*lines.source.text == ' ' || text_width(c, CODE, lines.mark.text) > 0.8F * width)) {
        drop_first(&lines.source);
        drop_first(&lines.mark);
    }
    return lines;
}

float mistake_height(const tac_buffer *mistake, const char *heading, canvas *c, float width)
{
    if (!mistake->size) return 0;
    const mistake_lines lines = split(mistake, c, width - 2 * PADDING);
    return 16 + (heading ? HEADING_HEIGHT : 0.0F) +
           text_height(c, width - 2 * PADDING, BODY, lines.message.text) +
           (*lines.source.text ? 2 * EXCERPT_LINE + 4 : 0.0F);
}

float mistake_draw(const tac_buffer *mistake, const char *heading, canvas *c, box b)
{
    if (!mistake->size) return 0;
    b.h = mistake_height(mistake, heading, c, b.w);
    canvas_rounded(c, b, 6, WELL);
    canvas_outline(c, b, 6, 1, BAD);
    box room = box_inset(b, PADDING, 8);
    const mistake_lines lines = split(mistake, c, room.w);
    if (heading) text_put(c, cut_top(&room, HEADING_HEIGHT, 0), pen_in(STRONG, BAD), heading);
    cut_top(&room, text_wrap(c, room, BODY, lines.message.text), 4);
    text_put(c, cut_top(&room, EXCERPT_LINE, 0), pen_in(CODE, DIM), lines.source.text);
    text_put(c, cut_top(&room, EXCERPT_LINE, 0), pen_in(CODE, BAD), lines.mark.text);
    return b.h;
}
