/* Making the match that a room will play, from the host's setup or from a replay. */
#include "content/content.h"
#include "logic/rules.h"
#include "net/server/room.h"
#include "replay/reader.h"

void tac_room_free_match(tac_room *room)
{
    tac_spectator_stream_free(&room->spectators);
    tac_stream_free(&room->stream);
    tac_command_queue_free(&room->commands);
}

/* Takes over `driver`, and makes afresh every part that lasts for one match. */
static void replace_match(tac_room *room, tac_match *driver, const char *game)
{
    const tac_room_context *context = &room->context;
    TAC_ASSERT(!room->desyncs.analyses.count);
    tac_room_free_match(room);
    tac_match_state_reset(&room->match, driver, &context->rules);
    room->commands = (tac_command_queue){.open_tick = room->match.first_tick + 1};
    room->stream = (tac_stream){context};
    room->spectators = (tac_spectator_stream){context, &room->stream, .tick = -1};
    room->presence = (tac_presence){&room->lobby, &room->commands};
    tac_scheduler_init(&room->scheduler, &room->connections, &room->presence);
    tac_lobby_set_game(&room->lobby, game);
    tac_reports_forget_map(&room->reports);
    tac_match_state_set_id(&room->match, tac_room_random(context), 0);
    tac_fencing_reset(room);
}

static uint64_t choose_seed(const tac_room *room, const tac_content *content)
{
    const tac_match_state *match = &room->match;
    if (room->context.desc.has_seed) return room->context.desc.seed;
    int bits = tac_permissions_seed_bits(content);
    /* The server may have printed the lobby's seed, so it is kept unless it is now too short. */
    if (match->content && !match->launched && tac_permissions_seed_bits(match->content) >= bits)
        return tac_sim_seed(match->live.driver->sim);
    return tac_room_random(&room->context) >> (64 - bits);
}

/* The generator is not cryptographic, and everyone is shown its map before the match. So the map
 * has a seed of its own, which tells nothing of the match's. */
static uint64_t random_map_seed(const tac_room *room)
{
    return tac_room_random(&room->context) | 1;
}

/* The simulation words this refusal for a command line, but in a lobby it is shown to a player. */
static void explain_too_few_teams(const tac_content *content, int32_t seats, tac_error *error)
{
    const int32_t needed = tac_content_rules(content)->min_teams;
    int32_t teams = 0;
    for (int32_t seat = 1; seat <= seats; seat++) {
        const int32_t team = tac_content_team(content, seat);
        int32_t first = 1;
        while (tac_content_team(content, first) != team) first++;
        teams += !team || first == seat;
    }
    if (teams < needed && needed <= seats)
        tac_error_set(error, TAC_ERROR_USAGE,
                      "this scenario needs at least %d teams, so its players cannot all be allies",
                      needed);
}

static bool set_up_with_map(tac_room *room, const tac_setup *setup, uint64_t map_seed,
                            tac_error *error)
{
    const tac_room_desc *desc = &room->context.desc;
    TAC_ASSERT(desc->load && room->match.stage == TAC_STAGE_LOBBY);
    tac_setup wanted = *setup;
    if (!tac_lobby_add_teams(&room->lobby, &wanted, error)) return false;
    tac_setup_add_map_seed(&wanted, map_seed);
    tac_content *content = desc->load(desc->context, &wanted, error);
    if (!content) return false;
    if (!wanted.seats && room->match.content)
        wanted.seats = tac_max(tac_content_min_seats(content),
                               tac_min(room->lobby.seat_count, tac_content_max_seats(content)));
    tac_match *driver =
        tac_match_create(&(tac_sim_desc){content, choose_seed(room, content), wanted.seats,
                                         desc->portable, .host = desc->host},
                         error);
    if (!driver) {
        if (room->match.content) explain_too_few_teams(content, wanted.seats, error);
        tac_content_destroy(content);
        return false;
    }
    driver->own_content = content;
    replace_match(room, driver, wanted.game);
    return true;
}

/* A room that has been given a seed plays that seed's map, so that its matches can be repeated. */
bool tac_room_set_up(tac_room *room, const tac_setup *setup, tac_error *error)
{
    tac_lobby_state *lobby = &room->lobby;
    bool is_first = !room->match.content;
    uint64_t map_seed = lobby->map_seed ? lobby->map_seed : lobby->given_map_seed;
    uint64_t made = map_seed || room->context.desc.has_seed ? 0 : random_map_seed(room);
    if (!set_up_with_map(room, setup, made ? made : map_seed, error)) return false;
    if (is_first && lobby->map_seed != made) lobby->given_map_seed = lobby->map_seed;
    return true;
}

