/* Following a match: keeping the replica in step, and sending commands and turns. */
#include "net/client/seat.h"

enum { MAX_FAILED_REPAIRS = 3 }; /* in a row */

/* --- The game and the world. */

void tac_seat_free_expired(tac_seat *seat)
{
    if (!seat->match.former_expired) return;
    tac_replica_free(&seat->match.former_replica);
    tac_game_copy_free(&seat->match.former_game);
    seat->match.former_expired = false;
}

void tac_seat_free_match(tac_seat *seat)
{
    seat->match.former_expired = true;
    tac_seat_free_expired(seat);
    tac_replica_free(&seat->match.replica);
    tac_game_copy_free(&seat->match.game);
    tac_outbox_free(&seat->match.outbox);
}

static void drop_world(tac_client_match *match)
{
    if (match->replica.lent)
        match->former_replica = match->replica;
    else
        tac_replica_free(&match->replica);
    match->replica = (tac_replica){0};
    if (match->progress == TAC_PROGRESS_STARTED) match->progress = TAC_PROGRESS_JOINING;
}

void tac_seat_receive_content(tac_seat *seat, const tac_message *content)
{
    tac_client_match *match = &seat->match;
    TAC_ASSERT(content->type == TAC_MESSAGE_CONTENT && !match->former_expired);
    tac_client_state_change(&seat->state, TAC_ON_MATCH_LEFT);
    drop_world(match);
    match->former_game = match->game;
    match->game = (tac_game_copy){0};
    match->former_expired = true;
    tac_error error;
    if (tac_game_copy_unpack(&match->game, content, &error))
        tac_seat_add_event(seat, TAC_SEAT_CONTENT);
    else
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "%s", error.message);
}

/* --- Commands and turns. */

static void report_lost(tac_seat *seat, tac_sequences lost)
{
    if (!lost.first) return;
    tac_seat_event *event = tac_seat_add_event(seat, TAC_SEAT_LOST);
    event->sequence = lost.first;
    event->last_sequence = lost.last;
}

void tac_seat_abandon_commands(tac_seat *seat)
{
    report_lost(seat, tac_outbox_abandon(&seat->match.outbox));
}

static void send_command(tac_seat *seat, const tac_command *command, int32_t run_tick)
{
    tac_seat_send(seat, &(tac_message){TAC_MESSAGE_COMMAND, .sequence = (int32_t)command->sequence,
                                       .tick = seat->match.tick, .command = *command,
                                       .run_tick = run_tick});
    tac_seat_hold_idle_ticks(seat);
}

static bool may_give(const tac_seat *seat, const tac_command *command, tac_verdict *verdict)
{
    const tac_client_match *match = &seat->match;
    if (match->progress != TAC_PROGRESS_STARTED || match->last_tick >= 0 ||
        seat->state == TAC_CLIENT_CLOSED)
        return tac_refuse(verdict, TAC_REFUSED_TIMING, "the match is not in play");
    if (!match->seat)
        return tac_refuse(verdict, TAC_REFUSED_NOT_YOURS, "only a player gives commands");
    return tac_command_check_form(tac_replica_world(&match->replica)->schema, command, verdict);
}

uint32_t tac_seat_queue_command(tac_seat *seat, const tac_command *command, int32_t run_tick,
                                tac_verdict *verdict)
{
    if (!may_give(seat, command, verdict)) return 0;
    const tac_command *kept = tac_outbox_add(&seat->match.outbox, command, run_tick);
    if (!kept)
        return tac_refuse(verdict, TAC_REFUSED_TOO_MANY, "too many commands are on their way");
    *verdict = (tac_verdict){TAC_ACCEPTED};
    seat->status.commands_sent++;
    if (seat->state == TAC_CLIENT_PLAYING) send_command(seat, kept, run_tick);
    return kept->sequence;
}

/* Inputs that were set before the command are given before it, since it may read them. */
uint32_t tac_seat_give(tac_seat *seat, const tac_command *command, tac_verdict *verdict)
{
    if (!may_give(seat, command, verdict)) return 0;
    int32_t run_tick = tac_seat_command_tick(seat);
    tac_seat_flush_inputs(seat, run_tick);
    uint32_t sequence = tac_seat_queue_command(seat, command, run_tick, verdict);
    if (sequence) tac_seat_note_given_input(seat, command);
    return sequence;
}

