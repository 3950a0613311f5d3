/* The lobby: who is in a room, what they will play, and the requests that they can make.
 *
 * Except for tac_request and tac_lobby_map, these structs are plain values that borrow nothing, so
 * they may be copied to any thread. Their texts are UTF-8 with no control codes. The numbers of the
 * enumerations are part of the protocol. */
#ifndef TACTUS_LOBBY_H
#define TACTUS_LOBBY_H

#include <tactus/base.h>
#include <tactus/fixed.h>

enum {
    TAC_TEXT_SIZE = 256, /* of a line of chat or a parameter's value, with its terminator */
    TAC_LOBBY_SEATS = 64,
    TAC_LOBBY_PEOPLE = 320, /* one for each connection, and an absent player for each seat */
    TAC_LOBBY_PARAMS = 64,
    TAC_LOBBY_GAMES = 32,
    TAC_LOBBY_COLOURS = 12,   /* that players choose from */
    TAC_LOBBY_MAP_SIDE = 512, /* the most cells along a side of the lobby's map */
    TAC_LOBBY_MAP_MARKS = 1024,
};

typedef enum tac_room_stage {
    TAC_STAGE_LOBBY,
    TAC_STAGE_LOADING, /* the match has been launched, and waits for its players to load it */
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
    TAC_ROLE_MONITOR, /* it is sent only the room's health, and is not listed in the lobby */
} tac_role;

/* What spectators see of a match. */
typedef enum tac_spectators {
    /* In a game with secrets that people play, it is TAC_SPECTATORS_PUBLIC, unless the rules give a
     * spectator delay or admit lockstep clients. Otherwise it is TAC_SPECTATORS_ALL with fog or a
     * delay, and TAC_SPECTATORS_PUBLIC without. */
    TAC_SPECTATORS_AUTO,
    TAC_SPECTATORS_OFF,    /* nobody may spectate */
    TAC_SPECTATORS_PUBLIC, /* what every seat knows */
    TAC_SPECTATORS_TEAM,   /* what every seat of one team knows */
    TAC_SPECTATORS_ALL,    /* what any seat knows, with no fog */
} tac_spectators;

/* One of a game's parameters, with its value as text. */
typedef struct tac_setting_text {
    char name[TAC_NAME_SIZE], value[TAC_TEXT_SIZE];
} tac_setting_text;

/* What will be played. To choose one of a game's maps, choose its scenario. */
typedef struct tac_setup {
    char game[TAC_NAME_SIZE];     /* one of the lobby's `games` */
    char scenario[TAC_NAME_SIZE]; /* "" asks for the game's first */
    int32_t seats;                /* 0 keeps the present number, as nearly as the game allows */
    int32_t param_count;
    tac_setting_text params[TAC_LOBBY_PARAMS];
} tac_setup;

/* A player, a spectator or a standby. */
typedef struct tac_person {
    int32_t id; /* ids start at 1, and a room never uses one twice */
    char name[TAC_NAME_SIZE];
    int32_t role; /* a tac_role */
    int32_t seat; /* the number of a player's seat; otherwise 0 */
    bool ready;   /* for a standby, this means that it has been admitted */
    bool away;    /* it has lost its connection, and its seat is kept for its token */
    int32_t pauses_left;
    int32_t round_trip_ms; /* during a match, it follows only large changes */
    int32_t wins;          /* in this room, in whichever seats it has played */
    /* These three are for the players of a match. */
    bool lagging;         /* nothing has come from it for a moment */
    bool dropped;         /* nothing has come for three seconds, or it is away */
    int32_t kept_seconds; /* how much longer its seat is kept, if it has dropped */
} tac_person;

