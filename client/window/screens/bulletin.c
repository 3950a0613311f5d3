/* Keeping and drawing notes. */
#include "screens/bulletin.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SHOWN = 5 };

static float seconds_left(const note *n)
{
    static const float lives[NOTE_KINDS] = {5, 8, 14, 10, 15, 4};
    return lives[n->kind] - n->age;
}

bool note_is_shown(const note *n) { return seconds_left(n) > 0; }

tac_colour note_colour(int32_t kind)
{
    return kind == TAC_NOTICE_ALERT         ? BAD
           : kind == TAC_NOTICE_HINT        ? CALM
           : kind == TAC_NOTICE_ACHIEVEMENT ? ACCENT
                                            : DIM;
}

void bulletin_post(bulletin *b, note n)
{
    int32_t gone = b->count == KEPT_NOTES ? 0 : b->count;
    for (int32_t i = 0; n.kind != NOTE_CHAT && i < b->count; i++)
        if (b->notes[i].kind == n.kind && !strcmp(b->notes[i].text.text, n.text.text)) gone = i;
    if (gone < b->count)
        memmove(b->notes + gone, b->notes + gone + 1, (size_t)(--b->count - gone) * sizeof n);
    b->notes[b->count++] = n;
}

void bulletin_say(bulletin *b, int32_t kind, const char *format, ...)
{
    note n = {kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(n.text.text, sizeof n.text.text, format, arguments);
    va_end(arguments);
    bulletin_post(b, n);
}

void bulletin_refuse(bulletin *b, const char *reason)
{
    bulletin_post(b, (note){NOTE_REFUSAL, sentence_of(reason)});
}

void bulletin_drop_notices(bulletin *b)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < b->count; i++)
        if (b->notes[i].kind == NOTE_CHAT) b->notes[kept++] = b->notes[i];
    b->count = kept;
}

void bulletin_age(bulletin *b, float seconds)
{
    for (int32_t i = 0; i < b->count; i++) b->notes[i].age += seconds;
}

words sentence_of(const char *text)
{
    size_t length = strlen(text);
    words said = words_of("%s%s", text, length && strchr(".?!", text[length - 1]) ? "" : ".");
    if (*text >= 'a' && *text <= 'z' && text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        said.text[0] = (char)(*text - 'a' + 'A');
    return said;
}

const note *bulletin_draw(const bulletin *b, ui *u, box room)
{
    static const int32_t icons[] = {TAC_ICON_NONE, TAC_ICON_BELL, ICON_RIGHT, ICON_STAR};
    canvas *c = u->canvas;
    const note *clicked = NULL;
    int32_t shown = 0;
    for (int32_t i = b->count - 1; i >= 0 && shown < MOST_SHOWN; i--) {
        const note *n = &b->notes[i];
        if (n->kind >= NOTE_CHAT || !note_is_shown(n)) continue;
        float opacity = least(seconds_left(n), 1);
        float width = least(text_width(c, BODY, n->text.text) + 1, room.w - 44);
        box plate = cut_top(&room, text_height(c, width, BODY, n->text.text) + 12, 5);
        plate.w = width + 44;
        if (room.h < 0) break;
        canvas_rounded(c, plate, 6, colour_faded(PANEL, 0.9F * opacity));
        if (n->kind != TAC_NOTICE_NEWS)
            canvas_outline(c, plate, 6, 1, colour_faded(note_colour(n->kind), 0.7F * opacity));
        icon_put(c, icons[n->kind], (point){plate.x + 17, plate.y + 15}, 7,
                 colour_faded(n->seat ? seat_colour(n->seat) : note_colour(n->kind), opacity));
        text_wrap(c, (box){plate.x + 32, plate.y + 6, width, plate.h},
                  pen_in(BODY, colour_faded(INK, opacity)), n->text.text);
        if (n->placed && ui_clicked(u, plate, n->text.text)) clicked = n;
        shown++;
    }
    return clicked;
}

void bulletin_draw_chat(const bulletin *b, canvas *c, box room, bool all)
{
    for (int32_t i = b->count - 1; i >= 0; i--) {
        const note *n = &b->notes[i];
        if (n->kind != NOTE_CHAT || (!all && !note_is_shown(n))) continue;
        float name = *n->speaker ? least(text_width(c, STRONG, n->speaker), room.w / 2) + 8 : 0;
        float width = least(text_width(c, BODY, n->text.text) + 1, room.w - name - 16);
        box line = cut_bottom(&room, text_height(c, width, BODY, n->text.text) + 4, 2);
        if (room.h < 0) break;
        canvas_rounded(c, (box){line.x, line.y, name + width + 16, line.h}, 4,
                       colour_faded(WELL, 0.8F));
        line = box_inset(line, 8, 2);
        text_put(c, (box){line.x, line.y, name, line_height(BODY)},
                 pen_in(STRONG, seat_ink(n->seat)), n->speaker);
        text_wrap(c, (box){line.x + name, line.y, width, line.h}, *n->speaker ? BODY : QUIET,
                  n->text.text);
    }
}

void banner_draw(canvas *c, point middle, tac_colour colour, const char *text)
{
    float width = least(text_width(c, BODY, text) + 1, 560);
    box plate = box_round(middle, width + 28, text_height(c, width, BODY, text) + 14);
    canvas_rounded(c, plate, 6, colour_faded(WELL, 0.94F));
    canvas_outline(c, plate, 6, 1, colour);
    text_wrap(c, (box){plate.x + 14, plate.y + 7, width, plate.h}, pen_at(BODY, ALIGN_MIDDLE),
              text);
}

void bulletin_draw_refusal(const bulletin *b, canvas *c, point middle)
{
    int32_t i = b->count - 1;
    while (i >= 0 && b->notes[i].kind != NOTE_REFUSAL) i--;
    if (i >= 0 && note_is_shown(&b->notes[i])) banner_draw(c, middle, BAD, b->notes[i].text.text);
}
