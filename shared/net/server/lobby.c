/* The users in a room, and the seats that they have. */
#include "net/server/lobby.h"

#include <stdio.h>

#include "net/server/rate_limit.h"

static const tac_rate_limit request_limit = {.burst = 40, .interval_ms = 200};

static tac_seat_state *seat_of(tac_lobby_state *lobby, int32_t seat)
{
    TAC_ASSERT(seat >= 1 && seat <= lobby->seat_count);
    return &lobby->seats[seat];
}

/* Reserves the seat for its present user, or for nobody, with a new session id. */
static void renew_reservation(const tac_lobby_state *lobby, tac_seat_state *seat)
{
    TAC_LABEL_SET(seat->reservation.key, seat->user ? seat->user->key : "");
    seat->reservation.session_id = tac_room_random(lobby->context);
    seat->reservation.reserved = *seat->reservation.key;
}

/* --- Users. */

void tac_lobby_free(tac_lobby_state *lobby)
{
    for (int32_t i = 0; i < lobby->users.count; i++) free(lobby->users.items[i]);
    free(lobby->users.items);
}

tac_user *tac_lobby_add_user(tac_lobby_state *lobby, tac_role role, const char *name,
                             const char *key)
{
    TAC_ASSERT(role != TAC_ROLE_MONITOR);
    tac_user *user = TAC_NEW(tac_user);
    /* Ids wrap after two billion arrivals, by when the first user is long gone. */
    lobby->last_user_id = lobby->last_user_id % (INT32_MAX - 1) + 1;
    user->person = (tac_person){lobby->last_user_id, .role = (int32_t)role};
    TAC_LABEL_SET(user->person.name, name);
    TAC_LABEL_SET(user->key, key);
    tac_lobby_restore_score(lobby, user);
    TAC_APPEND(lobby->users, user);
    tac_lobby_mark_changed(lobby);
    return user;
}

/* The seat keeps the user's key. During a match that still gets the user back in, until someone
 * else takes the seat. */
static void vacate(tac_lobby_state *lobby, tac_user *user)
{
    tac_lobby_mark_changed(lobby);
    if (!user->person.seat) return;
    tac_seat_state *seat = seat_of(lobby, user->person.seat);
    user->person.seat = 0;
    seat->user = NULL;
    seat->reservation.reserved = false;
    if (lobby->context->match->stage == TAC_STAGE_LOBBY && !lobby->resumed)
        seat->info.name[0] = '\0';
}

void tac_lobby_remove_user(tac_lobby_state *lobby, tac_user *user)
{
    TAC_ASSERT(!user->connection);
    vacate(lobby, user);
    tac_lobby_keep_score(lobby, user);
    TAC_REMOVE(lobby->users, user);
    if (lobby->host_id == user->person.id) tac_lobby_set_host(lobby, tac_lobby_host(lobby));
    free(user);
}

void tac_lobby_move_user(tac_lobby_state *lobby, tac_user *user, int32_t seat)
{
    TAC_ASSERT(tac_user_is_participant(user) && (!seat || !seat_of(lobby, seat)->user));
    tac_person *person = &user->person;
    /* Before a new match, a player who moves takes their colour along. */
    if (seat && person->seat && lobby->context->match->stage == TAC_STAGE_LOBBY && !lobby->resumed)
        tac_lobby_set_colour(lobby, seat, lobby->seats[person->seat].info.colour);
    vacate(lobby, user);
    person->seat = seat;
    person->role = seat ? TAC_ROLE_PLAYER : TAC_ROLE_SPECTATOR;
    if (!*person->name)
        snprintf(person->name, sizeof person->name, "%s %d", seat ? "player" : "spectator",
                 seat ? seat : person->id);
    if (!seat) return;
    tac_seat_state *taken = &lobby->seats[seat];
    taken->user = user;
    taken->was_played |= lobby->context->match->stage != TAC_STAGE_LOBBY;
    taken->is_offered = false;
    if (strcmp(taken->reservation.key, user->key) != 0) renew_reservation(lobby, taken);
    taken->reservation.reserved = *user->key;
    TAC_LABEL_SET(taken->info.name, person->name);
}

