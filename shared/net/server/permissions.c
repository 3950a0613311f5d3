/* Deciding what each client may be given. A room cannot tell a player's second connection from a
 * stranger, so by default a newcomer is given nothing that any player must not know. */
#include "logic/rules.h"
#include "logic/terrain.h"
#include "net/protocol/sync.h"
#include "net/server/room.h"
#include "world/fog.h"

enum { FOG_DELAY_SECONDS = 120 }; /* the default, for spectators who see through fog */

/* A team is out for this long before it watches, since the match often ends with its defeat. */
enum { WATCH_AFTER_MS = 3000 };

/* A short seed is easy to type, but a player could try every one against the cards or the part of
 * the map that it sees. The long seed is still exact in any JSON reader. */
enum { SEED_BITS = 32, SECRET_SEED_BITS = 53 };

int tac_permissions_seed_bits(const tac_content *content)
{
    return tac_content_schema(content)->has_secrets ? SECRET_SEED_BITS : SEED_BITS;
}

/* A room that admits lockstep clients trusts its players, since any of them may have everything. */
static bool guards_secrets(const tac_room *room)
{
    return room->match.world->schema->has_secrets && !room->context.rules.fog_lockstep;
}

/* Counts the seats that a person has had in this match, other than `except`. */
static int32_t count_played(const tac_lobby_state *lobby, int32_t except)
{
    int32_t count = 0;
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        count += seat != except && lobby->seats[seat].was_played;
    return count;
}

/* In a match the game's own teams count, since its scenario or its rules may have set them. */
bool tac_permissions_are_allies(const tac_room *room, int32_t a, int32_t b)
{
    const tac_seat_state *seats = room->lobby.seats;
    if (!a || !b) return false;
    if (room->match.launched && room->match.world->schema->team_field >= 0)
        return tac_seats_are_friends(room->match.world, a, b);
    return a == b || (seats[a].info.team && seats[a].info.team == seats[b].info.team);
}

/* --- Spectators. */

static bool is_all_computers(const tac_lobby_state *lobby)
{
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        if (!lobby->seats[seat].info.computer) return false;
    return !count_played(lobby, 0);
}

static int32_t team_of(const tac_world *world, int32_t seat)
{
    int32_t field = world->schema->team_field;
    return field < 0 ? 0 : tac_world_get(world, tac_world_seat(world, seat), field);
}

/* Returns a filter for what every seat of the team knows. If no seat is on that team, the seat of
 * that number serves, provided that it has no team. Failing that, the view is the public one. */
static tac_view_filter view_of_team(const tac_world *world, int32_t team)
{
    int32_t seat_count = tac_world_seat_count(world);
    tac_view_filter filter = {0};
    int32_t only = team <= seat_count && !team_of(world, team) ? team : 0;
    for (int32_t seat = 1; seat <= seat_count; seat++) {
        if (team_of(world, seat) != team) continue;
        only = filter.team ? 0 : seat;
        filter.team |= tac_seat_bit(seat);
    }
    return only ? tac_view_filter_of_seat(world->schema, only) : filter;
}

static tac_spectator_policy policy_for_anyone(const tac_room *room)
{
    const tac_world *world = room->match.world;
    const int32_t given_delay = room->context.rules.spectator_delay_seconds;
    tac_spectators choice = room->lobby.spectators;
    /* No delay protects a hand of cards or the place of a base. But whoever gives a delay has
     * chosen to rely on it. */
    if (choice == TAC_SPECTATORS_AUTO && guards_secrets(room) && !given_delay &&
        !is_all_computers(&room->lobby))
        choice = TAC_SPECTATORS_PUBLIC;
    if (choice == TAC_SPECTATORS_AUTO)
        choice =
            world->schema->has_fog || given_delay > 0 ? TAC_SPECTATORS_ALL : TAC_SPECTATORS_PUBLIC;

    tac_spectator_policy policy = {choice, .delay_seconds = tac_max(given_delay, 0)};
    if (choice == TAC_SPECTATORS_OFF) policy.delay_seconds = 0;
    if (choice == TAC_SPECTATORS_TEAM)
        policy.view = view_of_team(world, room->lobby.spectator_team);
    if (choice != TAC_SPECTATORS_ALL) return policy;
    policy.view = TAC_FILTER_SPECTATOR;
    if (!given_delay && world->schema->has_fog) policy.delay_seconds = FOG_DELAY_SECONDS;
    return policy;
}