static void receive_refusal(tac_seat *seat, const tac_message *refusal)
{
    if (!tac_outbox_remove(&seat->match.outbox, (uint32_t)refusal->sequence)) return;
    seat->status.commands_refused++;
    tac_seat_event *event = tac_seat_add_event(seat, TAC_SEAT_REFUSED);
    event->sequence = (uint32_t)refusal->sequence;
    tac_refuse(&event->verdict, (tac_refusal)refusal->code, "%.*s", (int)refusal->reason.size,
               (const char *)refusal->reason.data);
}

void tac_seat_send_turn(tac_seat *seat)
{
    tac_client_match *match = &seat->match;
    if (seat->state != TAC_CLIENT_PLAYING || !match->replica.verified || match->turn >= match->tick)
        return;
    match->turn = match->tick;
    tac_seat_send(seat, &(tac_message){TAC_MESSAGE_TURN, .tick = match->tick});
}

/* --- States and frames. */

static bool is_loading(tac_client_state state)
{
    return state == TAC_CLIENT_LOADING || state == TAC_CLIENT_LOADING_LATE;
}

/* The seat is not playing yet, and holds a world of this round with the right hash. It tells the
 * room so. If the match has started, it then sends every command that the room lacks. */
static void advance_to_play(tac_seat *seat)
{
    tac_client_match *match = &seat->match;
    if (is_loading(seat->state))
        tac_seat_send(seat, &(tac_message){TAC_MESSAGE_LOADED, .round = match->round,
                                           .sequence = (int32_t)match->outbox.settled});
    tac_client_state_change(&seat->state, TAC_ON_HASH_VERIFIED);
    if (seat->state != TAC_CLIENT_PLAYING) return;
    for (int32_t i = 0; i < match->outbox.commands.count; i++)
        if (match->outbox.commands.items[i].sequence > match->room_sequence)
            send_command(seat, &match->outbox.commands.items[i], 0);
    if (match->progress == TAC_PROGRESS_JOINING) tac_seat_add_event(seat, TAC_SEAT_STARTED);
    if (match->progress != TAC_PROGRESS_FINISHED) match->progress = TAC_PROGRESS_STARTED;
}

/* Asks the room for a repair, and sends it the wrong copy as evidence if there is one. */
static void report_desync(tac_seat *seat, bool has_copy)
{
    tac_client_match *match = &seat->match;
    seat->status.desyncs++;
    if (++match->mismatches > MAX_FAILED_REPAIRS) {
        tac_seat_fail(seat, TAC_ERROR_NETWORK,
                      "the hash of tick %d is still wrong after %d repairs", match->tick,
                      MAX_FAILED_REPAIRS);
        return;
    }
    tac_buffer copy = {0};
    if (has_copy) tac_replica_write(&match->replica, &copy);
    tac_seat_send(seat,
                  &(tac_message){TAC_MESSAGE_DESYNC, .tick = match->tick, .round = match->round});
    tac_seat_send(seat, &(tac_message){TAC_MESSAGE_EVIDENCE, .tick = match->tick,
                                       .snapshot = tac_buffer_bytes(&copy)});
    tac_buffer_free(&copy);
    tac_seat_add_event(seat, TAC_SEAT_DESYNC);
}

/* If the hash is right, the owner gets `success`, or TAC_SEAT_JOINED if this world is new to it. */
static void check_hash(tac_seat *seat, uint64_t expected, tac_seat_event_kind success)
{
    tac_client_match *match = &seat->match;
    tac_replica *replica = &match->replica;
    bool is_new = !replica->lent;
    tac_seat_end_wait(seat);
    if (seat->tamperer)
        seat->tamperer(seat->tamperer_context, tac_replica_tamper(replica), replica->visibility);
    if (!tac_replica_verify(replica, expected, &seat->status.hash)) {
        report_desync(seat, true);
        return;
    }
    match->mismatches = 0;
    match->former_expired |= is_new;
    tac_seat_event_kind kind = is_new ? TAC_SEAT_JOINED : success;
    tac_seat_verify_prediction(seat, kind);
    match->ran = match->receipt;
    tac_seat_verify_inputs(seat);
    tac_seat_add_event(seat, kind);
    if (seat->state != TAC_CLIENT_PLAYING) advance_to_play(seat);
}

bool tac_seat_is_in_match(const tac_seat *seat)
{
    tac_match_progress progress = seat->match.progress;
    return progress != TAC_PROGRESS_NONE && progress != TAC_PROGRESS_FINISHED;
}

/* A seat that asked only to predict need not fail if it cannot simulate. A fault in what the server
 * sent is reported as the network's, not as the user's bad input. */
