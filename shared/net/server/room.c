/* Creating and destroying a room, and the steps of an update. */
#include "net/server/room.h"

enum {
    IDLE_MS = 100, /* between updates, when only timeouts and heartbeats are due */
    DEFAULT_RESERVE_SECONDS = 300,
    DEFAULT_PAUSES = 3,
    DEFAULT_PAUSE_SECONDS = 120,
};

/* The roster's table gives each rule's range, so the rules are checked by reading them back. */
static bool check_rules(const tac_house_rules *rules, tac_error *error)
{
    tac_roster roster = {.rules = *rules};
    tac_buffer packed = {0};
    tac_record_write(&tac_roster_form, &roster, &packed);
    bool in_range = tac_record_read(&tac_roster_form, tac_buffer_bytes(&packed), &roster);
    tac_buffer_free(&packed);
    if (!in_range) return TAC_FAIL(error, TAC_ERROR_USAGE, "one of the rules is out of its range");
    if (rules->spectators == TAC_SPECTATORS_TEAM && !rules->spectator_team)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "the spectators' team is from 1 to %d",
                        TAC_MAX_SEATS);
    return rules->delay_ticks <= TAC_MAX_DELAY_TICKS ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "the input delay is from 1 to %d ticks",
                    TAC_MAX_DELAY_TICKS);
}

static int32_t or_default(int32_t rule, int32_t usual) { return rule ? tac_max(rule, 0) : usual; }

static tac_house_rules with_defaults(tac_house_rules rules)
{
    rules.speed = or_default(rules.speed, TAC_ONE);
    if (!rules.last_tick && !rules.has_last_tick) rules.last_tick = TAC_MAX_TICK;
    rules.last_tick = tac_min(rules.last_tick, TAC_MAX_TICK);
    rules.timeout_ms = or_default(rules.timeout_ms, TAC_DEFAULT_TIMEOUT_MS);
    rules.reserve_seconds = or_default(rules.reserve_seconds, DEFAULT_RESERVE_SECONDS);
    rules.pauses = or_default(rules.pauses, DEFAULT_PAUSES);
    rules.pause_seconds = or_default(rules.pause_seconds, DEFAULT_PAUSE_SECONDS);
    return rules;
}

static bool open_lobby(tac_room *room, const tac_room_desc *desc, tac_error *error)
{
    tac_lobby_state *lobby = &room->lobby;
    bool resumes = desc->resume.replay;
    if (!resumes && !(desc->setup && desc->load))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "a room needs a setup, and a way to load its game");
    if (!(resumes ? tac_room_resume(room, &desc->resume, error)
                  : tac_room_set_up(room, desc->setup, error)))
        return false;
    if (desc->computer_seats < TAC_NONE || desc->computer_seats > lobby->seat_count)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "a match of %d seats cannot have %d computer seats",
                        lobby->seat_count, desc->computer_seats);
    for (int32_t seat = 1; desc->computer_seats && seat <= lobby->seat_count; seat++) {
        bool computer = seat > lobby->seat_count - desc->computer_seats;
        if (computer && lobby->seats[seat].user)
            tac_lobby_remove_user(lobby, lobby->seats[seat].user);
        tac_lobby_set_computer(lobby, seat, computer, lobby->seats[seat].info.level);
    }
    tac_lobby_set_spectators(lobby, (tac_spectators)desc->rules.spectators,
                             desc->rules.spectator_team);
    tac_lobby_offer_game(lobby, lobby->setup.game);
    for (int32_t i = 0; desc->games && desc->games[i]; i++)
        tac_lobby_offer_game(lobby, desc->games[i]);
    return true;
}

tac_room *tac_room_create(const tac_room_desc *desc, tac_error *error)
{
    if (!check_rules(&desc->rules, error)) return NULL;
    tac_room *room = TAC_NEW(tac_room);
    tac_room_context *context = &room->context;
    *context = (tac_room_context){*desc, with_defaults(desc->rules), .match = &room->match};
    TAC_LABEL_SET(context->address, desc->address);
    TAC_LABEL_SET(context->standby_from, desc->standby_from);
    tac_buffer_append(&context->private_settings, desc->private_settings.data,
                      desc->private_settings.size);
    room->desyncs.context = room->connections.context = room->lobby.context = context;
    if (!tac_player_name_copy(context->name, tac_bytes_of_text(desc->name), error) ||
        !open_lobby(room, desc, error)) {
        tac_room_destroy(room);
        return NULL;
    }
    if (desc->password) {
        char salt[TAC_TOKEN_SIZE];
        tac_password_key key = room->connections.password;
        tac_token_make(&desc->transport, salt);
        tac_password_key_derive(&key, desc->password, salt);
        tac_connections_set_password(&room->connections, &key);
        tac_secret_wipe(&key, sizeof key);
    }
    return room;
}

void tac_room_destroy(tac_room *room)
{
    if (!room) return;
    room->context.desc.notify = NULL;
    tac_room_disconnect_all(room, "the server has shut down");
    tac_fencing_free(room);
    room->context.desc.transport.flush(room->context.desc.transport.context);
    tac_lobby_free(&room->lobby);
    tac_connections_free(&room->connections);
    tac_reports_free(&room->reports);
    tac_desyncs_free(&room->desyncs);
    tac_room_free_match(room);
    tac_match_state_free(&room->match);
    tac_record_reader_free(&room->reader);
    tac_buffer_free(&room->context.private_settings);
    free(room);
}