/* Under fog, what every seat knows is nearly nothing. A player who is out is no stranger, and has
 * nothing left to win, so by default it sees everything after the usual delay. That keeps a longer
 * history, which a match of two seats is spared, since it ends with its first defeat. */
tac_spectator_policy tac_permissions_for_spectators(const tac_room *room)
{
    tac_spectator_policy policy = policy_for_anyone(room);
    bool sees_more = room->lobby.spectators == TAC_SPECTATORS_AUTO &&
                     policy.choice == TAC_SPECTATORS_PUBLIC && room->match.world->schema->has_fog &&
                     room->lobby.seat_count > 2;
    policy.out_choice = sees_more ? TAC_SPECTATORS_ALL : policy.choice;
    policy.out_delay_seconds = sees_more ? FOG_DELAY_SECONDS : policy.delay_seconds;
    return policy;
}

/* Whether the player's own view would be the whole state, if it may have that. */
static bool wants_everything(const tac_room *room, const tac_connection *connection)
{
    tac_sync sync = connection->join_request.sync;
    return sync == TAC_SYNC_LOCKSTEP ||
           tac_sync_predicts(sync, room->match.content) == TAC_PREDICTS_ALL;
}

/* At the end the player gets its own view back, so that it has the result with everyone else. */
bool tac_permissions_may_watch(const tac_room *room, const tac_connection *connection)
{
    const tac_match_state *match = &room->match;
    const tac_seat_attendance *seat = &room->attendance.seats[tac_user_seat(connection->user)];
    return connection->join_request.watches_when_out && seat->is_team_out &&
           match->stage == TAC_STAGE_PLAYING && match->world->schema->has_secrets &&
           match->spectators.out_choice >= TAC_SPECTATORS_TEAM &&
           (guards_secrets(room) || !wants_everything(room, connection)) &&
           room->context.clock.now_ns - seat->team_out_ns >= TAC_MILLISECONDS(WATCH_AFTER_MS) &&
           (!match->spectators.out_delay_seconds || room->spectators.tick >= match->first_tick);
}

const char *tac_permissions_refuse_spectator(const tac_room *room)
{
    return room->lobby.spectators == TAC_SPECTATORS_OFF ? "this match takes no spectators" : NULL;
}

/* --- Seats. Whoever takes a seat learns its secrets, and keeps them on going back to another. */

bool tac_permissions_hold_seats(const tac_room *room)
{
    return guards_secrets(room) && !room->context.rules.always_late_join;
}

const char *tac_permissions_refuse_seat(const tac_room *room, int32_t seat, const char *key)
{
    const tac_lobby_state *lobby = &room->lobby;
    TAC_ASSERT(seat >= 1 && seat <= lobby->seat_count);
    if (!tac_permissions_hold_seats(room) ||
        !(tac_match_in_progress(&room->match) || lobby->awaits_players))
        return NULL;
    for (int32_t had = 1; *key && had <= lobby->seat_count; had++)
        if (!strcmp(lobby->seats[had].reservation.key, key))
            return had == seat ? NULL : "a player cannot change slots in a match with secrets";
    if (!lobby->seats[seat].was_played || lobby->seats[seat].is_offered ||
        !count_played(lobby, seat))
        return NULL;
    if (lobby->awaits_players)
        return "this match has secrets, so each slot is kept for its own player, unless the host "
               "opens it or the server is resumed with --late-join on";
    return "in a match with secrets, only the host can open a slot that a player has left";
}

/* --- Everything else. */

