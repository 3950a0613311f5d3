/* The messages that the player is shown: notices, chat, refusals and past dialogue. */
#ifndef TACTUS_WINDOW_SCREENS_MESSAGE_LOG_H
#define TACTUS_WINDOW_SCREENS_MESSAGE_LOG_H

#include "draw/ui.h"

/* A message's kind is one of these, or a tac_notice_kind other than a flash. */
enum {
    MESSAGE_CHAT = TAC_NOTICE_ACHIEVEMENT + 1,
    MESSAGE_REFUSAL,
    MESSAGE_DIALOGUE,
    MESSAGE_KIND_COUNT
};
enum { MAX_MESSAGES = 64 };

typedef struct log_message {
    int32_t kind;
    short_string text;
    char speaker[80];
    int32_t colour; /* the number of the player's colour that it is shown in, or 0 */
    bool placed;
    point place;
    float age;      /* in seconds */
    int32_t serial; /* of its event if that was predicted, or 0 */
    bool is_marker;
} log_message;

/* A zeroed struct is empty. */
typedef struct message_log {
    log_message messages[MAX_MESSAGES]; /* the oldest is first */
    int32_t count;
} message_log;

/* Adds a message. Except for chat, it replaces an earlier one that has the same text. */
void message_log_post(message_log *b, log_message n);
TAC_PRINTF(3) void message_log_print(message_log *b, int32_t kind, const char *format, ...);
/* Adds a refusal, from one of the engine's messages. */
void message_log_refuse(message_log *b, const char *reason);
/* Drops the messages of a predicted event that did not happen. */
void message_log_cancel(message_log *b, int32_t serial);
/* Drops everything but chat. Call it after a jump in time. */
void message_log_drop_notices(message_log *b);
void message_log_age(message_log *b, float seconds);
bool message_is_shown(const log_message *n);
rgba message_colour(int32_t kind);

/* Draws notices down from the top of the box. Returns one that was clicked and has a place, or
 * NULL. */
const log_message *message_log_draw(const message_log *b, ui *u, box room);
/* Draws recent chat up from the bottom of the box, or with `all`, as much chat and dialogue as
 * fits. */
void message_log_draw_chat(const message_log *b, canvas *c, box room, bool all);
/* Draws the latest refusal, centred on a point. */
void message_log_draw_refusal(const message_log *b, canvas *c, point middle);

/* Draws text on a banner, centred on a point. */
void banner_draw(canvas *c, point middle, rgba colour, const char *text);
/* Returns the message of a seat's failure, without the "refused" or "disconnected" before it. */
const char *reason_of(const tac_error *error);
/* Adds the capital and the full stop that the engine's messages lack. */
short_string sentence_of(const char *text);

#endif
