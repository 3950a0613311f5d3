/* What a room will play: a game from the host's choices, or a match from its replay. */
#include <stdio.h>

#include "base/fixed.h"
#include "net/room.h"
#include "replay/rerun.h"

#define TEAMS "teams"

/* Short ones are easy to type, but a player could try them all against the map that it sees. Long
 * ones are still exact in any JSON reader. */
enum { SEED_BITS = 32, FOGGED_SEED_BITS = 53 };

void tac_room_free_game(tac_room *room)
{
    tac_room_free_bout(room);
    tac_screen_free(&room->live);
    tac_hasher_free(&room->hasher);
    if (room->content) tac_content_destroy(room->content);
    tac_shared_buffer_release(room->content_shared_buffer);
    room->content_shared_buffer = NULL;
    tac_buffer_free(&room->schema);
}

static void resize_seats(tac_room *room, int32_t count)
{
    tac_lobby *lobby = &room->lobby;
    int32_t before = lobby->seat_count;
    /* Whoever loses a seat takes the lowest that is free, or failing that watches. */
    for (int32_t seat = count + 1; seat <= before; seat++) {
        int32_t other = 1;
        while (other <= count && !tac_room_seat_is_open(room, other)) other++;
        tac_guest *guest = room->chairs[seat].guest;
        if (guest) tac_room_move_guest(room, guest, other <= count ? other : 0);
        lobby->seats[seat - 1] = (tac_lobby_seat){0};
    }
    lobby->seat_count = lobby->setup.seats = count;
}

/* The lobby shows teams by seat, and the game takes them as a parameter: "1,1,2,2". */
static void read_teams(tac_lobby *lobby, const char *text)
{
    for (int32_t i = 0; i < lobby->seat_count; i++) {
        size_t length = strcspn(text, ",");
        int32_t team = 0;
        if (!tac_int_parse(text, length, &team) || team < 0 || team > TAC_MAX_SEATS) team = 0;
        lobby->seats[i].team = team;
        text += length + (text[length] == ',');
    }
}

static bool add_teams(const tac_lobby *lobby, tac_setup *setup, tac_error *error)
{
    int32_t count = setup->seats ? tac_min(setup->seats, lobby->seat_count) : lobby->seat_count;
    while (count && !lobby->seats[count - 1].team) count--;
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, TEAMS)) return true;
    if (!count) return true;
    if (setup->param_count == TAC_LOBBY_PARAMS)
        return TAC_FAIL(error, TAC_ERROR_LIMIT, "a match has at most %d parameters, with its teams",
                        TAC_LOBBY_PARAMS);
    tac_setting_text *param = &setup->params[setup->param_count++];
    tac_buffer text = {0};
    for (int32_t i = 0; i < count; i++)
        tac_buffer_print(&text, "%s%d", i ? "," : "", lobby->seats[i].team);
    TAC_LABEL_SET(param->name, TEAMS);
    TAC_LABEL_SET(param->value, tac_buffer_text(&text));
    tac_buffer_free(&text);
    return true;
}

static void describe_content(tac_room *room)
{
    tac_lobby *lobby = &room->lobby;
    const tac_bundle *bundle = tac_content_bundle(room->content);
    TAC_LABEL_SET(lobby->setup.scenario, bundle->scenario);
    lobby->setup.param_count = 0;
    for (int32_t i = 0; i < bundle->params.count; i++) {
        tac_param given = bundle->params.items[i];
        if (!strcmp(given.name, TEAMS)) {
            read_teams(lobby, given.value);
        } else if (lobby->setup.param_count < TAC_LOBBY_PARAMS) {
            tac_setting_text *param = &lobby->setup.params[lobby->setup.param_count++];
            TAC_LABEL_SET(param->name, given.name);
            TAC_LABEL_SET(param->value, given.value);
        }
    }
    lobby->min_seats = tac_content_seats(room->content).min;
    lobby->max_seats = tac_content_seats(room->content).max;
    lobby->fogged = tac_content_schema(room->content)->has_fog;
    room->lobby_changed = true;
}

/* It takes both. */
static void adopt(tac_room *room, tac_content *content, tac_sim *sim, const char *game)
{
    tac_room_free_game(room);
    room->content = content;
    room->live = (tac_screen){sim, tac_sim_hash(sim)};
    room->world = tac_sim_world(sim);
    room->hasher.simd = tac_sim_simd(sim);
    room->teams_changed = room->lobby.resumed = false;
    TAC_LABEL_SET(room->lobby.setup.game, game);
    resize_seats(room, tac_sim_seats(sim));
    describe_content(room);
    tac_room_open_bout(room);
}

static uint64_t choose_seed(const tac_room *room, const tac_content *content)
{
    if (room->desc.has_seed) return room->desc.seed;
    int bits = tac_content_schema(content)->has_fog ? FOGGED_SEED_BITS : SEED_BITS;
    /* One that has been announced stays, unless it is now too short. */
    if (room->live.sim && !room->bout.launched && (room->lobby.fogged || bits == SEED_BITS))
        return tac_sim_seed(room->live.sim);
    return tac_room_random(room) >> (64 - bits);
}

