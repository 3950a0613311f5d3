/* The records that messages and the tokens file hold. The public headers declare most of them. */
#ifndef TAC_NET_PROTOCOL_RECORDS_H
#define TAC_NET_PROTOCOL_RECORDS_H

#include "net/protocol/certificate.h"
#include "net/protocol/record.h"
#include "net/protocol/secrets.h"
#include <tactus/room.h>

enum { TAC_MAX_LEVEL = 255 };

/* A player's right to a seat, which lasts through a lost connection or a restart of the server. */
typedef struct tac_reservation {
    /* The player's public key, or "". In a roster from release 1.0 it is the digest of the player's
     * token, which is half as long, until that player comes back. */
    char key[TAC_KEY_SIZE];
    uint64_t session_id; /* changes when the player does, and with each match */
    bool reserved;       /* the player has not given the seat up */
    int32_t pauses_left;
    /* The number of the seat's last command before the replay begins. Only a roster fills it in. */
    int32_t first_sequence;
} tac_reservation;

/* What the servers of one match need in order to agree on which of them runs it. */
typedef struct tac_succession {
    char secret[TAC_TOKEN_SIZE]; /* for certificates; "" in a roster from release 1.0 */
    int32_t epoch;               /* as in a certificate */
    bool overrules;
    /* The addresses, with ports, of the last standby and of the server that this one took over
     * from. Each may be "". */
    char standby[TAC_NAME_SIZE], predecessor[TAC_NAME_SIZE];
} tac_succession;

/* Everything besides the replay that a room needs in order to resume a match. It is what the tokens
 * file holds, and what a standby is sent. */
typedef struct tac_roster {
    uint64_t seed, match; /* `match` is the match's random id */
    int32_t resumptions;  /* how many times the match has been resumed */
    char name[TAC_NAME_SIZE], address[TAC_NAME_SIZE];
    int32_t port;
    tac_password_key password;
    tac_house_rules rules;
    int32_t host_seat;
    int32_t seat_count, reservation_count;
    tac_lobby_seat seats[TAC_MAX_SEATS];
    tac_reservation reservations[TAC_MAX_SEATS];
    tac_succession succession;
    char admitted_standby[TAC_KEY_SIZE]; /* the public key of the one that the host admitted, or ""
                                          */
    tac_bytes private_settings;          /* borrowed */
    tac_fixed speed; /* the match's present one, which the host may have changed; or 0 */
} tac_roster;

extern const tac_record_form tac_setup_form, tac_lobby_form, tac_roster_form, tac_health_form,
    tac_lobby_map_form;

#endif
