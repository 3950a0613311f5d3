/* The requests that users may make of the lobby. One table says who may make each, and when. */
#include "base/fixed.h"
#include "net/server/rate_limit.h"
#include "net/server/room.h"

enum { LOWEST_SPEED = TAC_ONE / 4, HIGHEST_SPEED = 8 * TAC_ONE };

static const tac_rate_limit marker_limit = {.burst = 4, .interval_ms = 1000};

/* A request that is being handled. A handler returns true if it grants it, and otherwise DENY. */
typedef struct request {
    tac_room *room;
    tac_lobby_state *lobby;
    tac_user *user; /* who sent it */
    bool is_host;
    const tac_message *message;
    tac_error *error;
} request;

#define DENY(r, ...) TAC_FAIL((r)->error, TAC_ERROR_REFUSED, __VA_ARGS__)
#define NOTICE(r, ...) tac_room_notice(&(r)->room->context, __VA_ARGS__)

static const char *name_of(const tac_user *user) { return user->person.name; }
static bool is_in_lobby(const request *r) { return r->room->match.stage == TAC_STAGE_LOBBY; }

static bool check_seat(const request *r)
{
    return (r->message->seat >= 1 && r->message->seat <= r->lobby->seat_count) ||
           DENY(r, "there is no slot %d", r->message->seat);
}

static tac_user *find_person(const request *r)
{
    tac_user *user = tac_lobby_find_user(r->lobby, r->message->person);
    if (!user) tac_error_set(r->error, TAC_ERROR_REFUSED, "that person is not here");
    return user;
}

static bool check_not_resumed(const request *r)
{
    return !r->lobby->resumed || DENY(r, "a resumed match keeps its game and its teams");
}

/* A request that answers an earlier edition of the lobby is ignored. */
static bool set_ready(const request *r)
{
    if (r->message->edition == r->lobby->edition && is_in_lobby(r))
        tac_lobby_set_ready(r->lobby, r->user, r->message->value);
    return true;
}

static bool rename_user(const request *r)
{
    char name[TAC_NAME_SIZE];
    if (!tac_player_name_copy(name, r->message->text, r->error)) return false;
    if (!*name) return DENY(r, "a name cannot be empty");
    tac_lobby_rename(r->lobby, r->user, name);
    return true;
}

static bool is_in_audience(const request *r, tac_audience audience, const tac_user *listener)
{
    if (!listener->connection || !tac_user_is_participant(listener)) return false;
    if (audience == TAC_AUDIENCE_ALL || listener == r->user) return true;
    if (audience == TAC_AUDIENCE_SPECTATORS) return !tac_connection_seat(listener->connection);
    return tac_permissions_are_allies(r->room, r->user->person.seat,
                                      tac_connection_seat(listener->connection));
}

/* During a match a spectator, or a player who is out and watches, can reach only others who watch.
 * Delayed spectators get the players' chat when they reach the tick that it came on. */
static bool chat(const request *r)
{
    tac_room *room = r->room;
    char text[TAC_TEXT_SIZE];
    if (!tac_label_copy(text, sizeof text, r->message->text) || !*text)
        return DENY(r, "a line is from 1 to %d bytes of UTF-8, with no control codes",
                    TAC_TEXT_SIZE - 1);
    bool plays = tac_connection_seat(r->user->connection);
    tac_audience audience = r->message->value ? TAC_AUDIENCE_TEAM : TAC_AUDIENCE_ALL;
    if (!plays && (audience == TAC_AUDIENCE_TEAM || tac_match_in_progress(&room->match)))
        audience = TAC_AUDIENCE_SPECTATORS;
    tac_shared_buffer *line = tac_shared_buffer_of_message(&(tac_message){
        TAC_MESSAGE_CHAT, .person = r->user->person.id, .name = tac_bytes_of_text(name_of(r->user)),
        .value = (int32_t)audience, .text = tac_bytes_of_text(text)});
    for (int32_t i = 0; i < r->lobby->users.count; i++) {
        const tac_user *listener = r->lobby->users.items[i];
        if (is_in_audience(r, audience, listener) &&
            !(plays && listener->connection->stream.source == &room->spectators.source))
            tac_link_send_droppable(&listener->connection->link, line);
    }
    if (plays && audience == TAC_AUDIENCE_ALL)
        tac_spectator_stream_add_chat(&room->spectators, line);
    tac_shared_buffer_release(line);
    if (audience == TAC_AUDIENCE_ALL)
        tac_room_notify_about(&room->context, TAC_ROOM_CHAT, &r->user->person, text);
    return true;
}