void tac_lobby_set_connection(tac_lobby_state *lobby, tac_user *user, tac_connection *connection)
{
    user->connection = connection;
    if (!connection) user->away_ns = lobby->context->clock.now_ns;
    if (!lobby->host_id && tac_lobby_host(lobby) == user) lobby->host_id = user->person.id;
    tac_lobby_mark_changed(lobby);
}

tac_user *tac_lobby_find_user(const tac_lobby_state *lobby, int32_t id)
{
    for (int32_t i = 0; i < lobby->users.count; i++)
        if (lobby->users.items[i]->person.id == id) return lobby->users.items[i];
    return NULL;
}

/* While the chosen host is away, the player who came first acts for it. */
tac_user *tac_lobby_host(const tac_lobby_state *lobby)
{
    tac_user *host = NULL;
    for (int32_t i = 0; i < lobby->users.count; i++) {
        tac_user *user = lobby->users.items[i];
        if (!user->connection || !tac_user_is_participant(user)) continue;
        if (user->person.id == lobby->host_id) return user;
        if (lobby->awaits_players && !lobby->seats[user->person.seat].was_played) continue;
        if (!host || (user->person.seat && !host->person.seat)) host = user;
    }
    /* A spectator who was not chosen must not be able to end a match or give its seats away. */
    return !tac_user_seat(host) && tac_match_in_progress(lobby->context->match) ? NULL : host;
}

