/* What the player is told: notices, chat and refusals. */
#ifndef TACTUS_WINDOW_SCREENS_BULLETIN_H
#define TACTUS_WINDOW_SCREENS_BULLETIN_H

#include "draw/ui.h"

/* These follow a look's kinds of notice. */
enum { NOTE_CHAT = TAC_NOTICE_ACHIEVEMENT + 1, NOTE_REFUSAL, NOTE_KINDS };
enum { KEPT_NOTES = 64 };

typedef struct note {
    int32_t kind;
    words text;
    char speaker[80];
    int32_t seat; /* whose colour it bears, or 0 */
    bool placed;
    point place;
    float age; /* in seconds */
} note;

/* Zero is empty. */
typedef struct bulletin {
    note notes[KEPT_NOTES]; /* the latest last */
    int32_t count;
} bulletin;

/* One that repeats another takes its place. */
void bulletin_post(bulletin *b, note n);
TAC_PRINTF(3) void bulletin_say(bulletin *b, int32_t kind, const char *format, ...);
/* One of the engine's messages, as a sentence. */
void bulletin_refuse(bulletin *b, const char *reason);
/* After a leap in time. Chat stays. */
void bulletin_drop_notices(bulletin *b);
void bulletin_age(bulletin *b, float seconds);
bool note_is_shown(const note *n);
tac_colour note_colour(int32_t kind);

/* Notices down from the top of the box. Returns one that was clicked and has a place, or NULL. */
const note *bulletin_draw(const bulletin *b, ui *u, box room);
/* Chat up from the bottom of the box: the recent, or with `all` whatever fits. */
void bulletin_draw_chat(const bulletin *b, canvas *c, box room, bool all);
/* The latest refusal, round a point. */
void bulletin_draw_refusal(const bulletin *b, canvas *c, point middle);

/* A line on a plate, round a point. */
void banner_draw(canvas *c, point middle, tac_colour colour, const char *text);
/* With a capital and a full stop, as the engine's messages lack them. */
words sentence_of(const char *text);

#endif