static bool mark_map(const request *r)
{
    tac_user *user = r->user;
    if (!tac_connection_seat(user->connection)) return DENY(r, "only a player can mark the map");
    if (!tac_rate_limit_charge(marker_limit, &user->markers_paid_ns, r->room->context.clock.now_ns))
        return DENY(r, "that is too many marks at once; wait a moment");
    tac_shared_buffer *marker = tac_shared_buffer_of_message(&(tac_message){
        TAC_MESSAGE_MARKER, .person = user->person.id, .name = tac_bytes_of_text(name_of(user)),
        .x = r->message->x, .y = r->message->y});
    for (int32_t i = 0; i < r->lobby->users.count; i++)
        if (is_in_audience(r, TAC_AUDIENCE_TEAM, r->lobby->users.items[i]))
            tac_link_send_droppable(&r->lobby->users.items[i]->connection->link, marker);
    tac_shared_buffer_release(marker);
    return true;
}

static bool set_team(const request *r)
{
    if (!check_seat(r) || !check_not_resumed(r)) return false;
    if (r->message->seat != r->user->person.seat && !r->is_host)
        return DENY(r, "only the host chooses another player's team");
    if (r->message->value > TAC_MAX_SEATS)
        return DENY(r, "a team is from 1 to %d, or 0 for none", TAC_MAX_SEATS);
    tac_lobby_set_team(r->lobby, r->message->seat, r->message->value);
    return true;
}

static bool set_colour(const request *r)
{
    int32_t seat = r->message->seat;
    int32_t colour = r->message->value;
    if (!check_seat(r)) return false;
    if (r->lobby->resumed) return DENY(r, "a resumed match keeps its colours");
    if (seat != r->user->person.seat && !r->is_host)
        return DENY(r, "only the host chooses another player's colour");
    if (colour < 1 || colour > TAC_LOBBY_COLOURS)
        return DENY(r, "a colour is from 1 to %d", TAC_LOBBY_COLOURS);
    const tac_user *holder = r->lobby->seats[tac_lobby_seat_of_colour(r->lobby, colour)].user;
    if (holder && holder->person.seat != seat)
        return DENY(r, "%s has that colour", name_of(holder));
    tac_lobby_set_colour(r->lobby, seat, colour);
    return true;
}

static bool set_seat_param(const request *r)
{
    char name[TAC_NAME_SIZE];
    if (!check_seat(r) || !check_not_resumed(r)) return false;
    if (r->message->seat != r->user->person.seat && !r->is_host)
        return DENY(r, "only the host chooses for another player");
    if (!tac_label_copy(name, sizeof name, r->message->text))
        return DENY(r, "the game has no such choice");
    return tac_lobby_set_seat_param(r->lobby, r->message->seat, name, r->message->value, r->error);
}

