/* Downloading the replay. A download that loses its connection goes on from where it was. */
#include "net/client/seat.h"

void tac_replay_fetch_request(tac_seat *seat, tac_replay_fetch *fetch, uint64_t replay_id)
{
    TAC_ASSERT(fetch->sink.write && tac_client_is_admitted(seat->state));
    if (!fetch->requested)
        tac_seat_send(seat, &(tac_message){TAC_MESSAGE_FETCH, .offset = seat->status.replay_bytes,
                                           .replay_id = replay_id});
    fetch->requested = true;
}

tac_fetch_state tac_replay_fetch_write(tac_seat *seat, const tac_replay_fetch *fetch,
                                       const tac_message *piece, tac_error *error)
{
    TAC_ASSERT(fetch->requested && piece->code != TAC_FETCH_FAILED);
    if (piece->offset != seat->status.replay_bytes) return TAC_FETCH_MORE;
    seat->status.replay_bytes += piece->bytes.size;
    seat->status.replay_size = piece->size;
    bool written = fetch->sink.write(fetch->sink.context, piece->bytes, error);
    if (written && piece->code == TAC_FETCH_CUT_SHORT)
        tac_error_set(error, TAC_ERROR_DISK,
                      "the replay is incomplete, because the server could not record all of it");
    return written ? (tac_fetch_state)piece->code : TAC_FETCH_FAILED;
}

/* --- The fetch that the owner asks for, at the end of a match. */

void tac_seat_fetch_replay(tac_seat *seat, tac_sink sink)
{
    if (seat->fetch.sink.write || seat->standby.fetch.sink.write ||
        seat->state == TAC_CLIENT_CLOSED)
        return;
    seat->fetch.sink = sink;
    seat->status.replay_bytes = seat->status.replay_size = 0;
}

/* The request goes during the match, so that the room knows to wait if the link fails at the end.
 * It follows a match that is resumed, until the seat has finished or has part of the file. */
void tac_seat_request_replay(tac_seat *seat)
{
    tac_replay_fetch *fetch = &seat->fetch;
    if (!fetch->sink.write) return;
    if (!fetch->replay_id && seat->match.progress >= TAC_PROGRESS_FETCHING)
        fetch->replay_id = seat->match.replay_id;
    if (fetch->replay_id && tac_client_is_admitted(seat->state))
        tac_replay_fetch_request(seat, fetch, fetch->replay_id);
    else if (tac_client_is_streaming(seat->state))
        tac_replay_fetch_request(seat, fetch, seat->match.replay_id);
}

static void end_fetch(tac_seat *seat, const tac_error *error, bool is_cut_short)
{
    tac_seat_event *event = tac_seat_add_event(seat, TAC_SEAT_FETCHED);
    event->error = *error;
    event->is_cut_short = is_cut_short;
    seat->fetch = (tac_replay_fetch){0};
}

void tac_seat_fail_fetch(tac_seat *seat, const char *reason)
{
    tac_error error;
    tac_error_set(&error, TAC_ERROR_NETWORK, "cannot fetch the replay: %s", reason);
    if (seat->fetch.sink.write) end_fetch(seat, &error, false);
}

void tac_seat_receive_replay(tac_seat *seat, const tac_message *piece)
{
    tac_error error = {0};
    if (!seat->fetch.replay_id) seat->fetch.replay_id = seat->match.replay_id;
    if (piece->code == TAC_FETCH_FAILED) {
        tac_label_copy(error.message, sizeof error.message, piece->reason);
        tac_seat_fail_fetch(seat, error.message);
    } else {
        tac_fetch_state state = tac_replay_fetch_write(seat, &seat->fetch, piece, &error);
        if (state != TAC_FETCH_MORE) end_fetch(seat, &error, state == TAC_FETCH_CUT_SHORT);
    }
}