bool tac_room_change_map(tac_room *room, tac_map_choice choice, tac_error *error)
{
    tac_lobby_state *lobby = &room->lobby;
    if (!tac_content_generates_map(room->match.content))
        return TAC_FAIL(error, TAC_ERROR_REFUSED, "this scenario has only one map");
    if (choice == TAC_MAP_LAST && !lobby->last_map_seed)
        return TAC_FAIL(error, TAC_ERROR_REFUSED, "there is no earlier map to go back to");
    uint64_t seed = choice == TAC_MAP_LAST ? lobby->last_map_seed : random_map_seed(room);
    return set_up_with_map(room, &lobby->setup, seed, error) &&
           (lobby->map_seed == seed ||
            TAC_FAIL(error, TAC_ERROR_REFUSED, "this server cannot change the map"));
}

/* --- Resuming. */

static bool restore_world(tac_room *room, const tac_resumption *resume, tac_error *error)
{
    const tac_room_desc *desc = &room->context.desc;
    /* The room's match must own its content, so it loads a copy of any that is given. */
    tac_content *other = NULL;
    if (resume->content &&
        !(other = tac_bundle_load(tac_content_bundle(resume->content), resume->natives, error)))
        return false;
    tac_match *driver = tac_match_resume(
        resume->replay, resume->tick,
        &(tac_verify_desc){resume->natives, other, .portable = desc->portable, .host = desc->host},
        error);
    if (!driver) {
        tac_content_destroy(other);
        return false;
    }
    if (other) driver->own_content = other;
    replace_match(room, driver, tac_world_game(tac_replay_empty_world(resume->replay)));
    return true;
}

static bool restore_roster(tac_room *room, const tac_resumption *resume, tac_roster *roster,
                           tac_error *error)
{
    if (!tac_record_read(&tac_roster_form, resume->roster, roster))
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the tokens are damaged");
    if (roster->seed != tac_sim_seed(room->match.live.driver->sim) ||
        roster->seat_count != room->lobby.seat_count ||
        roster->reservation_count != roster->seat_count)
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the tokens are those of another match");
    if (!resume->drops_password)
        tac_connections_set_password(&room->connections, &roster->password);
    /* The host's choice of speed stands, unless the room has been given another than before. */
    if (roster->speed && room->match.period_ns &&
        roster->rules.speed == room->context.desc.rules.speed)
        tac_room_set_speed(room, roster->speed);
    if (resume->opens_lobby) return true;
    tac_match_state_set_id(&room->match, roster->match, roster->resumptions + 1);
    tac_fencing_resume(room, &roster->succession);
    for (int32_t seat = 1; seat <= roster->seat_count; seat++)
        tac_command_queue_start_after(&room->commands, seat,
                                      (uint32_t)roster->reservations[seat - 1].first_sequence);
    return true;
}

/* Works out which of each client's commands have run, so that none runs again when it is resent. */
static bool restore_commands(tac_room *room, tac_replay *replay, tac_error *error)
{
    for (int32_t tick = tac_replay_first_tick(replay) + 1; tick <= room->match.first_tick; tick++) {
        tac_frame frame;
        if (!tac_replay_frame(replay, tick, &frame, error)) return false;
        for (int32_t i = 0; i < frame.command_count; i++) {
            int32_t seat = frame.commands[i].seat;
            if (seat >= 1 && seat <= room->lobby.seat_count)
                tac_command_queue_restore(&room->commands, &frame.commands[i], frame.refusals[i]);
        }
    }
    return true;
}

bool tac_room_resume(tac_room *room, const tac_resumption *resume, tac_error *error)
{
    TAC_ASSERT(!room->match.content);
    const tac_header *header = tac_replay_header(resume->replay);
    tac_roster roster;
    if (!restore_world(room, resume, error) ||
        (resume->roster.size && !restore_roster(room, resume, &roster, error)) ||
        !restore_commands(room, resume->replay, error))
        return false;
    tac_lobby_resume(&room->lobby, resume, header->seat_names,
                     resume->roster.size ? &roster : NULL);
    if (resume->opens_lobby && !resume->is_fork && tac_permissions_hold_seats(room))
        tac_lobby_await_players(&room->lobby);
    /* Under newer rules or another game, a match goes on in a new replay, which lacks the commands
     * so far. The roster keeps their numbers, in case the match is resumed again. */
    if (resume->content || tac_bundle_is_outdated(header->bundle, resume->natives))
        for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++)
            tac_command_queue_start_after(&room->commands, seat,
                                          room->commands.seats[seat].sequence);
    return true;
}