static bool sit(const request *r)
{
    tac_user *mover = r->message->person ? find_person(r) : r->user;
    int32_t seat = r->message->seat;
    if (!mover || (seat && !check_seat(r))) return false;
    if (mover != r->user && !r->is_host) return DENY(r, "only the host moves other people");
    if (!mover->connection || !tac_user_is_participant(mover))
        return DENY(r, "%s cannot be moved", name_of(mover));
    int32_t from = mover->person.seat;
    if (seat == from) return true;
    tac_user *displaced = r->lobby->seats[seat].user;
    bool swaps = displaced && r->is_host && is_in_lobby(r);
    if (seat && !swaps && !tac_lobby_seat_is_open(r->lobby, seat))
        return DENY(r, "slot %d is not open", seat);
    if (seat && from && tac_match_in_progress(&r->room->match))
        return DENY(r, "a player cannot change slots during a match");
    const char *refusal = seat ? tac_permissions_refuse_seat(r->room, seat, mover->key)
                               : tac_permissions_refuse_spectator(r->room);
    if (refusal) return DENY(r, "%s", refusal);
    if (swaps) tac_room_move_user(r->room, displaced, 0);
    tac_room_move_user(r->room, mover, seat);
    if (swaps) tac_room_move_user(r->room, displaced, from);
    if (seat)
        NOTICE(r, "moved", seat, "%s is now in seat %d", name_of(mover), seat);
    else
        NOTICE(r, "moved", from, "%s has left seat %d to watch", name_of(mover), from);
    return true;
}

static bool check_still_playing(const request *r)
{
    int32_t seat = r->user->person.seat;
    return (seat && !tac_content_is_defeated(r->room->match.content, r->room->match.world, seat)) ||
           DENY(r, "only a player who is still in the match can pause it, or end a pause");
}

static bool pause_match(const request *r)
{
    if (!check_still_playing(r)) return false;
    int32_t seat = r->user->person.seat;
    if (r->room->scheduler.paused_by) return DENY(r, "the match is paused already");
    if (!tac_attendance_use_free_pause(r->room) && !tac_lobby_use_pause(r->lobby, seat))
        return DENY(r, "you have no pauses left");
    tac_scheduler_set_pause(&r->room->scheduler, seat);
    NOTICE(r, "paused", seat, "%s has paused the match", name_of(r->user));
    return true;
}

static bool unpause_match(const request *r)
{
    if (!check_still_playing(r)) return false;
    if (!r->room->scheduler.paused_by) return DENY(r, "the match is not paused");
    tac_scheduler_set_pause(&r->room->scheduler, 0);
    NOTICE(r, "unpaused", r->user->person.seat, "%s has ended the pause", name_of(r->user));
    return true;
}

static bool set_speed(const request *r)
{
    tac_fixed speed = r->message->value;
    if (!r->room->match.period_ns) return DENY(r, "this match runs as fast as it can");
    if (speed < LOWEST_SPEED || speed > HIGHEST_SPEED) return DENY(r, "a speed is from 0.25 to 8");
    tac_room_set_speed(r->room, speed);
    NOTICE(r, "speed", r->user->person.seat, "%s has set the speed to %s", name_of(r->user),
           tac_fixed_format(speed).text);
    return true;
}

static bool change_setup(const request *r)
{
    tac_lobby_state *lobby = r->lobby;
    tac_setup setup;
    if (!check_not_resumed(r)) return false;
    if (!tac_record_read(&tac_setup_form, r->message->record, &setup))
        return DENY(r, "the setup is malformed");
    int32_t game = 0;
    while (game < lobby->game_count && strcmp(lobby->games[game].name, setup.game) != 0) game++;
    if (game == lobby->game_count) return DENY(r, "the server does not offer '%s'", setup.game);
    if (!tac_room_set_up(r->room, &setup, r->error)) return false;
    tac_lobby_unready_all(lobby);
    NOTICE(r, "setup", 0, "%s has chosen %s, scenario '%s', with %d seats", name_of(r->user),
           lobby->setup.game, lobby->setup.scenario, lobby->seat_count);
    return true;
}

static bool change_map(const request *r)
{
    if (!check_not_resumed(r)) return false;
    if (r->message->value > TAC_MAP_LAST) return DENY(r, "the server knows no such choice of map");
    if (!tac_room_change_map(r->room, (tac_map_choice)r->message->value, r->error)) return false;
    NOTICE(r, "map", 0, "%s has chosen %s map", name_of(r->user),
           r->message->value == TAC_MAP_LAST ? "the last match's" : "a new");
    return true;
}

