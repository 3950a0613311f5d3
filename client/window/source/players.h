/* What a lobby says of each player during a match, and the announcements that its changes make. */
#ifndef TACTUS_WINDOW_SOURCE_PLAYERS_H
#define TACTUS_WINDOW_SOURCE_PLAYERS_H

#include "screens/message_log.h"
#include <tactus/lobby.h>

/* Who has a seat. It says nothing of defeat or of lag. */
typedef enum occupant {
    OCCUPANT_PERSON,
    OCCUPANT_DROPPED,
    OCCUPANT_COMPUTER,
    OCCUPANT_CLOSED, /* nobody, and no newcomer may take it */
    OCCUPANT_OPEN,
} occupant;

occupant occupant_of(const tac_lobby *lobby, int32_t seat);

/* The last lobby that was announced. A zeroed struct has seen none. */
typedef struct announcer {
    bool has_seen;
    int32_t host;
    tac_fixed speed;
    struct {
        occupant occupant;
        char name[TAC_NAME_SIZE];
    } seats[TAC_LOBBY_SEATS];
} announcer;

/* Posts a message for each change to the speed, the host or another player. `self` is the reader's
 * own entry in the lobby, and may be NULL. */
void announcer_update(announcer *known, const tac_lobby *lobby, const tac_person *self,
                      message_log *log);

/* Returns the next of the usual speeds, above this one or with a negative step below it. At either
 * end it returns the speed itself. */
tac_fixed speed_step(tac_fixed speed, int32_t step);
/* Returns a name such as "Fast (1.5×)". */
short_string speed_name(tac_fixed speed);

#endif
