/* The lobby's state: who is in the room, who has each seat, and what they have chosen to play. It
 * lasts from one match to the next. lobby.c keeps the users and seats, lobby_game.c the game,
 * lobby_colours.c the seats' colours and lobby_score.c the score.
 *
 * These functions change the lobby alone. To move or remove a user once a match has been launched,
 * call the functions of membership.c, which tell the other parts too. */
#ifndef TAC_NET_SERVER_LOBBY_H
#define TAC_NET_SERVER_LOBBY_H

#include "net/server/connections.h"
#include "net/server/desyncs.h"

enum { TAC_KEPT_BANS = 64, TAC_KEPT_SCORES = 64 };

/* A player, a spectator or a standby. A player's user outlasts its connection. */
typedef struct tac_user {
    tac_person person;          /* `away`, `pauses_left` and `kept_seconds` stay zero */
    char key[TAC_KEY_SIZE];     /* its public key, or a digest as in a tac_reservation */
    tac_connection *connection; /* NULL while it is away */
    int64_t away_ns;            /* when it lost its connection */
    bool lacks_replay;          /* it had asked for the replay when it last lost a connection */
    int64_t requests_paid_ns;   /* when it will again be allowed a full burst of requests */
    int64_t markers_paid_ns;    /* likewise, of markers */
    tac_desync_stats desyncs;   /* changed only by the functions of desyncs.h */
} tac_user;

typedef struct tac_seat_state {
    tac_user *user;      /* NULL if the seat is open, or is the computer's */
    tac_lobby_seat info; /* its name, team, colour, and what concerns the computer */
    tac_reservation reservation;
    bool was_played; /* a person has had it since the launch */
    bool is_offered; /* the host has opened it, and nobody has taken it since */
} tac_seat_state;

/* The wins of someone who has left, in case they come back. */
typedef struct tac_kept_score {
    char key[TAC_KEY_SIZE], name[TAC_NAME_SIZE];
    int32_t wins; /* 0 if this entry is free */
} tac_kept_score;

/* To make one, set `context` and leave the rest zero. */
typedef struct tac_lobby_state {
    const tac_room_context *context;
    uint64_t version; /* rises whenever the lobby or roster that clients see may have changed */

    TAC_ARRAY(tac_user *) users; /* oldest first */
    int32_t last_user_id, host_id;
    char standby_key[TAC_KEY_SIZE];         /* of the standby that the host last admitted */
    char bans[TAC_KEPT_BANS][TAC_KEY_SIZE]; /* a ring of the keys of users who were kicked */
    uint32_t ban_count;
    int32_t seat_count;
    tac_seat_state seats[TAC_MAX_SEATS + 1]; /* seat 0 stays empty */

    int32_t game_count;
    tac_game_name games[TAC_LOBBY_GAMES]; /* that the host may choose from */
    tac_setup setup;                      /* without the teams or the map's seed */
    int32_t edition;           /* rises whenever everyone must say again that they are ready */
    tac_spectators spectators; /* this and the next start as the rules give them */
    int32_t spectator_team;
    bool resumed;         /* the match comes from a replay */
    bool awaits_players;  /* until the launch, played seats are held for their keys */
    bool teams_changed;   /* or a per-seat parameter has, since the game was loaded */
    bool start_requested; /* go on to the next stage without waiting for anyone */

    /* Seeds of generated maps, which are secret. With 0, a map comes from its match's seed. */
    uint64_t map_seed, last_map_seed; /* of the coming match, and of the one before */
    uint64_t given_map_seed;          /* that the room was created with, for every match */

    int32_t matches_played;
    tac_kept_score kept_scores[TAC_KEPT_SCORES]; /* a ring */
    uint32_t kept_score_count;
} tac_lobby_state;

static inline void tac_lobby_mark_changed(tac_lobby_state *lobby) { lobby->version++; }

/* Returns the connection of the seat's player, or NULL. */
static inline tac_connection *tac_lobby_seat_connection(const tac_lobby_state *lobby, int32_t seat)
{
    return lobby->seats[seat].user ? lobby->seats[seat].user->connection : NULL;
}

/* These three accept NULL, which is a monitor's user. A participant is a player or a spectator. */
static inline int32_t tac_user_seat(const tac_user *user) { return user ? user->person.seat : 0; }
static inline bool tac_user_is_participant(const tac_user *user)
{
    return user && user->person.role <= TAC_ROLE_SPECTATOR;
}
static inline bool tac_user_is_standby(const tac_user *user)
{
    return user && user->person.role == TAC_ROLE_STANDBY;
}

static inline bool tac_user_has_dropped(const tac_user *user)
{
    return !user->connection || user->person.dropped;
}

/* Returns the seat from which a connection sees and acts, which is 0 while it only watches. */
static inline int32_t tac_connection_seat(const tac_connection *connection)
{
    return connection->watches ? 0 : tac_user_seat(connection->user);
}

/* --- Users, in lobby.c. */

void tac_lobby_free(tac_lobby_state *lobby);
/* Adds a user with no seat and no connection. */
tac_user *tac_lobby_add_user(tac_lobby_state *lobby, tac_role role, const char *name,
                             const char *key);