typedef struct tac_lobby_seat {
    int32_t person;           /* the id of its player, or 0 */
    char name[TAC_NAME_SIZE]; /* its player's name, or its last player's in this match */
    int32_t team;             /* 0 means no team */
    bool open;                /* a newcomer may take it */
    bool computer;            /* the computer plays it, and no newcomer can take it */
    int32_t level;            /* the computer's level, from 1; 0 lets the server choose */
    bool stand_in;            /* the computer is playing it until a player does */
    bool waited_for;          /* the match is waiting for its player */
    int32_t colour;           /* from 1, for tac_colour_rgb. No two seats have the same. */
    int32_t computer_wins;    /* in this room, since the seat became the computer's */
    bool out;                 /* it is defeated; never set if the game keeps that secret */
} tac_lobby_seat;

typedef struct tac_game_name {
    char name[TAC_NAME_SIZE];
} tac_game_name;

typedef struct tac_lobby {
    char name[TAC_NAME_SIZE]; /* the server's name */
    int32_t stage;            /* a tac_room_stage */
    int32_t host;             /* the id of the person who is the host, or 0 */
    tac_setup setup;
    int32_t edition;              /* rises whenever everyone must say "ready" again */
    int32_t min_seats, max_seats; /* how many seats the scenario allows */
    bool fogged;                  /* the game has fog of war */
    bool resumed;        /* the match comes from a replay, so its setup and teams are fixed */
    int32_t first_tick;  /* the tick that the match starts from */
    int32_t pace;        /* a tac_pace */
    int32_t delay_ticks; /* from the tick at which a command is given to the tick that runs it */
    int32_t spectator_delay_seconds;
    int32_t paused_by;           /* the seat that has paused the match, or 0 */
    char standby[TAC_NAME_SIZE]; /* where the match goes on if this server is lost, or "" */

    int32_t seat_count, person_count, game_count;
    tac_lobby_seat seats[TAC_LOBBY_SEATS]; /* seat 1 is at index 0 */
    tac_person people[TAC_LOBBY_PEOPLE];   /* in the order in which they came */
    tac_game_name games[TAC_LOBBY_GAMES];  /* the games that the host may choose from */

    bool has_secrets;       /* the game has fog, or fields that some players must not know */
    int32_t spectators;     /* the tac_spectators that has been chosen */
    int32_t spectator_view; /* what that comes to in this match; never TAC_SPECTATORS_AUTO */
    int32_t spectator_team; /* for TAC_SPECTATORS_TEAM */

    int32_t matches_played; /* in this room, however they ended */
    int32_t owner;          /* the id of the person whose leaving closes the room, or 0 */
    bool returns_to_lobby;  /* after the match, for another */
    bool generates_map;     /* so the host may ask for TAC_MAP_NEW */
    bool has_last_map;      /* the host may ask for TAC_MAP_LAST, which is not the present map */
    /* What a seat that `watches_when_out` is shown once its team is out, and how far behind. Unless
     * that is TAC_SPECTATORS_TEAM or TAC_SPECTATORS_ALL, it keeps its own view. */
    int32_t out_view, out_delay_seconds;
    tac_fixed speed; /* multiplies the game's tick rate; 0 if the match has no clock */
} tac_lobby;

/* Returns the person with this id, as a pointer into `lobby`, or NULL if there is none. */
TAC_API const tac_person *tac_lobby_person(const tac_lobby *lobby, int32_t id);

/* These two return a seat's colour as 0xRRGGBB, and its name in English. Colour 0 is nobody's. Past
 * TAC_LOBBY_COLOURS, which only a match with more seats than that needs, they repeat. */
TAC_API uint32_t tac_colour_rgb(int32_t colour);
TAC_API const char *tac_colour_name(int32_t colour);

/* A place on the lobby's map, in world units. */
typedef struct tac_map_mark {
    tac_fixed x, y;
    int32_t type; /* of the entity that is there, or 0 for a start */
} tac_map_mark;