static bool hand_over_seat(const request *r, bool computer)
{
    if (!check_seat(r)) return false;
    int32_t seat = r->message->seat;
    tac_user *player = r->lobby->seats[seat].user;
    if (player && (player == r->user || !tac_user_has_dropped(player)))
        return DENY(r, "%s is in slot %d", name_of(player), seat);
    if (r->message->value > TAC_MAX_LEVEL) return DENY(r, "a level is from 1 to %d", TAC_MAX_LEVEL);
    if (player && player->connection)
        tac_room_disconnect(r->room, player->connection, TAC_GOODBYE_TIMEOUT,
                            "the connection was lost, and the host has handed your slot on");
    if (r->lobby->seats[seat].user) tac_room_remove_user(r->room, player);
    if (r->message->value != r->lobby->seats[seat].info.level)
        tac_room_restart_computer(r->room, seat);
    /* A player takes its seat back from the computer, unless the host had opened it to others. */
    if (computer && !is_in_lobby(r) && r->lobby->seats[seat].is_offered)
        tac_lobby_forget_player(r->lobby, seat);
    tac_lobby_set_computer(r->lobby, seat, computer, computer ? r->message->value : 0);
    tac_presence_update(&r->room->presence, seat);
    /* A person may now join what was a match of computers. */
    if (!computer && !is_in_lobby(r)) tac_room_review_spectators(r->room);
    NOTICE(r, computer ? "computer" : "opened", seat, "seat %d is now %s", seat,
           computer ? "the computer's" : "open");
    return true;
}

static bool give_to_computer(const request *r) { return hand_over_seat(r, true); }
static bool open_seat(const request *r) { return hand_over_seat(r, false); }

static bool start_match(const request *r)
{
    for (int32_t i = 0; is_in_lobby(r) && !r->message->value && i < r->lobby->users.count; i++) {
        const tac_user *user = r->lobby->users.items[i];
        if (user != r->user && user->person.seat && !user->person.ready)
            return DENY(r, "%s is not ready", name_of(user));
    }
    tac_lobby_request_start(r->lobby, true);
    return true;
}

static bool end_match(const request *r)
{
    tac_room_end_match(r->room);
    NOTICE(r, "ended", r->user->person.seat, "%s has ended the match", name_of(r->user));
    return true;
}

static bool kick(const request *r)
{
    tac_user *user = find_person(r);
    if (!user) return false;
    if (user == r->user) return DENY(r, "the host cannot remove itself");
    char key[TAC_KEY_SIZE];
    memcpy(key, user->key, sizeof key);
    if (user->connection)
        tac_room_disconnect(r->room, user->connection, TAC_GOODBYE_KICKED,
                            "the host has removed you");
    else
        tac_room_remove_user(r->room, user);
    tac_lobby_ban(r->lobby, key);
    return true;
}

static bool pass_host(const request *r)
{
    const tac_user *user = find_person(r);
    if (!user) return false;
    if (!user->connection || !tac_user_is_participant(user))
        return DENY(r, "%s cannot be the host", name_of(user));
    tac_lobby_set_host(r->lobby, user);
    NOTICE(r, "host", user->person.seat, "%s is now the host", name_of(user));
    return true;
}

static bool admit_standby(const request *r)
{
    tac_user *user = find_person(r);
    if (!user) return false;
    if (!tac_user_is_standby(user)) return DENY(r, "%s is not a standby", name_of(user));
    tac_lobby_admit_standby(r->lobby, user);
    NOTICE(r, "admitted", 0, "the standby %s is admitted", name_of(user));
    return true;
}

static bool choose_spectators(const request *r)
{
    static const char *const views[] = {"what is usual for the game", "nothing",
                                        "what every seat knows", "one team's view", "everything"};
    int32_t choice = r->message->value;
    if (choice > TAC_SPECTATORS_ALL)
        return DENY(r, "the server knows no such choice for spectators");
    if (choice == TAC_SPECTATORS_TEAM && (r->message->seat < 1 || r->message->seat > TAC_MAX_SEATS))
        return DENY(r, "a team is from 1 to %d", TAC_MAX_SEATS);
    tac_lobby_set_spectators(r->lobby, (tac_spectators)choice, r->message->seat);
    tac_lobby_unready_all(r->lobby);
    NOTICE(r, "spectators", 0, "%s has chosen that spectators see %s", name_of(r->user),
           views[choice]);
    return true;
}

