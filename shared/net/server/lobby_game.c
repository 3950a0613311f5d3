/* The game in the lobby: the games on offer, the setup, the teams and the number of seats. */
#include <inttypes.h>
#include <stdio.h>

#include "base/fixed.h"
#include "net/server/lobby.h"

/* The lobby has a team for each seat. The game takes them as this parameter, such as "1,1,2,2". */
#define TEAMS "teams"

void tac_lobby_offer_game(tac_lobby_state *lobby, const char *name)
{
    for (int32_t i = 0; i < lobby->game_count; i++)
        if (!strcmp(lobby->games[i].name, name)) return;
    if (lobby->game_count == TAC_LOBBY_GAMES) return;
    tac_game_name *game = &lobby->games[lobby->game_count++];
    TAC_LABEL_SET(game->name, name);
    tac_lobby_mark_changed(lobby);
}

void tac_lobby_set_spectators(tac_lobby_state *lobby, tac_spectators choice, int32_t team)
{
    TAC_ASSERT(choice <= TAC_SPECTATORS_ALL && (choice != TAC_SPECTATORS_TEAM || team >= 1));
    lobby->spectators = choice;
    lobby->spectator_team = choice == TAC_SPECTATORS_TEAM ? team : 0;
    tac_lobby_mark_changed(lobby);
}

static void read_teams(tac_lobby_state *lobby, const char *text)
{
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        size_t length = strcspn(text, ",");
        int32_t team = 0;
        if (!tac_int_parse(text, length, &team) || team < 0 || team > TAC_MAX_SEATS) team = 0;
        lobby->seats[seat].info.team = team;
        text += length + (text[length] == ',');
    }
}

bool tac_lobby_add_teams(const tac_lobby_state *lobby, tac_setup *setup, tac_error *error)
{
    int32_t count = setup->seats ? tac_min(setup->seats, lobby->seat_count) : lobby->seat_count;
    while (count > 0 && !lobby->seats[count].info.team) count--;
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, TEAMS)) return true;
    if (count <= 0) return true;
    if (setup->param_count == TAC_LOBBY_PARAMS)
        return TAC_FAIL(error, TAC_ERROR_LIMIT, "a match has at most %d parameters, with its teams",
                        TAC_LOBBY_PARAMS);
    tac_setting_text *param = &setup->params[setup->param_count++];
    tac_buffer text = {0};
    for (int32_t seat = 1; seat <= count; seat++)
        tac_buffer_print(&text, "%s%d", seat > 1 ? "," : "", lobby->seats[seat].info.team);
    TAC_LABEL_SET(param->name, TEAMS);
    TAC_LABEL_SET(param->value, tac_buffer_text(&text));
    tac_buffer_free(&text);
    return true;
}

void tac_setup_add_map_seed(tac_setup *setup, uint64_t seed)
{
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, TAC_MAP_SEED_PARAM)) return;
    if (!seed || setup->param_count == TAC_LOBBY_PARAMS) return;
    tac_setting_text *param = &setup->params[setup->param_count++];
    TAC_LABEL_SET(param->name, TAC_MAP_SEED_PARAM);
    snprintf(param->value, sizeof param->value, "%" PRIu64, seed);
}

bool tac_lobby_has_last_map(const tac_lobby_state *lobby)
{
    return lobby->last_map_seed && lobby->last_map_seed != lobby->map_seed &&
           tac_content_generates_map(lobby->context->match->content);
}

/* A player whose seat is removed takes the lowest open seat, or else becomes a spectator. */
static void resize_seats(tac_lobby_state *lobby, int32_t count)
{
    for (int32_t seat = count + 1; seat <= lobby->seat_count; seat++) {
        int32_t other = 1;
        while (other <= count && !tac_lobby_seat_is_open(lobby, other)) other++;
        tac_user *user = lobby->seats[seat].user;
        if (user) tac_lobby_move_user(lobby, user, other <= count ? other : 0);
        lobby->seats[seat].info = (tac_lobby_seat){0};
    }
    lobby->seat_count = lobby->setup.seats = count;
    tac_lobby_fill_colours(lobby);
}

