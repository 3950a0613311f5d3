/* Keeping and drawing messages. */
#include "screens/message_log.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SHOWN = 5, KEPT_CHAT = 3 * MAX_MESSAGES / 4 };

static float seconds_left(const log_message *n)
{
    static const float lives[MESSAGE_KIND_COUNT] = {5, 8, 14, 10, 15, 4, 0};
    return lives[n->kind] - n->age;
}

bool message_is_shown(const log_message *n) { return seconds_left(n) > 0; }

rgba message_colour(int32_t kind)
{
    return kind == TAC_NOTICE_ALERT         ? BAD
           : kind == TAC_NOTICE_HINT        ? CALM
           : kind == TAC_NOTICE_ACHIEVEMENT ? ACCENT
                                            : DIM;
}

/* Chat lasts from one match to the next, so a match's notices must not push it out. */
static int32_t first_to_drop(const message_log *b)
{
    int32_t chat = 0;
    for (int32_t i = 0; i < b->count; i++) chat += b->messages[i].kind == MESSAGE_CHAT;
    int32_t at = 0;
    while ((b->messages[at].kind == MESSAGE_CHAT) != (chat > KEPT_CHAT)) at++;
    return at;
}

void message_log_post(message_log *b, log_message n)
{
    TAC_ASSERT(n.kind >= 0 && n.kind < MESSAGE_KIND_COUNT);
    int32_t gone = b->count == MAX_MESSAGES ? first_to_drop(b) : b->count;
    for (int32_t i = 0; n.kind != MESSAGE_CHAT && i < b->count; i++)
        if (b->messages[i].kind == n.kind && !strcmp(b->messages[i].text.text, n.text.text))
            gone = i;
    if (gone < b->count)
        memmove(b->messages + gone, b->messages + gone + 1, (size_t)(--b->count - gone) * sizeof n);
    b->messages[b->count++] = n;
}

void message_log_print(message_log *b, int32_t kind, const char *format, ...)
{
    log_message n = {kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(n.text.text, sizeof n.text.text, format, arguments);
    va_end(arguments);
    message_log_post(b, n);
}

void message_log_refuse(message_log *b, const char *reason)
{
    message_log_post(b, (log_message){MESSAGE_REFUSAL, sentence_of(reason)});
}

void message_log_drop_notices(message_log *b)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < b->count; i++)
        if (b->messages[i].kind == MESSAGE_CHAT) b->messages[kept++] = b->messages[i];
    b->count = kept;
}

void message_log_cancel(message_log *b, int32_t serial)
{
    TAC_ASSERT(serial > 0);
    int32_t kept = 0;
    for (int32_t i = 0; i < b->count; i++)
        if (b->messages[i].serial != serial) b->messages[kept++] = b->messages[i];
    b->count = kept;
}

void message_log_age(message_log *b, float seconds)
{
    for (int32_t i = 0; i < b->count; i++) b->messages[i].age += seconds;
}

const char *reason_of(const tac_error *error)
{
    static const char *const prefixes[] = {"refused: ", "disconnected: "};
    for (int32_t i = 0; i < TAC_COUNT(prefixes); i++)
        if (!strncmp(error->message, prefixes[i], strlen(prefixes[i])))
            return error->message + strlen(prefixes[i]);
    return error->message;
}

short_string sentence_of(const char *text)
{
    size_t length = strlen(text);
    short_string said =
        string_of("%s%s", text, length && strchr(".?!", text[length - 1]) ? "" : ".");
    if (*text >= 'a' && *text <= 'z' && text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        said.text[0] = (char)(*text - 'a' + 'A');
    return said;
}

const log_message *message_log_draw(const message_log *b, ui *u, box room)
{
    static const int32_t icons[] = {TAC_ICON_NONE, TAC_ICON_BELL, ICON_RIGHT, ICON_STAR};
    canvas *c = u->canvas;
    const log_message *clicked = NULL;
    int32_t shown = 0;
    for (int32_t i = b->count - 1; i >= 0 && shown < MAX_SHOWN; i--) {
        const log_message *n = &b->messages[i];
        if (n->kind >= MESSAGE_CHAT || !message_is_shown(n)) continue;
        float opacity = min_float(seconds_left(n), 1);
        float width = min_float(text_width(c, BODY, n->text.text) + 1, room.w - 44);
        box plate = cut_top(&room, text_height(c, width, BODY, n->text.text) + 12, 5);
        plate.w = width + 44;
        if (room.h < 0) break;
        canvas_rounded(c, plate, 6, colour_faded(PANEL, 0.9F * opacity));
        if (n->kind != TAC_NOTICE_NEWS)
            canvas_outline(c, plate, 6, 1, colour_faded(message_colour(n->kind), 0.7F * opacity));
        icon_put(
            c, icons[n->kind], (point){plate.x + 17, plate.y + 15}, 7,
            colour_faded(n->colour ? player_colour(n->colour) : message_colour(n->kind), opacity));
        text_wrap(c, (box){plate.x + 32, plate.y + 6, width, plate.h},
                  pen_in(BODY, colour_faded(INK, opacity)), n->text.text);
        if (n->placed && ui_clicked(u, plate, n->text.text)) clicked = n;
        shown++;
    }
    return clicked;
}

void message_log_draw_chat(const message_log *b, canvas *c, box room, bool all)
{
    for (int32_t i = b->count - 1; i >= 0; i--) {
        const log_message *n = &b->messages[i];
        if ((n->kind != MESSAGE_CHAT && n->kind != MESSAGE_DIALOGUE) ||
            (!all && !message_is_shown(n)))
            continue;
        float name = *n->speaker ? min_float(text_width(c, STRONG, n->speaker), room.w / 2) + 8 : 0;
        float width = min_float(text_width(c, BODY, n->text.text) + 1, room.w - name - 16);
        box line = cut_bottom(&room, text_height(c, width, BODY, n->text.text) + 4, 2);
        if (room.h < 0) break;
        canvas_rounded(c, (box){line.x, line.y, name + width + 16, line.h}, 4,
                       colour_faded(WELL, 0.8F));
        line = box_inset(line, 8, 2);
        text_put(c, (box){line.x, line.y, name, line_height(BODY)},
                 pen_in(STRONG, player_ink(player_colour(n->colour))), n->speaker);
        text_wrap(c, (box){line.x + name, line.y, width, line.h}, *n->speaker ? BODY : QUIET,
                  n->text.text);
    }
}

void banner_draw(canvas *c, point middle, rgba colour, const char *text)
{
    float width = min_float(text_width(c, BODY, text) + 1, 560);
    box plate = box_centred(middle, width + 28, text_height(c, width, BODY, text) + 14);
    canvas_rounded(c, plate, 6, colour_faded(WELL, 0.94F));
    canvas_outline(c, plate, 6, 1, colour);
    text_wrap(c, (box){plate.x + 14, plate.y + 7, width, plate.h}, pen_at(BODY, ALIGN_MIDDLE),
              text);
}

void message_log_draw_refusal(const message_log *b, canvas *c, point middle)
{
    int32_t i = b->count - 1;
    while (i >= 0 && b->messages[i].kind != MESSAGE_REFUSAL) i--;
    if (i >= 0 && message_is_shown(&b->messages[i]))
        banner_draw(c, middle, BAD, b->messages[i].text.text);
}