/* The replay holds everything, so it waits until the match cannot go on. */
static const char *refuse_replay(const tac_room *room)
{
    if (tac_match_in_progress(&room->match) ||
        (room->match.stage == TAC_STAGE_LOBBY && room->lobby.resumed))
        return "the match is not over";
    if (room->lifecycle.was_interrupted && guards_secrets(room) &&
        count_played(&room->lobby, 0) > 1)
        return "the server was stopped, and keeps the match's secrets in case it is resumed";
    return NULL;
}

bool tac_permissions_show_starts(const tac_room *room)
{
    const tac_map_rule *map = tac_content_rules(room->match.content)->map;
    return map && (map->has_public_starts || !room->match.world->schema->has_secrets);
}

bool tac_permissions_show_on_map(const tac_room *room, int32_t type)
{
    const tac_schema *schema = room->match.world->schema;
    for (int32_t axis = 0; axis < 2; axis++)
        if (schema->position[axis] < 0 ||
            schema->fields.items[schema->position[axis]].send != TAC_SEND_ALL)
            return false;
    return !schema->has_fog || !tac_type_part(&schema->types.items[type],
                                              schema->fields.items[schema->fog_field].component);
}

/* A monitor on the server's own machine is taken to be its operator. */
static bool is_local_monitor(const tac_connection *connection)
{
    return connection->join_request.role == TAC_ROLE_MONITOR &&
           tac_route_is_loopback(tac_link_route(&connection->link));
}

tac_permissions tac_permissions_of(const tac_room *room, const tac_connection *connection)
{
    const tac_match_state *match = &room->match;
    const tac_user *user = connection->user;
    const bool has_secrets = match->world->schema->has_secrets;
    const bool spectates =
        (user ? user->person.role : (int32_t)connection->join_request.role) == TAC_ROLE_SPECTATOR;
    const bool wants_lockstep = connection->join_request.sync == TAC_SYNC_LOCKSTEP;
    tac_permissions allowed = {
        .view = tac_view_filter_of_seat(match->world->schema, tac_user_seat(user))};

    bool may_simulate = !guards_secrets(room);
    if (wants_lockstep && !may_simulate)
        allowed.refusal =
            "a lockstep client would know this match's secrets, and see through any fog; "
            "join as a mirror, or have the server started with --fog-lockstep";
    if (spectates) {
        tac_spectators choice = room->lobby.spectators;
        if (choice == TAC_SPECTATORS_OFF) allowed.refusal = tac_permissions_refuse_spectator(room);
        may_simulate &=
            !has_secrets || choice == TAC_SPECTATORS_AUTO || choice == TAC_SPECTATORS_ALL;
        allowed.view = match->spectators.view;
        allowed.is_delayed = match->spectators.delay_seconds;
    } else if (connection->watches) {
        may_simulate = false;
        allowed.view = match->spectators.out_choice == TAC_SPECTATORS_ALL ? TAC_FILTER_SPECTATOR
                                                                          : match->spectators.view;
        allowed.is_delayed = match->spectators.out_delay_seconds;
    }
    /* A player that may not have the whole state predicts from its view, and needs nothing more. */
    tac_predicts predicts = tac_connection_seat(connection)
                                ? tac_sync_predicts(connection->join_request.sync, match->content)
                                : TAC_PREDICTS_NONE;
    allowed.predicts = predicts != TAC_PREDICTS_NONE;
    bool simulates =
        may_simulate && !connection->declined && (wants_lockstep || predicts == TAC_PREDICTS_ALL);
    allowed.whole_content = !has_secrets || simulates;
    if (simulates && !(user && user->desyncs.demoted)) allowed.view = TAC_FILTER_ALL;

    bool is_trusted_standby = tac_user_is_standby(user) && user->person.ready;
    allowed.roster = is_trusted_standby;
    allowed.replay_refusal = is_trusted_standby ? NULL : refuse_replay(room);
    allowed.statistics =
        !has_secrets || !tac_match_in_progress(match) || is_local_monitor(connection);
    return allowed;
}