/* Sets of stages. */
enum {
    LOBBY = 1 << TAC_STAGE_LOBBY,
    LOADING = 1 << TAC_STAGE_LOADING,
    PLAYING = 1 << TAC_STAGE_PLAYING,
    ALWAYS = LOBBY | LOADING | PLAYING | 1 << TAC_STAGE_OVER,
};

static const struct {
    bool (*handle)(const request *r);
    int32_t stages;
    bool host_only;
} handlers[] = {
    [TAC_REQUEST_READY] = {set_ready, ALWAYS},
    [TAC_REQUEST_RENAME] = {rename_user, LOBBY},
    [TAC_REQUEST_CHAT] = {chat, ALWAYS},
    [TAC_REQUEST_TEAM] = {set_team, LOBBY},
    [TAC_REQUEST_SIT] = {sit, LOBBY | PLAYING},
    [TAC_REQUEST_PAUSE] = {pause_match, PLAYING},
    [TAC_REQUEST_UNPAUSE] = {unpause_match, PLAYING},
    [TAC_REQUEST_SETUP] = {change_setup, LOBBY, true},
    [TAC_REQUEST_COMPUTER] = {give_to_computer, LOBBY | LOADING | PLAYING, true},
    [TAC_REQUEST_OPEN] = {open_seat, LOBBY | LOADING | PLAYING, true},
    [TAC_REQUEST_START] = {start_match, LOBBY | LOADING, true},
    [TAC_REQUEST_END] = {end_match, PLAYING, true},
    [TAC_REQUEST_KICK] = {kick, ALWAYS, true},
    [TAC_REQUEST_PASS_HOST] = {pass_host, ALWAYS, true},
    [TAC_REQUEST_ADMIT] = {admit_standby, ALWAYS, true},
    [TAC_REQUEST_SPECTATORS] = {choose_spectators, LOBBY, true},
    [TAC_REQUEST_MAP] = {change_map, LOBBY, true},
    [TAC_REQUEST_COLOUR] = {set_colour, LOBBY},
    [TAC_REQUEST_SPEED] = {set_speed, PLAYING, true},
    [TAC_REQUEST_MARK] = {mark_map, PLAYING},
    [TAC_REQUEST_SEAT_PARAM] = {set_seat_param, LOBBY},
};

static bool handle(const request *r)
{
    static const char *const times[] = {"before the match", "while the match is loading",
                                        "during the match", "after the match"};
    int32_t kind = r->message->code;
    tac_room_stage stage = r->room->match.stage;
    if (kind != TAC_REQUEST_READY && !tac_lobby_charge_request(r->lobby, r->user))
        return DENY(r, "that is too much at once; wait a moment");
    if (kind >= TAC_COUNT(handlers) || !tac_user_is_participant(r->user))
        return DENY(r, "the server knows no such request");
    if (handlers[kind].host_only && !r->is_host) return DENY(r, "only the host can do that");
    if (!(handlers[kind].stages >> stage & 1))
        return DENY(r, "that cannot be done %s", times[stage]);
    return handlers[kind].handle(r);
}

void tac_room_receive_request(tac_room *room, tac_connection *connection,
                              const tac_message *message)
{
    TAC_ASSERT(connection->user && message->type == TAC_MESSAGE_REQUEST);
    tac_error error;
    bool is_host = connection->user == tac_lobby_host(&room->lobby);
    if (!handle(&(request){room, &room->lobby, connection->user, is_host, message, &error}))
        tac_connection_deny(connection, message->code, error.message);
    else if (message->code != TAC_REQUEST_CHAT && message->code != TAC_REQUEST_MARK)
        tac_lobby_mark_changed(&room->lobby);
}