/* The map of the coming match, as far as everyone may know it. */
typedef struct tac_lobby_map {
    /* In cells. A map that is larger than TAC_LOBBY_MAP_SIDE is given in fewer and larger cells. */
    int32_t width, height;
    tac_fixed cell_size;
    /* Rows of (width + 7) / 8 bytes. Cell x is bit x % 8 of byte x / 8, and a 1 is blocked. */
    tac_bytes blocked;
    /* The starts if they are public, and then the entities that nobody owns and no fog hides. They
     * are sorted by type and place, so their order does not tell who starts where. */
    int32_t mark_count;
    tac_map_mark marks[TAC_LOBBY_MAP_MARKS];
} tac_lobby_map;

/* The value of TAC_REQUEST_MAP. */
typedef enum tac_map_choice {
    TAC_MAP_NEW,  /* generate another */
    TAC_MAP_LAST, /* play the last match's again */
} tac_map_choice;

/* Who is sent a line of chat. */
typedef enum tac_audience {
    TAC_AUDIENCE_ALL,
    TAC_AUDIENCE_TEAM,
    TAC_AUDIENCE_SPECTATORS, /* the only audience that a spectator has during a match */
} tac_audience;

/* Each comment names the members of tac_request that the kind uses. */
typedef enum tac_request_kind {
    /* Say whether one is ready: value 1 or 0. A match starts when each seat is filled and ready. */
    TAC_REQUEST_READY,
    TAC_REQUEST_RENAME, /* Change one's own name: text. */
    TAC_REQUEST_CHAT,   /* Send a line: text, and a tac_audience as value. */
    TAC_REQUEST_TEAM,   /* Set a seat's team: seat, value. Only the host may set another's. */
    /* Move to a seat, or with seat 0 become a spectator: seat, and person or 0 for oneself. Only
     * the host may move someone else. In the lobby, the host may also swap two people this way. */
    TAC_REQUEST_SIT,
    TAC_REQUEST_PAUSE, /* The first pause for a player who has dropped is free. */
    TAC_REQUEST_UNPAUSE,

    /* Only the host may make these. */
    TAC_REQUEST_SETUP,    /* Change what is played: setup. Everyone must then be ready again. */
    TAC_REQUEST_COMPUTER, /* Give a seat to the computer: seat, and its level as value. */
    TAC_REQUEST_OPEN,     /* Open a seat that is empty or has dropped: seat. */
    /* Start, if the others are ready, or with value 1 even if they are not. Latecomers may take
     * empty seats. */
    TAC_REQUEST_START,
    TAC_REQUEST_END,       /* End the match for everyone. */
    TAC_REQUEST_KICK,      /* Remove someone, and keep their token out: person. */
    TAC_REQUEST_PASS_HOST, /* Make someone else the host: person. */
    TAC_REQUEST_ADMIT,     /* Admit a standby, which is then sent everything: person. */
    /* Choose what spectators see: a tac_spectators as value, and for TAC_SPECTATORS_TEAM the team's
     * number as seat. Everyone must then be ready again. */
    TAC_REQUEST_SPECTATORS,
    TAC_REQUEST_MAP, /* Change a generated map: a tac_map_choice as value. */

    /* Set a seat's colour: seat, value. Anyone may set their own, and the host anyone's. A colour
     * that a person has is denied, and one that another seat has is exchanged. */
    TAC_REQUEST_COLOUR,
    TAC_REQUEST_SPEED, /* The host sets the speed: a tac_fixed from 1/4 to 8 as value. */
    TAC_REQUEST_MARK,  /* Show one's team a place on the map: x, y. */

    /* Choose a seat's value of a per-seat parameter: seat, the parameter's name as text, and the
     * position of the value in its enumeration as value. Only the host may choose another's. */
    TAC_REQUEST_SEAT_PARAM,
} tac_request_kind;

/* Leave zero the members that its kind does not use. What it points to is copied when it
 * is sent. */
typedef struct tac_request {
    tac_request_kind kind;
    int32_t person, seat, value;
    const char *text;
    const tac_setup *setup;
    tac_fixed x, y;
} tac_request;

#endif
