/* The records that ride inside messages, datagrams and the roster's file. */
#ifndef TAC_NET_RECORDS_H
#define TAC_NET_RECORDS_H

#include "net/record.h"
#include "net/secrets.h"
#include <tactus/room.h>

enum { TAC_MAX_LEVEL = 255 };

/* What a seat's player needs a resumed room to remember. */
typedef struct tac_claim {
    char token[TAC_TOKEN_SIZE]; /* a digest, which reclaims nothing by itself; or "" */
    uint64_t tenure;            /* changes with the token, and with the match */
    bool reserved;              /* its player has not given it up */
    int32_t pauses_left;
    int32_t first_sequence; /* in a roster: that of the seat's account */
} tac_claim;

/* All that a replay does not hold, and that a room needs in order to carry its match on. */
typedef struct tac_roster {
    uint64_t seed, match;
    int32_t resumptions;
    char name[TAC_NAME_SIZE], address[TAC_NAME_SIZE];
    int32_t port;
    tac_lock lock;
    tac_house_rules rules;
    int32_t host_seat;
    int32_t seat_count, claim_count;
    tac_lobby_seat seats[TAC_MAX_SEATS];
    tac_claim claims[TAC_MAX_SEATS];
} tac_roster;

typedef struct tac_client_health {
    int32_t seat, role, sync;
    char name[TAC_NAME_SIZE];
    bool away;
    int32_t round_trip_ms, loss_thousandths, backlog_ticks, desyncs;
    uint64_t backlog_bytes, bytes_sent, bytes_received;
} tac_client_health;

/* What `tactus status` shows. */
typedef struct tac_health {
    char name[TAC_NAME_SIZE], game[TAC_NAME_SIZE], version[16];
    int32_t stage, tick, paused_by, delay_ticks, period_us;
    bool withheld; /* tick times and bytes are zero, since they would say what the fog hides */
    int32_t tick_mean_us, tick_p99_us, tick_max_us;
    int32_t client_count;
    tac_client_health clients[TAC_LOBBY_PEOPLE];
} tac_health;

extern const tac_record_form tac_setup_form, tac_lobby_form, tac_roster_form, tac_health_form;

#endif