void tac_lobby_set_game(tac_lobby_state *lobby, const char *name)
{
    const tac_match_state *match = lobby->context->match;
    TAC_ASSERT(match->stage == TAC_STAGE_LOBBY);
    const tac_bundle *bundle = tac_content_bundle(match->content);
    tac_setup *setup = &lobby->setup;
    lobby->teams_changed = lobby->resumed = false;
    resize_seats(lobby, tac_world_seat_count(tac_match_world(match->live.driver)));
    TAC_LABEL_SET(setup->game, name);
    TAC_LABEL_SET(setup->scenario, bundle->scenario);
    setup->param_count = 0;
    lobby->map_seed = 0;
    for (int32_t i = 0; i < bundle->params.count; i++) {
        tac_param given = bundle->params.items[i];
        if (!strcmp(given.name, TEAMS)) {
            read_teams(lobby, given.value);
        } else if (!strcmp(given.name, TAC_MAP_SEED_PARAM)) {
            tac_unsigned_parse(given.value, strlen(given.value), &lobby->map_seed);
        } else if (setup->param_count < TAC_LOBBY_PARAMS) {
            tac_setting_text *param = &setup->params[setup->param_count++];
            TAC_LABEL_SET(param->name, given.name);
            TAC_LABEL_SET(param->value, given.value);
        }
    }
    tac_lobby_mark_changed(lobby);
}

/* A player whose seat was reserved becomes a user who is away, if the match goes on at once. */
static void restore_seat(tac_lobby_state *lobby, int32_t seat, const tac_roster *roster)
{
    const tac_lobby_seat *kept = &roster->seats[seat - 1];
    const tac_reservation *reservation = &roster->reservations[seat - 1];
    TAC_LABEL_SET(lobby->seats[seat].info.name, kept->name);
    tac_lobby_set_computer(lobby, seat, kept->computer, kept->level);
    if (lobby->start_requested && reservation->reserved && !kept->computer) {
        tac_user *user = tac_lobby_add_user(lobby, TAC_ROLE_PLAYER, kept->name, reservation->key);
        tac_lobby_move_user(lobby, user, seat);
        if (seat == roster->host_seat) tac_lobby_set_host(lobby, user);
    }
    lobby->seats[seat].reservation = *reservation;
}

void tac_lobby_resume(tac_lobby_state *lobby, const tac_resumption *resume,
                      const char *const *seat_names, const tac_roster *roster)
{
    TAC_ASSERT(!lobby->users.count && (!roster || roster->reservation_count == lobby->seat_count));
    lobby->resumed = true;
    lobby->start_requested = roster && !resume->opens_lobby;
    if (roster) TAC_LABEL_SET(lobby->standby_key, roster->admitted_standby);
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        tac_lobby_seat *info = &lobby->seats[seat].info;
        char computer[TAC_NAME_SIZE];
        snprintf(computer, sizeof computer, "computer %d", seat);
        TAC_LABEL_SET(info->name, seat_names[seat - 1]);
        info->computer = !strcmp(info->name, computer);
        info->colour = tac_replay_seat_colour(resume->replay, seat);
        if (roster) {
            restore_seat(lobby, seat, roster);
        } else if (resume->computer_levels) {
            int32_t level = tac_min(resume->computer_levels[seat - 1], TAC_MAX_LEVEL);
            tac_lobby_set_computer(lobby, seat, level >= 0, tac_max(level, 0));
        }
    }
    tac_lobby_fill_colours(lobby);
}

void tac_lobby_await_players(tac_lobby_state *lobby)
{
    TAC_ASSERT(lobby->resumed && !lobby->users.count);
    int32_t count = 0;
    for (int32_t number = 1; number <= lobby->seat_count; number++) {
        tac_seat_state *seat = &lobby->seats[number];
        seat->was_played = *seat->reservation.key;
        seat->is_offered = false;
        count += seat->was_played;
    }
    lobby->awaits_players = count > 1;
}