void tac_lobby_set_host(tac_lobby_state *lobby, const tac_user *user)
{
    lobby->host_id = user ? user->person.id : 0;
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_rename(tac_lobby_state *lobby, tac_user *user, const char *name)
{
    TAC_LABEL_SET(user->person.name, name);
    if (user->person.seat) TAC_LABEL_SET(lobby->seats[user->person.seat].info.name, name);
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_set_ready(tac_lobby_state *lobby, tac_user *user, bool ready)
{
    user->person.ready = ready;
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_unready_all(tac_lobby_state *lobby)
{
    for (int32_t i = 0; i < lobby->users.count; i++)
        if (tac_user_is_participant(lobby->users.items[i]))
            lobby->users.items[i]->person.ready = false;
    lobby->edition = lobby->edition % (INT32_MAX - 1) + 1;
    lobby->start_requested = false;
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_request_start(tac_lobby_state *lobby, bool requested)
{
    lobby->start_requested = requested;
}

void tac_lobby_admit_standby(tac_lobby_state *lobby, tac_user *standby)
{
    TAC_ASSERT(tac_user_is_standby(standby));
    TAC_LABEL_SET(lobby->standby_key, standby->key);
    tac_lobby_set_ready(lobby, standby, true);
}

void tac_lobby_ban(tac_lobby_state *lobby, const char key[TAC_KEY_SIZE])
{
    memcpy(lobby->bans[lobby->ban_count++ % TAC_KEPT_BANS], key, TAC_KEY_SIZE);
    /* The roster does not hold the bans, so the seat must forget the key too. */
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        if (!strcmp(lobby->seats[seat].reservation.key, key))
            renew_reservation(lobby, &lobby->seats[seat]);
    tac_lobby_mark_changed(lobby);
}

static void replace_if_equal(tac_lobby_state *lobby, char kept[TAC_KEY_SIZE], const char *digest,
                             const char key[TAC_KEY_SIZE])
{
    if (strcmp(kept, digest) != 0) return;
    memcpy(kept, key, TAC_KEY_SIZE);
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_replace_digest(tac_lobby_state *lobby, const char digest[TAC_TOKEN_SIZE],
                              const char key[TAC_KEY_SIZE])
{
    if (!*digest) return;
    for (int32_t i = 0; i < lobby->users.count; i++)
        replace_if_equal(lobby, lobby->users.items[i]->key, digest, key);
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        replace_if_equal(lobby, lobby->seats[seat].reservation.key, digest, key);
    for (int32_t i = 0; i < TAC_KEPT_BANS; i++)
        replace_if_equal(lobby, lobby->bans[i], digest, key);
}

bool tac_lobby_charge_request(const tac_lobby_state *lobby, tac_user *user)
{
    return tac_rate_limit_charge(request_limit, &user->requests_paid_ns,
                                 lobby->context->clock.now_ns);
}

/* --- Seats. */

bool tac_lobby_seat_is_open(const tac_lobby_state *lobby, int32_t seat)
{
    TAC_ASSERT(seat >= 1 && seat <= lobby->seat_count);
    const tac_match_state *match = lobby->context->match;
    if (lobby->seats[seat].user || lobby->seats[seat].info.computer) return false;
    return match->stage == TAC_STAGE_LOBBY ||
           (tac_match_in_progress(match) && !lobby->context->rules.no_late_join &&
            !tac_content_is_defeated(match->content, match->world, seat));
}

void tac_lobby_set_team(tac_lobby_state *lobby, int32_t seat, int32_t team)
{
    TAC_ASSERT(team >= 0 && team <= TAC_MAX_SEATS);
    seat_of(lobby, seat)->info.team = team;
    lobby->teams_changed = true;
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_set_computer(tac_lobby_state *lobby, int32_t seat, bool computer, int32_t level)
{
    TAC_ASSERT(!(seat_of(lobby, seat)->user && computer) && level >= 0 && level <= TAC_MAX_LEVEL);
    lobby->seats[seat].info.computer = computer;
    lobby->seats[seat].info.level = level;
    if (!computer) lobby->seats[seat].info.computer_wins = 0;
    lobby->seats[seat].is_offered = !computer;
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_forget_player(tac_lobby_state *lobby, int32_t seat)
{
    TAC_ASSERT(!seat_of(lobby, seat)->user);
    renew_reservation(lobby, &lobby->seats[seat]);
    tac_lobby_mark_changed(lobby);
}

bool tac_lobby_use_pause(tac_lobby_state *lobby, int32_t seat)
{
    if (!seat_of(lobby, seat)->reservation.pauses_left) return false;
    lobby->seats[seat].reservation.pauses_left--;
    tac_lobby_mark_changed(lobby);
    return true;
}

void tac_lobby_launch(tac_lobby_state *lobby)
{
    for (int32_t number = 1; number <= lobby->seat_count; number++) {
        tac_seat_state *seat = &lobby->seats[number];
        /* In a resumed match, a seat that is empty keeps the name of its last player. */
        bool was_left = lobby->context->match->resumptions &&
                        (seat->info.computer ? *seat->reservation.key : *seat->info.name);
        bool is_awaited = lobby->awaits_players && seat->was_played && !seat->user;
        seat->was_played = seat->user || was_left || is_awaited;
        seat->is_offered &= is_awaited;
        if (seat->info.computer) snprintf(seat->info.name, TAC_NAME_SIZE, "computer %d", number);
        if (lobby->context->match->resumptions) continue;
        tac_reservation former = seat->reservation;
        renew_reservation(lobby, seat);
        if (is_awaited) TAC_LABEL_SET(seat->reservation.key, former.key);
        seat->reservation.pauses_left = lobby->context->rules.pauses;
    }
    lobby->awaits_players = false;
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_reopen(tac_lobby_state *lobby)
{
    TAC_ASSERT(lobby->context->match->stage == TAC_STAGE_OVER);
    for (int32_t i = lobby->users.count - 1; i >= 0; i--) {
        tac_user *user = lobby->users.items[i];
        tac_desync_stats_reset(&user->desyncs);
        user->lacks_replay = false;
        if (!user->connection) tac_lobby_remove_user(lobby, user);
    }
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        lobby->seats[seat].was_played = false;
        if (!lobby->seats[seat].user) lobby->seats[seat].info.name[0] = '\0';
    }
    lobby->last_map_seed = lobby->map_seed;
    lobby->map_seed = lobby->given_map_seed;
    tac_lobby_mark_changed(lobby);
}