static void open_replica(tac_seat *seat, const tac_message *message)
{
    tac_client_match *match = &seat->match;
    tac_error error;
    if (tac_replica_open(&match->replica, &seat->desc, &match->game, message, &error)) return;
    if (!match->lockstep || seat->desc.sync < TAC_SYNC_PREDICT) {
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "%s", error.message);
        return;
    }
    match->declined = true;
    match->lockstep = false;
    tac_client_state_change(&seat->state, TAC_ON_MATCH_LEFT);
    tac_seat_send(seat, &(tac_message){TAC_MESSAGE_DECLINE, .round = match->round});
}

/* With the same session id it is the same seat of the same match, so its commands still count. If
 * it is also to hold the same kind of copy, the owner keeps the world that it has been lent. */
static void receive_match(tac_seat *seat, const tac_message *message)
{
    tac_client_match *match = &seat->match;
    /* A seat that stays may reconnect to a match that it has finished. It loads that again, since
     * the room waits for it, but its owner is not told a second time of the start and the end. */
    bool is_repeat =
        match->progress == TAC_PROGRESS_FINISHED && message->replay_id == match->replay_id;
    bool same_session =
        (tac_seat_is_in_match(seat) || is_repeat) && message->session_id == match->session_id;
    bool same_world = same_session && match->replica.lent &&
                      (message->sync == TAC_SYNC_LOCKSTEP) == match->lockstep &&
                      message->overview == match->replica.overview;
    /* The seat has come back to a room that crashed, which may have lost commands that had run. */
    if (!same_session && seat->state == TAC_CLIENT_WELCOMED && seat->lobby && seat->lobby->resumed)
        tac_outbox_unsettle(&match->outbox);
    if (!same_session) {
        tac_seat_abandon_commands(seat);
        tac_seat_forget_inputs(seat);
    }
    report_lost(seat, tac_outbox_rewind(&match->outbox, (uint32_t)message->sequence));
    if (!same_world) drop_world(match);

    tac_client_state_change(&seat->state, TAC_ON_MATCH);
    if (match->progress != TAC_PROGRESS_STARTED && !(is_repeat && same_world))
        match->progress = TAC_PROGRESS_JOINING;
    match->session_id = message->session_id;
    match->replay_id = message->replay_id;
    match->round = message->round;
    match->room_sequence = (uint32_t)message->sequence;
    match->turn = match->last_tick = -1;
    match->mismatches = 0;
    match->defeated = match->declined = false;
    match->receipt = 0;
    tac_seat_end_wait(seat);
    seat->status.seat = match->seat = message->seat;
    match->lockstep = message->sync == TAC_SYNC_LOCKSTEP;
    match->period_ns = message->period_ns;
    if (!same_world) open_replica(seat, message);
}

static void receive_state(tac_seat *seat, const tac_message *message)
{
    tac_error error;
    if (!tac_replica_restore(&seat->match.replica, message, &error)) {
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "%s", error.message);
        return;
    }
    seat->match.tick = message->tick;
    check_hash(seat, message->hash, TAC_SEAT_RESTORED);
}

/* After a desync, frames are ignored until a keyframe has repaired the replica. */
static void receive_frame(tac_seat *seat, const tac_message *frame)
{
    if (!seat->match.replica.verified) return;
    seat->match.tick = frame->tick;
    if (tac_replica_advance(&seat->match.replica, frame))
        check_hash(seat, frame->hash, TAC_SEAT_TICK);
    else
        report_desync(seat, false);
}

static bool is_in_place(const tac_seat *seat, const tac_message *message)
{
    const tac_client_match *match = &seat->match;
    tac_client_state state = seat->state;
    bool lockstep = match->lockstep;
    /* A seat that is still loading has had a state only if that state had the wrong hash. */
    bool awaits_first_state = is_loading(state) && !match->mismatches;
    bool awaits_start = state == TAC_CLIENT_LOADING || state == TAC_CLIENT_LOADED;
    bool takes_frames = tac_client_is_streaming(state) && !awaits_start && !awaits_first_state;
    switch (message->type) {
    case TAC_MESSAGE_HEARTBEAT:
    case TAC_MESSAGE_REFUSAL:
    case TAC_MESSAGE_RECEIPT:
    case TAC_MESSAGE_TIMING:
    case TAC_MESSAGE_WAIT:
    case TAC_MESSAGE_MATCH: return true;
    case TAC_MESSAGE_ORIGIN: return awaits_first_state && lockstep;
    case TAC_MESSAGE_KEYFRAME: return tac_client_is_streaming(state);
    case TAC_MESSAGE_START: return awaits_start;
    case TAC_MESSAGE_END: return takes_frames && message->tick >= match->tick;
    case TAC_MESSAGE_DELTA:
    case TAC_MESSAGE_STEP:
        return takes_frames && lockstep == (message->type == TAC_MESSAGE_STEP) &&
               (!match->replica.verified || message->tick == match->tick + 1);
    default: return false;
    }
}