tac_sim *tac_room_sim(const tac_room *room) { return room->match.live.driver->sim; }
tac_match *tac_room_match(const tac_room *room) { return room->match.live.driver; }

void tac_room_offer_replay(tac_room *room, tac_storage replay, bool complete)
{
    tac_replay_transfer_offer(&room->transfer, replay, complete);
}

void tac_room_mark_replay_cut_short(tac_room *room) { room->transfer.is_cut_short = true; }

static void run_tick(tac_room *room)
{
    tac_presence_update_all(&room->presence);
    tac_room_release_inputs(room);
    const tac_commands *commands = tac_command_queue_seal(&room->commands);
    tac_room_notify(&room->context, (tac_room_event){TAC_ROOM_STEPPING, .commands = commands->items,
                                                     .command_count = commands->count});
    tac_match_state_step(&room->match, commands);
    const tac_verdict *verdicts = tac_sim_verdicts(room->match.live.driver->sim);
    for (int32_t i = 0; i < commands->count; i++)
        if (verdicts[i].refusal) tac_room_refuse(room, &commands->items[i], &verdicts[i]);
    tac_room_send_receipts(room);
    tac_stream_publish_tick(&room->stream, room->spectators.tick);
    tac_room_notify(&room->context,
                    (tac_room_event){TAC_ROOM_STEPPED, .hash = room->match.live.hash});
    tac_room_play_computers(room);
    tac_scheduler_finish_tick(&room->scheduler);
}

static tac_stream_client describe_client(const tac_room *room, const tac_user *user,
                                         const tac_permissions *allowed)
{
    int32_t seat = tac_connection_seat(user->connection);
    uint64_t session_id = seat ? room->lobby.seats[seat].reservation.session_id : room->match.id;
    return (tac_stream_client){
        seat,
        session_id,
        room->commands.seats[seat].sequence,
        user->desyncs.recent,
        tac_spectator_stream_is_behind(&room->spectators, &user->connection->stream),
        allowed->whole_content,
        allowed->predicts || (room->match.has_inputs && !user->connection->watches),
        tac_command_queue_settled(&room->commands, seat)};
}

/* Queues everything that is due to one connection, and sends as much as its link will take. */
static void send_to(tac_room *room, tac_connection *connection)
{
    const tac_user *user = connection->user;
    if (connection->closed || !connection->admitted) return;
    const tac_permissions allowed = tac_permissions_of(room, connection);
    tac_reports_send(room, connection, &allowed);
    if (tac_user_is_participant(user))
        tac_stream_send(&room->stream, &connection->stream, describe_client(room, user, &allowed));
    tac_client_timing_send(&connection->timing, &connection->link);
    bool is_early = (allowed.replay_refusal && tac_match_in_progress(&room->match)) ||
                    (connection->stream.source && !connection->stream.sent_end);
    tac_replay_transfer_send(&room->transfer, &connection->download, &connection->link,
                             allowed.replay_refusal, is_early);
    uint32_t settled = tac_command_queue_settled(&room->commands, tac_connection_seat(connection));
    bool defeated =
        connection->stream.loaded &&
        tac_content_is_defeated(room->match.content, room->match.world, tac_user_seat(user));
    /* A match with no clock has no use for low latency, and would repeat many frames. */
    connection->link.sends_batches = connection->link.accepts_batches && room->match.period_ns;
    tac_link_pump(&connection->link, connection->stream.loaded ? (int32_t)settled : 0, defeated);
}

int64_t tac_room_update(tac_room *room, int64_t now_ns)
{
    tac_net_clock_set(&room->context.clock, now_ns);

    /* Take in what the clients have sent. */
    bool busy = !tac_room_receive(room);
    int64_t handshake_wait_ns = tac_room_advance_handshakes(room);
    tac_room_check_timeouts(room);
    tac_fencing_update(room);

    /* Move the match on, by one tick at most. */
    tac_scheduler_time_last_tick(&room->scheduler);
    tac_room_advance_stage(room);
    tac_attendance_update(room);
    int64_t idle_wait_ns = tac_room_update_wait(room);
    int64_t wait_ns = tac_fencing_holds_match(&room->fencing)
                          ? INT64_MAX
                          : tac_scheduler_time_to_tick(&room->scheduler);
    if (!wait_ns) run_tick(room);
    if (idle_wait_ns < wait_ns) wait_ns = idle_wait_ns;

    /* Give a little time to the simulations that follow behind it. */
    bool hurry = room->lifecycle.stop_requested || room->context.rules.returns_to_lobby;
    busy |= tac_spectator_stream_update(&room->spectators, hurry);
    busy |= tac_desyncs_update(&room->desyncs);

    /* Send each client what it is due. */
    tac_reports_update(room);
    for (int32_t i = 0; i < room->connections.all.count; i++) {
        tac_connection *connection = room->connections.all.items[i];
        send_to(room, connection);
        int64_t batch_wait_ns = tac_link_time_to_batch(&connection->link);
        if (connection->admitted && batch_wait_ns < wait_ns) wait_ns = batch_wait_ns;
    }
    tac_connections_sweep(&room->connections);
    room->context.desc.transport.flush(room->context.desc.transport.context);

    if (busy) return now_ns;
    if (handshake_wait_ns < wait_ns) wait_ns = handshake_wait_ns;
    return now_ns + (wait_ns < TAC_MILLISECONDS(IDLE_MS) ? wait_ns : TAC_MILLISECONDS(IDLE_MS));
}
