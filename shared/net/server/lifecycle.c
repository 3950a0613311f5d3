/* The stages of a match. It is launched from the lobby, starts when its players have loaded it, and
 * ends. Once no client needs it any more, the room returns to the lobby or closes. */
#include "net/server/room.h"

void tac_room_end_match(tac_room *room)
{
    TAC_ASSERT(room->match.stage == TAC_STAGE_PLAYING);
    room->lifecycle.end_requested = true;
}

void tac_room_stop(tac_room *room) { room->lifecycle.stop_requested = true; }
bool tac_room_closed(const tac_room *room)
{
    return room->lifecycle.closed || room->fencing.is_superseded;
}

static void enter_stage(tac_room *room, tac_room_stage stage, tac_ending ending)
{
    tac_match_state_set_stage(&room->match, stage, ending);
    tac_lobby_request_start(&room->lobby, false);
    tac_scheduler_restart(&room->scheduler);
    if (stage != TAC_STAGE_LOBBY && stage != TAC_STAGE_LOADING) return;
    for (int32_t i = 0; i < room->connections.all.count; i++)
        tac_room_restart_stream(room, room->connections.all.items[i]);
}

/* --- From the lobby to the first tick. */

static bool is_everyone_ready(const tac_room *room)
{
    for (int32_t number = 1; number <= room->lobby.seat_count; number++) {
        const tac_seat_state *seat = &room->lobby.seats[number];
        if (!seat->info.computer && !(seat->user && seat->user->person.ready)) return false;
    }
    /* With nobody in the room, computers start the first match at once. They start no other, or
     * they would play for ever. */
    const tac_user *host = tac_lobby_host(&room->lobby);
    return host ? host->person.ready : !room->lobby.matches_played;
}

/* The teams are a parameter of the game, so the game is loaded again if they have changed. If it
 * does not take them, they are cleared and everyone must be ready again. */
static bool apply_teams(tac_room *room)
{
    tac_lobby_state *lobby = &room->lobby;
    tac_error error;
    if (!lobby->teams_changed || tac_room_set_up(room, &lobby->setup, &error)) return true;
    const tac_user *host = tac_lobby_host(lobby);
    if (host) tac_connection_deny(host->connection, TAC_REQUEST_START, error.message);
    tac_room_notice(&room->context, "denied", 0,
                    "the match cannot start, so its teams are undone: %s", error.message);
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) tac_lobby_set_team(lobby, seat, 0);
    tac_lobby_unready_all(lobby);
    return false;
}

static void launch(tac_room *room)
{
    if (!apply_teams(room)) return;
    tac_lobby_launch(&room->lobby);
    tac_room_review_spectators(room);
    tac_presence_launch(&room->presence);
    for (int32_t i = 0; room->transfer.replay.read && i < room->connections.all.count; i++) {
        tac_connection *other = room->connections.all.items[i];
        if (other->download.active && !other->closed)
            tac_replay_download_fail(&other->download, &other->link, "the next match has begun");
    }
    tac_replay_transfer_launch(&room->transfer,
                               tac_replay_id(room->match.id, room->match.resumptions));
    tac_stream_launch(&room->stream);
    enter_stage(room, TAC_STAGE_LOADING, 0);
    tac_room_notify(&room->context, (tac_room_event){TAC_ROOM_LAUNCHED});
}

static void start(tac_room *room)
{
    tac_stream_start(&room->stream);
    enter_stage(room, TAC_STAGE_PLAYING, 0);
    tac_presence_update_all(&room->presence);
    tac_room_notify(&room->context, (tac_room_event){TAC_ROOM_STARTED});
    tac_room_play_computers(room);
}

/* --- The end, and after it. */

static void end(tac_room *room, tac_ending ending)
{
    if (room->match.stage == TAC_STAGE_LOBBY)
        tac_room_disconnect_all(room, "the server was stopped before the match began");
    /* A client expects `start` before `end`, even if no tick has run. */
    if (room->match.stage == TAC_STAGE_LOADING) tac_stream_start(&room->stream);
    enter_stage(room, TAC_STAGE_OVER, ending);
    if (room->match.launched) tac_lobby_score_match(&room->lobby);
    room->lifecycle.was_interrupted =
        ending == TAC_ENDING_STOPPED && !room->lifecycle.end_requested;
    room->lifecycle.end_requested = false;

    tac_verdict verdict;
    tac_refuse(&verdict, TAC_REFUSED_TIMING, "the match ended first");
    for (int32_t ahead = 0; ahead < TAC_MAX_DELAY_TICKS; ahead++) {
        const tac_commands *unrun = tac_command_queue_seal(&room->commands);
        for (int32_t i = 0; i < unrun->count; i++)
            tac_room_refuse(room, &unrun->items[i], &verdict);
    }
    /* A heartbeat tells each client that all its commands are settled, so that it can finish. */
    for (int32_t i = 0; i < room->connections.all.count; i++)
        tac_link_force_heartbeat(&room->connections.all.items[i]->link);
    tac_room_notify(&room->context, (tac_room_event){TAC_ROOM_ENDED, .ending = ending});
}

