/* The lobby: who is in a room, what they will play, and what they may ask of it.
 *
 * But for a request, these are plain values that borrow nothing, so they may be copied to any
 * thread. Their texts are UTF-8 with no control codes, and the numbers of their enumerations are
 * part of the protocol. */
#ifndef TACTUS_LOBBY_H
#define TACTUS_LOBBY_H

#include <tactus/base.h>

enum {
    TAC_TEXT_SIZE = 256, /* with the terminator: a line of chat, or a parameter's value */
    TAC_LOBBY_SEATS = 64,
    TAC_LOBBY_PEOPLE = 320, /* every connection, and a player who is away for each seat */
    TAC_LOBBY_PARAMS = 64,
    TAC_LOBBY_GAMES = 32,
};

typedef enum tac_room_stage {
    TAC_STAGE_LOBBY,
    TAC_STAGE_LOADING, /* the match is made, and waits for its players to hold it */
    TAC_STAGE_PLAYING,
    TAC_STAGE_OVER,
} tac_room_stage;

typedef enum tac_pace {
    TAC_PACE_DEADLINE, /* a tick never waits, and a late command runs on the next open one */
    TAC_PACE_STRICT,   /* a tick waits for every player's turn */
} tac_pace;

typedef enum tac_role {
    TAC_ROLE_PLAYER,
    TAC_ROLE_SPECTATOR,
    TAC_ROLE_STANDBY, /* a second server, which keeps a copy of the match */
    TAC_ROLE_MONITOR, /* `tactus status`; it is not listed */
} tac_role;

typedef struct tac_setting_text {
    char name[TAC_NAME_SIZE], value[TAC_TEXT_SIZE];
} tac_setting_text;

/* What will be played. A game's maps are its scenarios. */
typedef struct tac_setup {
    char game[TAC_NAME_SIZE];     /* one of the lobby's `games` */
    char scenario[TAC_NAME_SIZE]; /* "" asks for the first */
    int32_t seats;                /* 0 asks for the nearest to the present number that fits */
    int32_t param_count;
    tac_setting_text params[TAC_LOBBY_PARAMS];
} tac_setup;

typedef struct tac_person {
    int32_t id; /* from 1, and never used twice by one room */
    char name[TAC_NAME_SIZE];
    int32_t role; /* a tac_role */
    int32_t seat; /* 0 unless a player */
    bool ready;   /* of a standby: the host has admitted it */
    bool away;    /* the connection is lost, and the seat is kept for its token */
    int32_t pauses_left;
    int32_t round_trip_ms; /* 0 except before the match */
} tac_person;

typedef struct tac_lobby_seat {
    int32_t person;           /* or 0 */
    char name[TAC_NAME_SIZE]; /* of whoever has it, or last had it in this match */
    int32_t team;             /* 0 is on its own */
    bool open;                /* a newcomer may take it */
    bool computer;            /* it is the computer's, and nobody can take it */
    int32_t level;            /* of the computer, from 1; 0 is the server's choice */
    bool stand_in;            /* the computer is holding it for a player */
    bool waited_for;          /* the match is held up by it */
} tac_lobby_seat;

typedef struct tac_game_name {
    char name[TAC_NAME_SIZE];
} tac_game_name;

typedef struct tac_lobby {
    char name[TAC_NAME_SIZE]; /* the server's */
    int32_t stage;            /* a tac_room_stage */
    int32_t host;             /* a person, or 0 */
    tac_setup setup;
    int32_t edition;              /* rises whenever everyone must be ready again */
    int32_t min_seats, max_seats; /* that the scenario takes */
    bool fogged;
    bool resumed; /* the match comes from a replay, so its setup and teams are fixed */
    int32_t first_tick;
    int32_t pace; /* a tac_pace */
    int32_t delay_ticks;
    int32_t spectator_delay_seconds;
    int32_t paused_by;           /* a seat, or 0 */
    char standby[TAC_NAME_SIZE]; /* where the match goes on if this server is lost, or "" */

    int32_t seat_count, person_count, game_count;
    tac_lobby_seat seats[TAC_LOBBY_SEATS]; /* seat 1 is at index 0 */
    tac_person people[TAC_LOBBY_PEOPLE];   /* in the order in which they came */
    tac_game_name games[TAC_LOBBY_GAMES];  /* that the host may choose from */
} tac_lobby;

/* NULL if there is nobody with that id. */
TAC_API const tac_person *tac_lobby_person(const tac_lobby *lobby, int32_t id);

typedef enum tac_audience {
    TAC_AUDIENCE_ALL,
    TAC_AUDIENCE_TEAM,
    TAC_AUDIENCE_SPECTATORS, /* all that a spectator can reach during a match */
} tac_audience;

/* Each comment names the members that the request uses. */
typedef enum tac_request_kind {
    TAC_REQUEST_READY,  /* value: 1 or 0. The match starts when every seat is filled and ready. */
    TAC_REQUEST_RENAME, /* text */
    TAC_REQUEST_CHAT,   /* text; value: a tac_audience */
    TAC_REQUEST_TEAM,   /* seat, value. Another's seat is for the host. */
    /* seat, or 0 to spectate; person, or 0 for oneself. Another person is for the host, who can
     * also swap two in the lobby. */
    TAC_REQUEST_SIT,
    TAC_REQUEST_PAUSE,
    TAC_REQUEST_UNPAUSE,

    /* The rest are for the host. */
    TAC_REQUEST_SETUP,     /* setup. Everyone must then be ready again. */
    TAC_REQUEST_COMPUTER,  /* seat; value: the level */
    TAC_REQUEST_OPEN,      /* seat: from the computer, or from a player who is away */
    TAC_REQUEST_START,     /* once the others are ready. Empty seats stay open to latecomers. */
    TAC_REQUEST_END,       /* the match, for everyone */
    TAC_REQUEST_KICK,      /* person */
    TAC_REQUEST_PASS_HOST, /* person */
    TAC_REQUEST_ADMIT,     /* person: a standby, which is then sent everything */
} tac_request_kind;

/* What it points to is read only while it is being sent. Leave what it does not use zero. */
typedef struct tac_request {
    tac_request_kind kind;
    int32_t person, seat, value;
    const char *text;
    const tac_setup *setup;
} tac_request;

#endif
