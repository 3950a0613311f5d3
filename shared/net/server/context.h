/* What every part of a room may read: its settings, its clock and its match. Through it a part also
 * reports events to the room's owner. Only room.c and the functions here change it. */
#ifndef TAC_NET_SERVER_CONTEXT_H
#define TAC_NET_SERVER_CONTEXT_H

#include "net/server/match_state.h"

typedef struct tac_room_context {
    /* After the room is created, the texts, setup, games and replay that this points to
     * are gone. */
    tac_room_desc desc;
    tac_house_rules rules; /* the descriptor's, with defaults filled in and the present speed */
    char name[TAC_NAME_SIZE], address[TAC_NAME_SIZE], standby_from[TAC_NAME_SIZE];
    tac_buffer private_settings;
    tac_net_clock clock; /* every time that a part keeps is by this clock, unless it says not */
    const tac_match_state *match;
} tac_room_context;

static inline void tac_room_context_set_speed(tac_room_context *context, tac_fixed speed)
{
    context->rules.speed = speed;
}

/* Reports an event to the owner. It fills in the match's tick, except in a desync. */
void tac_room_notify(const tac_room_context *context, tac_room_event event);
/* Reports an event that is about one person. `text` may be NULL. */
void tac_room_notify_about(const tac_room_context *context, tac_room_event_kind kind,
                           const tac_person *person, const char *text);
/* Reports a TAC_ROOM_NOTICE, with `word` as its name and the formatted sentence as its text. */
TAC_PRINTF(4)
void tac_room_notice(const tac_room_context *context, const char *word, int32_t seat,
                     const char *format, ...);
/* Returns 64 random bits from the transport. */
uint64_t tac_room_random(const tac_room_context *context);

#endif