static void end_if_over(tac_room *room)
{
    const tac_match_state *match = &room->match;
    bool requested = room->lifecycle.stop_requested || room->lifecycle.end_requested;
    bool is_playing = match->stage == TAC_STAGE_PLAYING;
    tac_ending ending = TAC_ENDING_STOPPED;
    if (is_playing && tac_world_ended(match->world))
        ending = TAC_ENDING_GAME;
    else if (is_playing && match->world->tick >= room->context.rules.last_tick)
        ending = TAC_ENDING_TICKS;
    else if (match->stage == TAC_STAGE_OVER || !requested)
        return;
    bool is_stopping = room->lifecycle.stop_requested || ending == TAC_ENDING_STOPPED;
    if (tac_fencing_allows_end(room, is_stopping)) end(room, ending);
}

static void return_to_lobby(tac_room *room)
{
    tac_lobby_reopen(&room->lobby);
    enter_stage(room, TAC_STAGE_LOBBY, 0);
    tac_error error;
    if (tac_room_set_up(room, &room->lobby.setup, &error)) {
        tac_lobby_unready_all(&room->lobby);
        tac_room_notice(&room->context, "lobby", 0, "back in the lobby");
        return;
    }
    tac_room_notice(&room->context, "closed", 0, "there is no next match: %s", error.message);
    tac_room_disconnect_all(room, "the server cannot make the next match");
    room->lifecycle.closed = true;
}

/* Returns whether a user who lacks the replay has lost its connection, and may yet come back. It
 * had been silent for one timeout when it was dropped. */
static bool expects_a_fetch(const tac_room *room)
{
    int64_t wait_ns = (TAC_RETURN_TIMEOUTS - 1) * TAC_MILLISECONDS(room->context.rules.timeout_ms);
    for (int32_t i = 0; i < room->lobby.users.count; i++) {
        const tac_user *user = room->lobby.users.items[i];
        if (user->lacks_replay && room->context.clock.now_ns - user->away_ns < wait_ns) return true;
    }
    return room->lifecycle.expects_standby &&
           room->context.clock.now_ns - room->lifecycle.standby_lost_ns < wait_ns;
}

void tac_room_expect_standby(tac_room *room, bool expected)
{
    room->lifecycle.expects_standby = expected;
    room->lifecycle.standby_lost_ns = room->context.clock.now_ns;
}

/* A room that returns to its lobby waits until each user has the whole match. A room that closes
 * waits until each has left, and unless it was stopped, for those who may come back for the replay.
 * Either way it completes the analysis of every desync first. */
static void finish_if_done(tac_room *room)
{
    const tac_room_context *context = &room->context;
    bool returns =
        context->rules.returns_to_lobby && !room->lifecycle.stop_requested && context->desc.load;
    for (int32_t i = 0; i < room->connections.all.count; i++) {
        const tac_connection *connection = room->connections.all.items[i];
        if (connection->user && (!returns || tac_scheduler_waits_for(&room->scheduler, connection)))
            return;
    }
    if (!returns && !room->lifecycle.stop_requested && room->transfer.replay.read &&
        expects_a_fetch(room))
        return;
    for (int32_t i = 0; i < room->lobby.users.count; i++)
        tac_desyncs_stop_waiting(&room->desyncs, &room->lobby.users.items[i]->person);
    if (room->desyncs.analyses.count) return;
    tac_room_notify(context, (tac_room_event){TAC_ROOM_FINISHED, .ending = room->match.ending});
    if (returns)
        return_to_lobby(room);
    else
        room->lifecycle.closed = true;
}

static void stop_if_deserted(tac_room *room)
{
    bool anyone = false;
    for (int32_t i = 0; i < room->lobby.users.count; i++)
        anyone |= tac_user_is_participant(room->lobby.users.items[i]);
    room->lifecycle.was_visited |= anyone;
    /* After the end, a stop would only cut short a standby's download of the replay. */
    if (room->context.rules.ends_when_empty && room->lifecycle.was_visited && !anyone &&
        room->match.stage != TAC_STAGE_OVER)
        tac_room_stop(room);
}

void tac_room_advance_stage(tac_room *room)
{
    if (tac_room_closed(room)) return;
    stop_if_deserted(room);
    if (tac_room_follow_owner(room)) tac_room_stop(room);
    if (room->match.stage == TAC_STAGE_LOBBY && !room->lifecycle.stop_requested &&
        !room->owner.is_closing && (room->lobby.start_requested || is_everyone_ready(room)))
        launch(room);
    if (room->match.stage == TAC_STAGE_LOADING && !room->lifecycle.stop_requested &&
        (room->lobby.start_requested || !tac_scheduler_check_seats(&room->scheduler)))
        start(room);
    end_if_over(room);
    if (room->match.stage == TAC_STAGE_OVER) finish_if_done(room);
}