bool tac_seat_receive_match_message(tac_seat *seat, const tac_message *message)
{
    tac_client_match *match = &seat->match;
    TAC_ASSERT(match->progress != TAC_PROGRESS_FETCHING);
    if (!is_in_place(seat, message)) return match->declined;
    switch (message->type) {
    case TAC_MESSAGE_HEARTBEAT:
        match->defeated = message->defeated;
        if (seat->state == TAC_CLIENT_PLAYING)
            tac_outbox_settle(&match->outbox, (uint32_t)message->sequence);
        break;
    case TAC_MESSAGE_REFUSAL: receive_refusal(seat, message); break;
    case TAC_MESSAGE_RECEIPT: match->receipt = (uint32_t)message->sequence; break;
    case TAC_MESSAGE_TIMING:
        tac_tick_clock_note_answer(&seat->prediction.clock, message->tick, message->early_us,
                                   message->lossy);
        break;
    case TAC_MESSAGE_WAIT: tac_seat_receive_wait(seat, message->tick); break;
    case TAC_MESSAGE_MATCH: receive_match(seat, message); break;
    case TAC_MESSAGE_ORIGIN:
    case TAC_MESSAGE_KEYFRAME: receive_state(seat, message); break;
    case TAC_MESSAGE_START:
        tac_client_state_change(&seat->state, TAC_ON_START);
        if (seat->state == TAC_CLIENT_STARTING && match->replica.verified) advance_to_play(seat);
        break;
    case TAC_MESSAGE_END:
        match->last_tick = message->tick;
        match->ending = (tac_ending)message->code;
        break;
    default: receive_frame(seat, message);
    }
    return true;
}

/* --- The end. */

bool tac_seat_holds_last_tick(const tac_seat *seat)
{
    const tac_client_match *match = &seat->match;
    return tac_seat_is_in_match(seat) && match->replica.verified && match->tick == match->last_tick;
}

static void finish(tac_seat *seat)
{
    tac_seat_finish_prediction(seat);
    tac_seat_abandon_commands(seat);
    bool awaits_replay = !seat->desc.stays && seat->fetch.sink.write;
    seat->match.progress = awaits_replay ? TAC_PROGRESS_FETCHING : TAC_PROGRESS_FINISHED;
    if (awaits_replay) return;
    tac_seat_add_event(seat, TAC_SEAT_FINISHED)->ending = seat->match.ending;
    if (!seat->desc.stays) tac_seat_close(seat);
}

/* The seat waits to hear what became of its commands, and until the room has all its evidence. */
void tac_seat_finish_if_done(tac_seat *seat, bool now)
{
    TAC_ASSERT(seat->state != TAC_CLIENT_CLOSED);
    if (!tac_seat_holds_last_tick(seat)) return;
    if (now || seat->match.progress == TAC_PROGRESS_FETCHING ||
        (tac_client_is_streaming(seat->state) && tac_outbox_is_settled(&seat->match.outbox) &&
         tac_link_drained(&seat->connection.link)))
        finish(seat);
}

void tac_seat_leave_match(tac_seat *seat)
{
    tac_client_match *match = &seat->match;
    TAC_ASSERT(seat->lobby && seat->lobby->stage == TAC_STAGE_LOBBY);
    tac_client_state_change(&seat->state, TAC_ON_MATCH_LEFT);
    if (!tac_seat_is_in_match(seat)) return;
    if (tac_seat_holds_last_tick(seat)) {
        finish(seat);
    } else if (seat->lobby->resumed) {
        /* The match will go on from this lobby, but with a new session for each seat. */
        tac_outbox_unsettle(&match->outbox);
        tac_seat_abandon_commands(seat);
        match->progress = TAC_PROGRESS_NONE;
    } else if (seat->desc.stays) {
        match->ending = TAC_ENDING_STOPPED;
        finish(seat);
    } else {
        tac_seat_fail(seat, TAC_ERROR_NETWORK, "the match ended while the server was out of reach");
    }
}