bool tac_room_set_up(tac_room *room, const tac_setup *setup, tac_error *error)
{
    tac_setup wanted = *setup;
    if (!add_teams(&room->lobby, &wanted, error)) return false;
    tac_content *content = room->desc.load(room->desc.context, &wanted, error);
    if (!content) return false;
    tac_seat_range range = tac_content_seats(content);
    if (!wanted.seats && room->content)
        wanted.seats = tac_max(range.min, tac_min(room->lobby.seat_count, range.max));
    tac_sim *sim = tac_sim_create(&(tac_sim_desc){content, choose_seed(room, content), wanted.seats,
                                                  room->desc.portable, .host = room->desc.host},
                                  error);
    if (sim)
        adopt(room, content, sim, wanted.game);
    else
        tac_content_destroy(content);
    return sim;
}

/* --- Resuming. */

static bool recall_commands(tac_room *room, tac_replay *replay, tac_error *error)
{
    for (int32_t tick = tac_replay_first_tick(replay) + 1; tick <= room->world->tick; tick++) {
        tac_frame frame;
        if (!tac_replay_frame(replay, tick, &frame, error)) return false;
        for (int32_t i = 0; i < frame.command_count; i++) {
            int32_t seat = frame.commands[i].seat;
            if (seat >= 1 && seat <= room->lobby.seat_count)
                tac_account_recall(&room->bout.agenda.accounts[seat], frame.commands[i].sequence,
                                   frame.refusals[i]);
        }
    }
    return true;
}

static void recall_names(tac_room *room, const tac_header *header)
{
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++) {
        tac_lobby_seat *shown = tac_room_seat(room, seat);
        char computer[TAC_NAME_SIZE];
        snprintf(computer, sizeof computer, "computer %d", seat);
        TAC_LABEL_SET(shown->name, header->seat_names[seat - 1]);
        shown->computer = !strcmp(shown->name, computer);
    }
}

static bool recall_roster(tac_room *room, tac_bytes bytes, tac_error *error)
{
    tac_roster roster;
    if (!tac_record_read(&tac_roster_form, bytes, &roster))
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the tokens are damaged");
    if (roster.seed != tac_sim_seed(room->live.sim) ||
        roster.seat_count != room->lobby.seat_count ||
        roster.reservation_count != roster.seat_count)
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the tokens are those of another match");
    room->bout.id = roster.match;
    room->bout.resumptions = roster.resumptions + 1;
    room->lock = roster.password;
    for (int32_t seat = 1; seat <= roster.seat_count; seat++) {
        const tac_lobby_seat *kept = &roster.seats[seat - 1];
        const tac_reservation *claim = &roster.reservations[seat - 1];
        tac_lobby_seat *shown = tac_room_seat(room, seat);
        TAC_LABEL_SET(shown->name, kept->name);
        shown->computer = kept->computer;
        shown->level = kept->level;
        if (claim->reserved && !kept->computer) {
            tac_guest *guest = tac_room_add_guest(room, TAC_ROLE_PLAYER, kept->name, claim->token);
            tac_room_move_guest(room, guest, seat);
            if (seat == roster.host_seat) room->chosen_host = guest->shown.id;
        }
        room->chairs[seat].claim = *claim;
        tac_account *account = &room->bout.agenda.accounts[seat];
        account->sequence = account->last_run = account->first_sequence =
            (uint32_t)claim->first_sequence;
    }
    room->start_asked = true;
    return true;
}

bool tac_room_resume(tac_room *room, const tac_resumption *resume, tac_error *error)
{
    const tac_header *header = tac_replay_header(resume->replay);
    tac_rerun rerun;
    bool reached = tac_rerun_open(&rerun,
                                  &(tac_rerun_desc){resume->replay, NULL, resume->natives,
                                                    room->desc.portable, room->desc.host},
                                  error) &&
                   tac_rerun_reach(&rerun, resume->tick, (tac_observer){0}, error) &&
                   tac_rerun_upgrade(&rerun, resume->natives, error) &&
                   (tac_sim_seats(rerun.sim) == header->seats ||
                    TAC_FAIL(error, TAC_ERROR_MALFORMED,
                             "the replay's header and state disagree on the seats"));
    if (reached) {
        adopt(room, rerun.own_content, rerun.sim, header->schema->game);
        rerun.own_content = NULL;
        rerun.sim = NULL;
    }
    tac_rerun_close(&rerun);
    if (!reached) return false;
    room->lobby.resumed = true;
    recall_names(room, header);
    if ((resume->roster.size && !recall_roster(room, resume->roster, error)) ||
        !recall_commands(room, resume->replay, error))
        return false;
    /* The new replay will not say which commands have run, and a client must not repeat them if the
     * match is resumed again. */
    if (tac_bundle_is_outdated(header->bundle, resume->natives))
        for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++)
            room->bout.agenda.accounts[seat].first_sequence =
                room->bout.agenda.accounts[seat].sequence;
    return true;
}