/* Frees a user that has no connection, and opens its seat. */
void tac_lobby_remove_user(tac_lobby_state *lobby, tac_user *user);
/* Moves a user to an empty seat, or with seat 0 makes it a spectator. */
void tac_lobby_move_user(tac_lobby_state *lobby, tac_user *user, int32_t seat);
/* Gives a user a new connection, or with NULL marks it as away. */
void tac_lobby_set_connection(tac_lobby_state *lobby, tac_user *user, tac_connection *connection);
/* Notes whether a room that is about to close should wait for the user to come back. */
static inline void tac_lobby_set_lacks_replay(tac_user *user, bool lacks)
{
    user->lacks_replay = lacks;
}
/* Returns the user with this id, or NULL. */
tac_user *tac_lobby_find_user(const tac_lobby_state *lobby, int32_t id);
/* Returns the connected user who acts as the host, or NULL. */
tac_user *tac_lobby_host(const tac_lobby_state *lobby);
void tac_lobby_set_host(tac_lobby_state *lobby, const tac_user *user);
void tac_lobby_rename(tac_lobby_state *lobby, tac_user *user, const char *name);
void tac_lobby_set_ready(tac_lobby_state *lobby, tac_user *user, bool ready);
/* Makes every player and spectator unready, and begins a new edition. */
void tac_lobby_unready_all(tac_lobby_state *lobby);
void tac_lobby_request_start(tac_lobby_state *lobby, bool requested);
/* Admits a standby, and remembers its key so that it need not be admitted again. */
void tac_lobby_admit_standby(tac_lobby_state *lobby, tac_user *standby);
/* Keeps the holder of this key out of the room, and out of any seat that it had. */
void tac_lobby_ban(tac_lobby_state *lobby, const char key[TAC_KEY_SIZE]);
/* Puts a client's key wherever the lobby knows it only by the digest of its token, because the
 * match was resumed from a roster of release 1.0. From then on the digest is worth nothing. */
void tac_lobby_replace_digest(tac_lobby_state *lobby, const char digest[TAC_TOKEN_SIZE],
                              const char key[TAC_KEY_SIZE]);
/* Counts a request against the user's rate limit. Returns false if the user is over the limit. */
bool tac_lobby_charge_request(const tac_lobby_state *lobby, tac_user *user);

/* --- Seats, in lobby.c. */

/* Returns whether a newcomer may take the seat, unless tac_permissions_refuse_seat forbids it. */
bool tac_lobby_seat_is_open(const tac_lobby_state *lobby, int32_t seat);
void tac_lobby_set_team(tac_lobby_state *lobby, int32_t seat, int32_t team);
/* Gives a seat that has no user to the computer, or offers it to newcomers. */
void tac_lobby_set_computer(tac_lobby_state *lobby, int32_t seat, bool computer, int32_t level);
/* Makes a seat that has no user forget the key of its last player. */
void tac_lobby_forget_player(tac_lobby_state *lobby, int32_t seat);
/* Uses up one of the seat's pauses. Returns false if it has none left. */
bool tac_lobby_use_pause(tac_lobby_state *lobby, int32_t seat);
/* Names the computer's seats, and gives each seat of a new match its reservation and its pauses. */
void tac_lobby_launch(tac_lobby_state *lobby);
/* After a match, removes the users who are away and clears what the match left on the rest. */
void tac_lobby_reopen(tac_lobby_state *lobby);

/* --- The game, in lobby_game.c. */

/* Adds a game to those that the host may choose, unless it is there or the list is full. */
void tac_lobby_offer_game(tac_lobby_state *lobby, const char *name);
void tac_lobby_set_spectators(tac_lobby_state *lobby, tac_spectators choice, int32_t team);
/* Adds the seats' teams to a setup, as its `teams` parameter, unless it has that already. */
bool tac_lobby_add_teams(const tac_lobby_state *lobby, tac_setup *setup, tac_error *error);
/* Adds a map's seed to a setup as a parameter, unless the seed is 0, or the setup has one already
 * or is full. */
void tac_setup_add_map_seed(tac_setup *setup, uint64_t seed);
/* Returns whether the last match's generated map can be had again, and is not the present one. */
bool tac_lobby_has_last_map(const tac_lobby_state *lobby);
/* Sets one seat's item in a per-seat parameter of the setup. The game gets it when the match is
 * launched, as it does the teams. */
bool tac_lobby_set_seat_param(tac_lobby_state *lobby, int32_t seat, const char *name, int32_t value,
                              tac_error *error);
/* Takes the setup and the number of seats from the match that has just been made. */
void tac_lobby_set_game(tac_lobby_state *lobby, const char *name);
/* Then, for a resumed match, takes the seats from the replay's names and from a roster with the
 * same number of seats. The roster may be NULL. */
void tac_lobby_resume(tac_lobby_state *lobby, const tac_resumption *resume,
                      const char *const *seat_names, const tac_roster *roster);
/* Then holds each seat for the key that the roster gave it, if there are two or more. */
void tac_lobby_await_players(tac_lobby_state *lobby);

/* --- Colours, in lobby_colours.c. Each seat has one, and no two have the same. */

/* Gives a colour to each seat that has none, or has that of a lower seat. */
void tac_lobby_fill_colours(tac_lobby_state *lobby);
/* Returns the seat that has this colour, or 0. */
int32_t tac_lobby_seat_of_colour(const tac_lobby_state *lobby, int32_t colour);
/* If another seat has the colour, that seat gets this one's former colour. */
void tac_lobby_set_colour(tac_lobby_state *lobby, int32_t seat, int32_t colour);

/* --- The score, in lobby_score.c. */

/* Counts the match that has just ended, and a win for whoever is in each winning seat. */
void tac_lobby_score_match(tac_lobby_state *lobby);
/* The first keeps the wins of a user who is leaving. The second gives a new user the wins that are
 * kept under its key, or else under its name. */
void tac_lobby_keep_score(tac_lobby_state *lobby, const tac_user *user);
void tac_lobby_restore_score(tac_lobby_state *lobby, tac_user *user);

#endif
